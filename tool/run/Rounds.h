// The steps of a run, which shards take apart and put together again.

#pragma once

#include "tool/buildfiles/BuildFiles.h"
#include "tool/parse/LintUnit.h"
#include "tool/run/Lint.h"

namespace cutidy {

/// A unit and its latest report.
struct LintedUnit {
  UnitJob Job;
  UnitReport Report;
  bool IsContext = false; ///< See LintRequest::Context.
  BuildReport Build;
};

/// Leaves out the units that settings exclude.
llvm::Expected<std::vector<UnitJob>> jobsFor(llvm::ArrayRef<Unit> Units,
                                             const SettingsOverrides &Overrides);

/// Lints each of `Units` and `Context` on its own, but for those that settings exclude.
llvm::Expected<std::vector<LintedUnit>> lintSeparately(llvm::ArrayRef<Unit> Units,
                                                       llvm::ArrayRef<Unit> Context,
                                                       const LintRequest &Request);

/// Lints again the units that want summaries which other units have exported.
llvm::Error exchangeSummaries(std::vector<LintedUnit> &Units, const LintRequest &Request);

/// Works out again what the units export and want, which an earlier release wrote in other words.
/// Their findings stay.
llvm::Error exportAgain(std::vector<LintedUnit> &Units, const LintRequest &Request);

/// For each unit, what the others export under the keys that it wants.
std::vector<Summaries> importsOf(llvm::ArrayRef<LintedUnit> Units);

/// Sorts the findings, keeps one of each, and applies the settings of the files that they are in.
llvm::Expected<LintResult> combine(std::vector<LintedUnit> Units,
                                   const SettingsOverrides &Overrides);

} // namespace cutidy
