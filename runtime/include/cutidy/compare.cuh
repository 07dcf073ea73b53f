// Comparators for any key type. They are device functions, so that a key whose operator runs only
// on the host is a compile error and not a kernel that does nothing.
#pragma once

#include <cuda_runtime_api.h>

namespace cutidy {

/// Ascending order, by `operator<`.
struct less {
  template <class Left, class Right> __device__ bool operator()(Left &&left, Right &&right) const {
    return left < right;
  }
};

/// Descending order, by `operator>`. Equal keys still keep their order.
struct greater {
  template <class Left, class Right> __device__ bool operator()(Left &&left, Right &&right) const {
    return left > right;
  }
};

} // namespace cutidy
