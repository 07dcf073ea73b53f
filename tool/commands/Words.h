// The ways in which a build packs several words into one string.

#pragma once

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cutidy {

using Words = std::vector<std::string>;

/// Splits as a POSIX shell does, and expands nothing. Fails on a quote that is never closed.
llvm::Expected<Words> splitShellWords(llvm::StringRef Text);

/// Splits one of nvcc's options files, where only backslashes and double quotes are special.
llvm::Expected<Words> splitNvccFile(llvm::StringRef Text);

/// Splits the value of one of nvcc's list options. A backslash or double quotes protect a comma;
/// the quotes stay.
Words splitCommaList(llvm::StringRef Text);

/// Reads the options files of one command, and bounds how much they can make it grow.
class OptionsFiles {
public:
  static constexpr unsigned MaxDepth = 16;
  static constexpr unsigned MaxReads = 1000;
  static constexpr uint64_t MaxTotalBytes = 16 << 20;

  /// Hands the words of the file to `Use`, which may come back for the files that they name.
  llvm::Error read(const std::string &Path, llvm::Expected<Words> (*Split)(llvm::StringRef),
                   llvm::function_ref<llvm::Error(const Words &)> Use);

private:
  std::vector<std::string> Open;
  unsigned Reads = 0;
  uint64_t TotalBytes = 0;
};

} // namespace cutidy
