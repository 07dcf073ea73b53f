// Top-k: for plain numbers by selection, or by a cut if k is large, and otherwise by a sort of
// positions.
#pragma once

#include "../kernels/top_cut.cuh"
#include "../kernels/top_k.cuh"
#include "buckets.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// `job.out` has room for `k` items of each segment. Only rows get a pyramid.
template <class Order, class Index, class Layout>
cudaError_t select_route(void *temp, std::size_t &bytes, const sort_job<Order, Index> &job,
                         const Layout &layout, unsigned k, const select_plan &plan) {
  using lifted = typename Order::lifted;
  pyramid<lifted> bests{nullptr, plan.height, plan.fan_bits};
  const auto start_of = [&](unsigned level) {
    return bests.start_of(level, layout.count, layout.longest());
  };
  carver scratch(temp);
  bests.entries = scratch.take<lifted>(start_of(plan.height + 1));
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  if constexpr (std::is_same_v<Layout, row_layout>) {
    const auto build = [&](unsigned level, auto *below, row_layout rows, auto order) {
      const std::size_t tiles = divide_up<std::size_t>(rows.width, pyramid_threads * select_items);
      return detail::launch_early(job, find_group_bests<decltype(order)>,
                                  {rows.count * tiles, pyramid_threads}, below, rows,
                                  bests.entries + start_of(level),
                                  bests.width_of(level, layout.width), plan.fan_bits, order);
    };
    if (plan.height > 0)
      CUTIDY_TRY_CUDA(build(1, job.in.keys, layout, job.order));
    for (unsigned level = 2; level <= plan.height; ++level) {
      const std::size_t width = bests.width_of(level - 1, layout.width);
      CUTIDY_TRY_CUDA(build(level, bests.entries + start_of(level - 1),
                            {layout.count, width, width}, plain_order<lifted>{}));
    }
  }
  return detail::launch_early(job, select_top<Order, Index, Layout>,
                              {layout.count, plan.threads, top_selector<Order>::shared_bytes(k)},
                              job.in.keys, layout, bests, k, job.out, job.order);
}

/// Writes the first `k` items of each row to `chosen`, with equal keys in their first order.
template <class Order, class Index>
cudaError_t cut_route(void *temp, std::size_t &bytes, const sort_job<Order, Index> &job,
                      row_layout rows, unsigned k, columns<typename Order::item, Index> &chosen) {
  const unsigned blocks_per_row = cutting_blocks(rows.count, rows.width, job.gpu);
  const grid_shape grid{rows.count * blocks_per_row, cut_threads};
  const std::size_t entries = rows.count * cut_rounds<Order>;
  carver scratch(temp);
  const cut_work<Order> work{job.in.keys,
                             rows,
                             k,
                             blocks_per_row,
                             scratch.take<unsigned>(entries * cut_digits),
                             scratch.take<cut_in_progress<typename Order::lifted>>(entries),
                             scratch.take<cut_tally>(grid.blocks),
                             scratch.take<cut_tally>(grid.blocks * cut_warps)};
  chosen = take_columns<typename Order::item, Index>(scratch, rows.count * k);
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  CUTIDY_TRY_CUDA(
      cudaMemsetAsync(work.histograms, 0, entries * cut_digits * sizeof(unsigned), job.stream));
  for (unsigned round = 0; round < cut_rounds<Order>; ++round)
    CUTIDY_TRY_CUDA(
        detail::launch_early(job, count_cut_digit<Order>, grid, work, round, job.order));
  CUTIDY_TRY_CUDA(detail::launch_early(job, tally_cut<Order>, grid, work, job.order));
  return detail::launch_early(job, collect_cut<Order, Index>, grid, work, chosen, job.order);
}

template <class Order, class Index>
status top_by_cutting(const call &current, const sort_job<Order, Index> &job, row_layout rows,
                      unsigned k) {
  sort_job<Order, Index> chosen = job;
  std::size_t bytes = 0;
  CUTIDY_TRY(detail::cut_route(nullptr, bytes, job, rows, k, chosen.in));
  return detail::with_scratch(current, bytes, [&](void *memory) -> status {
    CUTIDY_TRY(detail::cut_route(memory, bytes, job, rows, k, chosen.in));
    return detail::dispatch(current, chosen, row_layout{rows.count, k, k});
  });
}

template <class Order, class Index, class Layout>
status top_by_sorting(const call &current, const sort_job<Order, Index> &job, const Layout &layout,
                      std::size_t k) {
  return detail::with_scratch(
      current, layout.extent() * sizeof(Index) + 1, [&](void *memory) -> status {
        sort_job<Order, Index> positions = job;
        positions.out = {
            nullptr, memory == nullptr ? nullptr : static_cast<Index *>(memory) - layout.first()};
        if (layout.items() != 0)
          CUTIDY_TRY(detail::dispatch_positions(current, positions, layout));
        if (memory == nullptr)
          return {};
        using key = storage_t<typename Order::item>;
        const auto blocks = unsigned(divide_up<std::size_t>(layout.count * k, pyramid_threads));
        take_top<key, Index, Layout><<<blocks, pyramid_threads, 0, job.stream>>>(
            as_storage(job.in.keys), positions.out.values, layout, k,
            {as_storage(job.out.keys), job.out.values});
        return to_status(cudaGetLastError());
      });
}

template <class Order, class Index, class Layout>
status dispatch_top(const call &current, const sort_job<Order, Index> &job, const Layout &layout,
                    std::size_t k) {
  if constexpr (Order::is_plain) {
    constexpr bool is_rows = std::is_same_v<Layout, row_layout>;
    const std::size_t longest = layout.longest();
    if constexpr (is_rows)
      if (longest <= warp_size)
        return current.query != nullptr ? status()
                                        : to_status(detail::launch_warps(job, layout, unsigned(k)));

    // Every ragged segment gets a block that suits the longest, so they must be alike.
    const bool suits =
        is_rows ? longest <= largest_narrow_count
                : longest <= select_capacity &&
                      layout.count * longest <= 8 * layout.items() + job.gpu.times(select_capacity);
    if (suits && k <= largest_selected_k && layout.count <= largest_narrow_count &&
        top_selector<Order>::shared_bytes(unsigned(k)) <= job.gpu.shared_bytes) {
      const select_plan plan = plan_select(layout.count, longest, k, is_rows, job.gpu);
      return detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
        return detail::select_route(temp, bytes, job, layout, unsigned(k), plan);
      });
    }
    if constexpr (is_rows)
      if (cuts_before_sorting(layout.count, longest, k, Order::bits, job.gpu))
        return detail::top_by_cutting(current, job, layout, unsigned(k));
  }
  return detail::top_by_sorting(current, job, layout, k);
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
