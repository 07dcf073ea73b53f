// Where the segments lie, as the kernels see it. A whole array is one row.
#pragma once

#include "targets.h"
#include "tuning.h"

#include <cstdint>

namespace cutidy::detail {

struct segment {
  std::size_t number;
  std::size_t begin;  ///< In the caller's arrays.
  std::size_t packed; ///< In scratch, which has no gaps.
  std::size_t length;
};

/// How a sort that has no values to read numbers its items.
struct numbering {
  std::size_t first = 0;
  bool restarts = false; ///< Whether each segment starts from `first` again.

  __device__ std::size_t of(const segment &part) const {
    return first + (restarts ? 0 : part.begin);
  }
  numbering operator+(std::size_t items) const {
    return {first + (restarts ? 0 : items), restarts};
  }
};

struct row_layout {
  std::size_t count, width, pitch;

  __host__ __device__ std::size_t items() const { return count * width; }

  std::size_t first() const { return 0; }
  std::size_t extent() const { return (count - 1) * pitch + width; }
  std::size_t longest() const { return width; }
  bool has_equal_lengths() const { return true; }
  row_layout as_rows() const { return *this; }

  __host__ __device__ segment at(std::size_t row) const {
    return {row, row * pitch, row * width, width};
  }

  /// The segment that holds the item at a packed position.
  __device__ segment holding(std::size_t packed) const { return at(packed / width); }
};

/// An array of any type of integer, so that one kernel serves them all.
struct any_integers {
  const void *first;
  unsigned bytes;
  bool is_signed;

  __host__ __device__ long long operator[](std::size_t i) const {
    if (bytes == 4)
      return read<std::int32_t, std::uint32_t>(i);
    if (bytes == 8)
      return static_cast<const long long *>(first)[i];
    return bytes == 2 ? read<std::int16_t, std::uint16_t>(i) : read<std::int8_t, std::uint8_t>(i);
  }

  any_integers operator+(std::size_t items) const {
    return {static_cast<const char *>(first) + items * bytes, bytes, is_signed};
  }

private:
  template <class Signed, class Unsigned> __host__ __device__ long long read(std::size_t i) const {
    const Unsigned bits = static_cast<const Unsigned *>(first)[i];
    return is_signed ? static_cast<long long>(Signed(bits)) : static_cast<long long>(bits);
  }
};

/// Offsets that have been checked: they never decrease, and lie from `begin` to `end`.
struct ragged_layout {
  any_integers offsets;
  std::size_t count, begin, end;
  std::size_t least_length, most_length; ///< Bounds, which are exact if the call has waited.

  __host__ __device__ std::size_t items() const { return end - begin; }
  std::size_t first() const { return begin; }
  std::size_t extent() const { return items(); }
  std::size_t longest() const { return most_length; }
  bool has_equal_lengths() const { return least_length == most_length; }
  /// For equal lengths. The rows count from `first()`.
  row_layout as_rows() const { return {count, most_length, most_length}; }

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
