// Precompiled declarations are there from a unit's first line, and were read with nothing of the
// project's around them. This notices a parse to which that makes a difference.

#pragma once

#include "tool/parse/ParseErrors.h"
#include "tool/parse/headers/IncludeScan.h"
#include "llvm/ADT/BitVector.h"

namespace cutidy {

/// For each precompiled file, the root through which the unit first reads it.
using FirstRoots = std::map<std::string, unsigned>;

FirstRoots firstRoots(const IncludeScan &Scan, const llvm::BitVector &Precompiled);

class OrderWatch {
public:
  explicit OrderWatch(const FirstRoots &Files);

  /// Call with no token read.
  void attach(clang::CompilerInstance &Compiler);
  /// Call with each token that the parser gets.
  void note(const clang::Token &Next) {
    Braces += Next.is(clang::tok::l_brace) - Next.is(clang::tok::r_brace);
  }

  /// The places and messages of the errors that a declaration which came too early may have caused.
  std::string earlyErrors(const clang::SourceManager &SM, llvm::ArrayRef<ParseError> Errors) const;
  /// A name that is used above the #include for it, or null.
  const clang::NamedDecl *earlyUse(clang::ASTContext &Context) const;
  /// Whether a precompiled header is included where it would mean something else: under a
  /// `#pragma pack` or the like, or inside braces that a macro opens.
  bool foundMisplacedHeader() const { return Misplaced; }

private:
  class Tracker;
  class EarlyUses;

  bool isAboveAnInclude(const clang::SourceManager &SM, clang::SourceLocation Where) const;

  const FirstRoots &Files;
  std::set<unsigned> PrecompiledRoots;
  std::vector<clang::SourceLocation> Roots;
  int Braces = 0;
  bool Misplaced = false;
};

} // namespace cutidy
