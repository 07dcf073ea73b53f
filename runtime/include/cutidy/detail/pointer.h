// Iterators to raw pointers.
#pragma once

#include <thrust/type_traits/is_contiguous_iterator.h>

#include <type_traits>
#include <utility>

namespace cutidy::detail {

template <class Iterator> auto to_pointer(Iterator position) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return position;
  } else {
    static_assert(THRUST_NS_QUALIFIER::is_contiguous_iterator<Iterator>::value,
                  "cutidy: a range must be contiguous: a pointer, a thrust::device_ptr or a "
                  "device_vector iterator. Leave zip, reverse and other adaptors to Thrust");
    if constexpr (std::is_pointer_v<decltype(&*position)>)
      return &*position;
    else
      return (&*position).get();
  }
}

template <class Iterator>
using pointee_t = std::remove_pointer_t<decltype(detail::to_pointer(std::declval<Iterator>()))>;

template <class Iterator> using item_t = std::remove_cv_t<pointee_t<Iterator>>;

} // namespace cutidy::detail
