// Checked, stable sorts on the GPU.
//
// Ranges are raw pointers, thrust::device_ptr or device_vector iterators. Each sort has two forms.
// One runs on the default stream, waits, and throws `cutidy::error`. The other takes
// `cutidy::on(stream)` first, which can change all three. A refused call leaves the data untouched.
#pragma once

#if !defined(__CUDACC__)
#error "cutidy/sort.cuh launches kernels: include it from a .cu file. cutidy/check.h needs no nvcc."
#elif __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "cutidy/sort.cuh needs C++17: compile with -std=c++17."
#endif

#include "detail/cccl_exceptions.h" // Must come first.

#include "check.h"
#include "compare.cuh"
#include "detail/checked_sort.cuh"
#include "execution.h"
#include "scratch.h"
#include "segments.h"

namespace cutidy {
inline namespace CUTIDY_FAILURE_MODE {

/// Sorts `[first, last)` in place.
template <class Result, class First, class Last, class Compare = less>
Result sort(const execution<Result> &how, First first, Last last, Compare compare = {},
            source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort", where, detail::in_place("first", first), detail::no_values(),
      detail::range("first", first, "last", last), detail::identity(), compare));
}

template <class First, class Last, class Compare = less, detail::unless_execution<First> = 0>
void sort(First first, Last last, Compare compare = {},
          source_location where = source_location::current()) {
  cutidy::sort(on(), first, last, compare, where);
}

/// Writes `[first, last)`, sorted, to `out`.
template <class Result, class First, class Last, class Out, class Compare = less>
Result sort_copy(const execution<Result> &how, First first, Last last, Out out,
                 Compare compare = {}, source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort_copy", where, detail::copied("first", first, "out", out),
      detail::no_values(), detail::range("first", first, "last", last), detail::identity(),
      compare));
}

template <class First, class Last, class Out, class Compare = less,
          detail::unless_execution<First> = 0>
void sort_copy(First first, Last last, Out out, Compare compare = {},
               source_location where = source_location::current()) {
  cutidy::sort_copy(on(), first, last, out, compare, where);
}

/// Sorts `[keys, keys_end)` in place, and moves each value with its key.
template <class Result, class Keys, class KeysEnd, class Values, class Compare = less>
Result sort_by_key(const execution<Result> &how, Keys keys, KeysEnd keys_end, Values values,
                   Compare compare = {}, source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort_by_key", where, detail::in_place("keys", keys),
      detail::in_place("values", values), detail::range("keys", keys, "keys_end", keys_end),
      detail::identity(), compare));
}

template <class Keys, class KeysEnd, class Values, class Compare = less,
          detail::unless_execution<Keys> = 0>
void sort_by_key(Keys keys, KeysEnd keys_end, Values values, Compare compare = {},
                 source_location where = source_location::current()) {
  cutidy::sort_by_key(on(), keys, keys_end, values, compare, where);
}

/// Writes the sorted keys to `keys_out`, and their values to `values_out`.
template <class Result, class Keys, class KeysEnd, class Values, class KeysOut, class ValuesOut,
          class Compare = less>
Result sort_by_key_copy(const execution<Result> &how, Keys keys, KeysEnd keys_end, Values values,
                        KeysOut keys_out, ValuesOut values_out, Compare compare = {},
                        source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort_by_key_copy", where, detail::copied("keys", keys, "keys_out", keys_out),
      detail::copied("values", values, "values_out", values_out),
      detail::range("keys", keys, "keys_end", keys_end), detail::identity(), compare));
}

template <class Keys, class KeysEnd, class Values, class KeysOut, class ValuesOut,
          class Compare = less, detail::unless_execution<Keys> = 0>
void sort_by_key_copy(Keys keys, KeysEnd keys_end, Values values, KeysOut keys_out,
                      ValuesOut values_out, Compare compare = {},
                      source_location where = source_location::current()) {
  cutidy::sort_by_key_copy(on(), keys, keys_end, values, keys_out, values_out, compare, where);
}

/// Sorts `[first, last)` in place by `projection`: a pointer to a data member, or a device functor.
template <class Result, class First, class Last, class Projection, class Compare = less>
Result sort_by(const execution<Result> &how, First first, Last last, Projection projection,
               Compare compare = {}, source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort_by", where, detail::in_place("first", first), detail::no_values(),
      detail::range("first", first, "last", last), projection, compare));
}

template <class First, class Last, class Projection, class Compare = less,
          detail::unless_execution<First> = 0>
void sort_by(First first, Last last, Projection projection, Compare compare = {},
             source_location where = source_location::current()) {
  cutidy::sort_by(on(), first, last, projection, compare, where);
}

/// Writes `[first, last)`, sorted by `projection`, to `out`.
template <class Result, class First, class Last, class Out, class Projection, class Compare = less>
Result sort_by_copy(const execution<Result> &how, First first, Last last, Out out,
                    Projection projection, Compare compare = {},
                    source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "sort_by_copy", where, detail::copied("first", first, "out", out),
      detail::no_values(), detail::range("first", first, "last", last), projection, compare));
}

template <class First, class Last, class Out, class Projection, class Compare = less,
          detail::unless_execution<First> = 0>
void sort_by_copy(First first, Last last, Out out, Projection projection, Compare compare = {},
                  source_location where = source_location::current()) {
  cutidy::sort_by_copy(on(), first, last, out, projection, compare, where);
}

/// Sorts each segment in place. `segments` is `cutidy::rows(...)` or `cutidy::offsets(...)`.
template <class Result, class Keys, class Segments, class Compare = less>
Result segmented_sort(const execution<Result> &how, Keys keys, Segments segments,
                      Compare compare = {}, source_location where = source_location::current()) {
  return detail::deliver<Result>(
      detail::checked_sort(how.options(), "segmented_sort", where, detail::in_place("keys", keys),
                           detail::no_values(), segments, detail::identity(), compare));
}

template <class Keys, class Segments, class Compare = less, detail::unless_execution<Keys> = 0>
void segmented_sort(Keys keys, Segments segments, Compare compare = {},
                    source_location where = source_location::current()) {
  cutidy::segmented_sort(on(), keys, segments, compare, where);
}

/// Writes each segment, sorted, to the same place in `out`.
template <class Result, class Keys, class Out, class Segments, class Compare = less>
Result segmented_sort_copy(const execution<Result> &how, Keys keys, Out out, Segments segments,
                           Compare compare = {},
                           source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "segmented_sort_copy", where, detail::copied("keys", keys, "out", out),
      detail::no_values(), segments, detail::identity(), compare));
}

template <class Keys, class Out, class Segments, class Compare = less,
          detail::unless_execution<Keys> = 0>
void segmented_sort_copy(Keys keys, Out out, Segments segments, Compare compare = {},
                         source_location where = source_location::current()) {
  cutidy::segmented_sort_copy(on(), keys, out, segments, compare, where);
}

/// Sorts each segment in place, and moves each value with its key.
template <class Result, class Keys, class Values, class Segments, class Compare = less>
Result segmented_sort_by_key(const execution<Result> &how, Keys keys, Values values,
                             Segments segments, Compare compare = {},
                             source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "segmented_sort_by_key", where, detail::in_place("keys", keys),
      detail::in_place("values", values), segments, detail::identity(), compare));
}

template <class Keys, class Values, class Segments, class Compare = less,
          detail::unless_execution<Keys> = 0>
void segmented_sort_by_key(Keys keys, Values values, Segments segments, Compare compare = {},
                           source_location where = source_location::current()) {
  cutidy::segmented_sort_by_key(on(), keys, values, segments, compare, where);
}

/// Writes each segment's sorted keys and their values to the same places in the outputs.
template <class Result, class Keys, class Values, class KeysOut, class ValuesOut, class Segments,
          class Compare = less>
Result segmented_sort_by_key_copy(const execution<Result> &how, Keys keys, Values values,
                                  KeysOut keys_out, ValuesOut values_out, Segments segments,
                                  Compare compare = {},
                                  source_location where = source_location::current()) {
  return detail::deliver<Result>(
      detail::checked_sort(how.options(), "segmented_sort_by_key_copy", where,
                           detail::copied("keys", keys, "keys_out", keys_out),
                           detail::copied("values", values, "values_out", values_out), segments,
                           detail::identity(), compare));
}

template <class Keys, class Values, class KeysOut, class ValuesOut, class Segments,
          class Compare = less, detail::unless_execution<Keys> = 0>
void segmented_sort_by_key_copy(Keys keys, Values values, KeysOut keys_out, ValuesOut values_out,
                                Segments segments, Compare compare = {},
                                source_location where = source_location::current()) {
  cutidy::segmented_sort_by_key_copy(on(), keys, values, keys_out, values_out, segments, compare,
                                     where);
}

/// Sorts each segment in place by `projection`.
template <class Result, class Items, class Segments, class Projection, class Compare = less>
Result segmented_sort_by(const execution<Result> &how, Items items, Segments segments,
                         Projection projection, Compare compare = {},
                         source_location where = source_location::current()) {
  return detail::deliver<Result>(detail::checked_sort(
      how.options(), "segmented_sort_by", where, detail::in_place("items", items),
      detail::no_values(), segments, projection, compare));
}

template <class Items, class Segments, class Projection, class Compare = less,
          detail::unless_execution<Items> = 0>
void segmented_sort_by(Items items, Segments segments, Projection projection, Compare compare = {},
                       source_location where = source_location::current()) {
  cutidy::segmented_sort_by(on(), items, segments, projection, compare, where);
}

} // namespace CUTIDY_FAILURE_MODE
} // namespace cutidy
