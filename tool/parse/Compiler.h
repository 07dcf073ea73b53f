// Sets Clang up the same way for each of the passes over a unit.

#pragma once

#include "tool/commands/Units.h"
#include "tool/parse/UnitFiles.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cutidy {

/// Runs Clang's driver on the unit's command. Fails with the driver's first error.
llvm::Expected<clang::CompilerInvocation> makeInvocation(const Unit &Command, UnitFiles &Files);

/// A compiler that prints nothing and keeps going after any error.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const clang::CompilerInvocation &Invocation,
                                                      UnitFiles &Files,
                                                      clang::DiagnosticConsumer &Diagnostics);

/// No check reads a function's body in a system header.
bool isInSystemHeader(const clang::Decl &D);

} // namespace cutidy
