// Takes the harmful fixes out of a set, by bisection, and keeps the others.

#pragma once

#include "Evidence.h"

namespace cutidy::verify {

struct Rejection {
  Harm Done;
  FixSet Version; ///< It showed the harm, and does not without the fix.
};

struct Sifted {
  FixSet Kept; ///< Together they do no harm.
  std::map<unsigned, Rejection> Rejected;
  // Any other fix needs one that was rejected.
};

/// Every version that it tries holds the reference's fixes.
Sifted sift(const Plan &P, Evidence &Facts, const FixSet &All);

} // namespace cutidy::verify
