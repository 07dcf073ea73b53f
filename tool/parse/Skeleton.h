// What a scan of a unit's includes needs of one file: its directives, and the words in its code.

#pragma once

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace cutidy {

struct Skeleton {
  /// `Source` ends in a null byte, and must outlive this.
  explicit Skeleton(llvm::StringRef Source);
  Skeleton(const Skeleton &) = delete;

  /// Nothing if the file has to be read in full.
  std::optional<llvm::ArrayRef<clang::dependency_directives_scan::Directive>> directives() const;

  /// Those outside directives. A word may come more than once.
  void forEachWord(llvm::function_ref<void(llvm::StringRef)> Visit) const;
  /// Makes that faster, which pays if it is asked often.
  void listWords();

private:
  llvm::StringRef Source;
  llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
  llvm::SmallVector<clang::dependency_directives_scan::Directive, 0> Directives;
  bool Failed;
  std::optional<std::vector<llvm::StringRef>> Words;
};

} // namespace cutidy
