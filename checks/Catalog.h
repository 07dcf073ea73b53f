// The list of checks, for code that does not include Clang.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cutidy {

struct CheckInfo {
  llvm::StringRef Name;
  bool OnByDefault;
};

llvm::ArrayRef<CheckInfo> allChecks();

/// clang-tidy has no field for a fix's title or safety, so a note carries both. A safe fix's edits
/// are on the warning. An unsafe fix's are on its note, where stock clang-tidy applies them only
/// with --fix-notes.
inline constexpr llvm::StringLiteral SafeFixNotePrefix = "fix: ";
inline constexpr llvm::StringLiteral UnsafeFixNotePrefix = "unsafe fix: ";

/// The check option, shared by all checks, whose value is "runtime" or "native".
inline constexpr llvm::StringLiteral FixStyleOption = "cuda.FixStyle";

} // namespace cutidy
