// Whether a name or an expression can be written at another place, and mean the same there.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace cutidy {

/// What the unqualified name means just before this statement or expression of a host function.
/// Null if nothing, or if it is a local that the lambda around `At` does not capture.
const clang::NamedDecl *lookupAt(llvm::StringRef Name, const clang::Stmt *At,
                                 clang::ASTContext &AST);
bool isVisible(const clang::NamedDecl *D, const clang::Stmt *At, clang::ASTContext &AST);
/// `Wanted`, or that with a number after it, such that neither a macro nor any token of the file
/// that holds `Near` is spelled so.
std::string freshName(llvm::StringRef Wanted, clang::SourceLocation Near, clang::ASTContext &AST);

/// Whether evaluating it once more, or once less, changes nothing. Accessors such as `v.size()`
/// and functions that only return such an expression are free of effects.
bool isFreeOfEffects(const clang::Expr *E, const clang::ASTContext &AST);
/// Whether it is free of effects, and each name in it means the same at `At`.
bool canRepeatAt(const clang::Expr *E, const clang::Stmt *At, clang::ASTContext &AST);
bool isOnlyReadIn(const clang::VarDecl *Variable, const clang::Stmt *Code);
/// Whether it is a constant, or a local or a parameter that is only ever read.
bool isNeverModified(const clang::VarDecl *Variable);
/// Whether it is made only of such variables, and so has one value wherever they are in scope.
bool keepsItsValue(const clang::Expr *E, const clang::ASTContext &AST);

} // namespace cutidy
