// What the merge and radix kernels share.
#pragma once

#include "../items.cuh"
#include "../layout.cuh"

namespace cutidy::detail {

/// Lets the next pass be launched while this kernel runs, and waits for the kernel before it.
__device__ inline void follow_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

/// The arrays of a sort. Passes go back and forth between `out` and `spare`.
template <class Key, class Value> struct sort_buffers {
  columns<Key, Value> in, out, spare;

  /// Where a segment must be when `passes` passes are still to come, to end in `out`.
  __device__ columns<Key, Value> before(unsigned passes, const segment &part) const {
    const bool is_out = passes % 2 == 0;
    const columns<Key, Value> base{is_out ? out.keys : spare.keys,
                                   is_out ? out.values : spare.values};
    return base + (is_out ? part.begin : part.packed);
  }
};

/// The consecutive threads that sort one tile, as one of them sees it.
template <class Key, class Value> struct tile_team {
  columns<Key, Value> from{}, to{};
  unsigned length = 0; ///< 0 for a thread with no tile.
  unsigned member = 0, members = 0;

  /// A thread's `i`th item when neighbouring threads touch neighbouring items.
  __device__ unsigned striped(unsigned i) const { return member + i * members; }

  /// Fills place `striped(i)` from place `origin[i]`, by way of `shared` from slot `base` on. Every
  /// thread of the block must call this.
  template <unsigned Items>
  __device__ void permute(const unsigned (&origin)[Items], void *shared, unsigned base) const {
    permute_column(origin, from.keys, to.keys, static_cast<word_t<Key> *>(shared) + base);
    if constexpr (is_value<Value>)
      permute_column(origin, from.values, to.values, static_cast<word_t<Value> *>(shared) + base);
  }

  /// A word at a time, so that items can be of any size, and `source` can be `target`.
  template <unsigned Items, class T>
  __device__ void permute_column(const unsigned (&origin)[Items], T *source, T *target,
                                 word_t<T> *staged) const {
#pragma unroll 1
    for (unsigned word = 0; word < words_in<T>; ++word) {
      word_t<T> loaded[Items];
#pragma unroll
      for (unsigned i = 0; i < Items; ++i)
        loaded[i] = striped(i) < length ? as_words(source + striped(i))[word] : 0;
      __syncthreads();
#pragma unroll
      for (unsigned i = 0; i < Items; ++i)
        if (striped(i) < length)
          staged[striped(i)] = loaded[i];
      __syncthreads();
#pragma unroll
      for (unsigned i = 0; i < Items; ++i)
        if (striped(i) < length)
          as_words(target + striped(i))[word] = staged[origin[i]];
    }
  }
};

} // namespace cutidy::detail
