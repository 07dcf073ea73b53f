// The edits that only an editor needs.

#pragma once

#include "tool/apply/FixRounds.h"
#include "tool/core/SourceTexts.h"

namespace cutidy::server {

inline bool hasSafeFix(const Finding &Each) { return Each.Repair && Each.Repair->Safe; }

/// Adds a NOLINT comment for the finding's check to its line.
Edit suppression(const Finding &Each, const SourceText &Text);

struct EditorFix {
  /// They are small, so that the editor's cursor, marks and folds stay where they are.
  std::vector<Edit> Edits;
  /// The folders to copy the runtime to, if the edits are applied. An editor would leave files that
  /// it was told to create unsaved, so the server writes them.
  std::set<std::string> NewRuntimes;
};

/// Tells a finding from the others of its file, also in an action that comes back from the editor.
std::string nameInFile(const Finding &Each);

/// The command that copies the runtime. Its name holds the process id, since an editor may run
/// several servers and keep one list of commands.
std::string copyRuntimeCommand();

} // namespace cutidy::server
