// Paths and text files, as the readers of build commands need them.

#pragma once

#include "llvm/Support/Error.h"
#include <string>

namespace cutidy {

/// For a source file or an options file.
constexpr uint64_t MaxSourceBytes = 64 << 20;

/// `Path`, taken from `Directory` if it is relative, with no "." or "..".
std::string absoluteFrom(llvm::StringRef Directory, llvm::StringRef Path);

/// The value of -include: absolute if it is in `Directory`, else left to the include path.
std::string preIncludeFrom(llvm::StringRef Directory, llvm::StringRef Name);

/// Whether `Path` is `Folder` or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// Whether the folder is the top of a checkout.
bool isRepositoryRoot(llvm::StringRef Folder);

/// Like readText, but refuses a binary file.
llvm::Expected<std::string> readSource(llvm::StringRef Path, uint64_t MaxBytes = MaxSourceBytes);

} // namespace cutidy
