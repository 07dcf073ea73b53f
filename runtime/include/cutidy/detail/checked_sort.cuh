// The one path that every form of sort takes: check the arguments, then audit and dispatch.
#pragma once

#include "audit.cuh"
#include "check_offsets.cuh"
#include "dispatch.cuh"

namespace cutidy::detail {

/// The keys or the values of a call, with the names that its failures use.
template <class T> struct argument {
  using item = T;

  T *in = nullptr, *out = nullptr;
  const char *in_name = nullptr;
  const char *out_name = nullptr; ///< Null for a sort in place.

  region input(std::size_t first, row_layout rows) const {
    return part(in_name, in, first, rows, out_name == nullptr);
  }
  region output(std::size_t first, row_layout rows) const {
    return part(out_name, out, first, rows, true);
  }

private:
  static region part(const char *name, T *items, std::size_t first, row_layout rows, bool written) {
    const auto address = reinterpret_cast<std::uintptr_t>(items);
    return {name,       address == 0 ? 0 : address + first * sizeof(T),
            sizeof(T),  alignof(T),
            rows.count, rows.width,
            rows.pitch, written};
  }
};

using no_values = argument<no_value>;

template <class In, class Out>
argument<item_t<In>> copied(const char *in_name, In in, const char *out_name, Out out) {
  using item = item_t<In>;
  static_assert(!std::is_const_v<pointee_t<Out>>, "cutidy: a range that a sort writes is const");
  static_assert(std::is_same_v<item, item_t<Out>>,
                "cutidy: an output must have the same item type as its input");
  return {const_cast<item *>(detail::to_pointer(in)), const_cast<item *>(detail::to_pointer(out)),
          in_name, out_name};
}

template <class Iterator> argument<item_t<Iterator>> in_place(const char *name, Iterator items) {
  return detail::copied(name, items, nullptr, items);
}

/// The extent of a sort that has no segments.
struct whole_range {
  long long count;
  const char *first_name, *last_name;
};

template <class First, class Last>
whole_range range(const char *first_name, First first, const char *last_name, Last last) {
  static_assert(std::is_same_v<item_t<First>, item_t<Last>>,
                "cutidy: both ends of a range must have the same item type");
  const auto bytes = static_cast<long long>(reinterpret_cast<std::uintptr_t>(to_pointer(last)) -
                                            reinterpret_cast<std::uintptr_t>(to_pointer(first)));
  return {bytes / static_cast<long long>(sizeof(item_t<First>)), first_name, last_name};
}

/// A call's arguments with their types erased as far as the order allows.
template <class Key, class Value, class Order> class checked_sorter {
  using stored = std::conditional_t<is_value<Value>, storage_t<Value>, no_value>;
  using key = typename Order::item;

public:
  checked_sorter(const call &current, argument<Key> keys, argument<Value> values,
                 const Order &order)
      : call_(current), keys_(keys), values_(values),
        job_{{reinterpret_cast<key *>(keys.in), reinterpret_cast<stored *>(values.in)},
             {reinterpret_cast<key *>(keys.out), reinterpret_cast<stored *>(values.out)},
             order,
             current.stream,
             current.device->multiprocessors} {}

  status sort(const whole_range &whole) const {
    if (whole.count < 0)
      return refuse(cause::bad_size, "'", whole.last_name, "' is ", -whole.count, " items before '",
                    whole.first_name,
                    "', a negative count. Look for swapped arguments or an overflowed int");
    const auto count = static_cast<std::size_t>(whole.count);
    if (count == 0)
      return {};
    const row_layout layout{1, count, count};
    CUTIDY_TRY(validate(0, layout));
    return detail::audited(call_, job_, layout,
                           [&] { return detail::dispatch(call_, job_, count); });
  }

  status sort(const rows &segments) const {
    CUTIDY_TRY(validate_rows(segments.count, segments.width, segments.pitch));
    if (segments.count == 0 || segments.width == 0)
      return {};
    const row_layout layout{static_cast<std::size_t>(segments.count),
                            static_cast<std::size_t>(segments.width),
                            static_cast<std::size_t>(segments.pitch)};
    CUTIDY_TRY(validate(0, layout));
    return detail::audited(call_, job_, layout,
                           [&] { return detail::dispatch(call_, job_, layout); });
  }

  template <class Offset> status sort(const offset_segments<Offset> &segments) const {
    if (segments.count < 0 || segments.total < 0)
      return refuse(cause::bad_size, "'segments' has a negative ",
                    segments.count < 0 ? "count, " : "total, ",
                    smaller(segments.count, segments.total), ". Look for an overflowed int");
    if (segments.count == 0)
      return {};
    const auto count = static_cast<std::size_t>(segments.count);
    const region offsets = array_region("offsets", segments.offsets, count + 1, false);

    const bool waits = call_.blocking || !segments.has_total;
    offsets_summary summary{static_cast<unsigned long long>(segments.total), 0, 0, segments.total};
    if (waits) {
      CUTIDY_TRY(call_.validate({offsets, call_.scratch_region()}));
      CUTIDY_TRY(detail::read_summary(call_, segments, summary));
    }
    const ragged_layout<Offset> layout{segments.offsets, count,
                                       static_cast<std::size_t>(summary.begin),
                                       static_cast<std::size_t>(summary.end)};
    CUTIDY_TRY(validate(layout.begin, {1, layout.items(), layout.items()}, offsets));
    if (!waits && call_.query == nullptr)
      CUTIDY_TRY(detail::launch_summary(call_, segments, nullptr));
    if (layout.items() == 0)
      return {};
    return detail::audited(call_, job_, layout,
                           [&] { return detail::dispatch(call_, job_, layout, summary.longest); });
  }

private:
  status validate(std::size_t first, row_layout layout, const region &offsets = {}) const {
    return call_.validate({keys_.input(first, layout), values_.input(first, layout),
                           keys_.output(first, layout), values_.output(first, layout), offsets,
                           call_.scratch_region()});
  }

  const call &call_;
  argument<Key> keys_;
  argument<Value> values_;
  sort_job<Order, stored> job_;
};

template <class T>
inline constexpr bool is_function_pointer =
    std::is_function_v<std::remove_pointer_t<T>> || std::is_member_function_pointer_v<T>;

template <class Key, class Value, class Extent, class Projection, class Compare>
status checked_sort(const options &requested, const char *function, source_location where,
                    argument<Key> keys, argument<Value> values, const Extent &extent,
                    Projection project, Compare compare) {
  static_assert(
      !is_function_pointer<Compare>,
      "cutidy: the comparator is a host function pointer, which the GPU cannot call. "
      "Mark the function __host__ __device__ and call it from a functor or device lambda");
  static_assert(!is_function_pointer<Projection>,
                "cutidy: the projection is a host function pointer, which the GPU cannot call. "
                "Pass a pointer to a data member, a functor or a device lambda");
  static_assert(!std::is_same_v<Key, long double>, "cutidy: GPUs have no long double. Use double");
  if constexpr (is_function_pointer<Compare> || is_function_pointer<Projection>) {
    return {};
  } else {
    auto order = detail::make_order<Key>(project, compare);
    return detail::perform(requested, function, where, [&](const call &current) {
      return checked_sorter<Key, Value, decltype(order)>(current, keys, values, order).sort(extent);
    });
  }
}

} // namespace cutidy::detail
