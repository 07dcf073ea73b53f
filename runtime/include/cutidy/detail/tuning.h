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

/// The radix and top-k kernels give a thread its items in groups of this many.
inline constexpr unsigned group_items = 4, group_length = group_items * warp_size;

/// Items for each thread of the tile kernel. Odd, so that threads fall on different memory banks.
inline constexpr unsigned tile_items = 9;
/// For a few short rows of items that are compared in place, where each step is slow.
inline constexpr unsigned few_tile_items = 3;
inline constexpr unsigned tile_threads = 512;
inline constexpr unsigned merge_threads = 256;
inline constexpr unsigned max_fan_in = 32;

/// The longest segment that one block can sort.
inline constexpr unsigned tile_capacity = tile_threads * tile_items;

/// How the merge route sorts: a block sorts a whole segment or one run of it, and each pass then
/// merges `fan_in` runs into one.
struct merge_plan {
  unsigned whole;  ///< A segment up to this length is not cut into runs.
  unsigned run;    ///< A multiple of 4 * `merge_threads`, or 0 to leave longer segments alone.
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
  if (load > 1024 && load <= 8192 && longest > tile_capacity && longest <= 16384)
    return balance({2048, 2048, 8, 128, 2048, load > 3072}, longest);
  if (load > 1024)
    return balance({tile_capacity, 4096, 6, 128, 3584, load > 3072}, longest);
  const merge_plan short_runs = balance({tile_capacity, 1024, 8, 128, 1024, false}, longest);
  const merge_plan long_runs = balance({tile_capacity, 2048, 8, 128, 1024, false}, longest);
  return long_runs.passes(longest) < short_runs.passes(longest) ? long_runs : short_runs;
}

/// Short ragged segments sort fastest in small blocks. Returns the threads for one, and narrows the
/// window to what they can nearly always take at once.
inline unsigned fit_window(merge_plan &plan, std::size_t mean_length, std::size_t longest) {
  if (longest > 512)
    return tile_threads;
  const unsigned threads = longest <= 128 ? 128 : 256;
  const std::size_t mean = larger<std::size_t>(mean_length, 1);
  plan.window = unsigned((threads * tile_items - longest) * mean / (mean + tile_items / 2 + 2));
  return threads;
}

/// What a kernel may use of one GPU.
struct gpu_size {
  int multiprocessors;
  std::size_t shared_bytes; ///< Dynamic shared memory for one block.

  std::size_t times(std::size_t each) const {
    return each * static_cast<std::size_t>(multiprocessors);
  }
};

/// Whether a sort by a comparator is bound by memory, which merging in pairs uses best.
inline bool merges_in_pairs(std::size_t rows, std::size_t width, const gpu_size &gpu) {
  return width > 65536 && rows * width > gpu.times(3072);
}

/// The block sort has this many threads where shared memory allows, and otherwise half as many.
inline constexpr unsigned most_block_threads = 512;

__host__ __device__ constexpr unsigned block_items(int key_bits) { return key_bits > 32 ? 12 : 16; }

inline unsigned widest_block(const gpu_size &gpu) {
  return gpu.shared_bytes >= 88 << 10 ? most_block_threads : most_block_threads / 2;
}

/// The longest segment for a block that shares its multiprocessor with another.
inline unsigned block_capacity(int key_bits, const gpu_size &gpu) {
  return widest_block(gpu) * block_items(key_bits);
}

/// A block that has a multiprocessor to itself takes longer segments, where shared memory allows.
inline constexpr unsigned most_lone_threads = 1024;

inline unsigned lone_block(const gpu_size &gpu) {
  return gpu.shared_bytes >= 176 << 10 ? most_lone_threads : widest_block(gpu);
}

/// The longest segment that the block sort takes.
inline unsigned lone_capacity(int key_bits, const gpu_size &gpu) {
  return lone_block(gpu) * block_items(key_bits);
}

inline unsigned block_threads(std::size_t longest, int key_bits, const gpu_size &gpu) {
  const unsigned narrow = most_block_threads / 2;
  return longest <= std::size_t(narrow) * block_items(key_bits) ? narrow
         : longest <= block_capacity(key_bits, gpu)             ? widest_block(gpu)
                                                                : lone_block(gpu);
}

/// How many threads to keep of a block that was launched for a longer segment.
__host__ __device__ constexpr unsigned useful_threads(unsigned length, int key_bits) {
  return length <= 1024                                         ? most_block_threads / 2
         : length <= most_block_threads * block_items(key_bits) ? most_block_threads
                                                                : most_lone_threads;
}

/// Up to this length, a block of few segments ranks each item by comparing it with all the others.
inline constexpr unsigned longest_counted_segment = 256;

/// Up to this length, the tile kernel sorts a segment of numbers faster than the block sort.
inline constexpr unsigned longest_tiled_segment = 1024;

/// Up to this many segments, the launch that sorts them also checks their offsets.
inline std::size_t most_unchecked_segments(const gpu_size &gpu) { return gpu.times(4); }

/// Up to this many segments each get a block, however short most of them are.
inline std::size_t most_unlisted_segments(const gpu_size &gpu) { return gpu.times(8); }

inline constexpr unsigned most_sweep_threads = 1024;

/// The radix kernel's counts have 30 bits. Longer rows are sorted in pieces, which are then merged.
inline constexpr unsigned longest_radix_segment = (1U << 30) - 4 * merge_threads;

/// The most items for a thread of the radix kernel, each of which takes `item_bytes` of shared
/// memory.
constexpr unsigned sweep_items(unsigned key_bytes, unsigned item_bytes) {
  return smaller(key_bytes == 8 ? 12U : 16U, 192 / item_bytes / group_items * group_items);
}

struct sweep_shape {
  unsigned threads;
  unsigned tile_length; ///< A multiple of `group_length`.
  unsigned blocks;      ///< As many as the GPU runs at once.
};

/// The longest tile for so many threads, of at most `per_thread` items of `item_bytes` each.
inline sweep_shape largest_sweep(unsigned threads, unsigned per_thread, unsigned item_bytes,
                                 const gpu_size &gpu) {
  const std::size_t counter_bytes = 17 * std::size_t(threads);
  const std::size_t fitting =
      (gpu.shared_bytes - counter_bytes) / item_bytes / group_length * group_length;
  return {threads, unsigned(smaller(std::size_t(threads) * per_thread, fitting)),
          unsigned(gpu.times(most_sweep_threads / threads))};
}

/// Long tiles write fewer partial memory sectors, and two blocks on a multiprocessor hide each
/// other's waits. A row is cut into equal tiles, as many as keep all blocks equally busy.
inline sweep_shape plan_sweep(std::size_t rows, std::size_t width, unsigned per_thread,
                              unsigned item_bytes, const gpu_size &gpu) {
  sweep_shape shape = largest_sweep(most_sweep_threads, per_thread, item_bytes, gpu);
  if (shape.tile_length < shape.threads * per_thread || width * item_bytes < gpu.times(256 << 10))
    shape = largest_sweep(most_sweep_threads / 2, per_thread, item_bytes, gpu);
  const std::size_t fewest = divide_up<std::size_t>(width, shape.tile_length);
  const std::size_t wave = rows * fewest <= gpu.times(1) ? gpu.times(1) : shape.blocks;
  const std::size_t even = divide_up(rows * fewest, wave) * wave / rows;
  const std::size_t tiles = larger(fewest, smaller(even, width / 4096));
  shape.tile_length = unsigned(divide_up(width, tiles * group_length) * group_length);
  return shape;
}

/// Into how many windows a row is cut to finish its ties. A window's last load of keys is only
/// partly used, so few are best, but all blocks should have the same number.
inline unsigned finishing_windows(std::size_t rows, std::size_t width, unsigned capacity,
                                  const gpu_size &gpu) {
  const std::size_t fewest = divide_up(width, std::size_t(24) * capacity);
  const std::size_t even = divide_up(rows * fewest, gpu.times(2)) * gpu.times(2) / rows;
  const std::size_t wanted = rows <= gpu.times(1) / 2 ? even : divide_up(gpu.times(12), rows);
  return unsigned(larger(fewest, smaller(wanted, width / (capacity / 4))));
}

/// Whether the radix kernel should consider sorting by leading bits. That takes two more launches.
inline bool may_leave_ties(std::size_t items, int key_bits, const gpu_size &gpu) {
  return key_bits > 32 || (key_bits == 32 && items > gpu.times(20000));
}

enum class method { warp, merge, block, radix };

/// Whether merging beats the radix kernel's many phases, for segments too long for one block.
inline bool is_quicker_to_merge(std::size_t items, std::size_t longest, int key_bits,
                                const gpu_size &gpu) {
  if (key_bits <= 16)
    return items <= gpu.times(96);
  return items <= gpu.times(longest <= 24576 ? 6144 : 1024);
}

/// For rows of plain numbers.
inline method choose_method(std::size_t rows, std::size_t width, int key_bits,
                            const gpu_size &gpu) {
  if (width <= warp_size)
    return method::warp;
  if (width <= (rows <= gpu.times(2) ? group_length : longest_tiled_segment * 3 / 4))
    return method::merge;
  // A few long rows are merged, which spreads them over the GPU.
  if (width <= (rows * width > gpu.times(1024) ? lone_capacity(key_bits, gpu)
                                               : block_capacity(key_bits, gpu)))
    return method::block;
  const bool has_too_many_pieces = width > std::size_t(longest_radix_segment) * max_fan_in;
  return is_quicker_to_merge(rows * width, width, key_bits, gpu) || has_too_many_pieces
             ? method::merge
             : method::radix;
}

inline constexpr unsigned most_buckets = 128;
inline constexpr unsigned dealt_tile_length = 4096, most_dealt_tiles = 160;

struct bucket_plan {
  unsigned buckets, samples_each;
};

/// With 64 samples for this many keys, about one bucket in 50,000 is too long for a block.
inline unsigned mean_bucket_length(int key_bits, const gpu_size &gpu) {
  return block_capacity(key_bits, gpu) / 8 * 5;
}

/// Whether an argsort cuts its rows into buckets. One block must hold a row's sample.
inline bool sorts_in_buckets(std::size_t rows, std::size_t width, int key_bits,
                             const gpu_size &gpu) {
  const std::size_t most = smaller(most_buckets, block_capacity(key_bits, gpu) / 64);
  return width > block_capacity(key_bits, gpu) &&
         choose_method(rows, width, key_bits, gpu) != method::block &&
         width <= most * mean_bucket_length(key_bits, gpu) &&
         rows <= (std::size_t(1) << 31) / (most_dealt_tiles + 1);
}

/// Little work is cut into shorter buckets, to use all of the GPU. The sample stays as large.
inline bucket_plan plan_buckets(std::size_t rows, std::size_t width, int key_bits,
                                const gpu_size &gpu) {
  const unsigned fewest = divide_up(unsigned(width), mean_bucket_length(key_bits, gpu));
  const std::size_t wave = rows * fewest <= gpu.times(1) ? gpu.times(1) : gpu.times(2);
  const auto filling = unsigned(smaller<std::size_t>(wave / rows, 4 * fewest));
  const unsigned buckets = larger(fewest, smaller(filling, most_buckets));
  return {buckets, 64 * fewest / buckets};
}

/// A block of the top-k kernel chooses among this many candidates for each thread.
inline constexpr unsigned select_items = 16;
inline constexpr unsigned most_select_threads = 1024;
inline constexpr unsigned select_capacity = most_select_threads * select_items;

/// Past this k, a pyramid of groups of four no longer fits, and top-k cuts or sorts.
inline constexpr unsigned largest_selected_k = select_capacity / 4;

struct select_plan {
  unsigned height, fan_bits, threads;
};

/// With much to read, a taller pyramid leaves less to the slower kernel that descends it.
inline select_plan plan_select(std::size_t rows, std::size_t width, std::size_t k, bool has_pyramid,
                               const gpu_size &gpu) {
  select_plan plan{0, 4, 0};
  while (k << plan.fan_bits > select_capacity)
    --plan.fan_bits;
  const std::size_t children = k << plan.fan_bits;
  const bool is_busy = rows > gpu.times(2);
  const std::size_t widest_top = is_busy ? larger<std::size_t>(children, 1024) : select_capacity;
  for (; has_pyramid && width > widest_top; ++plan.height)
    width = divide_up(width, std::size_t(1) << plan.fan_bits);
  const std::size_t candidates = plan.height == 0 ? width : larger(width, children);
  const std::size_t threads =
      larger(divide_up<std::size_t>(candidates, is_busy ? select_items : 4), is_busy ? k / 4 : k);
  const std::size_t needed = divide_up<std::size_t>(candidates, select_items);
  const std::size_t roomy = rows > gpu.times(1) ? most_select_threads / 2 : most_select_threads;
  for (plan.threads = warp_size; plan.threads < larger(needed, smaller(threads, roomy));)
    plan.threads *= 2;
  return plan;
}

/// Up to here 32-bit positions are enough for the merge and top-k kernels.
inline constexpr std::size_t largest_narrow_count = 0x7fffffff;

inline constexpr unsigned cut_threads = 512;

/// Whether top-k with a large k collects the k items and sorts only those.
inline bool cuts_before_sorting(std::size_t rows, std::size_t width, std::size_t k, int key_bits,
                                const gpu_size &gpu) {
  return k <= width / 3 && width > lone_capacity(key_bits, gpu) &&
         rows * width > gpu.times(12288) && width <= largest_narrow_count &&
         rows <= largest_narrow_count / gpu.times(4);
}

/// The blocks that share a row while it is cut.
inline unsigned cutting_blocks(std::size_t rows, std::size_t width, const gpu_size &gpu) {
  return unsigned(smaller(larger<std::size_t>(gpu.times(4) / rows, 1),
                          divide_up<std::size_t>(width, 8 * cut_threads)));
}

/// Values up to this size are moved on each pass of a radix sort.
inline constexpr std::size_t largest_direct_value = 16;

/// Whether rows with larger values, or ordered by a projection, are sorted through indices. That
/// takes one row at a time, so several must be long to repay it.
inline bool sorts_indirectly(std::size_t rows, std::size_t width) {
  return width > (rows == 1 ? 8192 : 131072) && width <= longest_radix_segment;
}

} // namespace cutidy::detail
