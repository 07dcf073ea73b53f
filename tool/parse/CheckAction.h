#pragma once

#include "tool/parse/Compiler.h"
#include "tool/parse/LintUnit.h"

namespace cutidy {

struct CheckRun {
  UnitReport Report;
  bool MissedHeader = false;
};

/// Parses a unit and runs the job's checks on it. `Prepare` is called before the first token is
/// read, and may be empty.
CheckRun runChecks(const UnitJob &Job, const clang::CompilerInvocation &Invocation,
                   UnitFiles &Files,
                   llvm::function_ref<void(clang::Preprocessor &)> Prepare = nullptr);

} // namespace cutidy
