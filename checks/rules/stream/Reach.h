// What a piece of host code may do through the calls in it, judged from its text alone.

#pragma once

#include "checks/models/Lookup.h"

namespace cutidy {

/// Whether the code, or a helper that it calls, holds a statement or a modelled call that passes
/// its test. A call that is neither in sight nor known to leave CUDA alone may do anything.
bool mayDo(const clang::Stmt *Code, llvm::function_ref<bool(const Model &)> ByCall,
           llvm::function_ref<bool(const clang::Stmt *)> ByStatement = nullptr);

} // namespace cutidy
