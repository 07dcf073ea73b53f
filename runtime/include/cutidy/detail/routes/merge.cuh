// The merge route: the runtime's own kernels. It takes any order, any item and any layout, and
// needs the least scratch: none for segments that fit in a block, and otherwise one copy of the
// data.
#pragma once

#include "../kernels/rank_merge.cuh"
#include "../kernels/tile_sort.cuh"
#include "job.cuh"

namespace cutidy::detail {

template <unsigned Items, class Order, class Value>
void launch_tiles(const sort_job<Order, Value> &job,
                  const sort_buffers<typename Order::item, Value> &buffers, row_layout rows,
                  const merge_plan &plan) {
  const unsigned passes = plan.passes(rows.width);
  const unsigned length = passes == 0 ? unsigned(rows.width) : plan.run;
  const std::size_t per_row = divide_up<std::size_t>(rows.width, length);
  const unsigned members = divide_up(length, Items);
  const unsigned threads =
      divide_up(larger(plan.block / members, 1U) * members, warp_size) * warp_size;
  const auto blocks = unsigned(divide_up<std::size_t>(rows.count * per_row, threads / members));
  const std::size_t shared = tile_sorter<Items, Order, Value>::shared_bytes(threads);
  sort_row_tiles<Items, Order, Value>
      <<<blocks, threads, shared, job.stream>>>(buffers, rows, length, per_row, passes, job.order);
}

template <unsigned Items, class Order, class Value, class Offset>
void launch_tiles(const sort_job<Order, Value> &job,
                  const sort_buffers<typename Order::item, Value> &buffers,
                  ragged_layout<Offset> segments, const merge_plan &plan) {
  const auto blocks = unsigned(divide_up<std::size_t>(segments.items(), plan.window));
  const std::size_t shared = tile_sorter<Items, Order, Value>::shared_bytes(tile_threads);
  sort_ragged_tiles<Items, Order, Value, Offset>
      <<<blocks, tile_threads, shared, job.stream>>>(buffers, segments, plan, job.order);
}

template <unsigned Items, class Index, class Order, class Value>
cudaError_t launch_pass(const sort_job<Order, Value> &job,
                        const sort_buffers<typename Order::item, Value> &buffers, row_layout rows,
                        const merge_plan &plan, Index run, unsigned pass) {
  return detail::launch_early(
      merge_row_runs<Items, Index, Order, Value>,
      rows.count * divide_up(rows.width, std::size_t(merge_threads) * Items), merge_threads,
      job.stream, buffers, rows, run, plan.fan_in, plan.passes(rows.width) - pass, job.order);
}

template <unsigned Items, class Index, class Order, class Value, class Offset>
cudaError_t launch_pass(const sort_job<Order, Value> &job,
                        const sort_buffers<typename Order::item, Value> &buffers,
                        ragged_layout<Offset> segments, const merge_plan &plan, Index run,
                        unsigned pass) {
  return detail::launch_early(merge_ragged_runs<Items, Index, Order, Value, Offset>,
                              divide_up(segments.items(), std::size_t(merge_threads) * Items),
                              merge_threads, job.stream, buffers, segments, plan, run, pass,
                              job.order);
}

/// No segment of `layout` is longer than `longest`.
template <unsigned TileItems = tile_items, class Order, class Value, class Layout>
cudaError_t merge_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                        Layout layout, std::size_t longest, const merge_plan &plan) {
  using key = typename Order::item;
  const unsigned passes = plan.passes(longest);
  carver scratch(temp);
  const sort_buffers<key, Value> buffers{
      job.in, job.out, take_columns<key, Value>(scratch, passes == 0 ? 0 : layout.items())};
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  launch_tiles<TileItems>(job, buffers, layout, plan);
  CUTIDY_TRY_CUDA(cudaGetLastError());
  std::size_t run = plan.run;
  for (unsigned pass = 0; pass < passes; ++pass, run *= plan.fan_in) {
    if (longest > largest_narrow_count)
      CUTIDY_TRY_CUDA(launch_pass<2>(job, buffers, layout, plan, std::uint64_t(run), pass));
    else if (plan.heavy)
      CUTIDY_TRY_CUDA(launch_pass<4>(job, buffers, layout, plan, std::uint32_t(run), pass));
    else
      CUTIDY_TRY_CUDA(launch_pass<2>(job, buffers, layout, plan, std::uint32_t(run), pass));
  }
  return cudaSuccess;
}

template <class Order, class Value, class Layout>
cudaError_t merge_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                        Layout layout, std::size_t longest) {
  return detail::merge_route(temp, bytes, job, layout, longest,
                             plan_merge(layout.items(), longest, job.multiprocessors));
}

} // namespace cutidy::detail
