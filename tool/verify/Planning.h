// From findings to a plan that needs no Clang to carry out.

#pragma once

#include "tool/apply/FixRounds.h"
#include "tool/verify/Project.h"

namespace cutidy::verify {

/// Every fix that the checks offer within the project, unsafe ones too: proving them is the point.
llvm::Expected<FixOutcome> ownFixes(const Project &Where, const LintRequest &Request,
                                    LintResult Linted);

/// The fixes in a JSON report. Those that clash with an earlier one remain as findings.
llvm::Expected<FixOutcome> fixesInReport(const Project &Where, llvm::StringRef Path);

llvm::Expected<Plan> makePlan(const Project &Where, const FixOutcome &Fixes,
                              const LintResult &Linted);

/// Marks the fixes without which the program can hang the GPU, whichever checks are enabled. Fails
/// if it can even with all of them.
llvm::Error markHangGuards(Plan &P, const Project &Where, LintRequest Request);

} // namespace cutidy::verify
