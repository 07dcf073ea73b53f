// Sorts a few segments of numbers by their offsets, with one block each. Such a sort is bound by
// latency, so the launch can check the offsets too, and each block fits its method to its segment.
#pragma once

#include "block_sort.cuh"
#include "offsets.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// Whether the thread's share of the segments is sound, ends by `segments.end`, and has none that
/// is longer than `capacity`.
__device__ inline bool own_segments_fit(const ragged_layout &segments, unsigned capacity) {
  bool fit = true;
#pragma unroll 1
  for (unsigned number = threadIdx.x; number < segments.count; number += blockDim.x) {
    const long long begin = segments.offsets[number], end = segments.offsets[number + 1];
    fit &=
        0 <= begin && begin <= end && std::size_t(end) <= segments.end && end - begin <= capacity;
  }
  return fit;
}

/// Sorts an item for each thread, by counting those that go before it.
template <class Order, class Value> class counting_sorter {
  using key = typename Order::item;
  using lifted = typename Order::lifted;

public:
  /// Starts to read the items. A length of 0 reads nothing.
  __device__ counting_sorter(const sort_buffers<key, Value> &buffers, const segment &part,
                             unsigned length)
      : length_(length) {
    if (threadIdx.x >= length)
      return;
    const auto from = buffers.in + part.begin;
    key_ = as_words(from.keys)[threadIdx.x];
    if constexpr (is_value<Value>) {
      value_ = as_number<Value>(buffers.numbers.of(part) + threadIdx.x);
      if (from.values != nullptr)
        value_ = from.values[threadIdx.x];
    }
  }

  /// Every thread must call this.
  __device__ void sort(columns<key, Value> to, Order &order) const {
    constexpr unsigned batch = 8;
    const unsigned position = threadIdx.x;
    const lifted own = position < length_ ? order.lift_word(key_) : ~lifted(0);
    dynamic_shared<lifted>()[position] = own;
    __syncthreads();
    if (position >= length_)
      return;

    unsigned rank = 0;
#pragma unroll 1
    for (unsigned first = 0; first < length_; first += batch) {
      const auto others = dynamic_shared<words<lifted, batch, sizeof(uint4)>>()[first / batch];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i)
        rank += unsigned(others.word[i] < own) |
                (unsigned(others.word[i] == own) & unsigned(first + i < position));
    }
    if (to.keys != nullptr)
      as_words(to.keys)[rank] = key_;
    if constexpr (is_value<Value>)
      to.values[rank] = value_;
  }

private:
  unsigned length_;
  word_t<key> key_ = 0;
  Value value_{};
};

/// With a `summary`, nobody has checked the offsets, so every block checks them all. If they fail,
/// no block sorts, and the first one writes the summary.
template <class Order, class Value>
__global__ void __launch_bounds__(most_lone_threads, 1)
    sort_few_segments(const sort_buffers<typename Order::item, Value> buffers,
                      const ragged_layout segments, offsets_summary *summary, Order order) {
  follow_previous_kernel();
  const unsigned capacity = blockDim.x * block_items(Order::bits);
  const bool own_fit = summary == nullptr || own_segments_fit(segments, capacity);

  // A segment that lies within the arrays can be on its way before the verdict.
  const segment part = segments.at(blockIdx.x);
  const auto length = unsigned(part.length);
  const bool is_readable = part.begin <= segments.end && part.length <= segments.end - part.begin;
  const bool is_short = is_readable && part.length <= longest_counted_segment;
  const counting_sorter<Order, Value> short_one(buffers, part, is_short ? length : 0);
  if (is_readable && !is_short && part.length <= capacity)
    prefetch(buffers.in.keys + part.begin, length);

  if (!__syncthreads_and(own_fit)) {
    if (blockIdx.x == 0) {
      const offsets_summary found = summarise(segments, 0, 1, LLONG_MAX);
      if (threadIdx.x == 0)
        *summary = found;
    }
    return;
  }
  if (is_short)
    return short_one.sort(buffers.out + part.begin, order);

  // Warps with no items would only slow the others down.
  const unsigned threads = smaller(blockDim.x, useful_threads(length, Order::bits));
  if (thread() < threads)
    sort_segment(buffers, part, threads, order);
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
