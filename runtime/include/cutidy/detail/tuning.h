// Every size at which the runtime changes its method. The figures come from benchmark/tune.cu on an
// H100; those that depend on the size of the GPU are given per multiprocessor.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cutidy::detail {

template <class T> __host__ __device__ constexpr T divide_up(T amount, T unit) {
  return (amount + unit - 1) / unit;
}

inline constexpr unsigned warp_size = 32;

/// Items for each thread of the tile kernel. Odd, so that threads fall on different memory banks.
inline constexpr unsigned tile_items = 9;
inline constexpr unsigned tile_threads = 512;
inline constexpr unsigned merge_threads = 256;
inline constexpr unsigned max_fan_in = 32;

/// The longest segment that one block can sort.
inline constexpr unsigned tile_capacity = tile_threads * tile_items;

/// How the merge route sorts: a block sorts a whole segment or one run of it, and each pass then
/// merges `fan_in` runs into one.
struct merge_plan {
  unsigned whole;  ///< A segment up to this length is not cut into runs.
  unsigned run;    ///< A multiple of 4 * `merge_threads`.
  unsigned fan_in; ///< From 2 to `max_fan_in`.
  unsigned block;  ///< Threads in a block that sorts several short rows.
  unsigned window; ///< Items in a block's share of ragged segments; at most `run`.

  bool heavy; ///< Whether a merging thread takes four items and not two.

  __host__ __device__ unsigned passes(std::size_t length) const {
    unsigned count = 0;
    if (length > whole)
      for (std::size_t sorted = run; sorted < length; sorted *= fan_in)
        ++count;
    return count;
  }
};

/// Lowers the fan-in as far as it goes without another pass, since a pass costs more the wider it
/// is.
inline merge_plan balance(merge_plan plan, std::size_t longest) {
  const unsigned passes = plan.passes(longest);
  for (plan.fan_in = 2; plan.passes(longest) > passes;)
    ++plan.fan_in;
  return plan;
}

/// Little work is bound by latency: it wants short runs, to use more of the GPU, and few passes.
/// Much work is bound by throughput, and wants long runs and narrow merges.
inline merge_plan plan_merge(std::size_t items, std::size_t longest, int multiprocessors) {
  const std::size_t load = items / static_cast<std::size_t>(multiprocessors);
  if (load > 1024)
    return balance({tile_capacity, 4096, 6, 128, 3584, load > 6144}, longest);
  const merge_plan short_runs = balance({tile_capacity, 1024, 8, 128, 1024, false}, longest);
  const merge_plan long_runs = balance({tile_capacity, 2048, 8, 128, 1024, false}, longest);
  return long_runs.passes(longest) < short_runs.passes(longest) ? long_runs : short_runs;
}

/// Rows longer than this go to CUB's radix sort, if their keys are numbers.
inline std::size_t radix_threshold(int key_bits, int multiprocessors) {
  const std::size_t each = key_bits <= 8    ? 256
                           : key_bits <= 16 ? 2560
                           : key_bits <= 32 ? 4096
                                            : 16384;
  return each * static_cast<std::size_t>(multiprocessors);
}

/// Items that are bigger than this, or longer rows of items ordered by a projection, are not moved
/// on each pass: their indices are sorted, and they are moved once.
inline constexpr std::size_t largest_direct_value = 16;
inline constexpr std::size_t indirect_threshold = 32768;

/// Up to here 32-bit positions are enough, for the merge kernel and for CUB.
inline constexpr std::size_t largest_narrow_count = 0x7fffffff;

} // namespace cutidy::detail
