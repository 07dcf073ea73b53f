// Tells the other files of a run what this one has found out about a name, and hears from them.

#pragma once

#include "checks/ast/UnitExchange.h"
#include "checks/models/Memory.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/JSON.h"

namespace cutidy {

class OtherFiles {
public:
  OtherFiles(const clang::ASTContext &AST, UnitExchange *Exchange) : AST(AST), Exchange(Exchange) {}

  bool exist() const { return Exchange; }

  struct Message {
    llvm::json::Array Items;
    std::string Place; ///< "file.cu:12".
  };
  /// Each distinct message of this kind about the declaration.
  std::vector<Message> hear(llvm::StringRef Kind, const clang::NamedDecl *D, bool IsDefinedHere);
  void tell(llvm::StringRef Kind, const clang::NamedDecl *D, bool IsDefinedHere,
            llvm::json::Array Items, clang::SourceLocation Where);

  /// Whether a file in this one's folder has `main`.
  void tellOfMain();
  bool hearOfMain();

private:
  std::string folder() const;
  std::vector<std::string> keysOf(llvm::StringRef Kind, const clang::NamedDecl *D,
                                  bool IsDefinedHere) const;

  const clang::ASTContext &AST;
  UnitExchange *Exchange;
};

/// The space whose describe() an item is; Unknown for any other item.
Space spaceIn(const llvm::json::Value &Item);

} // namespace cutidy
