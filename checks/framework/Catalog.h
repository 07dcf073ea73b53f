// The list of checks, for code that does not include Clang.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cutidy {

/// When a check runs.
enum class Tier {
  Default,
  Strict, ///< With --strict, or when it is asked for.
  OptIn,
  Debug ///< For cutidy's own tests: it exists only if CUTIDY_DEBUG is set.
};

/// The tool of compute-sanitizer that shows a check's faults.
enum class Sanitizer { None, Memcheck, Racecheck, Initcheck, Synccheck };

struct CheckInfo {
  llvm::StringRef Name;
  Tier Runs = Tier::Default;
  Sanitizer ShownBy = Sanitizer::None;
  /// Running the unfixed code may never end.
  bool CanHangGpu = false;
  /// Its fix only tests a status, so a program that then stops has shown an older fault.
  bool AddsStatusCheck = false;
  /// It rewrites code that works, or that worked on an older toolkit.
  bool IsMigration = false;
  /// The unfixed code may not build.
  bool ReplacesMissingApi = false;
  /// Its faults do no harm on a GPU that can read ordinary host memory.
  bool ConcernsPageableMemory = false;
  /// It judges device code, and so runs in the parse that sees what is under __CUDA_ARCH__.
  bool ReadsKernels = false;
  /// No number has a part in its faults, so a caller that picks a template's is not to blame.
  bool IgnoresNumbers = false;

  bool isOnByDefault() const { return Runs == Tier::Default; }
};

llvm::ArrayRef<CheckInfo> allChecks();
/// Null if no check has this name.
const CheckInfo *findCheck(llvm::StringRef Name);

/// clang-tidy has no field for a fix's title or safety, so a note carries both. A safe fix's edits
/// are on the warning. An unsafe fix's are on its note, where stock clang-tidy applies them only
/// with --fix-notes.
inline constexpr llvm::StringLiteral SafeFixNotePrefix = "fix: ";
inline constexpr llvm::StringLiteral UnsafeFixNotePrefix = "unsafe fix: ";

/// A note that holds a finding's witness as JSON. Only cutidy itself is given it.
inline constexpr llvm::StringLiteral WitnessNotePrefix = "witness: ";

/// The check option, shared by all checks, that is "true" if possible faults are reported too.
inline constexpr llvm::StringLiteral StrictOption = "cuda.Strict";

/// The check option, shared by all checks, whose value is "runtime" or "native".
inline constexpr llvm::StringLiteral FixStyleOption = "cuda.FixStyle";

} // namespace cutidy
