// The edits that only an editor needs.

#pragma once

#include "tool/apply/FixRounds.h"
#include "tool/core/SourceTexts.h"

namespace cutidy::server {

/// Stands where a check's name would, in a notice that a file was not read in full.
inline constexpr llvm::StringLiteral UnreadFile = "cutidy-unread-file";

inline bool hasSafeFix(const Finding &Each) { return Each.Repair && Each.Repair->Safe; }

/// Adds a NOLINT comment for the finding's check to its line.
Edit suppression(const Finding &Each, const SourceText &Text);

/// All rounds of an outcome that changed only `File`, as one set of edits to the original. They are
/// small, so that the editor's cursor, marks and folds stay where they are.
std::vector<Edit> netEdits(const FixOutcome &Outcome, const std::string &File);

} // namespace cutidy::server
