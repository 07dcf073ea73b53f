// The way up from a statement. Clang's own parent map would load every system header.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace cutidy {

/// Covers the project's host functions. Ask for it with treeOf().
class Tree {
public:
  explicit Tree(clang::ASTContext &AST);

  /// Null for a function's body or member initializer. An initializer's parent is its DeclStmt.
  const clang::Stmt *parent(const clang::Stmt *S) const { return Parents.lookup(S); }
  /// The innermost function or lambda around it; null outside host functions.
  const clang::FunctionDecl *function(const clang::Stmt *S) const;
  /// The expression that made a lambda's call operator; null for any other function.
  const clang::LambdaExpr *lambda(const clang::FunctionDecl *F) const;
  /// Whether it stands where a statement does: in a block, or as the body of a branch or a loop.
  bool isStatement(const clang::Stmt *S) const;
  /// The innermost statement that is or holds S and is written out in the file. For the argument of
  /// a macro, that is the macro's whole use. Null if a macro wrote the whole function.
  const clang::Stmt *statement(const clang::Stmt *S) const;
  /// Whether more statements can be put next to this one without adding braces.
  bool isInBlock(const clang::Stmt *Statement) const;
  /// Whether every expansion of this part of a macro's argument names the same things.
  bool expansionsAgree(clang::CharSourceRange InFile) const;
  /// Whether any function has a local of this name, which spares most look-ups a search.
  bool hasLocal(llvm::StringRef Name) const { return LocalNames.contains(Name); }

private:
  void noteExpansion(const clang::DeclRefExpr *Name, const clang::FunctionDecl *In);

  const clang::SourceManager &SM;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::DenseMap<const clang::Stmt *, const clang::FunctionDecl *> Roots;
  llvm::DenseMap<const clang::CXXRecordDecl *, const clang::LambdaExpr *> Lambdas;
  llvm::DenseMap<std::pair<clang::SourceLocation, const clang::FunctionDecl *>,
                 const clang::ValueDecl *>
      Meanings;
  std::vector<clang::SourceLocation> Ambiguous;
  llvm::DenseSet<llvm::StringRef> LocalNames;
};

/// Calls back for each name that the statement itself declares.
void forEachDeclared(const clang::Stmt *S,
                     llvm::function_ref<void(const clang::NamedDecl *)> Visit);

/// What chooses the way through a branch, a loop, a `?:`, a `&&` or a `||`. Null for all else.
const clang::Expr *conditionOf(const clang::Stmt *S);

const Tree &treeOf(clang::ASTContext &AST);

} // namespace cutidy
