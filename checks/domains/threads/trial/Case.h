// A fault that a run showed, and the weighing of its evidence.

#pragma once

#include "checks/domains/threads/trial/Sizes.h"

namespace cutidy::threads {

class Case {
public:
  Case(const Binding &Bound, const Fault &Found, Sizes Style, bool IsAlways, Basis Doubtful);

  Basis matters() const { return Own | Found.Mode | Found.In.SizeFrom | Bound.OfBlock; }
  /// Nothing if it rests on memory, or on a relation between sizes that the host may well keep.
  std::optional<Evidence> weigh() const;

private:
  Evidence usual() const;
  std::optional<Evidence> weighOnSizesAlone() const;
  std::optional<Evidence> weighBounds() const;
  std::optional<Evidence> weighNull() const;
  std::optional<Evidence> weighCount() const;
  std::optional<Evidence> weighCoverage() const;
  std::optional<Evidence> weighOverflow() const;
  std::optional<Evidence> weighShortBlock() const;
  std::optional<Evidence> weighRace() const;
  std::optional<Evidence> weighAlignment() const;
  std::optional<Evidence> weighUnwritten() const;

  const Binding &Bound;
  const Fault &Found;
  Sizes Style;
  bool IsAlways; ///< It showed under all the typical sizes.
  Basis Doubtful, Own;
};

} // namespace cutidy::threads
