// Radix sorts of rows of numbers, on CUB's block-wide ranking.
//
// Long rows take the method of cub::DeviceRadixSort, one sweep a digit with decoupled look-back.
// CUB queues twelve operations for 32-bit keys, and up to a few million items they are most of its
// time; this queues six, for any number of rows.
#pragma once

#include "common.cuh"

#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_scan.cuh>

namespace cutidy::detail {

inline constexpr unsigned digit_bits = 8;
inline constexpr unsigned digits = 1U << digit_bits;

template <unsigned Threads>
using digit_ranker = cub::BlockRadixRankMatchEarlyCounts<Threads, digit_bits, false>;

struct digit_reader {
  unsigned pass;

  template <class Bits>
  __device__ std::uint32_t
  Digit(Bits bits) const { // NOLINT(readability-identifier-naming): for CUB
    return std::uint32_t(bits >> (pass * digit_bits)) % digits;
  }
};

/// A thread's `i`th item in the arrangement that the ranking keeps stable.
template <unsigned Items> __device__ unsigned warp_striped(unsigned i) {
  return (threadIdx.x / warp_size * Items + i) * warp_size + threadIdx.x % warp_size;
}

/// One block sorts one row, by the low `passes` digits of keys of up to 32 bits.
template <class Order, class Value>
__global__ void __launch_bounds__(tile_threads, 2)
    radix_sort_short_rows(sort_buffers<typename Order::item, Value> buffers, row_layout rows,
                          unsigned passes, Order order) {
  constexpr unsigned items = block_radix_capacity / tile_threads;
  struct sorting {
    typename digit_ranker<tile_threads>::TempStorage ranking;
    std::uint32_t keys[block_radix_capacity];
    std::uint16_t origins[block_radix_capacity];
  };
  __shared__ std::uint64_t memory[divide_up(sizeof(sorting), sizeof(std::uint64_t))];
  static_assert(sizeof memory >= block_radix_capacity * sizeof(std::uint64_t),
                "permute needs this");
  sorting &shared = *reinterpret_cast<sorting *>(memory);

  const std::size_t begin = rows.at(blockIdx.x).begin;
  const tile_team<typename Order::item, Value> tile{
      buffers.in + begin, buffers.out + begin, unsigned(rows.width), threadIdx.x, tile_threads};
  std::uint32_t keys[items];
  unsigned origin[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    origin[i] = warp_striped<items>(i);
    keys[i] = origin[i] < tile.length ? order.lift(tile.from.keys[origin[i]]) : ~0U;
  }

#pragma unroll 1
  for (unsigned pass = 0; pass < passes; ++pass) {
    int rank[items];
    digit_ranker<tile_threads>(shared.ranking).RankKeys(keys, rank, digit_reader{pass});
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      shared.keys[rank[i]] = keys[i];
      shared.origins[rank[i]] = static_cast<std::uint16_t>(origin[i]);
    }
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      const unsigned slot = pass + 1 < passes ? warp_striped<items>(i) : tile.striped(i);
      keys[i] = shared.keys[slot];
      origin[i] = shared.origins[slot];
    }
  }
  tile.permute(origin, memory, 0);
}

/// What the tiles of a row tell each other: for each digit, a count under a tag. Tags grow with the
/// pass, so the words are cleared only once.
struct look_back {
  static constexpr unsigned count_bits = 27;
  static_assert(widest_row_radix < 1U << count_bits);

  volatile std::uint32_t *words; ///< This thread's digit in the row's first tile.
  unsigned tile, pass;

  /// `complete` if the count includes all that goes before the tile's items of this digit.
  __device__ void publish(unsigned count, bool complete) const {
    words[tile * digits] = (2 * pass + 1 + complete) << count_bits | count;
  }

  /// Waits for the earlier tiles, which run or have run because blocks start in order. It reads
  /// several at a time: the tiles of a small sort all start together, so the way back is long.
  __device__ unsigned sum_earlier() const {
    constexpr unsigned batch = 8;
    unsigned sum = 0;
    for (unsigned unread = tile;;) {
      std::uint32_t word[batch];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i)
        word[i] = words[(unread - smaller(i + 1, unread)) * digits];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        const unsigned tag = word[i] >> count_bits;
        if (tag <= 2 * pass)
          break;
        sum += word[i] % (1U << count_bits);
        if (tag == 2 * pass + 2)
          return sum;
        --unread;
      }
    }
  }
};

struct radix_tables {
  std::uint32_t *histograms; ///< By row, pass and digit; zero at first.
  std::uint32_t *look_back;  ///< By row, tile and digit.
  unsigned tiles_per_row, passes;
};

/// Counts the digits of every pass, and clears the look-back words.
template <unsigned Threads, unsigned Items, class Order>
__global__ void __launch_bounds__(Threads)
    count_digits(typename Order::item *keys, row_layout rows, radix_tables tables, Order order) {
  constexpr unsigned most_passes = Order::bits / digit_bits;
  __shared__ unsigned counts[most_passes * digits];
  follow_previous_kernel();
  const unsigned row = blockIdx.x / tables.tiles_per_row;
  const unsigned start = blockIdx.x % tables.tiles_per_row * Threads * Items;
  const unsigned last = unsigned(rows.width) - 1;

  typename Order::lifted bits[Items];
#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    bits[i] =
        order.lift(keys[rows.at(row).begin + smaller(start + threadIdx.x + i * Threads, last)]);
  for (unsigned i = threadIdx.x; i < most_passes * digits; i += Threads)
    counts[i] = 0;
  if (threadIdx.x < digits)
    tables.look_back[std::size_t(blockIdx.x) * digits + threadIdx.x] = 0;
  __syncthreads();

#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    if (start + threadIdx.x + i * Threads <= last) {
#pragma unroll
      for (unsigned pass = 0; pass < most_passes; ++pass)
        atomicAdd(&counts[pass * digits + digit_reader{pass}.Digit(bits[i])], 1);
    }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < tables.passes * digits; i += Threads)
    if (counts[i] != 0)
      atomicAdd(&tables.histograms[std::size_t(row) * tables.passes * digits + i], counts[i]);
}

/// Moves every item to its place by one digit. The first `digits` threads each look after a digit.
template <unsigned Threads, unsigned Items, class Order, class Value>
__global__ void __launch_bounds__(Threads, Items <= 8 ? 1024 / Threads : 768 / Threads)
    sweep_digit(sort_buffers<typename Order::item, Value> buffers, row_layout rows,
                radix_tables tables, unsigned pass, Order order) {
  using key = typename Order::item;
  using scan = cub::BlockScan<unsigned, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  constexpr unsigned tile_length = Threads * Items;
  __shared__ union {
    typename digit_ranker<Threads>::TempStorage ranking;
    typename scan::TempStorage scanning;
    word_t<key> keys[tile_length];
    word_t<Value> values[tile_length];
  } shared;
  __shared__ unsigned shifts[digits];

  follow_previous_kernel();
  const unsigned row = blockIdx.x / tables.tiles_per_row, tile = blockIdx.x % tables.tiles_per_row;
  const segment part = rows.at(row);
  const unsigned length = smaller(tile_length, unsigned(rows.width) - tile * tile_length);
  const columns<key, Value> from =
      (pass == 0 ? buffers.in + part.begin : buffers.before(tables.passes - pass, part)) +
      (tile * tile_length + warp_striped<Items>(0));
  const columns<key, Value> to = buffers.before(tables.passes - pass - 1, part);
  const int room = int(length) - int(warp_striped<Items>(0));
  const auto owns = [room](unsigned i) { return int(i * warp_size) < room; };
  const bool has_digit = threadIdx.x < digits;
  const auto digit_of = [&](word_t<key> bits) {
    key number;
    memcpy(static_cast<void *>(&number), &bits, sizeof bits);
    return digit_reader{pass}.Digit(order.lift(number));
  };

  word_t<key> keys[Items];
  std::uint32_t digit[Items];
#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    keys[i] = owns(i) ? as_words(from.keys)[i * warp_size] : 0;
#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    digit[i] = owns(i) ? digit_of(keys[i]) : digits - 1;

  unsigned before = 0, count = 0;
  if (tile == 0) {
    if (has_digit)
      before = tables.histograms[(std::size_t(row) * tables.passes + pass) * digits + threadIdx.x];
    scan(shared.scanning).ExclusiveSum(before, before);
    __syncthreads();
  }
  const look_back chain{tables.look_back + std::size_t(blockIdx.x - tile) * digits + threadIdx.x,
                        tile, pass};
  int rank[Items], first_rank[1];
  digit_ranker<Threads>(shared.ranking)
      .RankKeys(digit, rank, digit_reader{0}, first_rank, [&](int (&counts)[1]) {
        count = counts[0];
        if (has_digit)
          chain.publish(before + count, tile == 0);
      });
  __syncthreads();

#pragma unroll
  for (unsigned i = 0; i < Items; ++i)
    shared.keys[rank[i]] = keys[i];
  word_t<Value> values[Items];
  const auto load_values = [&](unsigned word) {
#pragma unroll
    for (unsigned i = 0; i < Items; ++i)
      values[i] = owns(i) ? as_words(from.values + i * warp_size)[word] : 0;
  };
  if constexpr (is_value<Value>)
    load_values(0);
  if (has_digit) {
    if (tile != 0) {
      before = chain.sum_earlier();
      chain.publish(before + count, true);
    }
    shifts[threadIdx.x] = before - first_rank[0];
  }
  __syncthreads();

  unsigned place[Items];
#pragma unroll
  for (unsigned i = 0; i < Items; ++i) {
    const unsigned slot = threadIdx.x + i * Threads;
    place[i] = shifts[digit_of(shared.keys[slot])] + slot;
    if (slot < length)
      as_words(to.keys)[place[i]] = shared.keys[slot];
  }

#pragma unroll 1
  for (unsigned word = 0; is_value<Value> && word < words_in<Value>; ++word) {
    if (word > 0)
      load_values(word);
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < Items; ++i)
      shared.values[rank[i]] = values[i];
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < Items; ++i)
      if (threadIdx.x + i * Threads < length)
        as_words(to.values + place[i])[word] = shared.values[threadIdx.x + i * Threads];
  }
}

} // namespace cutidy::detail
