// Descriptions of the segments that a segmented sort orders one by one.
#pragma once

#include "detail/pointer.h"

namespace cutidy {

/// `count` rows of `width` items, which start `pitch` items apart. Items between rows are left
/// alone.
struct rows {
  rows(long long row_count, long long row_width) : rows(row_count, row_width, row_width) {}
  rows(long long row_count, long long row_width, long long pitch_in_items)
      : count(row_count), width(row_width), pitch(pitch_in_items) {}

  long long count;
  long long width;
  long long pitch;
};

/// What `offsets` returns.
template <class Offset> struct offset_segments {
  static_assert(std::is_integral_v<Offset>, "cutidy: segment offsets must be integers");

  const Offset *offsets;
  long long count;
  bool has_total;
  long long total;
};

/// `count` segments; segment `i` is the items from `first[i]` up to `first[i + 1]`. The `count + 1`
/// offsets are in memory that the GPU can read. Even an `async()` call waits once, to check them.
template <class Iterator>
offset_segments<detail::item_t<Iterator>> offsets(Iterator first, long long count) {
  return {detail::to_pointer(first), count, false, 0};
}

/// As above, where no offset passes `total`. With it an `async()` call need not wait.
template <class Iterator>
offset_segments<detail::item_t<Iterator>> offsets(Iterator first, long long count,
                                                  long long total) {
  return {detail::to_pointer(first), count, true, total};
}

} // namespace cutidy
