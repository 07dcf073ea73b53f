// Argsort, which has a route of its own for rows of numbers that are some blocks long.
#pragma once

#include "../dispatch.cuh"
#include "../kernels/buckets.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

template <class Order, class Index>
cudaError_t bucket_route(void *temp, std::size_t &bytes, const sort_job<Order, Index> &job,
                         row_layout rows, const bucket_plan &plan) {
  bucket_work<Order> work{};
  work.rows = rows;
  work.plan = plan;
  work.tiles = divide_up(unsigned(rows.width), dealt_tile_length);
  while (1U << work.levels < plan.buckets)
    ++work.levels;

  carver scratch(temp);
  const auto buffers = job.take_buffers(scratch, rows);
  // The buckets have all been read before the radix kernel needs its spare arrays.
  work.dealt = {buffers.spare.keys, reinterpret_cast<unsigned *>(buffers.spare.values)};
  work.splitters = scratch.take<splitter<typename Order::lifted>>(rows.count << work.levels);
  work.starts = scratch.take<std::uint16_t>(rows.count * (plan.buckets + 1) * work.tiles);
  auto *state = scratch.take<radix_state>(1);
  const listed_segments<Order, Index> overflow(
      scratch, state, rows.items(), rows.items() / block_capacity(Order::bits, job.gpu), job.gpu);
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  const auto sorting = [&](std::size_t blocks, unsigned threads) {
    return grid_shape{blocks, threads, block_sorter<Order, no_value>::shared_bytes(threads)};
  };
  const unsigned threads = widest_block(job.gpu);
  CUTIDY_TRY_CUDA(detail::launch_early(job, find_splitters<Order>, sorting(rows.count, threads),
                                       job.in.keys, work, next_salt(), state, job.order));
  CUTIDY_TRY_CUDA(detail::launch_early(job, deal_into_buckets<Order>,
                                       {rows.count * work.tiles, dealing_threads}, job.in.keys,
                                       work, job.order));
  CUTIDY_TRY_CUDA(detail::launch_early(job, sort_buckets<Order, Index>,
                                       sorting(rows.count * plan.buckets, threads), work,
                                       buffers.out, overflow.work, job.order));
  return detail::launch_radix(job, buffers, overflow.work, overflow.shape, overflow.most_tiles,
                              {place::out, nullptr, 0});
}

/// `job` reads only keys, and writes only their positions in each segment.
template <class Order, class Index, class Layout>
status dispatch_positions(const call &current, const sort_job<Order, Index> &job,
                          const Layout &layout) {
  if constexpr (Order::is_plain && sizeof(typename Order::item) >= sizeof(unsigned)) {
    const std::size_t width = layout.longest();
    if (sorts_in_buckets(layout.count, width, Order::bits, job.gpu) && layout.has_equal_lengths()) {
      status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
        return detail::bucket_route(temp, bytes, job + layout.first(), layout.as_rows(),
                                    plan_buckets(layout.count, width, Order::bits, job.gpu));
      });
      if (!lacked_scratch(outcome))
        return outcome;
    }
  }
  return detail::dispatch(current, job, layout);
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
