// Most of the time of a file on Thrust goes to instantiating a few classes, such as
// `device_vector<float>`. A layer of their own spares a file that is being edited that work.

#pragma once

#include "tool/cache/DiskCache.h"
#include "tool/parse/Compiler.h"
#include "tool/parse/ParseErrors.h"
#include <set>

namespace cutidy {

/// Classes, as source text.
using Instances = std::set<std::string>;

/// Finds the costly classes that a parse instantiates, and that mean the same in any unit.
class InstanceWatch {
public:
  /// Call as each definition is completed.
  void note(const clang::TagDecl &Defined);
  const Instances &costly() const { return Costly; }

private:
  Instances Costly;
  unsigned Nested = 0; ///< Instantiations since the last one that the project asked for.
};

/// Whether the unit adds to a library in a way that an instantiation before its first line misses.
bool extendsLibrary(clang::ASTContext &Context, llvm::ArrayRef<ParseError> Errors);

/// A mounted layer on top of `Under` that holds these classes. Empty if it cannot be built.
std::string layerOfInstances(const Instances &Wanted, const std::string &Under,
                             const clang::CompilerInvocation &Invocation, UnitFiles &Files,
                             const DiskCache &Cache);

} // namespace cutidy
