#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cutidy {

/// Runs a program found on PATH, with no shell, and gives its standard output. If it fails, the
/// error holds the first line that it printed. `Seconds` of 0 is no time limit.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> Command, unsigned Seconds = 0);

/// As one word for a POSIX shell.
std::string shellQuoted(llvm::StringRef Word);

} // namespace cutidy
