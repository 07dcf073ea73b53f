// One pass of the radix kernel: every item moves to its place by one digit. As in CUB's one-sweep,
// a tile learns where its items go by looking back at the counts of the tiles before it.
#pragma once

#include "digit_counters.cuh"
#include "radix_work.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

/// What the tiles of a segment tell each other about one digit: a count under two flags. The top
/// flag alternates with the pass, so the words are cleared only once.
struct look_back {
  static constexpr unsigned odd_pass = 1U << 31, is_complete = 1U << 30;
  static_assert(longest_radix_segment < is_complete);

  unsigned *own;
  unsigned pass;

  __device__ unsigned flag() const { return pass % 2 == 0 ? odd_pass : 0; }

  /// `complete` if the count includes all that goes before the tile's items of this digit.
  __device__ void publish(unsigned count, bool complete) const {
    write_through(own, flag() | (complete ? is_complete : 0) | count);
  }

  /// Waits for the tiles before this one, and reads `Batch` of them at a time. What it reads past
  /// the segment's first, which is always complete, does not count.
  template <unsigned Batch> __device__ unsigned sum_earlier() const {
    static_assert(Batch <= look_back_margin);
    unsigned sum = 0;
    for (const unsigned *last_read = own;;) {
      unsigned word[Batch];
#pragma unroll
      for (unsigned i = 0; i < Batch; ++i)
        word[i] = read_fresh(last_read - (i + 1) * radix_digits);
#pragma unroll
      for (unsigned i = 0; i < Batch; ++i) {
        if ((word[i] & odd_pass) != flag())
          break;
        sum += word[i] % is_complete;
        if ((word[i] & is_complete) != 0)
          return sum;
        last_read -= radix_digits;
      }
    }
  }
};

/// The digits that so many of a warp's lanes have that matching them beats waiting for a counter.
/// An atomic add takes a cycle for each lane that shares a counter, and a match about three for
/// each distinct value. The set has a bit for each remainder by 32, so rare digits may get in.
class common_digits {
public:
  /// `rank` counts the lanes that were served before this one and have its digit.
  __device__ common_digits(unsigned digit, unsigned rank) {
    constexpr unsigned bearable_wait = 8, common_rank = 5, cycles_per_value = 3;
    const unsigned longest_wait = warp_greatest(rank);
    if (longest_wait <= bearable_wait)
      return;
    set_ = warp_union(rank >= common_rank ? 1U << digit % warp_size : 0);
    // All the other digits are matched as one value.
    const unsigned values = __popc(__ballot_sync(all_lanes, has(digit) && rank == 0)) +
                            (__all_sync(all_lanes, has(digit)) ? 0 : 1);
    if ((values - 1) * cycles_per_value >= longest_wait)
      set_ = 0;
  }

  __device__ bool empty() const { return set_ == 0; }
  __device__ bool has(unsigned digit) const { return (set_ >> digit % warp_size & 1) != 0; }

private:
  unsigned set_ = 0;
};

struct sweep_pass {
  unsigned number, digit, rotation;
  place from, to;
  bool writes_keys;
};

/// Keys and values stay in shared memory as they came. What is sorted is a tag for each: its digit
/// above its position, so that the tags of a stable order strictly increase.
template <class Order, class Value> class digit_sweep {
  using key = typename Order::item;
  using key_word = word_t<key>;
  using counters = digit_counters<radix_bits, Value>;
  static constexpr unsigned value_bytes = is_value<Value> ? sizeof(Value) : 0;

public:
  static constexpr unsigned item_bytes = sizeof(unsigned) + sizeof(key) + value_bytes;
  static constexpr unsigned items = sweep_items(sizeof(key), item_bytes);

  static constexpr std::size_t shared_bytes(unsigned threads, unsigned tile_length) {
    return counters::words_for(threads) * sizeof(unsigned) + sizeof(uint4) +
           std::size_t(tile_length) * item_bytes;
  }

  /// `sweep_pass` is in shared memory, to spare registers. With `skips_ordered`, listed segments
  /// that are in order stay where they are.
  __device__ digit_sweep(const sort_buffers<key, Value> &buffers, const radix_work &work,
                         const sweep_pass &pass, Order &order, bool skips_ordered)
      : buffers_(buffers), work_(work), pass_(pass), order_(order), skips_ordered_(skips_ordered),

        tags_(dynamic_shared<unsigned>() + counters::words_for(blockDim.x) + 4),
        keys_(reinterpret_cast<key_word *>(tags_ + work.tile_length)),
        values_(reinterpret_cast<Value *>(keys_ + work.tile_length)) {}

  /// Moves `drawn[0]` and every further tile that the block draws, and returns their number.
  __device__ unsigned run(const phase_clock &clock, drawn_tile (&drawn)[2]) {
    key_word held[items];
    unsigned length = load(clock, drawn[0], held);
    if (thread() == 0)
      tags_[-1] = 0;
    counters().clear();
    __syncthreads();

    unsigned moved = 0;
    for (; drawn[moved % 2].number < clock.tiles(); ++moved) {
      const drawn_tile &current = drawn[moved % 2];
      drawn_tile &next = drawn[1 - moved % 2];
      // The later a ticket is drawn, the less other tiles wait for this block; but the next keys
      // should arrive while the last of these leave. In a single wave there will be none.
      unsigned ticket =
          phase_clock::draws() && clock.is_one_wave() ? clock.ticket(pass_.number + 1) : 0;
      if (length != 0)
        arrange(current, length, held, clock.is_one_wave());
      if (phase_clock::draws() && !clock.is_one_wave())
        ticket = clock.ticket(pass_.number + 1);

      const columns<key, Value> to = columns_at(buffers_, pass_.to, current.tile.part);
      constexpr unsigned groups = items / group_items;
      counters().clear();
      bool unstable = length != 0 && (tags_[length - 1] & 0xffff) >= length;
      unstable |= write<0, (groups + 1) / 2>(to, length);
      if (phase_clock::draws())
        clock.look_up(ticket, next);
      __syncthreads();
      const unsigned next_length = load(clock, next, held);
      unstable |= write<(groups + 1) / 2, groups>(to, length);
      if (__syncthreads_or(unstable))
        mend(to, length);
      length = next_length;
    }
    return moved;
  }

private:
  struct tables {
    unsigned shifts[radix_digits]; ///< From a slot of the tile to a position in the segment.
    unsigned ignored[warp_size];
    warp_sums tile_sums, segment_sums;
  };

  __device__ static tables &shared() {
    __shared__ tables memory;
    return memory;
  }

  /// Where a thread's first item comes from.
  __device__ columns<key, Value> source_of(const radix_tile &tile, const item_share &share) const {
    const columns<key, Value> segment_start = columns_at(buffers_, pass_.from, tile.part);
    const unsigned first = tile.index * work_.tile_length + share.first();
    return {in_global(segment_start.keys + first),
            is_value<Value> ? in_global(segment_start.values + first) : nullptr};
  }

  /// Starts to read a tile's keys, and returns how many of its items are to be moved.
  __device__ unsigned load(const phase_clock &clock, const drawn_tile &drawn,
                           key_word (&held)[items]) const {
    const bool stays = drawn.number >= clock.tiles() ||
                       (skips_ordered_ && work_.disorder[drawn.tile.part.number] == 0);
    const unsigned length = stays ? 0 : work_.length_of(drawn.tile);
    const item_share share(length);
    const key_word *from = as_words(source_of(drawn.tile, share).keys);
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      held[i] = share.exists(i) ? from[i * warp_size] : 0;
    return length;
  }

  __device__ void stage_values(const radix_tile &tile, const item_share &share) const {
    Value *own = in_shared(values_ + share.first());
    if (std::is_integral_v<Value> && pass_.from == place::in && buffers_.in.values == nullptr) {
      const std::size_t first = buffers_.numbers.of(tile.part) + tile.index * work_.tile_length;
      share.each<items>(
          [&](unsigned i) { own[i * warp_size] = as_number<Value>(first + share.slot(i)); });
      return;
    }
    Value *from = source_of(tile, share).values;
    share.each<items>([&](unsigned i) {
      if (share.exists(i))
        stage(own + i * warp_size, from + i * warp_size);
    });
  }

  /// Leaves the tile's items, its sorted tags and its shifts in shared memory.
  __device__ void arrange(const drawn_tile &drawn, unsigned length, const key_word (&held)[items],
                          bool is_one_wave) {
    const item_share share(length);
    const bool has_digit = thread() < radix_digits, leads = drawn.tile.index == 0;
    unsigned before = 0;
    if (leads && has_digit)
      before = work_.histogram(drawn.tile.part.number,
                               pass_.digit)[(thread() + pass_.rotation) % radix_digits];

    // Some block will draw the tile that lies a whole wave ahead. A wave of long keys would
    // push too much out of the cache.
    const std::size_t ahead = std::size_t(drawn.tile.index + gridDim.x) * work_.tile_length;
    if (sizeof(key) <= 4 && ahead + work_.tile_length <= drawn.tile.part.length)
      prefetch(columns_at(buffers_, pass_.from, drawn.tile.part).keys + ahead, work_.tile_length);

    unsigned ranked[items] = {};
    if (!share.is_idle())
      rank(held, share, ranked);
    if constexpr (is_value<Value>)
      stage_values(drawn.tile, share);
    __syncthreads();

    // Items that do not exist count as the last digit. They are in a segment's last tile, whose
    // counts no tile reads.
    const look_back chain{work_.look_back + std::size_t(drawn.number) * radix_digits + thread(),
                          pass_.number};
    const unsigned count = has_digit ? counters().totals().word[0] : 0;
    if (leads)
      before = sum_before(before, shared().segment_sums);
    if (has_digit)
      chain.publish(before + count, leads);
    const unsigned start = sum_before(count, shared().tile_sums);
    if (has_digit)
      counters().start_at({{start}});
    __syncthreads();

    const counters starts;
    share.each<items>([&](unsigned i) {
      ranked[i] = join_halves(ranked[i] >> 16, starts.slot(ranked[i] >> 16, ranked[i]));
    });
    share.each<items>([&](unsigned i) {
      in_shared(tags_)[ranked[i] & 0xffff] = (ranked[i] & 0xffff0000) | share.slot(i);
    });
    if (has_digit) {
      if (!leads) {
        // Tiles that start together have a long way back.
        before = is_one_wave ? chain.sum_earlier<look_back_margin>() : chain.sum_earlier<2>();
        chain.publish(before + count, true);
      }
      shared().shifts[thread()] = before - start;
    }
    await_staged();
    __syncthreads();
  }

  __device__ static unsigned join_halves(unsigned high, unsigned low) {
    return __byte_perm(low, high, 0x5410);
  }

  /// Stores the keys, and gives each its digit above its rank in the warp. Lanes that share a
  /// counter take turns, so if the warp's first items show a few common digits, one lane adds for
  /// all that have such a digit.
  __device__ void rank(const key_word (&held)[items], const item_share &share,
                       unsigned (&ranked)[items]) const {
    const unsigned shift = pass_.digit * radix_bits, rotation = pass_.rotation;
    key_word *keys = in_shared(keys_ + share.first());
    share.each<items>([&](unsigned i) {
      keys[i * warp_size] = held[i];
      const unsigned digit = unsigned(order_.lift_word(held[i]) >> shift) - rotation;
      ranked[i] = (share.exists(i) ? digit : ~0U) % radix_digits;
    });

    const counters counts;
    const unsigned first_rank = counts.count(ranked[0]) & 0xffff;
    const common_digits common(ranked[0], first_rank);
    ranked[0] = join_halves(ranked[0], first_rank);
    const auto rank_others = [&](auto rank_of) {
      share.each<items>([&](unsigned i) {
        if (i != 0)
          ranked[i] = join_halves(ranked[i], rank_of(ranked[i]));
      });
    };
    if (common.empty())
      return rank_others([&](unsigned digit) { return counts.count(digit); });

    const unsigned own_lane = lane(), earlier = earlier_lanes();
    rank_others([&](unsigned digit) {
      const unsigned matched = lanes_with_same(common.has(digit) ? digit : radix_digits);
      const unsigned peers = common.has(digit) ? matched : earlier + 1, last = bit_width(peers) - 1;
      const unsigned rank = __popc(peers & earlier);
      const unsigned before = counts.add_if(own_lane == last, digit, rank + 1, shared().ignored);
      return __shfl_sync(all_lanes, before, last) + rank;
    });
  }

  /// All blocks write their digits in the same order. Two tiles then fill the memory sector that
  /// they share at nearly the same time, which spares the GPU a read of it. A thread with no item
  /// writes the last one again. Returns whether a tag was out of order.
  template <unsigned FirstGroup, unsigned LastGroup>
  __device__ bool write(columns<key, Value> to, unsigned length) const {
    const bool writes_keys = pass_.writes_keys;
    unsigned slot = thread() + FirstGroup * group_items * blockDim.x;
    bool unstable = false;
#pragma unroll
    for (unsigned group = FirstGroup; group != LastGroup; ++group) {
      if (slot >= length)
        break;
#pragma unroll
      for (unsigned i = 0; i < group_items; ++i, slot += blockDim.x) {
        slot = smaller(slot, length - 1);
        unstable |= (in_shared(tags_) - 1)[slot] > in_shared(tags_)[slot];
        write_slot(to, slot, writes_keys);
      }
    }
    return unstable;
  }

  __device__ void write_slot(columns<key, Value> to, unsigned slot, bool writes_keys) const {
    const unsigned tag = in_shared(tags_)[slot], origin = tag & 0xffff;
    const unsigned position = shared().shifts[tag >> 16] + slot;
    const key_word moved = in_shared(keys_)[origin];
    if constexpr (is_value<Value>)
      to.values[position] = in_shared(values_)[origin];
    if (!is_value<Value> || writes_keys)
      as_words(to.keys)[position] = moved;
  }

  /// Sorts the tags, which are never far out of place, and writes the tile again.
  __device__ void mend(columns<key, Value> to, unsigned length) const {
    const unsigned tags = divide_up(length, group_length) * group_length;
    for (unsigned round = 0, calm = 0; calm < 2; ++round) {
      bool swapped = false;
#pragma unroll 1
      for (unsigned slot = 2 * thread() + round % 2; slot + 1 < tags; slot += 2 * blockDim.x) {
        const unsigned left = tags_[slot], right = tags_[slot + 1];
        tags_[slot] = smaller(left, right);
        tags_[slot + 1] = larger(left, right);
        swapped |= left > right;
      }
      calm = __syncthreads_or(swapped) ? 0 : calm + 1;
    }
#pragma unroll 1
    for (unsigned slot = thread(); slot < length; slot += blockDim.x)
      write_slot(to, slot, pass_.writes_keys);
    __syncthreads();
  }

  const sort_buffers<key, Value> &buffers_;
  const radix_work &work_;
  const sweep_pass &pass_;
  Order &order_;
  bool skips_ordered_;
  unsigned *tags_;
  key_word *keys_;
  Value *values_;
};

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
