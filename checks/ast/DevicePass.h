// What the kernel checks and the parser tell each other. nvcc reads a file once for the host and
// once for the device, and cutidy does too where `__CUDA_ARCH__` changes the host's code.

#pragma once

#include "clang/Basic/SourceLocation.h"
#include <functional>
#include <map>

namespace cutidy {

/// A run of a kernel that showed no fault.
struct CleanRun {
  unsigned Ended = 0, CoordinatesRead = 0;
  uint64_t Work = 0;

  bool operator==(const CleanRun &) const = default;
};
/// By a digest of the kernel's code and of what it was given.
using CleanRuns = std::map<uint64_t, CleanRun>;

struct DevicePass {
  /// `__CUDA_ARCH__` is defined in the project's files unless they are read for the host alone.
  enum Side { Host, Device, Both };
  /// In: a parse that was asked to serve both sides may turn out to serve the device alone.
  Side Asked = Both, Reads = Both;
  /// In: whether Clang met an error there, even one that does not harm host code.
  std::function<bool(clang::SourceRange)> HasErrorIn;
  /// In: from the last time that the unit was linted, so that an edit costs only the kernels that
  /// it changes.
  CleanRuns Earlier;
  /// Out.
  CleanRuns Clean;
  /// Out: something was left for a pass for the device alone.
  bool IsWanted = false;

  /// That of the unit that this thread is linting. Under stock clang-tidy it is null.
  static inline thread_local DevicePass *Current = nullptr;
};

} // namespace cutidy
