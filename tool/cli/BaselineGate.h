// What --baseline and --write-baseline do to a run.

#pragma once

#include "tool/baseline/Baseline.h"
#include "tool/run/Lint.h"
#include "llvm/Support/raw_ostream.h"

namespace cutidy {

/// Decides whether a run speaks for a baseline's entry, so that the lack of its finding means
/// that the finding is gone.
class Coverage {
public:
  /// `WholeFolders` are those whose every unit was linted. Only there is a header covered, since
  /// its finding may show in just one of the units that include it.
  Coverage(const LintResult &Result, const SettingsOverrides &Overrides,
           std::vector<std::string> WholeFolders);

  bool covers(const Baseline &Accepted, const Baseline::Entry &Each);

private:
  SettingsResolver Resolver;
  std::vector<std::string> WholeFolders;
  std::map<std::string, bool> ReadWhole; ///< By real path.
};

/// Names the entries whose findings are gone.
void printStaleEntries(llvm::raw_ostream &Out, llvm::StringRef File, const Baseline &Accepted,
                       llvm::ArrayRef<Baseline::Entry> Unmatched, Coverage &Run);

/// The baseline that --write-baseline is about to update: empty if the file is not there yet, and
/// an error if it is something else, which must not be overwritten.
llvm::Expected<Baseline> baselineToUpdate(llvm::StringRef File);

} // namespace cutidy
