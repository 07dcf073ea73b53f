// Sorts segments of numbers with one block each.
#pragma once

#include "block_sorter.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// Where the blocks find their segments: in `list`, or if that is null in `rows`.
struct block_segments {
  row_layout rows;
  const segment *list;
  const unsigned *listed;
};

/// Maps a block's keys, in order, onto as short a range from 0 as it cheaply can, so that their
/// leading bits tell most of them apart. Most of the range of floats lies between zero and the
/// smallest magnitude, so that gap is closed.
template <class Order> class key_range {
  using lifted = typename Order::lifted;
  static constexpr bool has_gap = is_float<typename Order::item>;
  static constexpr lifted middle = Order::all_bits / 2 + 1;

public:
  /// Every thread must call this.
  template <class Sorter> __device__ explicit key_range(const Sorter &sorter) {
    __shared__ lifted of_warp[3][most_lone_threads / warp_size];
    lifted least = ~lifted(0), greatest = 0;
    sorter.each_with_predecessor([&](unsigned, lifted key, lifted before) {
      least = smaller(least, key);
      greatest = larger(greatest, key);
      gap_ = smaller(gap_, lifted(magnitude(key) - 1));
      disorder_ |= key < before;
    });
    lifted bounds[3] = {least, lifted(~greatest), gap_};
#pragma unroll
    for (unsigned i = 0; i < 2 + has_gap; ++i) {
      bounds[i] = warp_least(bounds[i]);
      if (lane() == 0)
        of_warp[i][warp()] = bounds[i];
    }
    disorder_ = __syncthreads_or(disorder_);
#pragma unroll
    for (unsigned i = 0; i < 2 + has_gap; ++i)
      bounds[i] = warp_least(of_warp[i][lane() & (sorter.threads() / warp_size - 1)]);
    gap_ = bounds[2];
    least_ = close_gap(bounds[0]);
    bits_ = bit_width((*this)(~bounds[1]));
  }

  __device__ lifted operator()(lifted key) const { return close_gap(key) - least_; }
  __device__ unsigned bits() const { return bits_; }
  __device__ bool has_disorder() const { return disorder_; }

private:
  __device__ static lifted magnitude(lifted key) {
    return key ^ (key >= middle ? middle : middle - 1);
  }

  __device__ lifted close_gap(lifted key) const {
    if constexpr (has_gap)
      return key > middle ? key - gap_ : key < middle - 1 ? key + gap_ : key;
    else
      return key;
  }

  lifted least_ = 0, gap_ = ~lifted(0);
  unsigned bits_ = 0;
  bool disorder_ = false;
};

/// Every thread must call this.
template <class Order, class Sorter> __device__ void sort_loaded(Sorter &sorter) {
  const key_range<Order> range(sorter);
  if (range.has_disorder()) {
    sorter.sort(range.bits(), true, [&](unsigned shift, auto fill) {
      fill([&](unsigned position) { return unsigned(range(sorter.lifted_at(position)) >> shift); });
    });
  } else {
    sorter.keep_order();
  }
}

/// The block's first `threads` threads must call this, and the others must exit.
template <class Order, class Value>
__device__ void sort_segment(const sort_buffers<typename Order::item, Value> &buffers,
                             const segment &part, unsigned threads, Order &order) {
  const auto length = unsigned(part.length);
  const auto from = buffers.in + part.begin;
  if (is_value<Value> && from.values != nullptr)
    prefetch(from.values, length, threads);
  block_sorter<Order, Value> sorter(order, threads);
  sorter.load(from.keys, length);
  sort_loaded<Order>(sorter);
  sorter.store(from.values, buffers.out + part.begin, buffers.numbers.of(part));
}

template <class Order, class Value>
__global__ void __launch_bounds__(most_lone_threads, 1)
    sort_in_blocks(const sort_buffers<typename Order::item, Value> buffers,
                   const block_segments segments, Order order) {
  follow_previous_kernel();
  segment part = segments.rows.at(blockIdx.x);
  if (segments.list != nullptr) {
    if (blockIdx.x >= *segments.listed)
      return;
    part = segments.list[blockIdx.x];
  }
  if (part.length != 0)
    sort_segment(buffers, part, blockDim.x, order);
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
