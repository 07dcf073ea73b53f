// What every call does before and after its own work.
#pragma once

#include "../check.h"
#include "../execution.h"
#include "driver_memory_map.h"

#include <cstring>

namespace cutidy::detail {

inline bool audit_everything() {
#if defined(CUTIDY_AUDIT) && CUTIDY_AUDIT
  return true;
#else
  static const bool wanted = [] {
    const char *value = std::getenv("CUTIDY_AUDIT");
    return value != nullptr && *value != '\0' && std::strcmp(value, "0") != 0;
  }();
  return wanted;
#endif
}

/// The status of an error that was there before the call did anything.
inline status inherited(cudaError_t code) {
  if (code == cudaSuccess || means_no_device(code))
    return to_status(code);
  forget(code);
  return {cause::earlier_work, code,
          "earlier work failed and its error was never read; this call did nothing. Put "
          "cutidy::check_launch() after the launches before it, and cutidy::check() around the "
          "CUDA calls"};
}

/// One call in progress: the caller's options, and what was found out about the stream and device.
struct call : options {
  explicit call(const options &requested) : options(requested) {}
  call(const call &) = delete;
  call &operator=(const call &) = delete;

  ~call() {
    if (freed_last != nullptr)
      (void)cudaFreeAsync(freed_last, stream);
  }

  device_state *device = nullptr;
  bool capturing = false;
  /// Pooled scratch to give back after the final wait, which a queued free would prolong.
  mutable void *freed_last = nullptr;
  /// Whether the work has made the final wait itself.
  mutable bool has_waited = false;
  /// Scratch that outer steps of the call hold, which counts against the caller's and the limit.
  mutable std::size_t scratch_held = 0;
  mutable driver_answers answers;

  status begin() {
    CUTIDY_TRY(inherited(cudaGetLastError()));
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t code = cudaStreamIsCapturing(stream, &capture);
    capturing = capture != cudaStreamCaptureStatusNone;
    if (code == cudaErrorStreamCaptureImplicit || (capturing && blocking && query == nullptr)) {
      forget(code);
      return {cause::capture, cudaErrorStreamCaptureUnsupported,
              "a graph is being captured, so the call cannot wait. Pass "
              "cutidy::on(stream).async() with the captured stream"};
    }
    CUTIDY_TRY(inherited(code));

    audit = (audit || audit_everything()) && !capturing && query == nullptr;
    blocking = (blocking || audit) && query == nullptr;

    if (blocking)
      CUTIDY_TRY(await_earlier_work());
    return to_status(current_device(device));
  }

  /// The only way to tell a kernel that is about to fault from a fault of ours.
  status await_earlier_work() const {
    const cudaError_t code = cudaStreamQuery(stream); // Half the cost of a wait on an idle stream.
    if (code != cudaErrorNotReady)
      return inherited(code);
    forget(code);
    return inherited(cudaStreamSynchronize(stream));
  }

  status finish() const {
    return blocking && !has_waited ? to_status(cudaStreamSynchronize(stream)) : status();
  }

  /// The caller's scratch, to be validated with the other arguments.
  region scratch_region() const {
    return array_region(has_scratch ? "scratch" : nullptr, static_cast<const char *>(scratch),
                        scratch_bytes, true);
  }

  status validate(std::initializer_list<region> ranges) const {
    return validate_regions(driver_memory_map(*device, capturing, answers), ranges);
  }

  /// See `room_in_items`.
  std::size_t room(std::initializer_list<region> arrays,
                   std::initializer_list<region> others) const {
    return room_in_items(driver_memory_map(*device, capturing, answers), arrays, others);
  }

  /// Waits for the stream and copies objects from the device.
  template <class T> cudaError_t read(T *host, const void *on_device, std::size_t count = 1) const {
    CUTIDY_TRY_CUDA(cudaMemcpyAsync(host, on_device, count * sizeof(T), cudaMemcpyDefault, stream));
    return cudaStreamSynchronize(stream);
  }
};

/// Runs `work(call)` between the common checks and the final wait.
template <class Work>
status perform(const options &requested, const char *function, source_location where, Work work) {
  const auto steps = [&]() -> status {
    call current(requested);
    CUTIDY_TRY(current.begin());
    if (current.query != nullptr)
      *current.query = 0;
    CUTIDY_TRY(work(current));
    return current.finish();
  };
  return locate(steps(), function, where);
}

inline namespace CUTIDY_FAILURE_MODE {

template <class Result> Result deliver(status outcome) {
  if constexpr (std::is_void_v<Result>)
    cutidy::check(outcome);
  else
    return outcome;
}

} // namespace CUTIDY_FAILURE_MODE
} // namespace cutidy::detail
