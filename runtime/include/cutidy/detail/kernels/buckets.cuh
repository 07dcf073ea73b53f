// An argsort of long rows that moves each key once before a block sorts it.
//
// A sorted sample of a row gives splitters, which cut it into buckets that a block can hold. Each
// tile of the row is grouped by bucket where it lies, so no tile needs the counts of another. A
// block then collects one bucket's piece of every tile, and sorts them. Splitters are compared by
// key and then by position, so the buckets are as even for equal keys as for any others.
#pragma once

#include "block_sort.cuh"
#include "radix_work.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline constexpr unsigned dealing_threads = 512;

template <class Lifted> struct alignas(2 * sizeof(Lifted)) splitter {
  unsigned position;
  Lifted key;

  __device__ bool is_at_most(Lifted other_key, unsigned other_position) const {
    if constexpr (sizeof(Lifted) == 4)
      return (std::uint64_t(key) << 32 | position) <=
             (std::uint64_t(other_key) << 32 | other_position);
    else
      return position <= other_position ? key <= other_key : key < other_key;
  }
};

template <class Order> struct bucket_work {
  row_layout rows;
  bucket_plan plan;
  unsigned levels; ///< Of the search tree.
  unsigned tiles;  ///< In a row.
  /// For each row a search tree, whose node n has the children 2n and 2n + 1.
  splitter<typename Order::lifted> *splitters;
  std::uint16_t *starts; ///< By row, bucket and tile. One more bucket holds the tiles' lengths.
  columns<typename Order::item, unsigned> dealt; ///< The keys and positions of the grouped tiles.

  __device__ std::uint16_t *starts_of(std::size_t row, unsigned bucket) const {
    return starts + (row * (plan.buckets + 1) + bucket) * tiles;
  }
};

/// A block takes a row, and draws a key from each of its equal stretches. For `salt`, see
/// `count_tied_pairs`. It also clears `overflow`, which spares a launch.
template <class Order>
__global__ void __launch_bounds__(most_block_threads, 2)
    find_splitters(typename Order::item *keys, const bucket_work<Order> work, unsigned salt,
                   radix_state *overflow, Order order) {
  follow_previous_kernel();
  if (blockIdx.x == 0 && thread() < sizeof(radix_state) / sizeof(unsigned))
    reinterpret_cast<unsigned *>(overflow)[thread()] = 0;

  const unsigned samples = work.plan.buckets * work.plan.samples_each;
  const auto stretch = unsigned((work.rows.width << 16) / samples);
  const auto position_of = [&](unsigned sample) {
    return __umulhi(sample << 16 | unsigned(scramble(std::uint64_t(salt) << 16 | sample) >> 48),
                    stretch);
  };
  auto *row = as_words(in_global(keys + work.rows.at(blockIdx.x).begin));
  block_sorter<Order, no_value> sorter(order);
  sorter.gather(samples, [&](auto *slots) {
#pragma unroll 1
    for (unsigned sample = thread(); sample < samples; sample += blockDim.x)
      stage(slots + sample, row + position_of(sample));
  });
  sort_loaded<Order>(sorter);

  const unsigned node = thread();
  if (node == 0 || node >> work.levels != 0)
    return;
  const unsigned bucket = (2 * node + 1) << (work.levels - bit_width(node)) & ~(1U << work.levels);
  splitter<typename Order::lifted> first{~0U, ~typename Order::lifted(0)};
  if (bucket < work.plan.buckets) {
    const unsigned sample = sorter.origin_at(bucket * work.plan.samples_each);
    first = {position_of(sample), sorter.lifted_at(sample)};
  }
  work.splitters[(std::size_t(blockIdx.x) << work.levels) + node] = first;
}

/// A block groups one tile by bucket, and keeps the order within each.
template <class Order>
__global__ void __launch_bounds__(dealing_threads, 2)
    deal_into_buckets(typename Order::item *keys, const bucket_work<Order> work, Order order) {
  using lifted = typename Order::lifted;
  using key_word = word_t<typename Order::item>;
  constexpr unsigned items = dealt_tile_length / dealing_threads;
  constexpr unsigned warps = dealing_threads / warp_size, tiles_ahead = 512;
  __shared__ splitter<lifted> tree[most_buckets];
  __shared__ std::uint16_t counts[warps][most_buckets], origins[dealt_tile_length];
  __shared__ key_word grouped[dealt_tile_length];
  __shared__ warp_sums sums;

  const unsigned own = threadIdx.x, own_warp = own / warp_size, own_lane = own % warp_size;
  const unsigned tile = blockIdx.x % work.tiles, start = tile * dealt_tile_length;
  const segment row = work.rows.at(blockIdx.x / work.tiles);
  const unsigned length = smaller(unsigned(row.length) - start, dealt_tile_length + 0);
  const unsigned first = own_warp * (items * warp_size) + own_lane;
  const key_word *from = as_words(in_global(keys + row.begin + start + first));
  // A later block's keys start on their way, and the first blocks' own while the splitters are
  // found.
  const auto prefetch_tile = [&](unsigned number) {
    const unsigned offset = number % work.tiles * dealt_tile_length;
    prefetch(keys + work.rows.at(number / work.tiles).begin + offset,
             smaller(unsigned(row.length) - offset, dealt_tile_length + 0));
  };
  if (own < dealt_tile_length * sizeof(key_word) / 128) {
    if (blockIdx.x < tiles_ahead)
      prefetch_tile(blockIdx.x);
    if (blockIdx.x + tiles_ahead < gridDim.x)
      prefetch_tile(blockIdx.x + tiles_ahead);
  }
  follow_previous_kernel();

  key_word held[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i)
    held[i] = first + i * warp_size < length ? from[i * warp_size] : 0;
  if (own != 0 && own >> work.levels == 0)
    tree[own] = work.splitters[(row.number << work.levels) + own];
#pragma unroll
  for (unsigned bucket = 0; bucket < most_buckets; bucket += warp_size)
    counts[own_warp][bucket + own_lane] = 0;
  __syncthreads();

  // Items that do not exist go to the end of the last bucket. The lanes that take the same way
  // down the tree are those that share a bucket.
  lifted key[items];
  unsigned node[items], peers[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    key[i] = first + i * warp_size < length ? order.lift_word(held[i]) : ~lifted(0);
    node[i] = 1;
    peers[i] = all_lanes;
  }
#pragma unroll 1
  for (unsigned level = 0; level < work.levels; ++level) {
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      const splitter<lifted> fork = tree[node[i]];
      const unsigned right = fork.is_at_most(key[i], start + first + i * warp_size) ? ~0U : 0;
      peers[i] &= ~(__ballot_sync(all_lanes, right != 0) ^ right);
      node[i] = 2 * node[i] - right;
    }
  }

  unsigned rank[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    std::uint16_t &count = counts[own_warp][node[i] - (1U << work.levels)];
    rank[i] = count + __popc(peers[i] & ((1U << own_lane) - 1));
    __syncwarp();
    if (peers[i] >> own_lane == 1)
      count = std::uint16_t(rank[i] + 1);
    __syncwarp();
  }
  __syncthreads();

  unsigned total = 0;
  if (own < work.plan.buckets) {
#pragma unroll
    for (const auto &of_warp : counts)
      total += of_warp[own];
  }
  unsigned slot = sum_before(total, sums);
  if (own <= work.plan.buckets)
    work.starts_of(row.number, own)[tile] = std::uint16_t(smaller(slot, length));
  if (own < work.plan.buckets) {
#pragma unroll
    for (auto &of_warp : counts) {
      const unsigned count = of_warp[own];
      of_warp[own] = std::uint16_t(slot);
      slot += count;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    slot = counts[own_warp][node[i] - (1U << work.levels)] + rank[i];
    grouped[slot] = held[i];
    origins[slot] = std::uint16_t(first + i * warp_size);
  }
  __syncthreads();
  key_word *to_keys = as_words(in_global(work.dealt.keys + row.packed + start + first));
  unsigned *to_positions = in_global(work.dealt.values + row.packed + start + first);
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    const key_word moved = grouped[first + i * warp_size];
    const unsigned position = start + origins[first + i * warp_size];
    if (first + i * warp_size < length) {
      to_keys[i * warp_size] = moved;
      to_positions[i * warp_size] = position;
    }
  }
}

/// Where the pieces of one bucket lie. Every thread must make one.
class bucket_pieces {
public:
  template <class Order>
  __device__ bucket_pieces(const bucket_work<Order> &work, std::size_t row, unsigned bucket)
      : tiles_(work.tiles) {
    __shared__ warp_sums length_sums, start_sums;
    const unsigned tile = thread();
    const std::uint16_t *starts = work.starts_of(row, bucket);
    const unsigned start = tile < tiles_ ? starts[tile] : 0;
    const unsigned end = tile < tiles_ ? starts[tiles_ + tile] : 0;
    const unsigned slot = sum_before(end - start, length_sums);
    const unsigned earlier = sum_before(start, start_sums);
    if (tile <= tiles_)
      table()[tile] = {slot, tile < tiles_ ? tile * dealt_tile_length + start : earlier};
    __syncthreads();
  }

  __device__ unsigned length() const { return table()[tiles_].x; }
  /// The number of the row's items in earlier buckets.
  __device__ unsigned start() const { return table()[tiles_].y; }

  /// The block calls `visit(slot in the bucket, position among the dealt items)` for every item.
  template <class Visit> __device__ void each(Visit visit) const {
#pragma unroll 1
    for (unsigned tile = warp(); tile < tiles_; tile += blockDim.x / warp_size) {
      const uint2 piece = table()[tile];
      const unsigned end = table()[tile + 1].x;
#pragma unroll 1
      for (unsigned slot = piece.x + lane(); slot < end; slot += warp_size)
        visit(slot, slot + (piece.y - piece.x));
    }
  }

private:
  /// The slot and the position of each piece's first item, and then the bucket's length and start.
  __device__ static uint2 *table() {
    static_assert(most_dealt_tiles < digit_threads);
    __shared__ uint2 pieces[most_dealt_tiles + 1];
    return pieces;
  }

  unsigned tiles_;
};

/// A block sorts one bucket. If it cannot hold that, it leaves it in `out` for the radix kernel.
template <class Order, class Index>
__global__ void __launch_bounds__(most_block_threads, 2)
    sort_buckets(const bucket_work<Order> work, const columns<typename Order::item, Index> out,
                 const radix_work overflow, Order order) {
  using sorter_type = block_sorter<Order, no_value>;
  follow_previous_kernel();
  // The last tiles to be dealt are the likeliest to be in the cache.
  const unsigned number = gridDim.x - 1 - blockIdx.x;
  const segment row = work.rows.at(number / work.plan.buckets);
  const bucket_pieces pieces(work, row.number, number % work.plan.buckets);
  const unsigned length = pieces.length();
  const auto keys = [&] { return as_words(in_global(work.dealt.keys + row.packed)); };
  const auto positions = [&] { return in_global(work.dealt.values + row.packed); };
  if (length == 0)
    return;
  if (length > blockDim.x * sorter_type::items) {
    const auto to = out + (row.begin + pieces.start());
    pieces.each([&](unsigned slot, unsigned source) {
      as_words(to.keys)[slot] = keys()[source];
      to.values[slot] = positions()[source];
    });
    if (warp() == 0)
      overflow.add({0, row.begin + pieces.start(), row.packed + pieces.start(), length});
    return;
  }

  sorter_type sorter(order);
  sorter.gather(length, [&](auto *slots) {
    auto *from = keys();
    const unsigned *needed_later = positions();
    pieces.each([&](unsigned slot, unsigned source) {
      stage(slots + slot, from + source);
      prefetch(needed_later + source);
    });
  });
  sort_loaded<Order>(sorter);

  unsigned *staged = sorter.template in_place_of_keys<unsigned>(), *from = positions();
  pieces.each([&](unsigned slot, unsigned source) { stage(staged + slot, from + source); });
  await_staged();
  __syncthreads();
  const item_share &share = sorter.share();
  Index *to = in_global(out.values + row.begin + pieces.start() + share.first());
  share.each<sorter_type::items>([&](unsigned i) {
    const unsigned position = staged[sorter.origin_at(share.slot(i))];
    if (share.exists(i))
      to[i * warp_size] = position;
  });
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
