// Sorts the numbers that one block holds in shared memory.
//
// The keys stay where they are. A word for each, with 18 bits of the key above its position, is
// radix sorted by two digits of nine bits. A few thousand keys rarely tie in their leading 18 bits,
// so those are tried first and the few ties are sorted by insertion. If that fails, all the
// bits are sorted, 18 at a time.
#pragma once

#include "digit_counters.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

template <class Order, class Value> class block_sorter {
  using key = typename Order::item;
  using key_word = word_t<key>;
  using lifted = typename Order::lifted;
  static constexpr unsigned digit_bits = 9, origin_bits = 14;
  using counters = digit_counters<digit_bits, Value>;

public:
  static constexpr unsigned items = block_items(Order::bits);
  static constexpr unsigned round_bits = 2 * digit_bits;

  static constexpr std::size_t shared_bytes(unsigned threads) {
    return counters::words_for(threads) * sizeof(unsigned) +
           std::size_t(threads) * items *
               larger(sizeof(unsigned) + sizeof(key), sizeof(word_t<Value>));
  }

  /// The words follow the keys, so that reading a key that does not exist stays in bounds.
  /// The block's threads from `threads` on must have exited.
  __device__ explicit block_sorter(Order &order, unsigned threads = blockDim.x)
      : order_(order), threads_(threads), keys_(after_counters<key_word>()),
        words_(in_shared(reinterpret_cast<unsigned *>(keys_ + threads_ * items))) {}

  /// Keys that do not exist repeat the last. Every thread must call this, as it must `select`,
  /// `sort`, `keep_order` and `store`.
  __device__ void load(key *from, unsigned count) {
    select(0, count);
    key_word *own = in_shared(keys_ + share_.first()),
             *source = as_words(in_global(from + share_.first()));
    each([&](unsigned i) {
      if (share_.exists(i))
        stage(own + i * warp_size, source + i * warp_size);
    });
    if (count + thread() < divide_up(count, group_length) * group_length)
      stage(keys_ + count + thread(), as_words(in_global(from)) + count - 1);
    counters(threads_).clear();
    await_staged();
    __syncthreads();
  }

  /// The same for keys from anywhere, which `fill(slots)` stages.
  template <class Fill> __device__ void gather(unsigned count, Fill fill) {
    select(0, count);
    fill(keys_);
    counters(threads_).clear();
    await_staged();
    __syncthreads();
    if (count + thread() < divide_up(count, group_length) * group_length)
      keys_[count + thread()] = keys_[count - 1];
    __syncthreads();
  }

  /// Narrows the work to some of the keys that were loaded. Positions then count from the first.
  __device__ void select(unsigned first, unsigned length) {
    keys_ = in_shared(keys_ + first);
    length_ = length;
    share_ = item_share(length, threads_);
  }

  __device__ unsigned threads() const { return threads_; }
  __device__ const item_share &share() const { return share_; }
  __device__ lifted lifted_at(unsigned position) const { return order_.lift_word(keys_[position]); }

  /// After a sort: the position of the key that belongs in a slot.
  __device__ unsigned origin_at(unsigned slot) const { return origin_of(words_[slot]); }

  /// After a sort: room for a `T` for each key, which overwrites the keys.
  template <class T> __device__ T *in_place_of_keys() const {
    static_assert(sizeof(T) <= sizeof(key));
    return in_shared(after_counters<T>());
  }

  /// Calls `visit(i, key, the key before it or else itself)` for a thread's items.
  template <class Visit> __device__ void each_with_predecessor(Visit visit) const {
    const key_word *own = keys_ + share_.first();
    each([&](unsigned i) {
      const key_word before =
          i == 0 ? keys_[larger(share_.first(), 1U) - 1] : (own - 1)[i * warp_size];
      visit(i, order_.lift_word(own[i * warp_size]), order_.lift_word(before));
    });
  }

  /// Sorts by a number of `bits` bits that orders as the key does. `fields(shift, fill)` must call
  /// `fill` with a function from a position to that number, shifted down. With `tries_leading`,
  /// returns false if the leading bits were not enough.
  template <class Fields> __device__ bool sort(unsigned bits, bool tries_leading, Fields fields) {
    if (length_ <= counting_length) {
      sort_by_counting();
      return true;
    }
    const unsigned first_attempt = tries_leading && bits > round_bits ? 0 : 1;
#pragma unroll 1
    for (unsigned attempt = first_attempt;; ++attempt) {
      const unsigned low = attempt == 0 ? bits - round_bits : 0;
      const unsigned passes = larger(divide_up(bits - low, digit_bits), 1U);
      sort_words(low, passes, attempt == 2, fields);
      if (attempt == 2 || settle_ties(low == 0 && passes <= 2))
        return attempt == first_attempt;
      counters(threads_).clear();
      __syncthreads();
    }
  }

  __device__ void keep_order() const {
    each([&](unsigned i) { words_[share_.slot(i)] = share_.slot(i); });
    __syncthreads();
  }

  /// Writes the items in their sorted order. `from` may be `to.values`, or null for positions that
  /// count from `first_number`. Null `to.keys` are not written.
  __device__ void store(Value *from, columns<key, Value> to, std::size_t first_number) const {
    using value_word = word_t<Value>;
    constexpr unsigned stride = warp_size * words_in<Value>;
    const bool numbers = std::is_integral_v<Value> && from == nullptr;
    const value_word *source = as_words(in_global(from + share_.first()));
    value_word held[items] = {};
    const auto load_values = [&](unsigned word) {
      each([&](unsigned i) { held[i] = share_.exists(i) ? source[i * stride + word] : 0; });
    };
    if (is_value<Value> && !numbers)
      load_values(0);

    const unsigned *own_words = words_ + share_.first();
    const auto origin = [&](unsigned i) { return origin_of(own_words[i * warp_size]); };
    if (to.keys != nullptr) {
      key_word *target = as_words(in_global(to.keys + share_.first()));
      each([&](unsigned i) {
        const key_word moved = keys_[origin(i)];
        if (share_.exists(i))
          target[i * warp_size] = moved;
      });
    }

    if constexpr (is_value<Value>) {
      value_word *target = as_words(in_global(to.values + share_.first()));
      if (numbers) {
        each([&](unsigned i) {
          const auto number = value_word(first_number + origin(i));
          if (share_.exists(i))
            target[i * stride] = number;
        });
        return;
      }
      // Values that are wider than the keys overwrite the words.
      constexpr bool spares_words = sizeof(value_word) <= sizeof(key);
      unsigned origins[items] = {};
      if constexpr (!spares_words)
        each([&](unsigned i) { origins[i] = origin(i); });
      auto *staged = in_shared(after_counters<value_word>());
#pragma unroll 1
      for (unsigned word = 0; word < words_in<Value>; ++word) {
        if (word > 0)
          load_values(word);
        __syncthreads();
        each([&](unsigned i) { staged[share_.slot(i)] = held[i]; });
        __syncthreads();
        each([&](unsigned i) {
          const value_word moved = staged[spares_words ? origin(i) : origins[i]];
          if (share_.exists(i))
            target[i * stride + word] = moved;
        });
      }
    }
  }

private:
  static constexpr unsigned counting_length = group_length;
  /// Past these, sorting all the bits is quicker than settling the ties.
  static constexpr unsigned longest_tie = 64, most_moves = 96;
  __device__ unsigned most_descents() const {
    return 3 * larger(threads_, most_block_threads + 0U);
  }

  template <class Visit> __device__ void each(Visit visit) const { share_.each<items>(visit); }

  template <class T> __device__ T *after_counters() const {
    return reinterpret_cast<T *>(dynamic_shared<unsigned>() + counters::words_for(threads_));
  }

  __device__ static unsigned origin_of(unsigned word) { return word % (1U << origin_bits); }
  __device__ static bool are_tied(unsigned one, unsigned other) {
    return (one ^ other) < 1U << origin_bits;
  }

  __device__ bool precedes(unsigned origin, unsigned other) const {
    const lifted own = lifted_at(origin), others = lifted_at(other);
    return own < others || (own == others && origin < other);
  }

  __device__ void sort_by_counting() const {
    if (thread() < counting_length) {
      unsigned rank = thread();
      if (thread() < length_) {
        rank = 0;
#pragma unroll 8
        for (unsigned other = 0; other < length_; ++other)
          rank += precedes(other, thread());
      }
      words_[rank] = thread();
    }
    __syncthreads();
  }

  /// An odd pass comes first, so that the words end with the leading bits. Items that do not exist
  /// have the greatest bits, and stay last. The counters must be clear.
  template <class Fields>
  __device__ void sort_words(unsigned low, unsigned passes, bool in_turns, Fields fields) const {
    __shared__ warp_sums sums;
    unsigned word[items] = {};
    each([&](unsigned i) { word[i] = share_.slot(i); });
#pragma unroll 1
    for (unsigned pass = 0;;) {
      const bool refills = pass == 0 || (passes - pass) % 2 == 0;
      const unsigned shift = refills ? origin_bits : origin_bits + digit_bits;
      const auto digit_of = [&](unsigned i) { return (word[i] >> shift) % counters::digits; };
      if (refills)
        fields(low + pass * digit_bits, [&](auto field) {
          each([&](unsigned i) {
            const unsigned origin = origin_of(word[i]), bits = field(origin);
            word[i] = (origin < length_ ? bits : ~0U) << origin_bits | origin;
          });
        });

      const counters counts(threads_);
      unsigned rank[items] = {};
      if (in_turns)
        each([&](unsigned i) { rank[i] = count_in_turns(digit_of(i)); });
      else
        each([&](unsigned i) { rank[i] = counts.count(digit_of(i)); });
      __syncthreads();

      const bool has_digits = thread() < digit_threads;
      const auto totals = has_digits ? counters(threads_).totals() : typename counters::share{};
      const unsigned start = sum_before(totals.word[0] + totals.word[1], sums);
      if (has_digits)
        counters(threads_).start_at({{start, start + totals.word[0]}});
      __syncthreads();
      each([&](unsigned i) { rank[i] = counts.slot(digit_of(i), rank[i]); });
      each([&](unsigned i) { words_[rank[i]] = word[i]; });
      __syncthreads();
      if (++pass == passes)
        return;
      each([&](unsigned i) { word[i] = words_[share_.slot(i)]; });
      counters(threads_).clear();
      __syncthreads();
    }
  }

  /// Slow, and stable on any GPU.
  __device__ unsigned count_in_turns(unsigned digit) const {
    unsigned rank = 0;
#pragma unroll 1
    for (unsigned turn = 0; turn < warp_size; ++turn) {
      if (turn == lane())
        rank = counters(threads_).add(digit, 1);
      __syncwarp();
    }
    return rank;
  }

  __device__ bool descends_at(unsigned slot) const {
    return precedes(origin_of(words_[slot]), origin_of(words_[slot - 1]));
  }

  /// Orders the items whose words tie, unless the words hold whole keys. Returns whether the items
  /// are now known to be in order.
  __device__ bool settle_ties(bool words_are_whole) const {
    __shared__ unsigned descent_count;
    if (thread() == 0)
      descent_count = 0;
    const unsigned *own = words_ + share_.first();
    const unsigned ordered = words_are_whole ? ~0U : ~0U << origin_bits;
    const unsigned extra = length_ + thread();
    bool failed = extra < divide_up(length_, group_length) * group_length &&
                  origin_of(words_[extra]) < length_;
    unsigned ties = 0;
    each([&](unsigned i) {
      const unsigned right = own[i * warp_size];
      const unsigned left =
          i == 0 ? words_[larger(share_.first(), 1U) - 1] : (own - 1)[i * warp_size];
      if (((left ^ right) & ordered) == 0)
        ties |= 1U << i;
      failed |= (left & ordered) > right;
    });
    if (__syncthreads_or(failed))
      return false;
    if (words_are_whole)
      return true;

    // Ties are few or already in order, so those that are not are listed where the counters were.
    unsigned *descents = dynamic_shared<unsigned>();
    for (ties &= share_.existing() & (thread() == 0 ? ~1U : ~0U); ties != 0; ties &= ties - 1) {
      const unsigned slot = share_.slot(__ffs(int(ties)) - 1);
      if (descends_at(slot))
        if (const unsigned entry = atomicAdd(&descent_count, 1); entry < most_descents())
          descents[entry] = slot;
    }
    __syncthreads();
    const unsigned count = descent_count;
    if (count == 0)
      return true;
    if (count > most_descents())
      return false;

#pragma unroll 1
    for (unsigned entry = thread(); entry < count; entry += threads_)
      descents[entry] = run_to_sort(descents[entry], failed);
    if (__syncthreads_or(failed))
      return false;
#pragma unroll 1
    for (unsigned entry = thread(); entry < count; entry += threads_)
      failed |= !sort_by_insertion(descents[entry] & 0xffff, descents[entry] >> 16);
    return __syncthreads_or(failed) == 0;
  }

  /// The end of the run of ties around a descent, above its start; 0 unless it is the run's first.
  __device__ unsigned run_to_sort(unsigned slot, bool &is_too_long) const {
    const unsigned word = words_[slot];
    unsigned begin = slot - 1, end = slot + 1;
    for (; begin > 0 && end - begin < longest_tie && are_tied(words_[begin - 1], word); --begin)
      if (descends_at(begin))
        return 0;
    while (end < length_ && end - begin < longest_tie && are_tied(words_[end], word))
      ++end;
    is_too_long |= end - begin == longest_tie;
    return end << 16 | begin;
  }

  /// Returns false if it gave up.
  __device__ bool sort_by_insertion(unsigned begin, unsigned end) const {
    unsigned moves = 0;
    for (unsigned next = begin + 1; next < end; ++next) {
      if (moves > most_moves)
        return false;
      const unsigned word = words_[next];
      unsigned slot = next;
      for (; slot > begin && precedes(origin_of(word), origin_of(words_[slot - 1])); --slot)
        words_[slot] = words_[slot - 1];
      words_[slot] = word;
      moves += next - slot;
    }
    return true;
  }

  Order &order_;
  unsigned threads_;
  key_word *keys_;
  unsigned *words_;
  unsigned length_ = 0;
  item_share share_;
};

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
