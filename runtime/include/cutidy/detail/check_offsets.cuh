// Checks segment offsets where they are, on the device.
#pragma once

#include "../segments.h"
#include "layout.cuh"
#include "workspace.h"

#include <cassert>
#include <climits>

namespace cutidy::detail {

/// All zero before the kernel runs.
struct offsets_summary {
  unsigned long long longest;
  unsigned long long bad_from_end; ///< `count` minus the first bad segment's number; 0 if none.
  long long begin, end;
};

inline constexpr unsigned offsets_threads = 256;

/// With no `summary` nobody will wait for the result, so a bad offset stops the kernel.
template <class Offset>
__global__ void __launch_bounds__(offsets_threads)
    summarise_offsets(const Offset *offsets, std::size_t count, long long total,
                      offsets_summary *summary) {
  __shared__ unsigned long long longest;
  if (threadIdx.x == 0)
    longest = 0;
  __syncthreads();

  unsigned long long length = 0;
  for (std::size_t number = blockIdx.x * offsets_threads + threadIdx.x; number < count;
       number += gridDim.x * offsets_threads) {
    const auto begin = static_cast<long long>(offsets[number]);
    const auto end = static_cast<long long>(offsets[number + 1]);
    if (0 <= begin && begin <= end && end <= total) {
      length = larger<unsigned long long>(length, end - begin);
    } else if (summary != nullptr) {
      atomicMax(&summary->bad_from_end, count - number);
    } else {
      assert(!"cutidy: segment offsets are negative, decrease, or pass their total");
      __trap();
    }
  }
  if (summary == nullptr)
    return;

  atomicMax(&longest, length);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicMax(&summary->longest, longest);
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    summary->begin = static_cast<long long>(offsets[0]);
    summary->end = static_cast<long long>(offsets[count]);
  }
}

template <class Offset>
cudaError_t launch_summary(const call &current, const offset_segments<Offset> &segments,
                           offsets_summary *summary) {
  const auto count = static_cast<std::size_t>(segments.count);
  const auto blocks = unsigned(smaller<std::size_t>(divide_up<std::size_t>(count, offsets_threads),
                                                    4 * current.device->multiprocessors));
  summarise_offsets<Offset><<<blocks, offsets_threads, 0, current.stream>>>(
      segments.offsets, count, segments.has_total ? segments.total : LLONG_MAX, summary);
  return cudaGetLastError();
}

/// Waits for the stream.
template <class Offset>
status read_summary(const call &current, const offset_segments<Offset> &segments,
                    offsets_summary &summary) {
  if (current.capturing)
    return {cause::capture, cudaErrorStreamCaptureUnsupported,
            "a graph is being captured, so the call cannot wait to read the offsets. Give their "
            "total: cutidy::offsets(first, count, total)"};
  if (!current.blocking)
    CUTIDY_TRY(current.await_earlier_work());
  workspace scratch(current);
  CUTIDY_TRY(scratch.acquire_for_check(sizeof summary));
  auto *on_device = static_cast<offsets_summary *>(scratch.get());
  CUTIDY_TRY(cudaMemsetAsync(on_device, 0, sizeof summary, current.stream));
  CUTIDY_TRY(detail::launch_summary(current, segments, on_device));
  CUTIDY_TRY(current.read(summary, on_device));
  if (summary.bad_from_end == 0)
    return {};

  const auto number = static_cast<std::size_t>(segments.count) - summary.bad_from_end;
  Offset begin{}, end{};
  CUTIDY_TRY(current.read(begin, segments.offsets + number));
  CUTIDY_TRY(current.read(end, segments.offsets + number + 1));
  return refuse(cause::bad_offsets, "'offsets' makes segment ", number, " run from ", begin, " to ",
                end, ". Give count + 1 offsets that are not negative, never decrease",
                segments.has_total ? text(" and end by the total of ", segments.total) : "");
}

} // namespace cutidy::detail
