// Every size at which the runtime changes its method. The figures come from benchmark/tune.cu on an
// H200; those that depend on the size of the GPU are given per multiprocessor.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cutidy::detail {

template <class T> __host__ __device__ constexpr T divide_up(T amount, T unit) {
  return (amount + unit - 1) / unit;
}

template <class T> __host__ __device__ constexpr T smaller(T left, T right) {
  return right < left ? right : left;
}

template <class T> __host__ __device__ constexpr T larger(T left, T right) {
  return left < right ? right : left;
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
    return balance({tile_capacity, 4096, 6, 128, 3584, load > 3072}, longest);
  const merge_plan short_runs = balance({tile_capacity, 1024, 8, 128, 1024, false}, longest);
  const merge_plan long_runs = balance({tile_capacity, 2048, 8, 128, 1024, false}, longest);
  return long_runs.passes(longest) < short_runs.passes(longest) ? long_runs : short_runs;
}

/// The radix kernels: the longest row that one block sorts, the shape of a block that sorts part of
/// a longer one, and the longest of those.
inline constexpr unsigned block_radix_capacity = 10 * tile_threads;
inline constexpr unsigned sweep_threads = 512, sweep_items = 8;
inline constexpr unsigned widest_row_radix = 1U << 26;

enum class method { merge, block_radix, row_radix, cub_radix };

/// Where the methods' times cross for keys of one size. A radix sort's time grows with the size of
/// the key, and a merge sort's with the length of the row.
struct crossovers {
  std::size_t
      block_alone; ///< Width above which the block radix sort wins with a row to a processor,
  std::size_t block_busy;  ///< and with more rows.
  std::size_t merge_width; ///< The merge route wins up to this width,
  std::size_t merge_load;  ///< and up to this many items a processor.
  std::size_t cub_load;    ///< CUB wins once one row is more than this for each processor.
};

inline crossovers crossovers_for(int key_bits) {
  if (key_bits <= 8) // One pass cannot sort in place, so the row radix sort is out.
    return {2048, 2560, widest_row_radix, 0, 1024};
  if (key_bits <= 16)
    return {2048, 2560, 0, 96, 40960};
  if (key_bits <= 32)
    return {2560, 3840, 16384, 448, 40960};
  return {block_radix_capacity, block_radix_capacity, 131072, 6144, 65536};
}

/// For rows of plain numbers.
inline method choose_method(std::size_t rows, std::size_t width, int key_bits,
                            int multiprocessors) {
  const auto processors = static_cast<std::size_t>(multiprocessors);
  const crossovers at = crossovers_for(key_bits);
  if (width <= block_radix_capacity)
    return width > (rows <= processors ? at.block_alone : at.block_busy) ? method::block_radix
                                                                         : method::merge;
  // CUB takes one row at a time.
  if (width > smaller<std::size_t>(at.cub_load * processors * smaller<std::size_t>(rows, 2),
                                   widest_row_radix))
    return method::cub_radix;
  return width <= at.merge_width || rows * width <= at.merge_load * processors ? method::merge
                                                                               : method::row_radix;
}

/// Up to here 32-bit positions are enough, for the merge kernel and for CUB.
inline constexpr std::size_t largest_narrow_count = 0x7fffffff;

/// Values up to this size are moved on each pass of a radix sort.
inline constexpr std::size_t largest_direct_value = 16;

/// Whether rows with larger values, or ordered by a projection, are sorted through indices. That
/// takes one row at a time, so several must be long to repay it.
inline bool sorts_indirectly(std::size_t rows, std::size_t width) {
  return width > (rows == 1 ? 8192 : 131072) && width <= largest_narrow_count;
}

} // namespace cutidy::detail
