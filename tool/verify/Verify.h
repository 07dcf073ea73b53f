// cutidy verify: builds and runs a scratch copy of a project before and after its fixes.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace cutidy {

/// Takes the words after "verify" and returns the exit code.
int runVerify(llvm::ArrayRef<std::string> Args);

} // namespace cutidy
