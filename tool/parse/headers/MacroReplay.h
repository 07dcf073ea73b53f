// Precompiled headers define all their macros before the unit's first line. This gives the ones
// that the project names the state that they would have had, at each point, without them.

#pragma once

#include "tool/parse/headers/IncludeScan.h"
#include "clang/Lex/Preprocessor.h"

namespace cutidy {

struct MacroScript {
  std::vector<std::string> Paths;
  /// For each root, a line for each macro that its precompiled files change: the name, and unless
  /// it was undefined, the index of a path and the offset of the definition.
  std::vector<std::string> Roots;
};

void fields(auto &Visit, MacroScript &Value) {
  Visit("paths", Value.Paths);
  Visit("roots", Value.Roots);
}

MacroScript scriptMacros(const IncludeScan &Scan, const llvm::BitVector &Precompiled);

/// Call with the headers loaded and no token read. `Script` must outlive the parse.
void replayMacros(clang::Preprocessor &PP, const MacroScript &Script,
                  const llvm::DenseSet<llvm::StringRef> &ProjectNames);

} // namespace cutidy
