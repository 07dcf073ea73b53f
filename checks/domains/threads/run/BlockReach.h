// Whether a block that takes one item in each thread has a thread for every item of its range.

#pragma once

#include "checks/domains/threads/run/BlockState.h"
#include "checks/domains/threads/run/Setup.h"

namespace cutidy::threads {

class BlockReach {
public:
  BlockReach(const BlockState &Block, const Setup &Given) : Block(Block), Given(Given) {}

  void beginBlock();
  /// Sees `A < B`.
  void compare(const Node &N, const Datum &A, const Datum &B);
  void access(const Node &N, const Datum &Address, bool IsInLoop);
  /// Code that was not followed may do the rest of the range.
  void loseTrack() { IsUnclear = true; }
  /// For the block that was just run.
  std::optional<Fault> shortfall() const;

private:
  bool countsThreads(const Datum &Index, int64_t Step) const;

  const BlockState &Block;
  const Setup &Given;
  /// The first test of the thread's own number against a parameter that exceeds the block.
  std::optional<Fault> Guard;
  llvm::SmallDenseSet<int64_t, 4> OtherBounds;
  llvm::SmallDenseMap<uint64_t, int64_t, 4> Starts; ///< By buffer, where the first thread works.
  bool TakesItems = false, IsUnclear = false;
};

} // namespace cutidy::threads
