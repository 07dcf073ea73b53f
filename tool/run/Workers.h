// Runs each task in a process of its own, so that a crash or a runaway costs only that task.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <string>

namespace cutidy {

struct WorkerOptions {
  unsigned Jobs = 0;             ///< 0: one for each core.
  unsigned TimeLimitSeconds = 0; ///< For each task. 0: none.
  unsigned MemoryLimitMiB = 0;
  std::function<bool()> Cancelled; ///< Polled; may be empty.
};

/// The worker ended by itself, and not at a limit.
class WorkerCrash : public llvm::ErrorInfo<WorkerCrash, llvm::StringError> {
public:
  explicit WorkerCrash(const llvm::Twine &Cause)
      : ErrorInfo("its worker crashed (" + Cause + ")", llvm::inconvertibleErrorCode()) {}
  static inline char ID;
};

/// Runs tasks 0 to Count - 1, in order if there is one job. `Work` runs in a forked child. `Done`
/// runs here, with what `Work` returned or with why it did not. Fails only when cancelled, and
/// leaves no child behind.
llvm::Error runInWorkers(size_t Count, const WorkerOptions &Options,
                         llvm::function_ref<std::string(size_t)> Work,
                         llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cutidy
