// Where a new #include goes.

#pragma once

#include "clang/AST/ASTContext.h"

namespace cutidy {

/// The directives at the top of a file, as seen by one place in it that needs a header.
class IncludeSite {
public:
  IncludeSite(clang::SourceLocation NeededAt, clang::ASTContext &AST);

  /// Whether the file already includes it ("<vector>") wherever the place is compiled.
  bool has(llvm::StringRef Header) const;
  /// The start of a line among the file's opening includes, under the same #if conditions as the
  /// place. Every place under those conditions gets the same answer.
  clang::SourceLocation where() const { return Where; }

private:
  std::vector<llvm::StringRef> Included;
  clang::SourceLocation Where;
};

} // namespace cutidy
