// nvcc's overloads of min and max, which Clang declares for device code only.

#pragma once

// They are templates so that a project's own plain function of the same signature wins.
#define __CUTIDY_MIN_MAX(Result, Left, Right)                                                      \
  template <int = 0> inline Result min(Left __a, Right __b) {                                      \
    return Result(__b) < Result(__a) ? Result(__b) : Result(__a);                                  \
  }                                                                                                \
  template <int = 0> inline Result max(Left __a, Right __b) {                                      \
    return Result(__a) < Result(__b) ? Result(__b) : Result(__a);                                  \
  }
#define __CUTIDY_MIN_MAX_PAIR(Narrow, Wide)                                                        \
  __CUTIDY_MIN_MAX(Narrow, Narrow, Narrow)                                                         \
  __CUTIDY_MIN_MAX(Wide, Wide, Wide)                                                               \
  __CUTIDY_MIN_MAX(Wide, Narrow, Wide)                                                             \
  __CUTIDY_MIN_MAX(Wide, Wide, Narrow)

typedef unsigned long __cutidy_ulong;
typedef long long __cutidy_llong;
typedef unsigned long long __cutidy_ullong;

__CUTIDY_MIN_MAX_PAIR(int, unsigned)
__CUTIDY_MIN_MAX_PAIR(long, __cutidy_ulong)
__CUTIDY_MIN_MAX_PAIR(__cutidy_llong, __cutidy_ullong)
__CUTIDY_MIN_MAX_PAIR(float, double)

#define __CUTIDY_NAMED_MIN_MAX(Prefix, Type)                                                       \
  template <int = 0> inline Type Prefix##min(Type __a, Type __b) { return min(__a, __b); }         \
  template <int = 0> inline Type Prefix##max(Type __a, Type __b) { return max(__a, __b); }

__CUTIDY_NAMED_MIN_MAX(u, unsigned)
__CUTIDY_NAMED_MIN_MAX(ll, __cutidy_llong)
__CUTIDY_NAMED_MIN_MAX(ull, __cutidy_ullong)

#undef __CUTIDY_NAMED_MIN_MAX
#undef __CUTIDY_MIN_MAX_PAIR
#undef __CUTIDY_MIN_MAX
