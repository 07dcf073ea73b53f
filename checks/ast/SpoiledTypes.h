// After an error, Clang stands `int` in for a type that it cannot name, and gives a class with such
// a member the size 1.

#pragma once

#include "clang/AST/Expr.h"

namespace cutidy {

/// Whether the size of the type, or of its elements, is made up.
bool isSpoiled(clang::QualType Type);
/// Whether the expression has an error, no type, or such a type.
bool isSpoiled(const clang::Expr *E);

} // namespace cutidy
