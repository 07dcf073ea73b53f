// Checks for CUDA calls and kernel launches. Plain C++11; needs no nvcc.
#pragma once

#include "detail/failure.h"
#include "error.h"

namespace cutidy {
inline namespace CUTIDY_FAILURE_MODE {

/// Throws `cutidy::error` if a `nothrow()` call failed.
inline void check(const status &outcome) {
  if (outcome.ok())
    return;
#if CUTIDY_EXCEPTIONS
  throw error(outcome);
#else
  std::fprintf(stderr, "%s\n", outcome.message().c_str());
  std::abort();
#endif
}

/// Throws `cutidy::error` unless `code` is `cudaSuccess`.
inline void check(cudaError_t code, source_location where = source_location::current()) {
  if (code != cudaSuccess)
    cutidy::check(detail::locate(detail::to_status(code), "check", where));
}

/// Throws `cutidy::error` if the launch just made was refused. It does not wait for the kernel.
inline void check_launch(source_location where = source_location::current()) {
  const cudaError_t code = cudaGetLastError();
  if (code == cudaSuccess)
    return;
  status outcome = detail::to_status(code);
  if (outcome.cause() == cause::cuda)
    outcome = {cause::cuda, code,
               "the kernel launch, or unchecked work before it, failed. Compare the grid, block "
               "and shared memory sizes with the GPU's limits"};
  cutidy::check(detail::locate(outcome, "check_launch", where));
}

} // namespace CUTIDY_FAILURE_MODE
} // namespace cutidy
