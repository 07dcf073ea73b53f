#include "support/gpu.cuh"

using namespace support;
using cutidy::detail::tile_capacity;

namespace {

void check_rows(const cutidy::rows &rows) {
  const auto count = std::size_t((rows.count - 1) * rows.pitch + rows.width);
  if (count > harness::max_items())
    return;
  harness::describe(text(rows.count, " x ", rows.width, ", pitch ", rows.pitch));
  const sort_case<float> input(random_keys<float>(count), ascending(), spans_of(rows));
  EXPECT(input.sorts_pairs([&](float *keys, float *, int *values) {
    cutidy::segmented_sort_by_key(keys, values, rows);
  }));
  EXPECT(input.copies_pairs([&](const float *keys, const float *, auto... rest) {
    cutidy::segmented_sort_by_key_copy(keys, rest..., rows);
  }));
}

void check_ragged(const char *name, const std::vector<int> &lengths) {
  const std::vector<int> offsets = offsets_of(lengths);
  const std::size_t total = offsets.back() + 5;
  if (total > harness::max_items())
    return;
  harness::describe(name);
  const device_array<int> on_device(offsets);
  const auto count = static_cast<long long>(lengths.size());
  const sort_case<float> input(random_keys<float>(total), ascending(), spans_of(offsets));
  const auto with_total = cutidy::offsets(on_device.begin(), count, static_cast<long long>(total));

  EXPECT(input.sorts_pairs([&](float *keys, float *, int *values) {
    cutidy::segmented_sort_by_key(keys, values, cutidy::offsets(on_device.begin(), count));
  }));
  EXPECT(input.copies_pairs([&](const float *keys, const float *, auto... rest) {
    cutidy::segmented_sort_by_key_copy(keys, rest..., with_total);
  }));
  EXPECT(input.sorts_pairs([&](float *keys, float *, int *values) {
    cutidy::segmented_sort_by_key(cutidy::on().async(), keys, values, with_total);
  }));
}

} // namespace

TEST(segmented, short_rows_of_every_width) {
  for (int width = 1; width <= 300; width += width < 40 ? 1 : 13)
    check_rows(cutidy::rows(531, width, width + width % 3));
}

TEST(segmented, rows_around_every_threshold) {
  for (const std::size_t width : threshold_sizes(32, 2))
    if (width > 0 && width < 1000000)
      check_rows(cutidy::rows(2, static_cast<long long>(width), static_cast<long long>(width) + 7));
  check_rows(cutidy::rows(37, 30001, 30002));
  for (const int count : {3, 60, 300})
    for (const int width : {1024, 1025, 2048, 2049, 4096, 4097, 8192, int(tile_capacity),
                            int(tile_capacity) + 1, 8193, 16384, 16385})
      check_rows(cutidy::rows(count, width));
}

TEST(segmented, long_rows_of_bytes) {
  const cutidy::rows rows(3, 50001, 50002);
  const sort_case<signed char> input(random_keys<signed char>(150006), ascending(), spans_of(rows));
  EXPECT(input.sorts_keys(
      [&](signed char *keys, signed char *) { cutidy::segmented_sort(keys, rows); }));
}

TEST(segmented, a_few_of_every_method) {
  check_ragged("in one launch", {7, 256, 0, 257, 1024, 1025, 8192, 8193, 16384});
}

TEST(segmented, ragged) {
  const int edge = tile_capacity;
  check_ragged("one item", {1});
  check_ragged("only empty", {0, 0, 0});
  check_ragged("many empty", random_lengths(20000, 1));
  check_ragged("short", random_lengths(5000, 6));
  check_ragged("few of every size", random_lengths(60, 14));
  check_ragged("every size", random_lengths(500, 16));
  check_ragged("around a tile", {edge - 1, edge, edge + 1, 0, edge + 1, 4096, 8192, 8193, 1, 2305});
  check_ragged("many around a tile", std::vector<int>(300, edge + 1));
  check_ragged("one long among short", {5, 0, 700001, 9, 30000, 2});
  check_ragged("equal", std::vector<int>(700, 33));
  check_ragged("equal and long", std::vector<int>(5, 20000));
  check_ragged("up to a warp", {32, 31, 17, 32, 0, 32, 16});
}

TEST(segmented, ragged_around_every_threshold) {
  using namespace cutidy::detail;
  const auto gpu = support::gpu_size();
  const auto lone = int(gpu.times(1)), unchecked = int(most_unchecked_segments(gpu)),
             unlisted = int(most_unlisted_segments(gpu));
  for (const unsigned edge :
       {warp_size, 128U, longest_counted_segment, longest_tiled_segment, 2 * longest_tiled_segment,
        tile_capacity, block_capacity(32, gpu), lone_capacity(32, gpu)})
    for (const int longest : {int(edge), int(edge) + 1})
      for (const int count :
           {12, lone, lone + 1, unchecked, unchecked + 1, unlisted, unlisted + 1}) {
        std::vector<int> lengths(count, smaller(longest - 2, 200));
        lengths[1] = lengths[count - 1] = longest;
        lengths[2] = longest - 1;
        lengths[5] = 0;
        check_ragged(text(count, " of up to ", longest).c_str(), lengths);
      }
}

TEST(segmented, any_comparator_with_wide_offsets) {
  const std::vector<int> narrow = offsets_of(random_lengths(100, 14));
  const device_array<std::size_t> offsets(std::vector<std::size_t>(narrow.begin(), narrow.end()));
  const sort_case<int> input(random_keys<int>(narrow.back()), by_low_byte(), spans_of(narrow));
  const auto segments = cutidy::offsets(offsets.begin(), 100);
  EXPECT(input.sorts_keys(
      [&](int *keys, int *) { cutidy::segmented_sort(keys, segments, by_low_byte()); }));
  EXPECT(input.copies_keys([&](const int *keys, const int *, int *out) {
    cutidy::segmented_sort_copy(keys, out, segments, by_low_byte());
  }));
}

TEST(segmented, nothing_to_sort_needs_no_memory) {
  float *keys = nullptr;
  int *values = nullptr;
  const auto how = cutidy::on().nothrow();
  EXPECT(cutidy::segmented_sort_by_key(how, keys, values, cutidy::rows(0, 5)).ok());
  EXPECT(cutidy::segmented_sort_by_key(how, keys, values, cutidy::rows(5, 0)).ok());
  EXPECT(cutidy::segmented_sort_by_key(how, keys, values, cutidy::offsets(values, 0)).ok());
}

TEST(segmented, sort_in_the_scratch_of_their_longest) {
  const device_array<char> scratch(30000 * 8 + 1024);
  const auto how = cutidy::on().scratch(scratch.begin(), 30000 * 8 + 1024);

  const cutidy::rows rows(7, 12000);
  const sort_case<float> equal(random_keys<float>(std::size_t(7) * 12000), ascending(),
                               spans_of(rows));
  EXPECT(equal.sorts_pairs([&](float *keys, float *, int *values) {
    cutidy::segmented_sort_by_key(how, keys, values, rows);
  }));

  const std::vector<int> offsets = offsets_of({9, 30000, 0, 20000, 9000, 7, 0, 30000, 0, 15000});
  const device_array<int> on_device(offsets);
  const sort_case<float> ragged(random_keys<float>(offsets.back()), ascending(), spans_of(offsets));
  EXPECT(ragged.sorts_pairs([&](float *keys, float *, int *values) {
    cutidy::segmented_sort_by_key(how, keys, values, cutidy::offsets(on_device.begin(), 10));
  }));
}
