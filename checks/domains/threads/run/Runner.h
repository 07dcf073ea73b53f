// Runs chosen blocks of a launch, all the threads of a block in step, and collects what goes wrong.

#pragma once

#include "checks/domains/threads/run/BlockReach.h"
#include "checks/domains/threads/run/Coverage.h"
#include "checks/domains/threads/run/Memory.h"

namespace cutidy::threads {

class Runner {
public:
  /// The kernel, and all that it calls, must have their bodies.
  explicit Runner(const Setup &Given);

  enum class End {
    Reached,
    /// The kernel's own assertion failed, so it is not meant for these sizes.
    Refused,
    OverBudget,
    Unread
  };
  End runBlock(const Triple &Index, size_t Budget);
  /// Call after the last block of the grid, or the last along one axis.
  void checkCoverage(size_t Budget, std::optional<unsigned> Only = std::nullopt);
  std::vector<Fault> takeFaults();

  size_t work() const { return Block.Work; }
  /// The coordinates that the code has read, by their numbers.
  uint32_t coordinatesRead() const { return CoordinatesRead; }
  /// Whether a made-up value was tested for equality after a barrier. Such a test nearly always
  /// fails, and so hides one side of its branch.
  bool testedGuess() const { return TestedGuess; }
  /// Whether threads met under a test of memory, which may or may not have told them apart.
  bool waitedInDoubt() const { return WaitedInDoubt; }

private:
  struct Register {
    Datum Value;
    unsigned Generation = 0;
  };
  struct Frame {
    const Routine *Of;
    llvm::SmallVector<Register, 16> Registers;
    size_t FirstLocal;
    Frame *Caller;
  };
  /// An open Scope, with the threads that have jumped to its end.
  struct Label {
    int64_t Number;
    Lanes Waiting;
    size_t Leaves = 0;
  };
  /// The threads at the start of a construct, which come together again at its end.
  struct Fork {
    Lanes Sure;
    Control Under;
    unsigned Generation;
    size_t Leaves;
  };
  /// A thread whose outcome is not known is on both sides.
  struct Outcome {
    Lanes True, False;
    Basis From;
    bool IsUniform;
  };

  /// What has been evaluated that the threads' own data decides.
  struct DataTests {
    unsigned Loads = 0, Orders = 0, Equalities = 0, Others = 0;
  };

  // Runner.cpp
  Datum evaluate(const Node &N);
  Datum evaluateRare(const Node &N);
  Datum coordinate(unsigned Number);
  void assign(unsigned Index, Datum Value);
  Datum call(Routine &Callee, llvm::MutableArrayRef<Datum> Passed, const clang::Stmt *Site);
  Datum pass(const Setup::Argument &Given);
  void end(End How);
  void noteDoubt();
  void judgeBound(const Node &Test, const Datum &Index, const Datum &End);
  void noteIndex(const Datum &Start, const Datum &Step);

  // Branches.cpp
  Outcome decide(const Datum &Test);
  void noteComparison(const Node &N, const Datum &A, const Datum &B, const Datum &Result);
  Pick pickSince(const DataTests &Before) const;
  Fork fork() const { return {Block.Sure, Block.Under, Block.Generation, Leaves}; }
  void narrow(const Lanes &To, const Outcome &Decided);
  void rejoin(const Fork &From, const Node &N);
  Datum branch(const Node &N);
  Datum scope(const Node &N);
  void leave(const Node &N);
  void stop();

  // Loops.cpp
  void loop(const Node &N);
  /// What the registers hold that a loop both tests and sets, if the run is being watched.
  llvm::SmallVector<Datum, 0> testedBy(const Node &Loop) const;
  void judgeTurn(const Node &N, uint32_t Began);
  void judgeReturn(const Node &Loop);
  bool skipTurns(const LoopShape &Shape, llvm::ArrayRef<Datum> Before, uint32_t Began, bool Waits);
  void forgetTurns(const LoopShape &Shape, llvm::ArrayRef<unsigned> Kept, uint32_t Began,
                   bool Waits);

  const Setup &Given;
  BlockState Block;
  Barriers Order{Block};
  Memory Store{Block, Order, Given};
  Coverage Guards{Block};
  BlockReach Reach{Block, Given};

  Frame *Top = nullptr;
  std::deque<Variable> RecordArguments;
  llvm::SmallVector<Label, 16> Labels;
  /// How many jumps have been made to the labels that are still open.
  size_t Leaves = 0;
  Lanes Doubted; ///< May have left the kernel in code that was not run.
  unsigned Generations = 0, LoopDepth = 0;
  size_t HurryAt = 0, StopAt = 0;
  std::optional<End> Ended;
  std::array<Datum, ThreadRank + 1> Coordinates;
  uint32_t CoordinatesRead = 0;
  /// A return that did nothing since a test of data, as one that only skips an item does.
  const Node *ReturnOnData = nullptr;
  uint32_t TestedDataAt = 0;
  DataTests OnData;
  bool TestedGuess = false, WaitedInDoubt = false;
};

} // namespace cutidy::threads
