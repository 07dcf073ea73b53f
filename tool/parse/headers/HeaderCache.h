#pragma once

#include "tool/cache/DiskCache.h"
#include "tool/parse/CheckAction.h"

namespace cutidy {

/// As runChecks, with the unit's system headers precompiled. See stackLayers for `Eager`.
UnitReport runChecksWithCachedHeaders(const UnitJob &Job,
                                      const clang::CompilerInvocation &Invocation, UnitFiles &Files,
                                      const DiskCache &Cache, bool Eager);

} // namespace cutidy
