// Lints one translation unit in this process. The header is free of Clang.

#pragma once

#include "checks/ast/UnitExchange.h"
#include "tool/cache/Dependencies.h"
#include "tool/commands/Units.h"
#include "tool/core/SourceTexts.h"
#include "tool/core/UnitOutcome.h"

namespace cutidy {

class DiskCache;
class SharedHeaders;

/// With the files that it reads, all that decides a unit's report.
struct UnitJob {
  Unit Command;
  std::vector<std::string> Checks;
  std::map<std::string, std::string> CheckOptions;
  Summaries Imported;
};

struct UnitReport {
  UnitOutcome Outcome;
  std::vector<Finding> Findings; ///< Before settings give them a severity or exclude their files.
  Summaries Exported;
  std::set<std::string> Wanted;
  bool HasAmbiguousName = false; ///< Among the problems. Only the worker knows it.
  bool IsForDeviceAlone = false; ///< The parse did not show the host's code. Likewise.

  static UnitReport failure(const std::string &File, std::string Reason) {
    UnitReport Report;
    Report.Outcome.File = File;
    Report.Outcome.Read = UnitOutcome::Reading::Failed;
    Report.Outcome.Problems.push_back({Location{File}, std::move(Reason)});
    return Report;
  }
};

struct TracedReport {
  UnitReport Report;
  Dependencies Inputs;
};

/// Changes whenever the Clang that this program runs on does.
std::string clangIdentity();
/// The program's bytes and not its version number, which stays the same from build to build.
const std::string &toolIdentity();
/// What Clang's driver takes from outside the command: where this program lies, and variables.
std::string driverEnvironment();

struct HeaderCaching {
  const DiskCache *Cache = nullptr;
  /// Precompile even what no other unit has wanted, since this one is likely to be linted again.
  bool Eager = false;
  const SharedHeaders *Shared = nullptr;
};

/// Meant for a process that ends afterwards: Clang's memory is not freed.
TracedReport lintUnit(const UnitJob &Job, const Overlay &Buffers, HeaderCaching Headers);

/// If CUTIDY_TRACE is set, prints a line to standard error, with this process's CPU time.
void trace(const llvm::Twine &Message);

} // namespace cutidy
