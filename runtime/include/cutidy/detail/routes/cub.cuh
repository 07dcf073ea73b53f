// The routes through CUB's device-wide sorts, for one long row.
#pragma once

#include "job.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace cutidy::detail {

/// Picks among CUB's four radix sorts. `arrays` are the keys' arguments and then the values'.
template <bool Descending, bool Pairs, class Count, class... Arrays>
cudaError_t cub_radix_sort(void *temp, std::size_t &bytes, Count count, int bits,
                           cudaStream_t stream, Arrays &...arrays) {
  using radix = cub::DeviceRadixSort;
  if constexpr (Pairs && Descending)
    return radix::SortPairsDescending(temp, bytes, arrays..., count, 0, bits, stream);
  else if constexpr (Pairs)
    return radix::SortPairs(temp, bytes, arrays..., count, 0, bits, stream);
  else if constexpr (Descending)
    return radix::SortKeysDescending(temp, bytes, arrays..., count, 0, bits, stream);
  else
    return radix::SortKeys(temp, bytes, arrays..., count, 0, bits, stream);
}

/// Sorts plain numbers by their low `bits` bits. CUB is faster with a 32-bit `Count`.
template <class Count, class Order, class Value>
cudaError_t cub_radix_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                            Count count, int bits = Order::bits) {
  using key = typename Order::item;
  constexpr bool descending = Order::descending;
  if (!job.in_place()) {
    if constexpr (is_value<Value>)
      return cub_radix_sort<descending, true>(temp, bytes, count, bits, job.stream, job.in.keys,
                                              job.out.keys, job.in.values, job.out.values);
    else
      return cub_radix_sort<descending, false>(temp, bytes, count, bits, job.stream, job.in.keys,
                                               job.out.keys);
  }

  carver scratch(temp);
  const columns<key, Value> spare = take_columns<key, Value>(scratch, count);
  std::size_t cub_bytes = temp == nullptr ? 0 : bytes - scratch.used();
  void *cub_temp = scratch.take<char>(0);
  cub::DoubleBuffer<key> keys(job.out.keys, spare.keys);
  cub::DoubleBuffer<Value> values(job.out.values, spare.values);
  if constexpr (is_value<Value>)
    CUTIDY_TRY_CUDA(cub_radix_sort<descending, true>(cub_temp, cub_bytes, count, bits, job.stream,
                                                     keys, values));
  else
    CUTIDY_TRY_CUDA(
        cub_radix_sort<descending, false>(cub_temp, cub_bytes, count, bits, job.stream, keys));
  if (temp == nullptr) {
    bytes = scratch.used() + cub_bytes;
    return cudaSuccess;
  }
  return copy_columns<key, Value>({keys.Current(), values.Current()}, job.out, count, job.stream);
}

template <class Order> struct compare_stored {
  mutable Order order;

  __device__ bool operator()(const storage_t<typename Order::item> &left,
                             const storage_t<typename Order::item> &right) const {
    return order.compare_bytes(&left, &right);
  }
};

/// Sorts by the caller's comparator. CUB promises stability only in place, so a copy comes first.
template <class Order, class Value>
cudaError_t comparison_route(void *temp, std::size_t &bytes, const sort_job<Order, Value> &job,
                             std::size_t count) {
  if (temp != nullptr)
    CUTIDY_TRY_CUDA(copy_columns(job.in, job.out, count, job.stream));
  const compare_stored<Order> compare{job.order};
  if constexpr (is_value<Value>)
    return cub::DeviceMergeSort::StableSortPairs(temp, bytes, as_storage(job.out.keys),
                                                 job.out.values, count, compare, job.stream);
  else
    return cub::DeviceMergeSort::StableSortKeys(temp, bytes, as_storage(job.out.keys), count,
                                                compare, job.stream);
}

} // namespace cutidy::detail
