#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

namespace cutidy {

/// What the header cache needs to know of a project file, found without preprocessing it.
struct Outline {
  /// Stays the same through every edit that cannot change what the file includes or defines.
  uint64_t Directives = 0;
  /// The offsets of the directives that stand inside braces, where a header's meaning may differ.
  llvm::DenseSet<unsigned> Nested;
  bool HasCode = false; ///< Anything but directives.
};

/// `Text` ends in a null byte. Adds each identifier in it to `Names`, unless that is null.
Outline outline(llvm::StringRef Text, llvm::DenseSet<llvm::StringRef> *Names = nullptr);

} // namespace cutidy
