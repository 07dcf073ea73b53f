// The code that depends on the answer to "can this GPU read pageable memory?". The answer may be
// kept in a global or a member, which paths lose sight of, so this is read from the text.

#pragma once

#include "checks/engine/Facts.h"

namespace cutidy {

class PageableQuery {
public:
  explicit PageableQuery(clang::ASTContext &AST);

  /// Whether the answer decides that this work runs, or which memory this pointer has.
  bool excuses(const Fact &Work, const Value &Pointer) const;

private:
  bool holdsAnswer(const clang::Stmt *Code) const;
  void spread(const clang::Stmt *S, const clang::FunctionDecl *In);
  void noteBranch(const clang::Stmt *Branch, const clang::FunctionDecl *In);
  void noteDependent(clang::SourceLocation Begin, clang::SourceLocation End);
  bool isDependent(clang::SourceLocation Where) const;

  const clang::SourceManager &SM;
  /// A statement that did not parse asks the question, or pins memory.
  const bool IsUnread;
  /// The variables, members and functions whose values follow from the answer.
  llvm::DenseSet<const clang::Decl *> Answers;
  /// The functions that stop the program, or throw, for one of the answers.
  llvm::DenseSet<const clang::Decl *> Gates;
  /// The pointers that a dependent branch names, and the functions that dependent code does.
  llvm::DenseSet<const clang::Decl *> Chosen;
  llvm::DenseSet<std::pair<clang::SourceLocation, clang::SourceLocation>> Stretches;
};

} // namespace cutidy
