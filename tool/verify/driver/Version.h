// Reads one version of a file off its weave.

#pragma once

#include "Plan.h"

namespace cutidy::verify {

struct FileVersion {
  std::string Text;
  /// For each applied fix whose finding is in this file, the offset at which its site now lies.
  std::map<unsigned, size_t> Sites;
  /// For each applied fix, the lines that hold its site or text that it added.
  std::map<unsigned, std::set<unsigned>> Lines;
};

bool intersects(const FixSet &A, const FixSet &B);
bool isPresent(const Piece &Part, const FixSet &Applied);
FileVersion versionOf(const Plan &P, const WovenFile &File, const FixSet &Applied);

/// The set and all that its members need.
FixSet withPrerequisites(const Plan &P, FixSet Set);
/// The set less each member that needs a fix outside it.
FixSet withoutOrphans(const Plan &P, FixSet Set);

} // namespace cutidy::verify
