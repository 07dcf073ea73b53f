// Declares what CCCL 3 removed from Thrust.

#pragma once
#pragma clang system_header

#if THRUST_VERSION >= 300000

THRUST_NAMESPACE_BEGIN
// `thrust::identity` follows the using-directive only if the project has not put its own there.
namespace __cutidy_removed {

template <class A, class Result> struct unary_function {
  using argument_type = A;
  using result_type = Result;
};
template <class A, class B, class Result> struct binary_function {
  using first_argument_type = A;
  using second_argument_type = B;
  using result_type = Result;
};

template <class T = void> struct identity : unary_function<T, T> {
  _CCCL_HOST_DEVICE const T &operator()(const T &x) const;
};
template <> struct identity<void> {
  template <class T> _CCCL_HOST_DEVICE T &&operator()(T &&x) const;
};

template <class Predicate> struct __negation {
  template <class... Arguments> _CCCL_HOST_DEVICE bool operator()(const Arguments &...) const;
};
template <class Predicate> _CCCL_HOST_DEVICE __negation<Predicate> not1(const Predicate &);
template <class Predicate> _CCCL_HOST_DEVICE __negation<Predicate> not2(const Predicate &);

} // namespace __cutidy_removed
using namespace __cutidy_removed;
THRUST_NAMESPACE_END

#endif
