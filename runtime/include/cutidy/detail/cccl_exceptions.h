// Lets CCCL compile without exceptions. Include it before any CCCL header.
//
// Except in CCCL 3.0, CUB's sorts include two Thrust headers with a bare `try` and `throw`, which
// GCC refuses under -fno-exceptions. The runtime never calls the functions that hold them. Those
// headers are read here with the keywords defined away, after the standard headers that they use.
#pragma once

#include "../error.h"

#include <thrust/version.h>

#if !CUTIDY_EXCEPTIONS && defined(__GNUC__) && !defined(__clang__) && THRUST_VERSION / 100 != 3000

#include <cub/util_device.cuh>
#include <cuda/std/iterator>

#include <functional>
#include <iostream>
#include <iterator>
#include <memory>

namespace cutidy::detail {

struct abort_with {
  [[noreturn]] void operator=(const std::exception &thrown) const {
    std::fprintf(stderr, "%s\n", thrown.what());
    std::abort();
  }
};

} // namespace cutidy::detail

#define try if (true)
#define catch(...) else
#define throw ::cutidy::detail::abort_with() =
#include <thrust/iterator/iterator_traits.h>
#include <thrust/system/cuda/detail/util.h>
#undef try
#undef catch
#undef throw

#endif
