// The routes for keys that are plain numbers, and the choice among them.
#pragma once

#include "../kernels/radix_sort.cuh"
#include "cub.cuh"
#include "merge.cuh"

namespace cutidy::detail {

/// Needs no scratch.
template <class Order, class Value>
cudaError_t block_radix_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                              row_layout rows) {
  if (temp == nullptr) {
    bytes = 0;
    return cudaSuccess;
  }
  radix_sort_short_rows<Order, Value><<<unsigned(rows.count), tile_threads, 0, job.stream>>>(
      {job.in, job.out, {}}, rows, Order::bits / digit_bits, job.order);
  return cudaGetLastError();
}

/// Sorts by the low `bits` bits.
template <unsigned Threads = sweep_threads, unsigned Items = sweep_items, class Order, class Value>
cudaError_t row_radix_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                            row_layout rows, int bits = Order::bits) {
  using key = typename Order::item;
  // An even number, or the first pass of a sort in place would write what it reads.
  const unsigned passes = divide_up(unsigned(bits), 2 * digit_bits) * 2;
  const unsigned tiles_per_row = divide_up(unsigned(rows.width), Threads * Items);
  const std::size_t tiles = rows.count * tiles_per_row, counters = rows.count * passes * digits;

  carver scratch(temp);
  const sort_buffers<key, Value> buffers{job.in, job.out,
                                         take_columns<key, Value>(scratch, rows.items())};
  const radix_tables tables{scratch.take<std::uint32_t>(counters),
                            scratch.take<std::uint32_t>(tiles * digits), tiles_per_row, passes};
  if (temp == nullptr) {
    bytes = scratch.used();
    return cudaSuccess;
  }

  CUTIDY_TRY_CUDA(
      cudaMemsetAsync(tables.histograms, 0, counters * sizeof(std::uint32_t), job.stream));
  count_digits<Threads, Items, Order>
      <<<unsigned(tiles), Threads, 0, job.stream>>>(job.in.keys, rows, tables, job.order);
  CUTIDY_TRY_CUDA(cudaGetLastError());
  for (unsigned pass = 0; pass < passes; ++pass)
    CUTIDY_TRY_CUDA(detail::launch_early(sweep_digit<Threads, Items, Order, Value>, tiles, Threads,
                                         job.stream, buffers, rows, tables, pass, job.order));
  return cudaSuccess;
}

/// The fastest route for rows of numbers with `bits` significant bits. If `AnyWidth` is false, they
/// are longer than a block's and within `largest_narrow_count`, and fewer kernels are compiled.
template <bool AnyWidth, class Order, class Value>
cudaError_t number_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                         row_layout rows, int bits = Order::bits) {
  const method chosen = choose_method(rows.count, rows.width, bits, job.multiprocessors);
  if constexpr (AnyWidth && Order::bits <= 32)
    if (chosen == method::block_radix)
      return detail::block_radix_route(temp, bytes, job, rows);
  if constexpr (Order::bits > 8)
    if (chosen == method::row_radix)
      return detail::row_radix_route(temp, bytes, job, rows, bits);
  if (chosen != method::cub_radix)
    return detail::merge_route(temp, bytes, job, rows, rows.width);

  for (std::size_t row = 0; row < (temp == nullptr ? 1 : rows.count); ++row) {
    const sort_job<Order, Value> part = job + row * rows.pitch;
    if (rows.width <= largest_narrow_count)
      CUTIDY_TRY_CUDA(detail::cub_radix_route(temp, bytes, part, std::uint32_t(rows.width), bits));
    else if constexpr (AnyWidth)
      CUTIDY_TRY_CUDA(detail::cub_radix_route(temp, bytes, part, std::uint64_t(rows.width), bits));
  }
  return cudaSuccess;
}

} // namespace cutidy::detail
