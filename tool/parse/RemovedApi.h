// What the parser does for removed APIs that tool/compat/legacy cannot simply declare.

#pragma once

namespace clang {
class CompilerInstance;
class Diagnostic;
} // namespace clang

namespace cutidy {

/// Makes a name that is found nowhere else, such as `texture`, resolve to its declaration in the
/// namespace __cutidy_removed. Call before preprocessing starts.
void supplyRemovedNames(clang::CompilerInstance &Compiler);

/// Whether the error is about a removed member or header, which cuda-migrate-removed-api reports.
bool isRemovedApiError(const clang::Diagnostic &Error);

} // namespace cutidy
