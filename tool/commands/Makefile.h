// The nvcc commands that a hand-written Makefile plainly spells out. Nothing is run, not even make.

#pragma once

#include "tool/commands/CompileFlags.h"
#include "llvm/ADT/StringMap.h"

namespace cutidy {

/// Knows variables, conditionals and includes. A word that depends on a function, such as $(shell),
/// is left out, and so are both branches of a conditional that does.
class Makefile {
public:
  static constexpr uint64_t MaxBytes = 1 << 20;

  static constexpr unsigned MaxIncludes = 16;

  Makefile(llvm::StringRef Text, llvm::StringRef Directory);

  /// From the nvcc recipe that names the file, or else from the likeliest one.
  std::optional<CompileFlags> flagsFor(llvm::StringRef FileName) const;

private:
  struct Recipe {
    std::string Rule, Command;
  };

  std::string expand(llvm::StringRef Text) const;
  void expandInto(std::string &Result, llvm::StringRef Text, unsigned Depth, unsigned &Steps) const;
  std::optional<bool> evaluate(llvm::StringRef Condition) const;
  bool assign(llvm::StringRef Line);
  void read(llvm::StringRef Text, std::vector<Recipe> &Unexpanded);
  void include(llvm::StringRef Names, std::vector<Recipe> &Unexpanded);

  std::string Directory;
  unsigned Includes = 0;
  llvm::StringMap<std::string> Variables;
  std::vector<Recipe> Recipes; ///< Those that run nvcc, expanded.
};

} // namespace cutidy
