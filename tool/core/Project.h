// Paths that stay the same when a checkout moves.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cutidy {

/// The top of the git checkout that holds an absolute folder.
std::optional<std::string> checkoutRoot(llvm::StringRef Folder);

/// The top of the checkout that holds the current folder, or else the current folder.
std::string projectRoot();

/// The way from a folder to a file or folder, with ".." where needed. Both are absolute.
std::string relativePath(llvm::StringRef Folder, llvm::StringRef Path);

} // namespace cutidy
