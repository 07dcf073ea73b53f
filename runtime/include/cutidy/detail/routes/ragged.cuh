// The route for plain numbers in segments of different lengths. Each segment goes to the kernel
// that suits its length: the tile kernel, the block sort or the radix kernel.
#pragma once

#include "../kernels/few_segments.cuh"
#include "numbers.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// For `summary`, see `sort_few_segments`.
template <class Order, class Value>
cudaError_t launch_few(const sort_job<Order, Value> &job, const ragged_layout &segments,
                       unsigned threads, offsets_summary *summary) {
  return detail::launch_early(
      job, sort_few_segments<Order, Value>,
      {segments.count, threads, block_sorter<Order, Value>::shared_bytes(threads)}, job.buffers(),
      segments, summary, job.order);
}

inline constexpr unsigned listing_threads = 256;

struct segment_lists {
  segment *for_blocks;
  unsigned *block_count;
  radix_work for_radix;
};

/// Each warp looks at `per_warp` segments.
template <unsigned Shortest>
__global__ void __launch_bounds__(listing_threads)
    list_segments(const ragged_layout segments, unsigned per_warp, unsigned block_capacity,
                  const segment_lists lists) {
  follow_previous_kernel();
  const std::size_t first =
      (std::size_t(blockIdx.x) * (listing_threads / warp_size) + warp()) * per_warp;
  const bool exists = lane() < per_warp && first + lane() < segments.count;
  const segment part = exists ? segments.at(first + lane()) : segment{};
  if (Shortest <= part.length && part.length <= block_capacity)
    lists.for_blocks[atomicAdd(lists.block_count, 1)] = part;
  for (unsigned longer = __ballot_sync(all_lanes, part.length > block_capacity); longer != 0;
       longer &= longer - 1)
    lists.for_radix.add(segments.at(first + __ffs(int(longer)) - 1));
}

template <class Order, class Value>
cudaError_t listing_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                          const ragged_layout &segments) {
  // Lone blocks are slow on short segments, which pays only if it spares the radix kernel.
  const unsigned capacity = segments.most_length <= lone_capacity(Order::bits, job.gpu)
                                ? lone_capacity(Order::bits, job.gpu)
                                : block_capacity(Order::bits, job.gpu);
  const auto most_over = [&](std::size_t length) {
    return segments.most_length > length ? smaller(segments.count, segments.items() / length) : 0;
  };
  const std::size_t most_long = most_over(capacity);
  const std::size_t most_middling =
      segments.least_length > capacity ? 0 : most_over(longest_tiled_segment);

  carver scratch(temp);
  const auto buffers = most_long == 0 ? job.buffers() : job.take_buffers(scratch, segments);
  const std::size_t zero_from = scratch.used();
  auto *state = scratch.take<radix_state>(1);
  auto *block_count = scratch.take<unsigned>(1);
  const std::size_t zero_bytes = scratch.used() - zero_from;
  auto *for_blocks = scratch.take<segment>(most_middling);
  const listed_segments<Order, Value> long_ones(
      scratch, state, most_long == 0 ? 0 : segments.items(), most_long, job.gpu);
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  CUTIDY_TRY_CUDA(cudaMemsetAsync(state, 0, zero_bytes, job.stream));
  const auto per_warp =
      unsigned(smaller<std::size_t>(divide_up(segments.count, job.gpu.times(64)), warp_size));
  CUTIDY_TRY_CUDA(detail::launch_early(
      job, list_segments<longest_tiled_segment + 1>,
      {divide_up<std::size_t>(segments.count, per_warp * (listing_threads / warp_size)),
       listing_threads},
      segments, per_warp, capacity, segment_lists{for_blocks, block_count, long_ones.work}));
  if (segments.least_length <= longest_tiled_segment) {
    merge_plan plan = plan_merge(segments.items(), longest_tiled_segment, job.gpu.multiprocessors);
    plan.whole = longest_tiled_segment;
    plan.run = 0;
    CUTIDY_TRY_CUDA(detail::launch_tiles<tile_items>(job, job.buffers(), segments, plan));
  }
  if (most_middling != 0) {
    block_segments listed{};
    listed.list = for_blocks;
    listed.listed = block_count;
    CUTIDY_TRY_CUDA(detail::launch_blocks(
        job, listed, most_middling,
        block_threads(smaller<std::size_t>(segments.most_length, capacity), Order::bits, job.gpu)));
  }
  if (most_long == 0)
    return cudaSuccess;
  return detail::launch_radix(job, buffers, long_ones.work, long_ones.shape, long_ones.most_tiles,
                              {place::in, nullptr, 0});
}

template <class Order, class Value>
cudaError_t ragged_number_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                                const ragged_layout &segments) {
  const std::size_t longest = segments.most_length;
  if (longest <= warp_size && segments.count * longest <= 4 * segments.items()) {
    bytes = 0;
    return temp == nullptr ? cudaSuccess : detail::launch_warps(job, segments);
  }
  if (segments.count <= most_unlisted_segments(job.gpu) &&
      longest <= lone_capacity(Order::bits, job.gpu)) {
    bytes = 0;
    return temp == nullptr
               ? cudaSuccess
               : detail::launch_few(job, segments, block_threads(longest, Order::bits, job.gpu),
                                    nullptr);
  }
  // Listing costs several launches, which only twice as many items repay, unless it spares all
  // merging.
  const bool spares_merging =
      longest > tile_capacity && longest <= lone_capacity(Order::bits, job.gpu);
  const bool is_little =
      !spares_merging && is_quicker_to_merge(segments.items() / 2, longest, Order::bits, job.gpu);
  if (longest <= 2 * longest_tiled_segment || is_little || longest > longest_radix_segment)
    return detail::merge_route(temp, bytes, job, segments);
  return detail::listing_route(temp, bytes, job, segments);
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
