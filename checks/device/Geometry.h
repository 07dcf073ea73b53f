// How a kernel depends on the shape of its launch.

#pragma once

#include "checks/device/DeviceCode.h"
#include <array>

namespace cutidy {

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

} // namespace cutidy
