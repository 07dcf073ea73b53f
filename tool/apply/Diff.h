#pragma once

#include "tool/apply/FixRounds.h"

namespace cutidy {

/// A patch for `git apply` or `patch -p1`; empty if the texts are equal.
std::string unifiedDiff(llvm::StringRef Path, llvm::StringRef Before, llvm::StringRef After);

/// For every changed file, by its path from the current folder.
std::string unifiedDiff(const FixOutcome &Outcome);

} // namespace cutidy
