// The steps of a run, which shards take apart and put together again.

#pragma once

#include "tool/parse/LintUnit.h"

namespace cutidy {

/// A unit and its latest report.
struct LintedUnit {
  UnitJob Job;
  UnitReport Report;
};

/// Lints each of `Units` on its own, but for those that settings exclude.
llvm::Expected<std::vector<LintedUnit>> lintSeparately(llvm::ArrayRef<Unit> Units,
                                                       const LintRequest &Request);

/// Lints again the units that want summaries which other units have exported.
llvm::Error exchangeSummaries(std::vector<LintedUnit> &Units, const LintRequest &Request);

/// For each unit, what the others export under the keys that it wants.
std::vector<Summaries> importsOf(llvm::ArrayRef<LintedUnit> Units);

/// Sorts the findings, keeps one of each, and applies the settings of the files that they are in.
llvm::Expected<LintResult> combine(llvm::ArrayRef<LintedUnit> Units,
                                   const SettingsOverrides &Overrides);

} // namespace cutidy
