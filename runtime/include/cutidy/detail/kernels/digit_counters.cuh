// Ranks a block's items by one digit.
//
// An item's rank among its warp's items of the same digit is what an atomic add to the warp's
// counter returns. That takes a tenth of the instructions of the votes that CUB ranks with. It is
// stable only if the lanes of one instruction are served in order, which GPUs do and CUDA does not
// promise, so every user checks the order that results and has a way to mend it.
#pragma once

#include "common.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// A test sets this for a value type of its own, to run the code that mends the order.
template <class Value> inline constexpr bool serves_odd_lanes_first = false;

/// The first threads of a block, which look after the digits.
inline constexpr unsigned digit_threads = 256;
using warp_sums = unsigned[digit_threads / warp_size];

/// For a digit thread, the sum of `value` over the threads before it. Every thread must call this,
/// and pass a barrier before `sums` is used again.
__device__ inline unsigned sum_before(unsigned value, warp_sums &sums) {
  const unsigned own = thread();
  unsigned sum = 0;
  if (own < digit_threads) {
    sum = sum_up_to_lane(value);
    if (own % warp_size == warp_size - 1)
      sums[own / warp_size] = sum;
  }
  __syncthreads();
  if (own < digit_threads)
    sum += warp_sum(own % warp_size < own / warp_size ? sums[own % warp_size] : 0);
  return sum - value;
}

/// A counter for each warp and digit, at the start of shared memory. Two warps share a word. A
/// block has a multiple of 256 threads.
template <unsigned Bits, class Value> class digit_counters {
public:
  static constexpr unsigned digits = 1U << Bits;
  static constexpr unsigned per_thread = digits / digit_threads;
  using share = words<unsigned, per_thread, per_thread * sizeof(unsigned)>;

  __host__ __device__ static constexpr unsigned words_for(unsigned threads) {
    return threads / (2 * warp_size) * digits;
  }

  __device__ explicit digit_counters(unsigned threads = blockDim.x)
      : thread_(thread()), threads_(threads) {}

  __device__ void clear() const {
#pragma unroll
    for (unsigned i = 0; i < words_for(2 * warp_size) / (8 * warp_size); ++i)
      dynamic_shared<uint4>()[thread_ + i * threads_] = {};
  }

  /// Counts one item, and returns a rank of which only the low 16 bits matter.
  __device__ unsigned count(unsigned digit) const {
    if constexpr (serves_odd_lanes_first<Value>) {
      const unsigned active = __activemask();
      const unsigned odd = lane() % 2 == 1 ? add(digit, 1) : 0;
      __syncwarp(active);
      return lane() % 2 == 1 ? odd : add(digit, 1);
    } else {
      return add(digit, 1);
    }
  }

  /// Adds where `counts`; other lanes add to a word of their own in `ignored`, with no branch.
  __device__ unsigned add_if(bool counts, unsigned digit, unsigned items, unsigned *ignored) const {
    return atomicAdd(counts ? own() + digit : ignored + thread_ % warp_size, items << half()) >>
           half();
  }

  __device__ unsigned add(unsigned digit, unsigned items) const {
    return atomicAdd(own() + digit, items << half()) >> half();
  }

  /// The block's count of each of a digit thread's digits.
  __device__ share totals() const {
    share sum{};
    each_pair([&](const share &counts) {
#pragma unroll
      for (unsigned i = 0; i < per_thread; ++i)
        sum.word[i] += counts.word[i];
    });
#pragma unroll
    for (unsigned i = 0; i < per_thread; ++i)
      sum.word[i] = both_halves(sum.word[i]);
    return sum;
  }

  /// A digit thread turns its counters into the slots at which each warp's items start.
  __device__ void start_at(share slots) const {
    each_pair([&](share &stored) {
      share counts = stored;
#pragma unroll
      for (unsigned i = 0; i < per_thread; ++i) {
        const unsigned counted = counts.word[i];
        counts.word[i] = slots.word[i] * 0x10001 + (counted << 16);
        slots.word[i] += both_halves(counted);
      }
      stored = counts;
    });
  }

  __device__ unsigned slot(unsigned digit, unsigned rank) const {
    return ((own()[digit] >> half()) + rank) & 0xffff;
  }

private:
  __device__ unsigned half() const { return thread_ / warp_size % 2 * 16; }
  __device__ static unsigned both_halves(unsigned word) { return (word & 0xffff) + (word >> 16); }
  __device__ unsigned *own() const {
    return in_shared(dynamic_shared<unsigned>() + thread_ / (2 * warp_size) * digits);
  }

  /// Visits a digit thread's words for each pair of warps.
  template <class Visit> __device__ void each_pair(Visit visit) const {
    share *own_words = dynamic_shared<share>() + thread_;
#pragma unroll 1
    for (unsigned pair = 0; pair < threads_ / (2 * warp_size); pair += 4) {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        visit(own_words[(pair + i) * digit_threads]);
    }
  }

  unsigned thread_, threads_;
};

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
