// The verdict logic.

#pragma once

#include "Bench.h"

namespace cutidy::verify {

/// Builds and runs as many versions as it takes to give each fix of the plan a verdict.
Result judge(const Plan &P, Bench &Tools, const Machine &Host);

} // namespace cutidy::verify
