// The last step: the #include, with the error macros and functions that nothing calls any more.

#pragma once

#include "checks/UnitCheck.h"

namespace cutidy::cudpp {

/// `Includes` run from each '#' to the header's name. There is at least one.
Diagnosis diagnoseIncludes(const UnitCheck &Check, llvm::ArrayRef<clang::SourceRange> Includes);

} // namespace cutidy::cudpp
