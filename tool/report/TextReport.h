// Findings in Clang's form, for people.

#pragma once

#include "tool/core/Finding.h"
#include "llvm/Support/raw_ostream.h"

namespace cutidy {

/// "note", "warning" or "error".
llvm::StringRef severityName(Severity Level);

/// "file:line:column", fit to print.
std::string describePlace(const Location &Where);

/// With its source line, its notes and its fix. In colour if the stream has colours enabled.
void printFinding(llvm::raw_ostream &Out, const Finding &Each);

} // namespace cutidy
