#pragma once

#include "tool/parse/Compiler.h"
#include "tool/parse/LintUnit.h"
#include "tool/parse/ParseErrors.h"

namespace cutidy {

struct CheckRun {
  UnitReport Report;
  bool MissedHeader = false;
};

class ParseObserver {
public:
  virtual ~ParseObserver() = default;
  /// For each preprocessor that reads the unit, before its first token.
  virtual void prepare(clang::Preprocessor &PP) {}
  /// Before the parser's first token.
  virtual void starting(clang::CompilerInstance &Compiler) {}
  virtual void read(const clang::Token &Next) {}
  virtual void defined(const clang::TagDecl &Class) {}
  /// Before the checks run. The traversal scope is the project's declarations.
  virtual void parsed(clang::ASTContext &Context, llvm::ArrayRef<ParseError> Harmful) {}
};

/// Parses a unit and runs the job's checks on it.
CheckRun runChecks(const UnitJob &Job, const clang::CompilerInvocation &Invocation,
                   UnitFiles &Files);
CheckRun runChecks(const UnitJob &Job, const clang::CompilerInvocation &Invocation,
                   UnitFiles &Files, ParseObserver &Observer);

} // namespace cutidy
