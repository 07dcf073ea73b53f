// Whose fault it is when something goes wrong in a function that others call.

#pragma once

#include "checks/ast/Remark.h"
#include "checks/ast/UnitExchange.h"
#include "checks/engine/Facts.h"

namespace cutidy {

/// The fault is that of the outermost caller in whose own code some of the evidence lies. With no
/// such caller it is the function's own, however many call it.
class Blame {
public:
  /// `Where` is the code at fault, in the innermost function of the stack. The caller that
  /// picks a template's number in it is at fault too. It is invalid if numbers do not matter.
  Blame(const CallStack *Stack, clang::SourceRange Where, llvm::ArrayRef<Remark> Evidence,
        const clang::SourceManager &SM);

  /// One for each caller at fault, of which other units may have several. A fault that is the
  /// function's own has one, with no calls.
  std::vector<CallChain> chains() const;

  /// Adds a note for each of this unit's calls on whose line there is none yet.
  void addNotesTo(std::vector<Remark> &Notes) const;

private:
  bool holds(const CallStack *Frame, clang::SourceLocation Place) const;

  const clang::SourceManager &SM;
  llvm::SmallVector<const CallStack *, 4> Entered; ///< By the calls of the chain, outermost first.
  bool StartsInOtherUnits = false;
};

/// The function where the analysis began.
const clang::FunctionDecl *rootOf(const Fact &F);

/// The call of `Callee` at `Site`, in the function of `Frame`.
SourceCall sourceCall(const CallStack *Frame, const clang::Stmt *Site,
                      const clang::FunctionDecl *Callee);

} // namespace cutidy
