// The routes that depend on the keys.
#include "support/gpu.cuh"
#include "support/hostile_keys.h"

using namespace support;

namespace {

struct two_shorts {
  short halves[2];
};

template <class Key> std::vector<named_keys<Key>> hostile(std::size_t count) {
  if (count > harness::max_items())
    return {};
  return hostile_keys<Key>(count, cutidy::detail::block_capacity(8 * sizeof(Key), gpu_size()));
}

template <class Key> void check_flat(std::size_t count) {
  for (const auto &[name, keys] : hostile<Key>(count)) {
    harness::describe(text(count, " keys of ", sizeof(Key), " bytes, ", name));
    const sort_case<Key> input(keys, ascending());
    EXPECT(input.sorts_pairs([](auto... ranges) { cutidy::sort_by_key(ranges...); }));
    EXPECT(input.copies_pairs([](auto... ranges) { cutidy::sort_by_key_copy(ranges...); }));

    const device_array<Key> on_device(keys);
    const device_array<int> positions(count);
    cutidy::argsort(on_device.begin(), on_device.end(), positions.begin());
    EXPECT(on_device.holds(keys) &&
           positions.holds(std::vector<int>(input.origins().begin(), input.origins().end())));
  }
}

template <class Key> void check_one_segment(std::size_t count) {
  const device_array<std::size_t> offsets(std::vector<std::size_t>{0, count});
  for (const auto &[name, keys] : hostile<Key>(count)) {
    harness::describe(text(count, " keys of ", sizeof(Key), " bytes, ", name));
    EXPECT(sort_case<Key>(keys, ascending()).sorts_pairs([&](Key *first, Key *, int *values) {
      cutidy::segmented_sort_by_key(first, values, cutidy::offsets(offsets.begin(), 1));
    }));
  }
}

} // namespace

// Values of this type make the GPU seem to serve the lanes of an atomic add out of order.
template <>
inline constexpr bool
    cutidy::detail::serves_odd_lanes_first<cutidy::detail::storage_t<two_shorts>> = true;

TEST(adaptive, hostile_keys_in_one_block) {
  for (const std::size_t count : {1500, 6144}) {
    check_flat<std::int32_t>(count);
    check_flat<std::int64_t>(count);
  }
}

TEST(adaptive, hostile_keys_in_a_lone_block) {
  check_one_segment<std::int32_t>(cutidy::detail::lone_capacity(32, gpu_size()));
  check_one_segment<std::int64_t>(cutidy::detail::lone_capacity(64, gpu_size()));
}

TEST(adaptive, hostile_keys_in_buckets) {
  check_flat<std::int32_t>(20001);
  check_flat<std::int64_t>(20001);
}

TEST(adaptive, hostile_keys_of_32_bits) { check_flat<std::int32_t>(150001); }

TEST(adaptive, hostile_keys_of_32_bits_by_their_leading_bits) {
  const std::size_t count = gpu_size().times(20000) + 1;
  EXPECT(cutidy::detail::may_leave_ties(count, 32, gpu_size()));
  check_flat<std::int32_t>(count);
}

TEST(adaptive, hostile_keys_of_64_bits) {
  for (const std::size_t count : {140001, 400003})
    check_flat<std::int64_t>(count);
}

TEST(adaptive, hostile_keys_in_rows_and_ragged_segments) {
  const cutidy::rows rows(3, 50000, 50001);
  const std::vector<int> offsets = offsets_of({40000, 5, 3000, 0, 90000, 7000, 9995});
  const device_array<int> on_device(offsets);
  for (const auto &[name, keys] : hostile<std::int64_t>(150003)) {
    harness::describe(name);
    EXPECT(sort_case<std::int64_t>(keys, descending(), spans_of(rows))
               .sorts_pairs([&](std::int64_t *first, std::int64_t *, int *values) {
                 cutidy::segmented_sort_by_key(first, values, rows, cutidy::greater());
               }));
    EXPECT(sort_case<std::int64_t>(keys, ascending(), spans_of(offsets))
               .copies_pairs([&](const std::int64_t *first, const std::int64_t *, auto... rest) {
                 cutidy::segmented_sort_by_key_copy(first, rest...,
                                                    cutidy::offsets(on_device.begin(), 7));
               }));
  }
}

TEST(adaptive, one_graph_adapts_to_each_input) {
  const std::size_t count = 150001;
  const stream captured;
  const device_array<std::int64_t> keys(count);
  const device_array<int> values(count);
  const graph sort(captured, [&](const auto &how) {
    return cutidy::sort_by_key(how, keys.begin(), keys.end(), values.begin());
  });
  for (const auto &hostile_input : hostile<std::int64_t>(count)) {
    harness::describe(hostile_input.name);
    const sort_case<std::int64_t> input(hostile_input.keys, ascending());
    upload(keys.begin(), input.keys);
    upload(values.begin(), input.values);
    sort.run();
    EXPECT(keys.holds(input.sorted_keys()) && values.holds(input.sorted_values()));
  }
}

TEST(adaptive, falls_back_step_by_step_as_scratch_shrinks) {
  const std::size_t count = 200000;
  const sort_case<std::int64_t> input(random_keys<std::int64_t>(count), ascending());
  std::size_t fastest = 0;
  EXPECT(input.sorts_pairs([&](auto... ranges) {
    cutidy::sort_by_key(cutidy::on().query_scratch(fastest), ranges...);
    const device_array<char> scratch(fastest);
    cutidy::sort_by_key(cutidy::on().scratch(scratch.begin(), fastest), ranges...);
  }));
  for (const std::size_t bytes : {fastest - 512, 12 * count + 512}) {
    const device_array<char> scratch(bytes);
    EXPECT(input.sorts_pairs([&](auto... ranges) {
      cutidy::sort_by_key(cutidy::on().scratch(scratch.begin(), bytes), ranges...);
    }));
  }
}

TEST(adaptive, only_the_named_bits_count) {
  for (const std::size_t count : route_sizes())
    for (const auto &range : {std::pair{0, 32}, {0, 9}, {5, 27}, {20, 32}, {7, 7}}) {
      const int begin = range.first, end = range.second;
      harness::describe(text(count, " items, bits ", begin, " to ", end));
      const auto field = [=](int key) {
        return (std::uint64_t(unsigned(key) ^ 0x80000000) & ((std::uint64_t(1) << end) - 1)) >>
               begin;
      };
      const sort_case<int> input(random_keys<int>(count),
                                 [=](int a, int b) { return field(a) > field(b); });
      EXPECT(input.sorts_pairs([=](auto... ranges) {
        cutidy::sort_by_key(cutidy::on().audit().bits(begin, end), ranges..., cutidy::greater());
      }));
    }
}

TEST(adaptive, mends_ranks_that_come_out_of_order) {
  for (const std::size_t count : {3000, 150001})
    for (const auto &[name, keys] : hostile<int>(count)) {
      harness::describe(text(count, " items, ", name));
      EXPECT(sort_case<int, two_shorts>(keys, ascending()).sorts_pairs([](auto... ranges) {
        cutidy::sort_by_key(ranges...);
      }));
    }
}
