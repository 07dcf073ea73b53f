// Where nvcc lets a function run. Clang differs: it takes lambdas and constexpr functions with no
// annotation to be for both sides.

#pragma once

#include "checks/fixes/FixBuilder.h"

namespace cutidy {

enum class Runs {
  OnDevice, ///< And perhaps on the host too.
  OnHostOnly,
  Unknown ///< It depends on a flag, or on a macro that is empty in the host's pass.
};

Runs whereRuns(const clang::FunctionDecl *F);
/// Adds `__host__ __device__` to the function and to the project's functions that it calls, where
/// they lack it. Spoils the builder if one of them does what device code cannot.
void compileForDevice(FixBuilder &Fix, const clang::FunctionDecl *F);
/// The same for only what the function calls and names.
void compileBodyForDevice(FixBuilder &Fix, const clang::FunctionDecl *F);

} // namespace cutidy
