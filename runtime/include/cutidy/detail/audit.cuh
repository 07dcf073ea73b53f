// Audit mode. Order is checked exactly, on every pair of neighbours. That the output is a
// permutation of the input, with each value still beside its key, is checked by comparing 64-bit
// sums of hashes, which do not depend on order and need no copy of the data.
#pragma once

#include "layout.cuh"
#include "routes/job.cuh"

namespace cutidy::detail {

/// All zero before the kernel runs.
struct fingerprint {
  unsigned long long keys, pairs;
  unsigned long long disorder; ///< The complement of the first position out of order; 0 if none.
};

inline constexpr unsigned audit_threads = 256;

/// SplitMix64's finaliser.
__device__ inline std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

template <class T> __device__ std::uint64_t hash_into(std::uint64_t hash, T *item) {
#pragma unroll 1
  for (unsigned word = 0; word < words_in<T>; ++word)
    hash = scramble(hash ^ as_words(item)[word]);
  return hash;
}

template <class Order, class Value, class Layout>
__global__ void __launch_bounds__(audit_threads)
    take_fingerprint(columns<typename Order::item, Value> data, Layout layout, Order order,
                     fingerprint *result) {
  unsigned long long keys = 0, pairs = 0, disorder = 0;
#pragma unroll 1
  for (std::size_t packed = blockIdx.x * audit_threads + threadIdx.x; packed < layout.items();
       packed += gridDim.x * audit_threads) {
    const segment part = layout.holding(packed);
    const std::size_t position = part.begin + (packed - part.packed);
    // The segment's number is hashed too, so that an item that changed segment shows.
    const std::uint64_t hash = hash_into(scramble(part.number), data.keys + position);
    keys += hash;
    if constexpr (is_value<Value>)
      pairs += hash_into(hash, data.values + position);
    if (position > part.begin &&
        order(order.lift(data.keys[position]), order.lift(data.keys[position - 1])))
      disorder = larger<unsigned long long>(disorder, ~position);
  }
  atomicAdd(&result->keys, keys);
  atomicAdd(&result->pairs, pairs);
  atomicMax(&result->disorder, disorder);
}

template <class Order, class Value, class Layout>
status read_fingerprint(const call &current, columns<typename Order::item, Value> data,
                        Layout layout, const Order &order, fingerprint &result) {
  workspace scratch(current);
  CUTIDY_TRY(scratch.acquire_for_check(sizeof result));
  auto *on_device = static_cast<fingerprint *>(scratch.get());
  CUTIDY_TRY(cudaMemsetAsync(on_device, 0, sizeof result, current.stream));
  const auto blocks = unsigned(smaller<std::size_t>(
      divide_up<std::size_t>(layout.items(), audit_threads), 4 * current.device->multiprocessors));
  take_fingerprint<Order, Value, Layout>
      <<<blocks, audit_threads, 0, current.stream>>>(data, layout, order, on_device);
  CUTIDY_TRY(cudaGetLastError());
  return to_status(current.read(result, on_device));
}

inline status judge(const fingerprint &before, const fingerprint &after) {
  const auto failed = [](const std::string &finding) {
    return status(cause::audit, cudaErrorAssert,
                  text("audit failed: ", finding,
                       ". Check that the comparator is a strict weak order on these keys (no <=, "
                       "no NaN under <), and that no other stream writes the data"));
  };
  if (before.keys != after.keys)
    return failed("the sorted keys are not a permutation of the input");
  if (before.pairs != after.pairs)
    return failed("values did not stay with their keys");
  if (after.disorder != 0)
    return failed(
        text("the item at position ", ~after.disorder, " belongs before its predecessor"));
  return {};
}

/// Runs `sort()`, between two fingerprints if the call is audited.
template <class Order, class Value, class Layout, class Sort>
status audited(const call &current, const sort_job<Order, Value> &job, Layout layout, Sort sort) {
  if (!current.audit)
    return sort();
  fingerprint before{}, after{};
  CUTIDY_TRY(detail::read_fingerprint(current, job.in, layout, job.order, before));
  CUTIDY_TRY(sort());
  CUTIDY_TRY(detail::read_fingerprint(current, job.out, layout, job.order, after));
  return judge(before, after);
}

} // namespace cutidy::detail
