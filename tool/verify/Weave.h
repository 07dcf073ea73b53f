// Turns rounds of edits into woven files, from which any subset of the fixes can be read off.

#pragma once

#include "tool/core/Finding.h"
#include "tool/verify/driver/Plan.h"
#include "llvm/ADT/ArrayRef.h"

namespace cutidy::verify {

/// The edits of each fix in a round, by the fix's index in the plan. They name files by their paths
/// in the plan, refer to the text after all earlier rounds, and are either equal or apart.
using Round = std::map<unsigned, std::vector<Edit>>;

/// Adds a round to the plan's files, and records which earlier fixes each of its fixes needs.
void weave(Plan &P, const Round &Edits);

} // namespace cutidy::verify
