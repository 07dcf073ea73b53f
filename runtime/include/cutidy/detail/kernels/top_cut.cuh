// Collects the first k items of long rows, for a k that no block can hold.
//
// Each launch counts one more digit of the keys that agree with the kth so far, until that key is
// known. Every warp then counts its keys that go before it or tie with it, and with those counts
// writes its part of the k, in their first order. Sorting them is left to the caller.
#pragma once

#include "digit_counters.cuh"
#include "top_k.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline constexpr unsigned cut_bits = 11, cut_digits = 1U << cut_bits;
inline constexpr unsigned cut_warps = cut_threads / warp_size;

template <class Order>
inline constexpr unsigned cut_rounds = (Order::bits + cut_bits - 1) / cut_bits;

template <class Lifted> struct cut_in_progress {
  cut<Lifted> edge;
  bool is_final; ///< Whether every key that the edge holds is chosen, so no digit need be counted.

  /// Of the next digit to count.
  __device__ unsigned shift() const {
    return larger(bit_width(edge.slack), cut_bits + 0) - cut_bits;
  }
};

/// The keys that go before a cut, and those that it holds.
struct alignas(8) cut_tally {
  unsigned below, level;
};

template <class Order> struct cut_work {
  typename Order::item *keys;
  row_layout rows;
  unsigned k, blocks_per_row;
  unsigned *histograms; ///< By row, round and digit. Zero at first.
  cut_in_progress<typename Order::lifted>
      *cuts; ///< By row and round: what that round's counts gave.
  cut_tally *of_block, *of_warp;

  __device__ std::size_t row() const { return blockIdx.x / blocks_per_row; }
  __device__ std::size_t entry(unsigned round) const { return row() * cut_rounds<Order> + round; }

  /// Calls `visit(whether it exists, word, position)` on all lanes for the warp's stretch of its
  /// row.
  template <class Visit> __device__ void each_key(Visit visit) const {
    constexpr unsigned items = 8, batch = items * warp_size;
    const auto width = unsigned(rows.width);
    const unsigned stretch = divide_up(width, blocks_per_row * cut_warps * batch) * batch;
    const unsigned begin = (blockIdx.x % blocks_per_row * cut_warps + warp()) * stretch;
    const auto *words = as_words(keys + rows.at(row()).begin);
#pragma unroll 1
    for (unsigned start = begin; start < smaller(begin + stretch, width); start += batch) {
      const unsigned first = start + lane();
      const int room = int(width - first);
      const auto *own = in_global(words + first);
      word_t<typename Order::item> held[items];
#pragma unroll
      for (unsigned i = 0; i < items; ++i)
        held[i] = int(i * warp_size) < room ? own[i * warp_size] : 0;
#pragma unroll
      for (unsigned i = 0; i < items; ++i)
        visit(int(i * warp_size) < room, held[i], first + i * warp_size);
    }
  }
};

/// What the first `rounds` rounds of counts show. Every thread must call this.
template <class Order>
__device__ cut_in_progress<typename Order::lifted> narrow_cut(const cut_work<Order> &work,
                                                              unsigned rounds) {
  using lifted = typename Order::lifted;
  constexpr unsigned per_thread = cut_digits / digit_threads;
  using counts = words<unsigned, per_thread, sizeof(uint4)>;
  __shared__ cut_in_progress<lifted> narrowed;
  __shared__ warp_sums sums;
  cut_in_progress<lifted> known{{0, Order::all_bits, work.k}, false};
  if (rounds == 0)
    return known;
  if (rounds > 1)
    known = work.cuts[work.entry(rounds - 2)];

  if (!known.is_final) {
    const auto *all =
        reinterpret_cast<counts *>(work.histograms + work.entry(rounds - 1) * cut_digits);
    const counts own = thread() < digit_threads ? all[thread()] : counts{};
    unsigned sum = 0;
#pragma unroll
    for (const unsigned count : own.word)
      sum += count;
    unsigned passed = sum_before(sum, sums);
#pragma unroll
    for (unsigned i = 0; i < per_thread; passed += own.word[i++]) {
      const unsigned wanted = known.edge.ties - passed;
      if (passed < known.edge.ties && wanted <= own.word[i])
        narrowed = {{known.edge.low | lifted(thread() * per_thread + i) << known.shift(),
                     (lifted(1) << known.shift()) - 1, wanted},
                    wanted == own.word[i]};
    }
    __syncthreads();
    known = narrowed;
  }
  if (blockIdx.x % work.blocks_per_row == 0 && thread() == 0)
    work.cuts[work.entry(rounds - 1)] = known;
  return known;
}

template <class Order>
__global__ void __launch_bounds__(cut_threads)
    count_cut_digit(const cut_work<Order> work, unsigned round, Order order) {
  __shared__ unsigned counts[cut_digits];
  for (unsigned digit = thread(); digit < cut_digits; digit += cut_threads)
    counts[digit] = 0;
  follow_previous_kernel();
  const auto known = narrow_cut(work, round);
  if (known.is_final)
    return;
  __syncthreads();
  const unsigned shift = known.shift();
  work.each_key([&](bool exists, auto word, unsigned) {
    const auto key = order.lift_word(word);
    if (exists && known.edge.holds(key))
      atomicAdd(counts + ((key & known.edge.slack) >> shift), 1);
  });
  __syncthreads();
  for (unsigned digit = thread(); digit < cut_digits; digit += cut_threads)
    if (counts[digit] != 0)
      atomicAdd(work.histograms + work.entry(round) * cut_digits + digit, counts[digit]);
}

template <class Order>
__global__ void __launch_bounds__(cut_threads) tally_cut(const cut_work<Order> work, Order order) {
  __shared__ cut_tally of_warp[cut_warps];
  follow_previous_kernel();
  const auto edge = narrow_cut(work, cut_rounds<Order>).edge;
  cut_tally own{};
  work.each_key([&](bool exists, auto word, unsigned) {
    const auto key = order.lift_word(word);
    own.below += exists && key < edge.low;
    own.level += exists && edge.holds(key);
  });
  own = {warp_sum(own.below), warp_sum(own.level)};
  if (lane() == 0)
    work.of_warp[std::size_t(blockIdx.x) * cut_warps + warp()] = of_warp[warp()] = own;
  __syncthreads();
  own = lane() < cut_warps ? of_warp[lane()] : cut_tally{};
  own = {warp_sum(own.below), warp_sum(own.level)};
  if (thread() == 0)
    work.of_block[blockIdx.x] = own;
}

/// Writes `k` items for each row: first those below the cut, and then the ties.
template <class Order, class Index>
__global__ void __launch_bounds__(cut_threads)
    collect_cut(const cut_work<Order> work, columns<typename Order::item, Index> chosen,
                Order order) {
  follow_previous_kernel();
  const auto edge = work.cuts[work.entry(cut_rounds<Order> - 1)].edge;
  const cut_tally *of_warp = work.of_warp + std::size_t(blockIdx.x) * cut_warps;
  const cut_tally own = of_warp[warp()];
  if (own.below == 0 && own.level == 0)
    return;
  cut_tally before = lane() < warp() ? of_warp[lane()] : cut_tally{};
#pragma unroll 4
  for (unsigned back = lane() + 1; back <= blockIdx.x % work.blocks_per_row; back += warp_size) {
    const cut_tally earlier = work.of_block[blockIdx.x - back];
    before = {before.below + earlier.below, before.level + earlier.level};
  }
  before = {warp_sum(before.below), warp_sum(before.level)};
  if (own.below == 0 && before.level >= edge.ties)
    return;

  chosen = chosen + work.row() * work.k;
  const unsigned earlier = earlier_lanes();
  work.each_key([&](bool exists, auto word, unsigned position) {
    const auto key = order.lift_word(word);
    const bool is_below = exists && key < edge.low, is_level = exists && edge.holds(key);
    if (!__any_sync(all_lanes, is_below || is_level))
      return;
    const unsigned belows = __ballot_sync(all_lanes, is_below);
    const unsigned levels = __ballot_sync(all_lanes, is_level);
    const unsigned tie = before.level + __popc(levels & earlier);
    if (is_below || (is_level && tie < edge.ties)) {
      const unsigned slot =
          is_below ? before.below + __popc(belows & earlier) : work.k - edge.ties + tie;
      as_words(chosen.keys)[slot] = word;
      chosen.values[slot] = position;
    }
    before = {before.below + __popc(belows), before.level + __popc(levels)};
  });
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
