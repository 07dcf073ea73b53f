// Which units a branch's changes can reach, found without parsing them.

#pragma once

#include "tool/commands/Units.h"
#include <set>

namespace cutidy {

/// Absolute paths, with links resolved, of all that differs between the current checkout's working
/// tree and the commit at which it left `Revision`. Deleted and untracked files are among them.
llvm::Expected<std::set<std::string>> filesChangedSince(llvm::StringRef Revision);

/// Keeps the units that may read one of `Changed`, as source, header or settings. It follows every
/// #include, whatever #if it stands under, so it can keep too many.
void keepAffectedUnits(std::vector<Unit> &Units, const std::set<std::string> &Changed);

} // namespace cutidy
