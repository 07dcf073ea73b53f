// The program's commands. Each takes the words after its name and returns the exit code.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace cutidy {

/// What runs when no command is named. `CommandList` goes into its help.
int runLint(llvm::ArrayRef<std::string> Args, llvm::StringRef CommandList);

} // namespace cutidy
