// Where the threads of the block that is being run stand, and what has gone wrong so far.

#pragma once

#include "checks/domains/threads/run/Datum.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace cutidy::threads {

/// How branches on each thread's own data pick the threads that pass, from most to fewest.
enum class Pick : uint8_t {
  All,
  Threshold, ///< One order comparison, which several items are likely to pass.
  Match,     ///< An equality, a flag or a range, which may be meant for a single item.
  Unknown
};

/// The branches that lead to a place.
struct Control {
  Basis Shape = 0, Mode = 0; ///< As in Fault.
  Pick Picks = Pick::All;

  Basis all() const { return Shape | Mode; }
};

struct BlockState {
  Triple Size{1, 1, 1}, Index{};
  unsigned Width = 1;
  bool TrustsGuesses = false;
  /// For each axis of the grid, the one of the block whose threads count on from a block's start.
  std::array<unsigned, 3> ThreadAxis{0, 1, 2};

  /// A thread takes both sides of a branch whose outcome is not known. It is then active on each
  /// side, and sure on neither.
  Lanes All, Active, Sure, Exited;
  /// The threads that run the other side of a branch, where they may meet these in a shuffle.
  Lanes OnOtherSide;
  Control Under;
  Basis Decided = 0; ///< Of all the branches so far that could have kept a store away.
  /// A loop has ended, or been left, on what a volatile load gave.
  bool HasPolled = false;
  /// Changes whenever `Active` or `Sure` do. What was declared in this generation is assigned
  /// whole.
  unsigned Generation = 0;
  /// Counts accesses and barriers, in the order in which they are run.
  uint32_t Clock = 0;
  size_t Work = 0;
  /// An expression is being tried out, and not run: it touches nothing and has no faults.
  bool IsTrial = false;

  struct Call {
    const clang::Stmt *Site;
    bool EntersLibrary;
  };
  llvm::SmallVector<Call, 8> Calls;
  std::vector<Fault> Faults;
  /// What the flaws would be, if they came to matter.
  std::vector<Fault> Suspects;

  /// The place in the project's own code.
  const clang::Stmt *siteOf(const Node &N) const;
  Moment moment(const clang::Stmt *Site, unsigned Rank, Use How = Use::Read) const;
  /// A fault of this thread at this node, under the present branches.
  Fault fault(Fault::Kind Is, const Node &N, unsigned Rank, Use How = Use::Read) const;
  bool isNew(Fault::Kind Is, const Node &N) const { return !Seen.contains({Is, siteOf(N)}); }
  void report(Fault Found);
  llvm::IntrusiveRefCntPtr<Flaw> suspect(Fault MayMatter, const Lanes &In);
  /// Reports the suspect behind a flaw, which has come to matter at this node.
  void convict(const Flaw &Of, const Node &N, unsigned Rank, Use How);

  /// A value for something that is the same in every thread. One name gives one value.
  Datum guess(uint64_t Name, Scalar Type, Basis From = 0) const;

private:
  llvm::DenseSet<std::pair<unsigned, const clang::Stmt *>> Seen;
};

/// Steps of work, in about the same time each.
namespace cost {
inline constexpr size_t Node = 8;
inline size_t row(unsigned Width) { return 8 + Width / 4; }
inline size_t shadow(unsigned Width) { return 2 * static_cast<size_t>(Width); }
} // namespace cost

} // namespace cutidy::threads
