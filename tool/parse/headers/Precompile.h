// Makes and loads Clang's precompiled headers, all in memory.

#pragma once

#include "tool/cache/DiskCache.h"
#include "tool/parse/Compiler.h"

namespace cutidy {

/// The unit's invocation with `Recipe` for its source, and none of its macros or forced headers.
clang::CompilerInvocation invocationForRecipe(const clang::CompilerInvocation &Unit,
                                              const std::string &Recipe);

/// A name that units share if they differ only in file, macros and search paths.
std::string dialectOf(const clang::CompilerInvocation &Unit);

/// Without function bodies. Null if the headers have an error.
std::unique_ptr<llvm::MemoryBuffer> precompile(const clang::CompilerInvocation &Invocation,
                                               UnitFiles &Files);

/// Lets Clang find a precompiled header by the digest of its bytes.
void mountPrecompiled(llvm::StringRef Name, DiskCache::Entry Header, UnitFiles &Files);
bool isMounted(llvm::StringRef Name, const UnitFiles &Files);
/// That header and those under it must be mounted.
void startFrom(llvm::StringRef Name, clang::CompilerInvocation &Invocation);

} // namespace cutidy
