// Sorts segments of up to 32 numbers in registers, an item to a lane.
#pragma once

#include "common.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline constexpr unsigned warp_sort_threads = 256;

/// A thread has an item in each of this many segments, so that their loads and shuffles overlap.
inline constexpr unsigned warp_sort_items = 4;

/// A bitonic network on groups of `lanes` lanes. `exchange(distance, takes_greater)` is one step.
template <class Exchange> __device__ void run_network(unsigned lanes, Exchange exchange) {
#pragma unroll
  for (unsigned size = 2; size <= warp_size; size *= 2) {
    if (size > lanes)
      break;
    exchange(size - 1, (threadIdx.x & size / 2) != 0);
#pragma unroll
    for (unsigned distance = size / 4; distance > 0; distance /= 2)
      exchange(distance, (threadIdx.x & distance) != 0);
  }
}

/// Sorts a group by whole keys and then by `origin`, and returns the origin that a lane is left
/// with. It is seldom needed, so a thread's items share one copy of the code.
template <class Lifted>
__device__ __noinline__ unsigned sort_whole_keys(Lifted key, unsigned origin, unsigned lanes) {
  run_network(lanes, [&](unsigned distance, bool takes_greater) {
    const Lifted other = __shfl_xor_sync(all_lanes, key, distance);
    const unsigned others_origin = __shfl_xor_sync(all_lanes, origin, distance);
    const bool takes = (others_origin > origin ? other >= key : other > key) == takes_greater;
    key = takes ? other : key;
    origin = takes ? others_origin : origin;
  });
  return origin;
}

/// For each lane, the member of its group whose key belongs there. A member's number breaks ties,
/// and it fits into one word with 27 bits of the key, which nearly always decide.
template <class Lifted, unsigned Items>
__device__ void find_origins(const Lifted (&key)[Items], const bool (&exists)[Items],
                             unsigned lanes, unsigned (&origin)[Items]) {
  constexpr unsigned member_bits = 5, kept_bits = 32 - member_bits;
  const unsigned member = threadIdx.x & (lanes - 1);
  Lifted varying = 0;
#pragma unroll
  for (unsigned i = 0; i < Items; ++i) {
    const Lifted leader = __shfl_sync(all_lanes, key[i], 0, lanes);
    varying |= exists[i] ? key[i] ^ leader : 0;
  }
  const unsigned dropped_bits = larger(bit_width(warp_union(varying)), kept_bits + 0) - kept_bits;

  unsigned word[Items];
#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    word[i] = unsigned(key[i] >> dropped_bits) << member_bits | member;
  run_network(lanes, [&](unsigned distance, bool takes_greater) {
#pragma unroll
    for (unsigned &own : word) {
      const unsigned other = __shfl_xor_sync(all_lanes, own, distance);
      own = takes_greater ? max(own, other) : min(own, other);
    }
  });

#pragma unroll
  for (unsigned i = 0; i < Items; ++i) {
    origin[i] = word[i] % warp_size;
    const Lifted own = __shfl_sync(all_lanes, key[i], origin[i], lanes);
    if (__any_sync(all_lanes, own < __shfl_up_sync(all_lanes, own, 1, lanes)))
      origin[i] = sort_whole_keys(own, origin[i], lanes);
  }
}

/// Segment `first + distance`, or any that is safe to look at if there is none such. For rows the
/// products stay apart, so that a thread's items share the costly one.
__device__ inline segment segment_after(const row_layout &rows, std::size_t first,
                                        unsigned distance) {
  return {first + distance, first * rows.pitch + distance * rows.pitch, 0, rows.width};
}

__device__ inline segment segment_after(const ragged_layout &segments, std::size_t first,
                                        unsigned distance) {
  return segments.at(smaller(first + distance, segments.count - 1));
}

/// Each segment gets 2 to the `lane_bits` lanes. If `kept` is not 0, only so many items of each are
/// written, with no gaps between segments.
template <class Order, class Value, class Layout>
__global__ void __launch_bounds__(warp_sort_threads)
    sort_in_warps(const sort_buffers<typename Order::item, Value> buffers, const Layout layout,
                  unsigned lane_bits, unsigned kept, Order order) {
  using lifted = typename Order::lifted;
  using key_word = word_t<typename Order::item>;
  constexpr unsigned items = warp_sort_items;
  const unsigned lanes = 1U << lane_bits, member = threadIdx.x & (lanes - 1);
  const bool reads_values = is_value<Value> && buffers.in.values != nullptr;
  const unsigned step = warp_sort_threads >> lane_bits, group = threadIdx.x >> lane_bits;
  const std::size_t block_first = std::size_t(blockIdx.x) * (items * step);
  const auto block_count = unsigned(smaller<std::size_t>(layout.count - block_first, items * step));
  const std::size_t first = block_first + group;

  segment part[items];
  bool exists[items];
  key_word keys[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    part[i] = segment_after(layout, first, i * step);
    exists[i] = group + i * step < block_count && member < unsigned(part[i].length);
    const key_word *source = in_global(as_words(buffers.in.keys) + member + part[i].begin);
    keys[i] = exists[i] ? *source : 0;
  }
  if (reads_values) {
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      if (exists[i])
        prefetch(buffers.in.values + member + part[i].begin);
  }
  lifted held[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i)
    held[i] = order.lift_word(keys[i]) | (exists[i] ? 0 : ~lifted(0));
  unsigned origin[items];
  find_origins(held, exists, lanes, origin);

  const bool is_kept = kept == 0 || member < kept;
  std::size_t target[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    exists[i] &= is_kept;
    target[i] = member + (kept == 0 ? part[i].begin : first * kept + i * step * kept);
  }
  if (buffers.out.keys != nullptr) {
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      const auto moved = key_word(__shfl_sync(all_lanes, lifted(keys[i]), origin[i], lanes));
      key_word *place = in_global(as_words(buffers.out.keys) + target[i]);
      if (exists[i])
        *place = moved;
    }
  }
  if constexpr (is_value<Value>) {
    Value values[items] = {};
    if (reads_values) {
#pragma unroll
      for (unsigned i = 0; i < items; ++i)
        if (exists[i])
          values[i] = buffers.in.values[part[i].begin + origin[i]];
    } else {
#pragma unroll
      for (unsigned i = 0; i < items; ++i)
        values[i] = as_number<Value>(buffers.numbers.of(part[i]) + origin[i]);
    }
    __syncwarp(); // A sort in place has now read all that it overwrites.
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      if (exists[i])
        buffers.out.values[target[i]] = values[i];
  }
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
