// Reads a unit once for the host and once for its kernels, if `__CUDA_ARCH__` changes the host's
// code, or if the kernels depend on assertions that the build leaves out.

#pragma once

#include "tool/parse/LintUnit.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cutidy {

/// The cache, which may be null, keeps which runs of its kernels showed no fault.
UnitReport readForBothSides(const UnitJob &Job, const DiskCache *Cache,
                            llvm::function_ref<UnitReport(const UnitJob &)> Read);

} // namespace cutidy
