// What the kernels share.
#pragma once

#include "../items.cuh"
#include "../layout.cuh"

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline constexpr unsigned all_lanes = ~0U;

/// `threadIdx.x`, read anew. The compiler would compute all that follows from it ahead of a
/// kernel's loops, and then run out of registers. A spilled one costs a trip to the L2 cache, since
/// shared memory leaves the radix kernels next to no L1.
__device__ inline unsigned thread() {
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
}

__device__ inline unsigned lane() { return thread() % warp_size; }
__device__ inline unsigned warp() { return thread() / warp_size; }
__device__ inline unsigned earlier_lanes() { return (1U << lane()) - 1; }

/// A thread's part of `length` items, which the warps take one after another, 32 at a time.
///
/// A branch around each item would make a thread's accesses wait for each other. So items are
/// visited in groups of four, and the last group of the last warp may hold some that do not exist.
class item_share {
public:
  item_share() = default;

  __device__ explicit item_share(unsigned length, unsigned threads = blockDim.x) {
    const unsigned all_groups = divide_up(length, group_length);
    const unsigned warps = threads / warp_size; // A power of two.
    const unsigned each = (all_groups + warps - 1) >> (__ffs(int(warps)) - 1);
    const unsigned earlier = __shfl_sync(all_lanes, warp(), 0) * each; // Now known to be uniform.
    first_ = earlier * group_length + lane();
    groups_ = smaller(int(all_groups) - int(earlier), int(each));
    room_ = smaller(int(length) - int(first_), int(each * group_length));
  }

  __device__ unsigned first() const { return first_; }
  __device__ unsigned slot(unsigned i) const { return first_ + i * warp_size; }
  __device__ bool exists(unsigned i) const { return int(i * warp_size) < room_; }

  /// A bit for each item that exists.
  __device__ unsigned existing() const {
    return (1U << (larger(room_, 0) + warp_size - 1) / warp_size) - 1;
  }

  /// One past the last slot that the warp visits, if it visits any.
  __device__ unsigned warp_end() const { return first_ - lane() + groups_ * group_length; }
  __device__ bool is_idle() const { return groups_ <= 0; }

  /// Calls `visit(i)` for the thread's items, of which it has at most `Items`. An array that
  /// this fills should start as zeros, or its registers stay taken throughout the kernel.
  template <unsigned Items, class Visit> __device__ __forceinline__ void each(Visit visit) const {
#pragma unroll
    for (unsigned group = 0; group < Items / group_items; ++group) {
      if (int(group) >= groups_)
        break;
#pragma unroll
      for (unsigned i = 0; i < group_items; ++i)
        visit(group * group_items + i);
    }
  }

private:
  unsigned first_ = 0;
  int groups_ = 0, room_ = 0;
};

/// These tell the compiler which memory a pointer leads to, so that accesses may overlap. They hide
/// how it was computed, or that sum would be made again for every access through it.
template <class T> __device__ T *in_global(T *pointer) {
  std::size_t address = __cvta_generic_to_global(pointer);
  asm("" : "+l"(address));
  return static_cast<T *>(__cvta_global_to_generic(address));
}

template <class T> __device__ T *in_shared(T *pointer) {
  auto address = unsigned(__cvta_generic_to_shared(pointer));
  asm("" : "+r"(address));
  return static_cast<T *>(__cvta_shared_to_generic(address));
}

template <class T, class Combine> __device__ T across_warp(T value, Combine combine) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2)
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
}

__device__ inline unsigned warp_sum(unsigned value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  return across_warp(value, [](unsigned one, unsigned other) { return one + other; });
#endif
}

template <class T> __device__ T warp_least(T value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto high = unsigned(value >> (8 * sizeof(T) - 32));
  const unsigned least_high = __reduce_min_sync(all_lanes, high);
  if constexpr (sizeof(T) == 4)
    return least_high;
  else
    return T(least_high) << 32 |
           __reduce_min_sync(all_lanes, high == least_high ? unsigned(value) : ~0U);
#else
  return across_warp(value, [](T one, T other) { return smaller(one, other); });
#endif
}

template <class T> __device__ T warp_greatest(T value) { return ~warp_least(T(~value)); }

template <class T> __device__ T warp_union(T bits) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4)
    return __reduce_or_sync(all_lanes, bits);
  else
    return T(warp_union(unsigned(bits >> 32))) << 32 | warp_union(unsigned(bits));
#else
  return across_warp(bits, [](T one, T other) { return one | other; });
#endif
}

/// The lanes that pass the same value. The time grows with the number of distinct values.
__device__ inline unsigned lanes_with_same(unsigned value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  return __match_any_sync(all_lanes, value);
#else
  unsigned same = 0;
  for (unsigned left = all_lanes; left != 0;) {
    const bool matches = value == __shfl_sync(all_lanes, value, __ffs(int(left)) - 1);
    const unsigned found = __ballot_sync(all_lanes, matches);
    same = matches ? found : same;
    left &= ~found;
  }
  return same;
#endif
}

__device__ inline unsigned sum_up_to_lane(unsigned value) {
  const unsigned own_lane = lane();
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, distance);
    value += own_lane >= distance ? earlier : 0;
  }
  return value;
}

/// The number of bits up to the highest that is set.
template <class Bits> __device__ unsigned bit_width(Bits bits) {
  return sizeof(Bits) == 8 ? 64 - __clzll(static_cast<long long>(bits)) : 32 - __clz(int(bits));
}

/// SplitMix64's finaliser.
__device__ inline std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Lets the next pass be launched while this kernel runs, and waits for the kernel before it.
__device__ inline void follow_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void prefetch(const void *address) {
  asm volatile("prefetch.L2 [%0];" : : "l"(address));
}

/// The block asks for items to be brought into the L2 cache.
template <class T>
__device__ void prefetch(const T *items, unsigned count, unsigned threads = blockDim.x) {
  constexpr unsigned per_line = divide_up<unsigned>(128, sizeof(T));
#pragma unroll 1
  for (unsigned i = thread() * per_line; i < count; i += threads * per_line)
    prefetch(items + i);
}

/// Starts a copy to shared memory, which `await_staged` completes. CUDA's own call for this
/// converts each address anew, which costs more than the copy.
template <class T> __device__ void stage(T *shared, T *from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(word_t<T>) >= 4) {
#pragma unroll
    for (unsigned word = 0; word < words_in<T>; ++word)
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                   :
                   : "r"(unsigned(__cvta_generic_to_shared(as_words(shared) + word))),
                     "l"(__cvta_generic_to_global(as_words(from) + word)), "n"(sizeof(word_t<T>)));
  } else
#endif
    *as_storage(shared) = *as_storage(from);
}

__device__ inline void await_staged() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

template <class T> __device__ T *dynamic_shared() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<T *>(block_memory);
}

/// The arrays of a sort. Passes go back and forth between `out` and `spare`.
template <class Key, class Value> struct sort_buffers {
  columns<Key, Value> in, out, spare;
  numbering numbers;

  /// Where a segment must be when `passes` passes are still to come, to end in `out`.
  __device__ columns<Key, Value> before(unsigned passes, const segment &part) const {
    const bool is_out = passes % 2 == 0;
    const columns<Key, Value> base{is_out ? out.keys : spare.keys,
                                   is_out ? out.values : spare.values};
    return base + (is_out ? part.begin : part.packed);
  }
};

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
