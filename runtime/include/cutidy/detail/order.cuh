// Turns a projection and a comparator into an order, the one thing that kernels know about keys:
//
//   Order::lifted              what a kernel holds in place of an item, 4 or 8 bytes
//   order.lift(item)           makes one; `item` must stay in place while it is in use
//   order(left, right)         whether one lifted item goes before another
//   Order::is_numeric          whether lifted items are unsigned numbers of Order::bits bits
#pragma once

#include "../compare.cuh"
#include "items.cuh"

#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/functional.h>
#include <thrust/version.h>

#include <cstring>
#include <functional>

namespace cutidy::detail {

template <class T>
inline constexpr bool is_float = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                 std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T> constexpr bool is_small_integer() {
  if constexpr (std::is_integral_v<T>)
    return sizeof(T) <= 8;
  else
    return false;
}

template <class T> inline constexpr bool is_number = is_float<T> || is_small_integer<T>();

/// One type for all numbers of the same representation, such as `long` and `long long`.
template <class T>
using canonical_t = std::conditional_t<
    is_float<T>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_t<sizeof(T)>>,
                       unsigned_t<sizeof(T)>>>;

/// An unsigned number that orders as CUB's radix sort orders `number`: -0.0 equals +0.0, and a NaN
/// lies beyond the infinity of its sign.
template <bool Descending, class T> __host__ __device__ auto ordered_bits(T number) {
  using bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  constexpr bits sign = bits(1) << (8 * sizeof(T) - 1);
  unsigned_t<sizeof(T)> raw;
  memcpy(&raw, &number, sizeof(T));
  if constexpr (is_float<T>) {
    const bits magnitude = raw & (sign - 1);
    return bits(((raw & sign) != 0) != Descending ? sign - magnitude : sign + magnitude);
  } else {
    constexpr bits ascending = std::is_signed_v<T> ? sign : 0;
    return bits(raw ^ (Descending ? ascending ^ (sign | (sign - 1)) : ascending));
  }
}

struct identity {
  template <class Item> __device__ Item &operator()(Item &item) const { return item; }
};

/// A data member, by its offset: nvcc gives a kernel with a pointer to member in its type different
/// names on the host and the device, and then cannot launch it.
template <class Field> struct field_at {
  std::size_t offset;

  template <class Item> __device__ Field &operator()(Item &item) const {
    return *reinterpret_cast<Field *>(reinterpret_cast<char *>(&item) + offset);
  }
};

template <class Item, class Field, class Class> field_at<Field> field_of(Field Class::*member) {
  static_assert(std::is_base_of_v<Class, Item> || std::is_same_v<Class, Item>,
                "cutidy: the projection is a member of another type than the items'");
  alignas(Item) static const char sample[sizeof(Item)] = {};
  const auto *field = &(reinterpret_cast<const Item *>(sample)->*member);
  return {static_cast<std::size_t>(reinterpret_cast<const char *>(field) - sample)};
}

/// A key type that only device code can name: the result of a `__device__` lambda.
struct unknown_key {};

template <class Projection> constexpr bool hides_its_result() {
#if !defined(__NVCC__) || !defined(__CUDACC_EXTENDED_LAMBDA__) || defined(__CUDA__)
  return false;
#elif __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3 // Even a trailing type is hidden.
  return __nv_is_extended_device_lambda_closure_type(Projection);
#else
  return __nv_is_extended_device_lambda_closure_type(Projection) &&
         !__nv_is_extended_device_lambda_with_preserved_return_type(Projection);
#endif
}

template <class Item, class Projection, bool = hides_its_result<Projection>()> struct projected {
  using type = std::decay_t<decltype(std::declval<Projection &>()(std::declval<Item &>()))>;
};
template <class Item, class Projection> struct projected<Item, Projection, true> {
  using type = unknown_key;
};

/// Orders items by a number: the projection, converted to `Number`.
template <class Item, class Projection, class Number, bool Descending> struct numeric_order {
  static constexpr bool is_numeric = true;
  static constexpr bool descending = Descending;
  /// Whether the item is the number, so that CUB's radix sort can take it as it is.
  static constexpr bool is_plain =
      std::is_same_v<Projection, identity> && std::is_same_v<Item, Number>;
  static constexpr int bits = std::is_same_v<Number, unknown_key> ? 64 : 8 * int(sizeof(Number));
  using item = Item;
  using lifted = std::conditional_t<bits == 64, std::uint64_t, std::uint32_t>;

  Projection project;

  __device__ lifted lift(Item &from) {
    if constexpr (std::is_same_v<Number, unknown_key>) {
      static_assert(is_number<std::decay_t<decltype(project(from))>>,
                    "cutidy: give a __device__ lambda a trailing return type if it returns "
                    "something other than a number");
      return detail::ordered_bits<Descending>(project(from));
    } else {
      return detail::ordered_bits<Descending>(static_cast<Number>(project(from)));
    }
  }

  __device__ bool operator()(lifted left, lifted right) const { return left < right; }
};

template <class Number, bool Descending>
using plain_order = numeric_order<Number, identity, Number, Descending>;

/// Orders items by the caller's comparator. Small items are lifted by value, others by address.
template <class Item, class Projection, class Compare> struct compared_order {
  static constexpr bool is_numeric = false;
  static constexpr bool by_value = sizeof(Item) <= 8;
  using item = Item;
  using lifted = std::conditional_t<by_value, unsigned_t<(sizeof(Item) <= 4 ? 4 : 8)>, Item *>;

  Projection project;
  Compare compare;

  __device__ lifted lift(Item &from) const {
    if constexpr (by_value) {
      const storage_t<Item> stored = *detail::as_storage(&from);
      lifted bytes = 0;
      memcpy(&bytes, &stored, sizeof(Item));
      return bytes;
    } else {
      return &from;
    }
  }

  __device__ bool operator()(lifted left, lifted right) {
    if constexpr (by_value)
      return compare_bytes(&left, &right);
    else
      return compare(project(*left), project(*right));
  }

  /// Compares two items given as bytes, with no call to a constructor of theirs.
  __device__ bool compare_bytes(const void *left, const void *right) {
    alignas(Item) unsigned char items[2][sizeof(Item)];
    memcpy(items[0], left, sizeof(Item));
    memcpy(items[1], right, sizeof(Item));
    return compare(project(*reinterpret_cast<Item *>(items[0])),
                   project(*reinterpret_cast<Item *>(items[1])));
  }
};

// From CCCL 3 on, Thrust's comparators are aliases of libcu++'s, and later deprecated ones.
#if THRUST_VERSION < 300000
namespace thrust_functors = THRUST_NS_QUALIFIER;
#else
namespace thrust_functors = ::cuda::std;
#endif

/// Recognises the libraries' less and greater. `operand` is what they convert keys to, or void.
template <class Compare> struct standard_comparator {
  static constexpr bool is_less = std::is_same_v<Compare, less>;
  static constexpr bool is_greater = std::is_same_v<Compare, greater>;
  static constexpr bool is_host_only = false;
  using operand = void;
};

template <template <class> class Template, class T> struct standard_comparator<Template<T>> {
  template <class... Candidates>
  static constexpr bool is_one_of = (std::is_same_v<Template<T>, Candidates> || ...);

  static constexpr bool is_less =
      is_one_of<std::less<T>, ::cuda::std::less<T>, thrust_functors::less<T>>;
  static constexpr bool is_greater =
      is_one_of<std::greater<T>, ::cuda::std::greater<T>, thrust_functors::greater<T>>;
  static constexpr bool is_host_only = is_one_of<std::less<T>, std::greater<T>>;
  using operand = T;
};

template <class Item, class Projection, class Compare>
auto make_order([[maybe_unused]] Projection project, [[maybe_unused]] Compare compare) {
  using standard = standard_comparator<Compare>;
  using operand = typename standard::operand;
  constexpr bool descending = standard::is_greater;

  if constexpr (std::is_member_object_pointer_v<Projection>) {
    return detail::make_order<Item>(detail::field_of<Item>(project), compare);
  } else if constexpr (!standard::is_less && !standard::is_greater) {
    return compared_order<Item, Projection, Compare>{project, compare};
  } else {
    // greater<int> converts float keys to int before it compares them, here as in Thrust.
    using key =
        std::conditional_t<std::is_void_v<operand>, typename projected<Item, Projection>::type,
                           std::decay_t<operand>>;
    if constexpr (is_number<key> && std::is_same_v<key, Item> &&
                  std::is_same_v<Projection, identity>) {
      return plain_order<canonical_t<Item>, descending>{};
    } else if constexpr (is_number<key> || std::is_same_v<key, unknown_key>) {
      return numeric_order<Item, Projection, key, descending>{project};
    } else if constexpr (standard::is_host_only) {
      using twin =
          std::conditional_t<descending, ::cuda::std::greater<operand>, ::cuda::std::less<operand>>;
      return compared_order<Item, Projection, twin>{project, twin{}};
    } else {
      return compared_order<Item, Projection, Compare>{project, compare};
    }
  }
}

} // namespace cutidy::detail
