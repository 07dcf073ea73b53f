// Applies fixes in memory, round after round, until none is left.

#pragma once

#include "tool/run/Lint.h"

namespace cutidy {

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
};

struct FixOutcome {
  Overlay Before, After; ///< Only the files that changed.
  std::vector<AppliedFix> Applied;
  std::vector<Finding> TakenBack; ///< Their fixes added a parse error.
  LintResult Remaining;           ///< What linting the final text gives.
};

/// Writes nothing.
llvm::Expected<FixOutcome> fixInMemory(const LintRequest &Request, const FixPolicy &Policy);

/// Replaces each changed file atomically. A file that is read-only, or that no longer holds its
/// `Before` text, is left alone and named in the error.
llvm::Error writeFixes(const FixOutcome &Outcome);

} // namespace cutidy
