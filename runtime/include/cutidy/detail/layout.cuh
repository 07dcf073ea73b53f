// Where the segments lie, as the kernels see it. A whole array is one row.
#pragma once

#include "tuning.h"

namespace cutidy::detail {

struct segment {
  std::size_t number;
  std::size_t begin;  ///< In the caller's arrays.
  std::size_t packed; ///< In scratch, which has no gaps.
  std::size_t length;
};

struct row_layout {
  std::size_t count, width, pitch;

  __host__ __device__ std::size_t items() const { return count * width; }

  __host__ __device__ segment at(std::size_t row) const {
    return {row, row * pitch, row * width, width};
  }

  /// The segment that holds the item at a packed position.
  __device__ segment holding(std::size_t packed) const { return at(packed / width); }
};

/// Offsets that have been checked: they never decrease, and lie from `begin` to `end`.
template <class Offset> struct ragged_layout {
  const Offset *offsets;
  std::size_t count, begin, end;

  __host__ __device__ std::size_t items() const { return end - begin; }

  __device__ std::size_t packed_offset(std::size_t number) const {
    return static_cast<std::size_t>(offsets[number]) - begin;
  }

  __device__ segment at(std::size_t number) const {
    const std::size_t packed = packed_offset(number);
    return {number, begin + packed, packed, packed_offset(number + 1) - packed};
  }

  /// The last segment that starts at or before a packed position, or else the first.
  __device__ segment holding(std::size_t packed) const {
    std::size_t low = 0;
    for (std::size_t high = count; high - low > 1;) {
      const std::size_t middle = low + (high - low) / 2;
      (packed_offset(middle) <= packed ? low : high) = middle;
    }
    return at(low);
  }

  /// The number of that segment, found in a fifth of the steps by a whole warp with one position.
  __device__ std::size_t find_together(std::size_t packed) const {
    std::size_t low = 0;
    for (std::size_t left = count; left > 1;) {
      const std::size_t stride = divide_up<std::size_t>(left, warp_size);
      const std::size_t probe = threadIdx.x % warp_size * stride;
      const bool passed = probe == 0 || (probe < left && packed_offset(low + probe) <= packed);
      const std::size_t skipped = (__popc(__ballot_sync(~0U, passed)) - 1) * stride;
      low += skipped;
      left = left - skipped < stride ? left - skipped : stride;
    }
    return low;
  }
};

} // namespace cutidy::detail
