// A checked way to make any two-phase CUB call. Include the CUB algorithm's own header as well.
#pragma once

#include "detail/workspace.h"
#include "scratch.h"

namespace cutidy {
inline namespace CUTIDY_FAILURE_MODE {

/// Calls `algorithm(void *temp, size_t &bytes)` once for the size and once with that much scratch,
/// and checks both statuses. `algorithm` must queue its work on the stream that `how` names.
///
///     cutidy::run_cub([&](void *temp, size_t &bytes) {
///       return cub::DeviceReduce::Sum(temp, bytes, in, out, count);
///     });
template <class Result, class Algorithm>
Result run_cub(const execution<Result> &how, Algorithm &&algorithm,
               source_location where = source_location::current()) {
  static_assert(
      std::is_same_v<std::invoke_result_t<Algorithm &, void *, std::size_t &>, cudaError_t>,
      "cutidy: the function given to run_cub must return the CUB call's status");
  return detail::deliver<Result>(
      detail::perform(how.options(), "run_cub", where, [&](const detail::call &current) -> status {
        CUTIDY_TRY(current.validate({current.scratch_region()}));
        return detail::run_two_phase(current, algorithm);
      }));
}

template <class Algorithm>
void run_cub(Algorithm &&algorithm, source_location where = source_location::current()) {
  cutidy::run_cub(on(), algorithm, where);
}

} // namespace CUTIDY_FAILURE_MODE
} // namespace cutidy
