#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace cutidy {

/// `cutidy server`. Takes the words after the command's name, and returns the exit code.
int runServer(llvm::ArrayRef<std::string> Args);

} // namespace cutidy
