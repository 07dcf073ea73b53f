// The route for large items: sort pairs of a number and an index, then move each item once.
#pragma once

#include "../kernels/gather.cuh"
#include "../order.cuh"
#include "numbers.cuh"

namespace cutidy::detail {

template <class Order, class Value>
cudaError_t indirect_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                           std::uint32_t count) {
  using key = typename Order::item;
  using number = typename Order::lifted;

  carver scratch(temp);
  const auto pairs = take_columns<number, std::uint32_t>(scratch, count);
  const auto stash =
      job.in_place() ? take_columns<key, Value>(scratch, count) : columns<key, Value>{};
  const sort_job<plain_order<number, false>, std::uint32_t> inner{
      pairs, pairs, {}, job.stream, job.multiprocessors};
  const auto sort_pairs = [&](void *inner_temp, std::size_t &inner_bytes) {
    return number_route<false>(inner_temp, inner_bytes, inner, {1, count, count}, Order::bits);
  };
  if (temp == nullptr) {
    CUTIDY_TRY_CUDA(sort_pairs(nullptr, bytes));
    bytes += scratch.used();
    return cudaSuccess;
  }

  const unsigned blocks = divide_up(count, gather_threads);
  extract_keys<Order, Value>
      <<<blocks, gather_threads, 0, job.stream>>>(job.in, stash, pairs, count, job.order);
  CUTIDY_TRY_CUDA(cudaGetLastError());
  std::size_t inner_bytes = bytes - scratch.used();
  CUTIDY_TRY_CUDA(sort_pairs(scratch.take<char>(0), inner_bytes));
  const columns<key, Value> from = job.in_place() ? stash : job.in;
  gather_items<storage_t<key>, Value><<<blocks, gather_threads, 0, job.stream>>>(
      {as_storage(from.keys), from.values}, {as_storage(job.out.keys), job.out.values},
      pairs.values, count);
  return cudaGetLastError();
}

} // namespace cutidy::detail
