#include "tool/parse/ParseErrors.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cutidy {

void ParseErrors::attach(clang::CompilerInstance &Instance) {
  Compiler = &Instance;
  Instance.getDiagnostics().setFatalsAsError(true);
}

void ParseErrors::add(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) {
  if (Level < clang::DiagnosticsEngine::Error)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Errors.push_back({{Info.getLocation(), Message.str().str()}, Info.getID()});
}

std::vector<ParseError> ParseErrors::harmful(clang::ASTContext *) const {
  std::vector<ParseError> Harmful;
  for (const Entry &E : Errors)
    Harmful.push_back(E.Error);
  return Harmful;
}

} // namespace cutidy
