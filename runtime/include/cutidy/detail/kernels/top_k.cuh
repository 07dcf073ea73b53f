// Finds the first k items of each segment without sorting it.
//
// Cut a row into groups and rank the groups by their best key, then by position. The first k items
// lie in the first k groups, since each group before an item's own holds an item that goes before
// it. So one read of the keys builds a pyramid of best keys, and one block then descends it,
// choosing k of the children of the k groups that it chose above. No keys make that slower.
#pragma once

#include "common.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline constexpr unsigned pyramid_threads = 256;

/// Level 0 is the keys. Each further level has an entry for 2 to the `fan_bits` of the one below.
template <class Lifted> struct pyramid {
  Lifted *entries; ///< By level, row and group.
  unsigned height, fan_bits;

  /// How many entries come before a level's.
  __host__ __device__ std::size_t start_of(unsigned level, std::size_t rows,
                                           std::size_t row_width) const {
    std::size_t per_row = 0;
    for (unsigned below = 1; below < level; ++below)
      per_row += width_of(below, row_width);
    return per_row * rows;
  }

  __host__ __device__ unsigned width_of(unsigned level, std::size_t row_width) const {
    return unsigned(((row_width - 1) >> level * fan_bits) + 1);
  }
};

/// Makes one level of `above_width` entries a row from the level below.
template <class Order>
__global__ void __launch_bounds__(pyramid_threads)
    find_group_bests(typename Order::item *below, row_layout rows, typename Order::lifted *above,
                     unsigned above_width, unsigned fan_bits, Order order) {
  using lifted = typename Order::lifted;
  constexpr unsigned items = select_items, length = pyramid_threads * items;
  __shared__ lifted staged[length + length / warp_size];
  const auto padded = [](unsigned slot) { return slot + slot / warp_size; };

  follow_previous_kernel();
  const unsigned tiles = divide_up(unsigned(rows.width), length), row = blockIdx.x / tiles;
  const unsigned start = blockIdx.x % tiles * length, last = unsigned(rows.width) - 1;
  typename Order::item *from = below + rows.at(row).begin;
  lifted key[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i)
    key[i] = order.lift(from[smaller(start + threadIdx.x + i * pyramid_threads, last)]);
#pragma unroll
  for (unsigned i = 0; i < items; ++i)
    staged[padded(threadIdx.x + i * pyramid_threads)] = key[i];
  __syncthreads();

  lifted best = ~lifted(0);
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    best = smaller(best, staged[padded(threadIdx.x * items) + i]);
    if (((i + 1) & ((1U << fan_bits) - 1)) == 0) {
      const unsigned group = (start + threadIdx.x * items + i) >> fan_bits;
      if (group < above_width)
        above[std::size_t(row) * above_width + group] = best;
      best = ~lifted(0);
    }
  }
}

/// All keys under `low` are chosen, and the first `ties` of those from `low` to `low + slack`.
template <class Lifted> struct cut {
  Lifted low, slack;
  unsigned ties;

  __device__ bool holds(Lifted key) const { return (key & ~slack) == low; }
};

/// The positions that a block has chosen, in two copies that take turns.
template <class Order> class top_selector {
  using lifted = typename Order::lifted;
  static constexpr unsigned items = select_items, digits = 256, rounds = Order::bits / 8;
  /// Keys that no longer matter are counted past the digits, which saves a branch.
  static constexpr unsigned counters = digits + warp_size;

  __host__ __device__ static constexpr unsigned padded(unsigned k) {
    unsigned power = 1;
    while (power < k)
      power *= 2;
    return power;
  }

public:
  static constexpr std::size_t shared_bytes(unsigned k) {
    return rounds * counters * sizeof(unsigned) +
           2 * std::size_t(padded(k)) * (sizeof(lifted) + sizeof(unsigned));
  }

  __device__ explicit top_selector(unsigned k)
      : k_(k), padded_(padded(k)), counts_(dynamic_shared<unsigned>()),
        keys_(reinterpret_cast<lifted *>(counts_ + rounds * counters)),
        positions_(reinterpret_cast<unsigned *>(keys_ + 2 * padded_)) {
    if (threadIdx.x == 0)
      positions_[0] = 0;
    __syncthreads();
  }

  __device__ unsigned chosen(unsigned i) const { return positions_[current_ + i]; }

  /// Chooses the first k of `count` candidates, and keeps them in their order. `load(share, keys)`
  /// reads a thread's, and candidate `slot` lies at `position(slot)`. Every thread must call this.
  template <class Position, class Load>
  __device__ void choose(unsigned count, Position position, Load load) {
    const item_share share(count);
    lifted key[items] = {};
    load(share, key);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < rounds * counters / 4; i += blockDim.x)
      reinterpret_cast<uint4 *>(counts_)[i] = {};
    // Candidates that do not exist come last in both key and position, so they are never chosen.
    share.each<items>([&](unsigned i) { key[i] = share.exists(i) ? key[i] : Order::all_bits; });
    __syncthreads();

    // Lane i takes over the warp's items i, as a bit for each that is below the cut or level with
    // it.
    const cut<lifted> edge = find_cut(key, share);
    const unsigned own_lane = lane();
    unsigned below = 0, level = 0;
    share.each<items>([&](unsigned i) {
      const unsigned belows = __ballot_sync(all_lanes, key[i] < edge.low);
      const unsigned levels = __ballot_sync(all_lanes, edge.holds(key[i]));
      below = own_lane == i ? belows : below;
      level = own_lane == i ? levels : level;
    });

    __shared__ unsigned of_warp[most_select_threads / warp_size];
    const unsigned own = __popc(below) | __popc(level) << 16, up_to_lane = sum_up_to_lane(own);
    if (lane() == warp_size - 1)
      of_warp[warp()] = up_to_lane;
    __syncthreads();
    const unsigned before = warp_sum(lane() < warp() ? of_warp[lane()] : 0) + up_to_lane - own;

    const unsigned next = padded_ - current_, first = share.first() - lane() + lane() * warp_size;
    unsigned ties = smaller(before >> 16, edge.ties), target = next + (before & 0xffff) + ties;
    for (unsigned left = ties < edge.ties ? below | level : below; left != 0; left &= left - 1) {
      const unsigned bit = __ffs(int(left)) - 1;
      if ((below >> bit & 1) != 0 || ties++ < edge.ties)
        positions_[target++] = position(first + bit);
    }
    current_ = next;
    __syncthreads();
  }

  /// Merges runs in pairs; an item's place follows from a search in the other run.
  template <class Read> __device__ void sort(Read read) {
    for (unsigned i = threadIdx.x; i < padded_; i += blockDim.x)
      keys_[current_ + i] = i < k_ ? read(chosen(i)) : ~lifted(0);
    __syncthreads();
#pragma unroll 1
    for (unsigned run = 1; run < padded_; run *= 2) {
      const unsigned next = padded_ - current_;
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < padded_; i += blockDim.x) {
        // An item of the later run goes after equal keys, and one of the earlier run before them.
        const lifted key = keys_[current_ + i];
        const bool is_earlier = (i & run) == 0;
        const lifted bound = key - is_earlier;
        const lifted *other = keys_ + current_ + ((i ^ run) & ~(run - 1)), *passed = other;
#pragma unroll 1
        for (unsigned step = run / 2; step > 0; step /= 2)
          passed += (passed - 1)[step] <= bound ? step : 0;
        passed += *passed <= bound;
        const unsigned slot = next + (i & ~run) + (bound > key ? 0 : unsigned(passed - other));
        keys_[slot] = key;
        positions_[slot] = chosen(i);
      }
      current_ = next;
      __syncthreads();
    }
  }

private:
  /// A radix select.
  __device__ cut<lifted> find_cut(const lifted (&key)[items], const item_share &share) const {
    __shared__ cut<lifted> edge;
    __shared__ bool is_exact;
    lifted low = 0;
#pragma unroll 1
    for (unsigned round = rounds - 1;; --round) {
      unsigned *counts = counts_ + round * counters;
      const unsigned ignored = digits + lane();
      share.each<items>([&](unsigned i) {
        const lifted digit = (key[i] ^ low) >> 8 * round;
        atomicAdd(counts + unsigned(smaller<lifted>(digit, ignored)), 1);
      });
      __syncthreads();
      if (warp() == 0) {
        unsigned wanted = round == rounds - 1 ? k_ : edge.ties;
        const unsigned digit = digit_at_rank(counts, wanted);
        __syncwarp();
        if (lane() == 0) {
          edge = {low | lifted(digit) << 8 * round, (lifted(1) << 8 * round) - 1, wanted};
          is_exact = counts[digit] == wanted;
        }
      }
      __syncthreads();
      if (is_exact || round == 0)
        return edge;
      low = edge.low;
    }
  }

  /// A whole warp finds the digit of the key at `rank`, which then counts from that digit's first.
  __device__ static unsigned digit_at_rank(const unsigned *counts, unsigned &rank) {
    constexpr unsigned per_lane = digits / warp_size;
    const auto own = reinterpret_cast<const words<unsigned, per_lane, 16> *>(counts)[lane()];
    unsigned sum = 0;
#pragma unroll
    for (const unsigned count : own.word)
      sum += count;
    unsigned passed = sum_up_to_lane(sum) - sum, digit = lane() * per_lane, before = passed;
    const unsigned holder = __popc(__ballot_sync(all_lanes, passed + sum < rank));
#pragma unroll
    for (const unsigned count : own.word) {
      passed += count;
      digit += passed < rank;
      before = passed < rank ? passed : before;
    }
    rank -= __shfl_sync(all_lanes, before, holder);
    return __shfl_sync(all_lanes, digit, holder);
  }

  unsigned k_, padded_, current_ = 0;
  unsigned *counts_;
  lifted *keys_;
  unsigned *positions_;
};

/// A block takes a segment. The top of its pyramid, and k groups' children, must fit in the block.
template <class Order, class Index, class Layout>
__global__ void __launch_bounds__(most_select_threads, 1)
    select_top(typename Order::item *keys, const Layout layout,
               const pyramid<typename Order::lifted> bests, unsigned k,
               columns<typename Order::item, Index> out, Order order) {
  using lifted = typename Order::lifted;
  follow_previous_kernel();
  const segment part = layout.at(blockIdx.x);
  const auto found = unsigned(smaller<std::size_t>(k, part.length));
  keys += part.begin;
  top_selector<Order> top(found);
  const unsigned fan = 1U << bests.fan_bits;
#pragma unroll 1
  for (unsigned level = bests.height + 1; found > 0 && level-- > 0;) {
    const bool is_top = level == bests.height;
    const unsigned width = bests.width_of(level, part.length);
    const lifted *entries =
        bests.entries +
        (level == 0 ? 0 : bests.start_of(level, layout.count, part.length) + part.number * width);
    const unsigned count =
        is_top ? width : (found - 1) * fan + smaller(fan, width - top.chosen(found - 1) * fan);
    // At the top, all candidates are children of one group, whose number is 0.
    const unsigned group_bits = is_top ? 31 : bests.fan_bits;
    const auto position = [&](unsigned slot) {
      return top.chosen(slot >> group_bits) << group_bits | (slot & ((1U << group_bits) - 1));
    };
    const auto load = [&](const item_share &share, lifted(&key)[select_items]) {
      const auto at = [&](unsigned i) { return position(smaller(share.slot(i), count - 1)); };
      if (level == 0) {
        share.each<select_items>([&](unsigned i) { key[i] = as_words(in_global(keys))[at(i)]; });
        share.each<select_items>(
            [&](unsigned i) { key[i] = order.lift_word(word_t<typename Order::item>(key[i])); });
      } else {
        share.each<select_items>([&](unsigned i) { key[i] = in_global(entries)[at(i)]; });
      }
    };
    top.choose(count, position, load);
  }
  top.sort([&](unsigned position) { return order.lift(keys[position]); });

  out = out + part.number * k;
  for (unsigned i = threadIdx.x; i < k; i += blockDim.x) {
    out.values[i] = i < found ? Index(top.chosen(i)) : Index(-1);
    if (i < found)
      as_storage(out.keys)[i] = as_storage(keys)[top.chosen(i)];
  }
}

/// Writes the first `k` of each segment, given the positions that sort it.
template <class Key, class Index, class Layout>
__global__ void __launch_bounds__(pyramid_threads)
    take_top(Key *keys, const Index *sorted, const Layout layout, std::size_t k,
             columns<Key, Index> out) {
  const std::size_t slot = std::size_t(blockIdx.x) * pyramid_threads + threadIdx.x;
  if (slot >= layout.count * k)
    return;
  const segment part = layout.at(slot / k);
  const bool exists = slot % k < part.length;
  const Index position = exists ? sorted[part.begin + slot % k] : Index(-1);
  out.values[slot] = position;
  if (exists)
    out.keys[slot] = keys[part.begin + position];
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
