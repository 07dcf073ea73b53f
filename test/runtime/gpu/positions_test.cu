// Argsort and top-k.
#include "support/gpu.cuh"

using namespace support;

namespace {

/// Keys in segments, with what argsort and top-k must make of them.
template <class Key, class Index> class positions_case {
public:
  template <class Before>
  positions_case(const std::vector<Key> &keys, Before before, const spans &parts)
      : input_(keys, before, parts), parts_(parts), keys_(keys) {}

  /// `call(keys, indices)`
  template <class Call> bool argsorts(Call call) const {
    std::vector<Index> expected(input_.keys.size(), untouched);
    const device_array<Index> indices(expected);
    for (const span &part : parts_)
      for (std::size_t i = part.begin; i < part.end; ++i)
        expected[i] = Index(input_.origins()[i] - part.begin);
    call(static_cast<const Key *>(keys_.begin()), indices.begin());
    return indices.holds(expected) && keys_.holds(input_.keys);
  }

  /// `call(keys, keys_out, indices_out)`
  template <class Call> bool selects(std::size_t k, Call call) const {
    std::vector<Key> best(parts_.size() * k, Key(untouched));
    std::vector<Index> positions(best.size(), untouched);
    const device_array<Key> keys_out(best);
    const device_array<Index> indices_out(positions);
    for (std::size_t slot = 0; slot < best.size(); ++slot) {
      const span &part = parts_[slot / k];
      const std::size_t sorted = part.begin + slot % k;
      positions[slot] =
          sorted < part.end ? Index(input_.origins()[sorted] - part.begin) : Index(-1);
      if (sorted < part.end)
        best[slot] = input_.keys[input_.origins()[sorted]];
    }
    call(static_cast<const Key *>(keys_.begin()), keys_out.begin(), indices_out.begin());
    return keys_out.holds(best) && indices_out.holds(positions) && keys_.holds(input_.keys);
  }

private:
  static constexpr int untouched = 77;

  sort_case<Key> input_;
  spans parts_;
  device_array<Key> keys_;
};

/// Random keys, all ties, few values, and the best at either end.
template <class Key> std::vector<Key> keys_of_kind(int kind, std::size_t count) {
  std::vector<Key> keys = random_keys<Key>(count);
  for (std::size_t i = 0; kind != 0 && i < count; ++i)
    keys[i] = Key(kind == 1 ? 0 : kind == 2 ? i * i % 7 : kind == 3 ? i / 2 : count - i / 2);
  return keys;
}

template <class Key, class Index>
void check_rows(const cutidy::rows &rows, std::initializer_list<long long> ks, int kinds = 1) {
  const auto count = std::size_t((rows.count - 1) * rows.pitch + rows.width);
  for (int kind = 0; kind < kinds && count <= harness::max_items(); ++kind) {
    const positions_case<Key, Index> input(keys_of_kind<Key>(kind, count), descending(),
                                           spans_of(rows));
    const auto how = cutidy::on().audit();
    harness::describe(text(rows.count, " x ", rows.width, ", kind ", kind));
    EXPECT(input.argsorts([&](const Key *keys, Index *indices) {
      cutidy::segmented_argsort(how, keys, indices, rows, cutidy::greater());
    }));
    for (const long long wanted : ks) {
      const long long k = std::min(wanted, rows.width);
      harness::describe(text(k, " of ", rows.count, " x ", rows.width, ", kind ", kind));
      EXPECT(input.selects(k, [&](const Key *keys, auto... outputs) {
        cutidy::segmented_top_k(how, keys, k, outputs..., rows);
      }));
    }
  }
}

/// Runs `route(call, job)` on floats in descending order, whatever the size would choose.
template <class Index, class Route>
void run_route(const float *keys, float *keys_out, Index *indices, Route route) {
  using namespace cutidy::detail;
  using order = plain_order<float>;
  const sort_job<order, storage_t<Index>> job{{const_cast<float *>(keys), nullptr},
                                              {keys_out, as_storage(indices)},
                                              {{}, order::all_bits},
                                              nullptr,
                                              support::gpu_size(),
                                              {0, true}};
  cutidy::check(perform(cutidy::on().options(), "route", cutidy::source_location::current(),
                        [&](const call &current) { return route(current, job); }));
}

} // namespace

TEST(positions, one_range_at_every_size) {
  for (const std::size_t count : route_sizes()) {
    harness::describe(text(count, " items"));
    const positions_case<float, int> input(random_keys<float>(count), ascending(), {{0, count}});
    EXPECT(input.argsorts(
        [=](const float *keys, int *indices) { cutidy::argsort(keys, keys + count, indices); }));
    EXPECT(input.selects(20, [=](const float *keys, auto... outputs) {
      cutidy::top_k(keys, keys + count, 20, outputs..., cutidy::less());
    }));
  }
}

TEST(positions, short_rows) {
  for (const int width : {1, 2, 5, 16, 31, 32, 33, 100, 512, 513, 1024, 1025})
    for (const int count : {3, 281})
      check_rows<float, int>(cutidy::rows(count, width, width + 1), {1, 8, 64, 65, 1025}, 3);
}

TEST(positions, long_rows_around_every_threshold) {
  for (const int width : {4096, 16384, 16385, 65536, 65537, 131073, 262144, 262145})
    check_rows<float, int>(cutidy::rows(width < 100000 ? 2 : 1, width, width + 3),
                           {1, 1000, 1024, 1025, 2048, 2049, 4096, 4097}, width % 2 == 0 ? 1 : 5);
  check_rows<float, int>(cutidy::rows(270, 17000), {3, 100, 1500});
}

TEST(positions, buckets_around_every_threshold) {
  using namespace cutidy::detail;
  const auto gpu = support::gpu_size();
  for (const int count : {1, 12})
    for (int width = 1; width < (count == 1 ? 1000000 : 50000); ++width)
      if (sorts_in_buckets(count, width, 32, gpu) != sorts_in_buckets(count, width + 1, 32, gpu))
        for (const int side : {width, width + 1})
          check_rows<float, std::int64_t>(cutidy::rows(count, side, side + 5), {}, 4);
}

TEST(positions, buckets_that_a_block_cannot_hold) {
  using namespace cutidy::detail;
  const std::size_t width = 4 * block_capacity(32, support::gpu_size()) + 1;
  const cutidy::rows rows(2, static_cast<long long>(width), static_cast<long long>(width) + 1);
  for (int kind = 0; kind < 5; ++kind) {
    const positions_case<float, std::int64_t> input(keys_of_kind<float>(kind, 2 * width + 1),
                                                    descending(), spans_of(rows));
    // One sample for each bucket makes some far too long, and some nearly empty.
    for (const bucket_plan plan : {bucket_plan{2, 64}, {4, 64}, {5, 1}, {most_buckets, 1}}) {
      harness::describe(text(plan.buckets, " buckets, kind ", kind));
      EXPECT(input.argsorts([&](const float *keys, std::int64_t *indices) {
        run_route(keys, nullptr, indices, [&](const call &current, const auto &job) {
          return run_two_phase(current, [&](void *temp, std::size_t &bytes) {
            return bucket_route(temp, bytes, job, {2, width, width + 1}, plan);
          });
        });
      }));
    }
  }
}

TEST(positions, buckets_give_way_when_scratch_is_short) {
  const std::size_t count = 100000, bytes = 12 * count + 1024;
  const positions_case<float, int> input(random_keys<float>(count), ascending(), {{0, count}});
  const device_array<char> scratch(bytes);
  EXPECT(input.argsorts([&](const float *keys, int *indices) {
    std::size_t fastest = 0;
    cutidy::argsort(cutidy::on().query_scratch(fastest), keys, keys + count, indices);
    EXPECT(fastest > bytes);
    cutidy::argsort(cutidy::on().scratch(scratch.begin(), bytes), keys, keys + count, indices);
  }));
}

TEST(positions, cut_of_short_rows) {
  using namespace cutidy::detail;
  const cutidy::rows rows(2, 9001, 9002);
  for (int kind = 0; kind < 5; ++kind) {
    const positions_case<float, int> input(keys_of_kind<float>(kind, 18003), descending(),
                                           spans_of(rows));
    for (const unsigned k : {1, 3000, 9001}) {
      harness::describe(text(k, " of kind ", kind));
      EXPECT(input.selects(k, [&](const float *keys, float *best, int *indices) {
        run_route(keys, best, indices, [&](const call &current, const auto &job) {
          return top_by_cutting(current, job, {2, 9001, 9002}, k);
        });
      }));
    }
  }
}

TEST(positions, large_k_around_every_threshold) {
  using namespace cutidy::detail;
  const auto gpu = support::gpu_size();
  long long width = lone_capacity(32, gpu);
  while (!cuts_before_sorting(1, width, largest_selected_k + 1, 32, gpu))
    ++width;
  check_rows<float, int>(cutidy::rows(1, width - 1), {largest_selected_k + 1});
  check_rows<float, int>(cutidy::rows(1, width), {largest_selected_k + 1, width / 3, width / 3 + 1},
                         5);
  check_rows<double, std::int64_t>(cutidy::rows(3, width / 2, width / 2 + 1), {10000}, 3);
  check_rows<std::int8_t, int>(cutidy::rows(width / 20000 + 1, 20000), {5000}, 3);
}

TEST(positions, large_k_in_a_graph_and_the_callers_scratch) {
  const std::size_t count = support::gpu_size().times(16000), k = 20000;
  if (count > harness::max_items())
    return harness::skip("too many items");
  const stream captured;
  const positions_case<float, int> input(random_keys<float>(count), descending(), {{0, count}});
  EXPECT(input.selects(k, [&](const float *keys, float *best, int *indices) {
    std::size_t bytes = 0;
    cutidy::top_k(cutidy::on().query_scratch(bytes), keys, keys + count, k, best, indices);
    EXPECT(bytes < count * sizeof(float));
    const device_array<char> scratch(bytes);
    graph(captured, [&](const auto &how) {
      return cutidy::top_k(how.scratch(scratch.begin(), bytes), keys, keys + count, k, best,
                           indices);
    }).run();
  }));
}

TEST(positions, wide_keys_and_positions) {
  for (const int width : {20, 700, 5000, 70001})
    check_rows<double, std::int64_t>(cutidy::rows(3, width), {1, 300, 4096}, 3);
}

TEST(positions, ragged_segments) {
  for (const int bits : {4, 9, 12, 15}) {
    const std::vector<int> offsets = offsets_of(random_lengths(50, bits));
    const device_array<int> on_device(offsets);
    const positions_case<float, int> input(random_keys<float>(offsets.back() + 2), descending(),
                                           spans_of(offsets));
    const auto segments = cutidy::offsets(on_device.begin(), 50, offsets.back() + 2);
    for (const auto &how : {cutidy::on(), cutidy::on().audit(), cutidy::on().async()}) {
      harness::describe(text("lengths of ", bits, " bits"));
      EXPECT(input.argsorts([&](const float *keys, int *indices) {
        cutidy::segmented_argsort(how, keys, indices, segments, cutidy::greater());
      }));
      EXPECT(input.selects(10, [&](const float *keys, auto... outputs) {
        cutidy::segmented_top_k(how, keys, 10, outputs..., segments);
      }));
    }
  }
}

TEST(positions, equal_segments_by_offsets) {
  const std::vector<int> offsets = offsets_of({20000, 20000, 20000});
  const device_array<int> on_device(offsets);
  const positions_case<float, int> input(random_keys<float>(offsets.back() + 2), ascending(),
                                         spans_of(offsets));
  EXPECT(input.argsorts([&](const float *keys, int *indices) {
    cutidy::segmented_argsort(keys, indices, cutidy::offsets(on_device.begin(), 3));
  }));
}

TEST(positions, any_comparator_in_the_callers_scratch) {
  const std::size_t count = 30001;
  const positions_case<int, int> input(random_keys<int>(count), by_low_byte(), {{0, count}});
  EXPECT(input.argsorts([=](const int *keys, int *indices) {
    cutidy::argsort(cutidy::on().audit(), keys, keys + count, indices, by_low_byte());
  }));
  EXPECT(input.selects(500, [=](const int *keys, auto... outputs) {
    std::size_t bytes = 0;
    cutidy::top_k(cutidy::on().query_scratch(bytes), keys, keys + count, 500, outputs...,
                  by_low_byte());
    const device_array<char> scratch(bytes + 1);
    cutidy::top_k(cutidy::on().scratch(scratch.begin() + 1, bytes), keys, keys + count, 500,
                  outputs..., by_low_byte());
  }));
}

TEST(positions, in_a_graph) {
  const std::size_t count = 100000;
  const stream captured;
  const positions_case<float, int> input(random_keys<float>(count), descending(), {{0, count}});
  EXPECT(input.selects(50, [&](const float *keys, float *best, int *indices) {
    graph(captured, [&](const auto &how) {
      return cutidy::top_k(how, keys, keys + count, 50, best, indices);
    }).run();
  }));
  EXPECT(input.argsorts([&](const float *keys, int *indices) {
    const graph argsort(captured, [&](const auto &how) {
      return cutidy::argsort(how, keys, keys + count, indices, cutidy::greater());
    });
    argsort.run();
    argsort.run();
  }));
}

TEST(positions, refuse_what_cannot_be) {
  const device_array<float> keys(random_keys<float>(100)), best(10);
  const device_array<int> indices(10);
  const auto how = cutidy::on().nothrow();
  const auto top = [&](long long count, long long k, float *out) {
    return cutidy::top_k(how, keys.begin(), keys.begin() + count, k, out, indices.begin());
  };
  EXPECT(top(100, 0, nullptr).ok());
  EXPECT_SAYS(top(100, -1, best.begin()).message(), "'k' is negative");
  EXPECT_SAYS(top(5, 6, best.begin()).message(), "only 5 keys");
  EXPECT_SAYS(top(100, 11, best.begin()).message(), "'keys_out' needs 44 bytes");
  EXPECT_SAYS(top(100, 10, keys.begin()).message(), "'first' and 'keys_out' overlap");
  EXPECT_SAYS(cutidy::argsort(how, keys.begin(), keys.end(), indices.begin()).message(),
              "'indices' needs 400 bytes");
}
