// Loads and stores: finds the region that each thread's address lies in, and tests the access.

#pragma once

#include "checks/domains/threads/run/Locals.h"
#include "checks/domains/threads/run/Setup.h"
#include "checks/domains/threads/run/Shadow.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <deque>

namespace cutidy::threads {

class Memory {
public:
  Memory(BlockState &Block, Barriers &Order, const Setup &Given);

  void beginBlock();
  void endBlock();
  /// Takes back what cannot be told from the few blocks that were run.
  void endLaunch();

  Datum addressOf(const Variable &Named);
  /// Locals are a stack.
  std::deque<Local> Locals;
  static Datum addressOfLocal(size_t Index) { return Datum::uniform(startOf(FirstLocal + Index)); }

  Datum load(const Node &N, const Datum &Address) { return access(N, Use::Read, Address, {}); }
  void store(const Node &N, const Datum &Address, const Datum &Value) {
    access(N, Use::Write, Address, Value);
  }
  Datum atomic(const Node &N, const Datum &Address, const Datum &Value) {
    return access(N, Use::Atomic, Address, Value);
  }
  void copy(const Node &N, const Datum &To, const Datum &From);

  /// Code that was not followed may have written there; `Size` is zero if it is not known.
  void mayWrite(const Datum &Address, int64_t Size);
  void blurShared();
  /// Turns of a loop that began at this time were left out.
  void blurWritesSince(uint32_t Clock);
  /// The fault's thread is the last of those that added two cells of shared memory since this time.
  /// It is reported if nothing reads what that thread stored.
  void expectLastSumIsRead(Fault Otherwise, uint32_t Since);
  void fence() { Raced.BlocksMayBeOrdered = true; }

  /// The axes along which global memory has been reached under a guard on the index.
  Basis Guarded = 0;

private:
  static constexpr unsigned FirstLocal = 1 << 12;
  /// Longer accesses are copies of whole records, which are not followed cell by cell.
  static constexpr int64_t MaxCellsOfAccess = 16;

  struct Area {
    Region Is;
    Shadow Cells;
    uint32_t WrittenAt = 0, ReadAnywhereAt = 0;
    /// The last cell that all the active threads read together, and when.
    int64_t ReadByAll = 0;
    uint32_t ReadByAllAt = 0;
    /// The bytes into which threads counted by their data while nothing else was unclear.
    int64_t CountedFrom = 0, CountedUntil = 0;
    /// How far each access reaches in the threads that have an item, beside some that have none.
    llvm::SmallDenseMap<const clang::Stmt *, int64_t, 2> Reached{0};
  };
  struct Access {
    const Node &Of;
    Use How;
    const Datum &Address, &Stored;
    Lanes By;
    int64_t Start; ///< Of the region.
  };

  Datum access(const Node &N, Use How, const Datum &Address, const Datum &Stored);
  Datum accessRegion(Access &Now);
  Datum accessLocal(Access &Now, Local &Own);
  Datum accessShadow(const Access &Now, Area &In);
  /// The threads whose use of unwritten memory is a fault. A count under a branch on data is there
  /// to be made.
  Lanes counted(const Access &Now, const Area &In) const;
  const Event *eventOf(const Access &Now);
  Local *localAt(const Datum &Address);
  void blurAll();

  // DataDependent.cpp
  void checkUpdate(const Access &Now, const Region &In);
  void checkCrowding(const Access &Now, const Region &In);
  void checkPickedUpdate(const Access &Now, Area &In);
  void scatter(const Access &Now, Area &In);

  // Bounds.cpp
  /// Takes the threads whose access is wrong out of `Now`.
  void checkPlace(Access &Now, const Region &In);
  void noteExtent(const Access &Now, const Region &In) const;
  void checkAlignment(const Access &Now, const Region &In, const Lanes &Sure);
  void noteStride(const Access &Now, const Lanes &Sure);
  bool goesByItem(const Access &Now, const Lanes &Sure, unsigned Axis, unsigned Rank) const;
  void checkCount(const Access &Now, const Region &In, const Lanes &Sure);
  void checkStretch(const Access &Now, const Region &In, const Lanes &Sure, unsigned Axis);
  void checkRangeOfData(const Access &Now, const Region &In, const Lanes &Sure);
  Fault faultOf(Fault::Kind Is, const Access &Now, const Region &In, unsigned Rank) const;
  void reportPlace(Fault Found, const Lanes &By);

  BlockState &Block;
  Barriers &Order;
  const Setup &Given;
  Races Raced;
  llvm::BumpPtrAllocator Arena;
  std::deque<Area> Areas;
  llvm::SmallDenseMap<const Variable *, unsigned, 8> Variables;
  uint32_t BlockBegan = 0;
  bool SharedIsBlurred = false; ///< Also the variables that no thread has named yet.
  /// The first access that went astray in this block, and the threads that made it.
  const clang::Stmt *FirstStray = nullptr;
  Lanes Strayed, Wrapped;
  /// The calls in which a product has wrapped; null for the kernel itself.
  llvm::SmallPtrSet<const clang::Stmt *, 2> WrappedUnder;
  struct LastStore {
    Area *In = nullptr;
    int64_t Offset = 0;
    unsigned Rank = 0;
    uint32_t Clock = 0;
  } LastShared;
  std::optional<std::pair<Fault, LastStore>> UnreadSum;
  llvm::DenseMap<std::pair<const Node *, int64_t>, int64_t> Residues;
  /// By access and region: how many threads have updated a cell that is not known.
  struct Crowd {
    int64_t OfEarlierBlocks = 0, OfThisBlock = 0;
    uint32_t BlockBegan = 0;
  };
  llvm::DenseMap<std::pair<const Node *, int64_t>, Crowd> Crowds;
  /// By access and region: the addresses that it took in the first block, and where it began in
  /// this one.
  struct Stretch {
    int64_t Began, Least, Most;
  };
  llvm::DenseMap<std::pair<const Node *, int64_t>, Stretch> FirstStretches;
  llvm::DenseMap<std::pair<const Node *, int64_t>, int64_t> Starts;
  /// By access and region: the first thread's address in the first block, and how far a block
  /// moves it along each axis.
  struct Stride {
    int64_t Origin;
    std::array<std::optional<int64_t>, 3> PerBlock;
  };
  llvm::DenseMap<std::pair<const Node *, int64_t>, Stride> Strides;
};

} // namespace cutidy::threads
