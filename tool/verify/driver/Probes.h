// Probes record that a fix's line ran. One is a call placed on that same line, which makes a mark
// on disk the first time, so the record outlives a crash and the program's output is untouched.

#pragma once

#include "Plan.h"

namespace cutidy::verify {

struct ProbedText {
  std::string Text;
  FixSet Unplaced; ///< Their sites are where no probe can go, such as a macro's definition.
};

/// Puts a probe at each site, given by fix and offset. No line changes its number.
ProbedText addProbes(const std::string &Text, const std::map<unsigned, size_t> &Sites,
                     const std::string &HeaderPath);

/// The header that probed files include. Fix N's probe makes the folder MarksFolder/N.
std::string probeHeader(const std::string &MarksFolder, size_t FixCount);

} // namespace cutidy::verify
