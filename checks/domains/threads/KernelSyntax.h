// What the text of a kernel or a functor shows for every launch at once. Fixes rest on this, since
// they must hold for launches that are out of sight.

#pragma once

#include "checks/ast/DeviceCode.h"
#include <array>

namespace cutidy {

// What device code does through the pointers that it is given.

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

// How a kernel depends on the shape of its launch.

struct Geometry {
  bool IsComplete = false; ///< All of its code was seen.
  /// Its threads work together, through shared memory, barriers or warp operations.
  bool Cooperates = false;
  /// `blockIdx.g * blockDim.b + threadIdx.b` or `gridDim.g * blockDim.b` occurs, as [g][b].
  std::array<std::array<bool, 3>, 3> Pairs{};
  /// Every other use of a coordinate, by variable and axis.
  std::array<std::array<std::vector<const clang::Expr *>, 3>, 4> Loose;
  /// By block axis: threads whose global index is this or more do nothing. Null if there is none.
  std::array<const clang::Expr *, 3> Bound{};

  /// The grid axis that can take threads from this block axis without the kernel noticing.
  std::optional<unsigned> partnerOf(unsigned BlockAxis) const;
  bool usesGridAxis(unsigned Axis) const;
};

/// May instantiate the kernel.
const Geometry &geometryOf(const clang::FunctionDecl *Kernel);

/// The most threads that `__launch_bounds__` allows, if that is the same in every pass.
std::optional<int64_t> launchBoundOf(const clang::FunctionDecl *Kernel,
                                     clang::SourceLocation &Where);
/// The same for the side that was parsed, even if another architecture has another.
std::optional<int64_t> statedLaunchBound(const clang::FunctionDecl *Kernel);

// The shared memory that a kernel declares and needs.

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
