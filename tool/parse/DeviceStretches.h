// The stretches of a unit's source on which nothing that runs on the host depends.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"
#include <map>

namespace cutidy {

class DeviceStretches {
public:
  explicit DeviceStretches(clang::ASTContext &Parsed);

  /// The tokens that the host's checks may heed. They may come from any preprocessor of the unit.
  std::vector<clang::Token> keepForHost(llvm::ArrayRef<clang::Token> Tokens,
                                        const clang::SourceManager &SM) const;

private:
  class Finder;
  /// A unit's files are read into memory once, so an address names a place to all who read them.
  using Place = uintptr_t;
  struct Stretch {
    Place Last;
    bool IsCompiledForHost;
  };

  static Place placeOf(clang::SourceLocation Where, const clang::SourceManager &SM);
  const Stretch *stretchAround(Place At) const;
  bool concernsHost(const clang::Token &Each, const Stretch *In) const;
  bool mayNameHostWork(llvm::StringRef Name) const;

  clang::ASTContext &Parsed;
  std::map<Place, Stretch> ByStart;
};

} // namespace cutidy
