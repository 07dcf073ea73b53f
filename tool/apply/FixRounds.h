// Applies fixes in memory, round after round, until none is left.

#pragma once

#include "tool/run/Lint.h"

namespace cutidy {

inline constexpr unsigned MaxFixRounds = 50;

struct FixPolicy {
  bool Unsafe = false;
  /// Decides which findings to fix; empty means all. Their locations are in the original text.
  std::function<bool(const Finding &)> Accept;
};

struct AppliedFix {
  /// Its location is in the original text; its edits are as they were in its round.
  Finding Fixed;
  /// Where each of its edits ended up in the final text, without the text.
  std::vector<Edit> FinalSpans;
  /// From 0. Within a round, edits refer to one text, and are either equal or apart.
  unsigned Round = 0;
};

struct FixOutcome {
  Overlay Before, After; ///< Only the files that changed.
  std::vector<AppliedFix> Applied;
  std::vector<Finding> TakenBack; ///< Their fixes added a parse error.
  LintResult Remaining;           ///< What linting the final text gives.
  /// Files that changed between being linted and being fixed. No fix touches them.
  std::vector<std::string> ChangedMeanwhile;
  bool OutOfRounds = false; ///< Fixes were still left after MaxFixRounds.
};

/// Writes nothing.
llvm::Expected<FixOutcome> fixInMemory(const LintRequest &Request, const FixPolicy &Policy);

using Linter = llvm::function_ref<llvm::Expected<LintResult>(const LintRequest &)>;

/// The same, for a caller that has already linted `Request` and got `First`.
llvm::Expected<FixOutcome> fixInMemory(const LintRequest &Request, const FixPolicy &Policy,
                                       LintResult First, Linter Lint = lint);

bool isReadOnly(llvm::StringRef File);

/// Replaces each changed file atomically. A file that is read-only, or that no longer holds its
/// `Before` text, is left alone and named in the error. So that no fix is written by half, the
/// files that share a fix with it are left alone too.
llvm::Error writeFixes(const FixOutcome &Outcome);

} // namespace cutidy
