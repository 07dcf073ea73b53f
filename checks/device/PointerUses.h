// What device code does through the pointers that it is given.

#pragma once

#include "clang/AST/DeclCXX.h"

namespace cutidy {

/// The way to an object. Each step is a member, or null for "what this pointer points at".
struct Route {
  /// A parameter or an `extern __shared__` array; null for the functor itself.
  const clang::VarDecl *Root = nullptr;
  llvm::SmallVector<const clang::FieldDecl *, 4> Steps;

  Route then(const clang::FieldDecl *Step) const;
  bool startsWith(llvm::ArrayRef<const clang::FieldDecl *> Prefix) const;
};

/// Something that some thread does unless its data or its index keeps it from it. What a flag, an
/// #if or a template argument may switch off is left out.
struct PointerUse {
  enum Kind { Read, Write, Call };

  Route To;
  Kind Does;
  const clang::Expr *Where;
};

/// `Known` has what is known of a kernel's arguments; for a pointer, 0 or 1. May instantiate it.
std::vector<PointerUse> pointerUsesOf(const clang::FunctionDecl *Kernel,
                                      llvm::ArrayRef<std::optional<int64_t>> Known = {});
/// Through the members and captures of a functor. If it has several call operators, any one counts.
std::vector<PointerUse> pointerUsesOf(clang::QualType Functor);

/// Whether the kernel writes what this pointer parameter points at.
bool certainlyWrites(const clang::FunctionDecl *Kernel, unsigned Parameter);

} // namespace cutidy
