// Reads the project's files as the device sees them, and finds out whether the host's code is the
// same in that view, so that one parse can serve for both sides.

#pragma once

#include "tool/parse/Compiler.h"
#include "clang/Lex/Token.h"

namespace cutidy {

class DeviceView {
public:
  /// Defines `__CUDA_ARCH__` while a file of the project's is read, and only then. Libraries are
  /// modelled, so their headers stay as the host has them, and the precompiled ones serve both
  /// sides.
  explicit DeviceView(clang::CompilerInstance &Compiler);

  /// Call with each token that the parser gets.
  void note(const clang::Token &Next);

  /// Whether the project has looked at the macro.
  bool matters() const { return IsTested || IsRedefined; }

  /// Whether the host's view differs only inside functions for the device. Call after the parse.
  /// `Prepare` does for another preprocessor what was done for the parser's.
  bool holdsHostCode(UnitFiles &Files, llvm::function_ref<void(clang::Preprocessor &)> Prepare);

private:
  class Definer;

  clang::CompilerInstance &Compiler;
  std::vector<clang::Token> Tokens;
  std::vector<std::string> Includes;
  bool IsInProject = false, IsTested = false, IsRedefined = false;
};

} // namespace cutidy
