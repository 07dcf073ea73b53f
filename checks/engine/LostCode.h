// After an error, such as the name of a type from a missing header, Clang may leave a whole
// statement out of a function. It is run as unseen code, which may change whatever it names.

#pragma once

#include "clang/Analysis/CFG.h"
#include <map>

namespace cutidy {

/// By the number of a block, and that of the element before which the code would have run.
using LostCode = std::multimap<std::pair<unsigned, size_t>, llvm::StringRef>;

LostCode findLostCode(const clang::FunctionDecl *F, const clang::CFG &Graph);

/// Whether the variable only seems to have no initializer, because Clang dropped it for an error.
bool hasLostInitializer(const clang::VarDecl &Var);
/// Whether it is a constructor that may have lost that of a member or a base.
bool hasLostInitializer(const clang::FunctionDecl &Definition);

/// A check that reports what code never does must ask these first.
bool hasLostCode(const clang::FunctionDecl *F);
/// Whether a statement that was left out of any host function holds one of these texts.
bool lostCodeSpells(llvm::ArrayRef<llvm::StringRef> AnyOf, clang::ASTContext &AST);

} // namespace cutidy
