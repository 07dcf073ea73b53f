// The shared memory that a kernel declares and needs.

#pragma once

#include "clang/AST/Expr.h"

namespace cutidy {

/// These two read templates as written, so they are cheap.
bool mayUseStaticShared(const clang::FunctionDecl *Kernel);
bool mayUseDynamicShared(const clang::FunctionDecl *Kernel);

/// At least this many bytes are in `__shared__` variables.
int64_t staticSharedBytes(const clang::FunctionDecl *Kernel);

/// The elements of its `extern __shared__` array that a kernel fills.
struct SharedExtent {
  const clang::VarDecl *Array = nullptr;
  clang::QualType Element;
  /// Those below this, a parameter or a constant; if it is null, one for each `threadIdx.x`.
  const clang::Expr *Count = nullptr;
  bool IsCertain = false; ///< No condition keeps a thread from its store.
  bool IsAll = false;     ///< It stores nowhere else, so this is all that it needs.
};
std::optional<SharedExtent> dynamicSharedExtent(const clang::FunctionDecl *Kernel);

} // namespace cutidy
