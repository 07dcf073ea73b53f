// The merge route: the runtime's own kernels. It takes any order, any item and any layout, and
// needs the least scratch: none for segments that fit in a block, and otherwise one copy of the
// data.
#pragma once

#include "../kernels/rank_merge.cuh"
#include "../workspace.h"

namespace cutidy::detail {

/// What a route works on. `in` is `out` for a sort in place, and is otherwise only read.
template <class Order, class Value> struct sort_job {
  using key = typename Order::item;

  columns<key, Value> in, out;
  Order order;
  cudaStream_t stream;
  int multiprocessors;

  bool in_place() const { return in.keys == out.keys; }
  sort_job operator+(std::size_t items) const {
    return {in + items, out + items, order, stream, multiprocessors};
  }
};

template <class Shape, class Order, class Value>
void launch_tiles(const sort_job<Order, Value> &job,
                  const merge_buffers<typename Order::item, Value> &buffers, row_layout rows,
                  const merge_plan &plan) {
  constexpr unsigned items = Shape::tile_items;
  const unsigned passes = plan.passes(rows.width);
  const unsigned length = passes == 0 ? unsigned(rows.width) : plan.run;
  const std::size_t per_row = divide_up<std::size_t>(rows.width, length);
  const unsigned members = divide_up(length, items);
  const unsigned threads =
      divide_up(larger(plan.block / members, 1U) * members, warp_size) * warp_size;
  const auto blocks = unsigned(divide_up<std::size_t>(rows.count * per_row, threads / members));
  const std::size_t shared = tile_sorter<items, Order, Value>::shared_bytes(threads);
  sort_row_tiles<items, Order, Value>
      <<<blocks, threads, shared, job.stream>>>(buffers, rows, length, per_row, passes, job.order);
}

template <class Shape, class Order, class Value, class Offset>
void launch_tiles(const sort_job<Order, Value> &job,
                  const merge_buffers<typename Order::item, Value> &buffers,
                  ragged_layout<Offset> segments, const merge_plan &plan) {
  constexpr unsigned items = Shape::tile_items;
  const auto blocks = unsigned(divide_up<std::size_t>(segments.items(), plan.window));
  const std::size_t shared = tile_sorter<items, Order, Value>::shared_bytes(tile_threads);
  sort_ragged_tiles<items, Order, Value, Offset>
      <<<blocks, tile_threads, shared, job.stream>>>(buffers, segments, plan, job.order);
}

template <class Shape, class Index, class Order, class Value>
void launch_pass(const sort_job<Order, Value> &job,
                 const merge_buffers<typename Order::item, Value> &buffers, row_layout rows,
                 const merge_plan &plan, Index run, unsigned pass) {
  constexpr unsigned items = Shape::merge_items;
  const auto blocks =
      unsigned(rows.count * divide_up<std::size_t>(rows.width, merge_threads * items));
  merge_row_runs<items, Index, Order, Value><<<blocks, merge_threads, 0, job.stream>>>(
      buffers, rows, run, plan.fan_in, plan.passes(rows.width) - pass, job.order);
}

template <class Shape, class Index, class Order, class Value, class Offset>
void launch_pass(const sort_job<Order, Value> &job,
                 const merge_buffers<typename Order::item, Value> &buffers,
                 ragged_layout<Offset> segments, const merge_plan &plan, Index run, unsigned pass) {
  constexpr unsigned items = Shape::merge_items;
  const auto blocks = unsigned(divide_up<std::size_t>(segments.items(), merge_threads * items));
  merge_ragged_runs<items, Index, Order, Value, Offset>
      <<<blocks, merge_threads, 0, job.stream>>>(buffers, segments, plan, run, pass, job.order);
}

/// No segment of `layout` is longer than `longest`.
template <class Shape = default_shape, class Order, class Value, class Layout>
cudaError_t merge_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                        Layout layout, std::size_t longest, const merge_plan &plan) {
  using key = typename Order::item;
  const unsigned passes = plan.passes(longest);
  carver scratch(temp);
  const merge_buffers<key, Value> buffers{
      job.in, job.out, take_columns<key, Value>(scratch, passes == 0 ? 0 : layout.items())};
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  launch_tiles<Shape>(job, buffers, layout, plan);
  CUTIDY_TRY_CUDA(cudaGetLastError());
  std::size_t run = plan.run;
  for (unsigned pass = 0; pass < passes; ++pass, run *= plan.fan_in) {
    if (longest <= largest_narrow_count)
      launch_pass<Shape>(job, buffers, layout, plan, std::uint32_t(run), pass);
    else
      launch_pass<Shape>(job, buffers, layout, plan, std::uint64_t(run), pass);
    CUTIDY_TRY_CUDA(cudaGetLastError());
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
