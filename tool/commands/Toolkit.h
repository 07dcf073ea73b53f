// The CUDA Toolkit whose headers a file is read with. Finding one runs no program.

#pragma once

#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace cutidy {

struct Toolkit {
  std::string Root;       ///< Holds bin/nvcc. Absolute, with links resolved.
  std::string Nvcc;       ///< Empty if only the headers are installed.
  std::string IncludeDir; ///< Holds cuda.h.
  std::string CcclDir;    ///< Holds thrust/ and cub/. Empty if they are not installed.
  unsigned Major = 0, Minor = 0;

  /// Such as "13.0".
  std::string version() const { return std::to_string(Major) + "." + std::to_string(Minor); }
};

/// The toolkit installed in a folder, in NVIDIA's, conda's or a distribution's layout.
std::optional<Toolkit> toolkitAt(llvm::StringRef Root);

/// The toolkit that an nvcc, named by its path, belongs to. It may be a link or a wrapper script.
std::optional<Toolkit> toolkitOf(llvm::StringRef Nvcc);

/// The machine's toolkit: CUDA_HOME or CUDA_PATH, else nvcc on PATH, else the usual folders.
/// Fails with one line that says what to install.
llvm::Expected<Toolkit> findToolkit();

} // namespace cutidy
