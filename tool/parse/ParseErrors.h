// Which of a parse's errors hide host code from the checks, and which do no harm.

#pragma once

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
class TagDecl;
} // namespace clang

namespace cutidy {

class RuntimeCalls;

struct ParseError {
  clang::SourceLocation Where; ///< Invalid for an error in the command line.
  std::string Message;
  unsigned Id = 0; ///< Clang's.
};

/// Serves one parse.
class ParseErrors {
public:
  /// Call before preprocessing starts. It also keeps a missing header from ending the parse.
  /// Given `Runtime`, the harmful errors are those that it finds.
  void attach(clang::CompilerInstance &Compiler, RuntimeCalls *Runtime = nullptr);
  /// Takes each of Clang's own diagnostics, notes too, at the moment that it is emitted.
  void add(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info);

  /// Call when a class or an enumeration has been read. Clang makes up the value of a constant in
  /// it whose own has an error, so this makes its uses errors too.
  void spoilGuessedValues(clang::TagDecl &Defined) const;

  /// Every error so far, harmless ones too.
  unsigned count() const { return Errors.size(); }
  /// Whether any error lies there, or in a template that is asked for there.
  bool hasAnyIn(clang::SourceRange Code) const;
  /// Whether the place lies under an #if, in a unit that lacks the header of its build's settings.
  /// The build may well take another branch.
  bool isInGuessedBranch(clang::SourceLocation Where) const;
  /// The errors that make the file partial. Call at the end of the translation unit, or with null
  /// if the parse never got there.
  std::vector<ParseError> harmful(clang::ASTContext *Context) const;

private:
  struct Entry {
    ParseError Error;
    bool Harmless = false;
    /// The error's place, and the places that asked for the templates in which it lies.
    std::vector<clang::SourceLocation> Causes;
  };

  clang::CompilerInstance *Compiler = nullptr;
  RuntimeCalls *Runtime = nullptr;
  std::vector<Entry> Errors;
  bool NotesBelongToError = false, LacksConfiguration = false;
};

} // namespace cutidy
