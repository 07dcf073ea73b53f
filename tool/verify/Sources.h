// The user's tree: remembering its state, and writing proven fixes to it.

#pragma once

#include "tool/verify/Project.h"

namespace cutidy::verify {

/// Stores a hash of each source file and build script, and notes which woven files are included.
void recordSources(Plan &P, const Project &Where, const LintResult &Linted);

/// Fails, naming the file, if one of those is no longer as it was.
llvm::Error checkSources(const Plan &P, llvm::StringRef Root);

/// Writes the fixes that the result keeps, to all files or to none, and says so.
llvm::Error writeKeptFixes(const Plan &P, const Result &R, llvm::StringRef Root);

} // namespace cutidy::verify
