// The kinds of work that a call can ask for, with their types erased as far as the order allows.
// extents.cuh says what a task is.
#pragma once

#include "arguments.cuh"
#include "check_comparator.cuh"
#include "routes/top_k.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

template <class Key, class Value, class Order>
auto make_job(const call &current, argument<Key> keys, argument<Value> values, const Order &order) {
  using stored = std::conditional_t<is_value<Value>, storage_t<Value>, no_value>;
  using key = typename Order::item;
  return sort_job<Order, stored>{
      {reinterpret_cast<key *>(keys.in), reinterpret_cast<stored *>(values.in)},
      {reinterpret_cast<key *>(keys.out), reinterpret_cast<stored *>(values.out)},
      order,
      current.stream,
      current.device->size,
      values.numbers};
}

template <class Index>
status validate_positions(const argument<Index> &indices, std::size_t longest) {
  if (longest == 0 || longest - 1 <= static_cast<std::size_t>(std::numeric_limits<Index>::max()))
    return {};
  return refuse(cause::bad_size, "'", indices.out_name, "' cannot hold the positions of ", longest,
                " items. Pass an array of std::int64_t");
}

/// A sort. With `OnlyPositions` it is an argsort, which writes no keys.
template <bool OnlyPositions, class Key, class Value, class Order> struct sort_task {
  const call &current;
  argument<Key> keys;
  argument<Value> values;
  Order order;

  status validate(std::size_t first, row_layout rows, const region &offsets) const {
    return current.validate({keys.input(first, rows), values.input(first, rows),
                             keys.output(first, rows), values.output(first, rows), offsets,
                             current.scratch_region()});
  }

  template <class Layout> status run(const Layout &layout) const {
    if (layout.items() == 0)
      return {};
    const auto job = detail::make_job(current, keys, values, order);
    if constexpr (OnlyPositions)
      CUTIDY_TRY(detail::validate_positions(values, layout.longest()));
    CUTIDY_TRY(detail::check_comparator(current, job, layout));
    if constexpr (OnlyPositions) {
      CUTIDY_TRY(detail::dispatch_positions(current, job, layout));
      return detail::audit_positions(current, job, layout, 0);
    } else {
      return detail::audited(current, job, layout,
                             [&] { return detail::dispatch(current, job, layout); });
    }
  }

  /// Waiting for the check of a few offsets would take as long as sorting their segments. So the
  /// host finds how many items it could accept, and the block sort goes ahead if the offsets agree.
  status try_unchecked([[maybe_unused]] ragged_layout layout,
                       [[maybe_unused]] const region &offsets,
                       [[maybe_unused]] offsets_summary &summary,
                       [[maybe_unused]] bool &is_done) const {
    if constexpr (sorts_directly<Order, Value>) {
      const gpu_size &gpu = current.device->size;
      if (!current.blocking || current.audit || layout.count > most_unchecked_segments(gpu))
        return {};
      const row_layout one{1, 1, 1};
      layout.end = smaller(layout.end, current.room({keys.input(0, one), values.input(0, one),
                                                     keys.output(0, one), values.output(0, one)},
                                                    {offsets, current.scratch_region()}));
      if (layout.end == 0 || !validate(0, {1, layout.end, layout.end}, offsets).ok())
        return {};

      const mailbox reply;
      offsets_summary *on_device = nullptr;
      CUTIDY_TRY(reply.open(on_device));
      *reply.contents<offsets_summary>() = {};
      const unsigned threads = layout.count <= gpu.times(1) ? lone_block(gpu) : widest_block(gpu);
      CUTIDY_TRY(detail::launch_few(detail::make_job(current, keys, values, order), layout, threads,
                                    on_device));
      CUTIDY_TRY(cudaStreamSynchronize(current.stream));
      summary = *reply.contents<offsets_summary>();
      is_done = summary.fits(layout.end, std::size_t(threads) * block_items(Order::bits));
      current.has_waited = is_done;
    }
    return {};
  }
};

/// A sort with several arrays of values: it sorts positions, and then moves each array by them.
template <class Key, class Order, class... Items> struct zipped_sort_task {
  const call &current;
  argument<Key> keys;
  zipped<Items...> values;
  Order order;

  status validate(std::size_t first, row_layout rows, const region &) const {
    if (rows.width > largest_narrow_count)
      return refuse(cause::bad_size, "zipped values are limited to ", largest_narrow_count,
                    " items. Use cutidy::argsort and thrust::gather");
    return std::apply(
        [&](const auto &...column) {
          return current.validate({keys.input(first, rows), column.input(first, rows)...,
                                   keys.output(first, rows), column.output(first, rows)...,
                                   current.scratch_region()});
        },
        values.columns);
  }

  status run(const row_layout &row) const {
    const std::size_t count = row.width, position_bytes = align_scratch(count * sizeof(unsigned));
    const bool in_place = keys.out_name == nullptr;
    const std::size_t stash_bytes = in_place ? count * std::max({sizeof(Items)...}) : 0;
    if (count == 0)
      return {};
    return detail::with_scratch(current, position_bytes + stash_bytes, [&](void *memory) -> status {
      auto *positions = static_cast<unsigned *>(memory);
      CUTIDY_TRY(
          sort_task<false, Key, unsigned, Order>{current, keys, {nullptr, positions}, order}.run(
              row));
      if (memory == nullptr)
        return {};
      cudaError_t code = cudaSuccess;
      void *stash = in_place ? static_cast<char *>(memory) + position_bytes : nullptr;
      std::apply(
          [&](const auto &...column) {
            (void)(((code = move(as_storage(column.in), as_storage(column.out), stash, positions,
                                 unsigned(count))) == cudaSuccess) &&
                   ...);
          },
          values.columns);
      return to_status(code);
    });
  }

  template <class T>
  cudaError_t move(T *in, T *out, void *stash, const unsigned *positions, unsigned count) const {
    if (stash != nullptr) {
      CUTIDY_TRY_CUDA(
          cudaMemcpyAsync(stash, in, count * sizeof(T), cudaMemcpyDefault, current.stream));
      in = static_cast<T *>(stash);
    }
    gather_items<T, no_value>
        <<<divide_up(count, gather_threads), gather_threads, 0, current.stream>>>(
            {in, nullptr}, {out, nullptr}, positions, count, 0);
    return cudaGetLastError();
  }
};

/// The outputs have `k` items for each segment.
template <class Key, class Index, class Order> struct top_task {
  const call &current;
  argument<Key> keys;
  argument<Index> indices;
  Order order;
  long long k;

  status validate(std::size_t first, row_layout rows, const region &offsets) const {
    if (k < 0)
      return refuse(cause::bad_size, "'k' is negative, ", k, ". Look for an overflowed int");
    const auto kept = static_cast<std::size_t>(k);
    if (offsets.empty() && kept > rows.width)
      return refuse(cause::bad_size, "'k' is ", k, ", but there are only ", rows.width,
                    " keys to choose from. Pass the smaller of the two");
    const row_layout outputs{offsets.empty() ? rows.count : offsets.width - 1, kept, kept};
    return current.validate({keys.input(first, rows), keys.output(0, outputs),
                             indices.output(0, outputs), offsets, current.scratch_region()});
  }

  template <class Layout> status run(const Layout &layout) const {
    if (k == 0)
      return {};
    const auto job = detail::make_job(current, keys, indices, order);
    CUTIDY_TRY(detail::validate_positions(indices, layout.longest()));
    CUTIDY_TRY(detail::check_comparator(current, job, layout));
    CUTIDY_TRY(detail::dispatch_top(current, job, layout, static_cast<std::size_t>(k)));
    return detail::audit_positions(current, job, layout, static_cast<std::size_t>(k));
  }

  status try_unchecked(const ragged_layout &, const region &, offsets_summary &, bool &) const {
    return {};
  }
};

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
