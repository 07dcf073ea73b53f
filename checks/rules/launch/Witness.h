// Looks for inputs that give a size a bad value, and that pass every test on the way to it.
// A parameter keeps to what the callers in sight pass for it.

#pragma once

#include "checks/engine/PathView.h"
#include "checks/symbolic/Valuation.h"

namespace cutidy {

/// Whether it rests on a number that was merged, or that code out of sight worked out. Such a size
/// is seldom judged.
bool isObscure(const Value &Size);

/// Inputs are taken to be counts, which are not negative. Most code has turned away an empty
/// input long before a launch, so the count must be one that is open, as CallerSizes says.
bool canBeZero(const Value &Size, const PathView &P);

/// One input alone must make it too large: any other that it is compared with may be its limit.
bool canExceed(const Value &Size, int64_t Limit, const PathView &P);

/// The least power of two that makes it too large when all its inputs have that value, as far as
/// each may. The valuation holds the inputs, and what follows from them.
std::optional<Valuation> growUntilAbove(const Term *Size, int64_t Limit, const PathView &P);

} // namespace cutidy
