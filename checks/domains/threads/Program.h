// A kernel's summary: what one thread does with integers, memory and barriers, as a small tree
// whose leaves are the thread's coordinates and the kernel's parameters.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <string>

namespace clang {
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace cutidy::threads {

struct Scalar {
  enum Kind : uint8_t { Signed, Unsigned, Float, Pointer };

  Kind Is = Signed;
  uint8_t Bits = 32; ///< 1 for a truth value.

  static constexpr Scalar truth() { return {Unsigned, 1}; }
  static constexpr Scalar address() { return {Pointer, 64}; }
  /// All that some bytes hold, as one value that only tells whether they are the same.
  static constexpr Scalar record() { return {Float, 0}; }
  static constexpr Scalar index() { return {Unsigned, 32}; }

  int64_t bytes() const { return (Bits + 7) / 8; }
  /// The value that a variable of this type holds once it is given `N`.
  int64_t wrap(int64_t N) const {
    const unsigned Spare = Bits < 64 ? 64 - Bits : 0;
    const uint64_t Top = static_cast<uint64_t>(N) << Spare;
    return Is == Signed ? static_cast<int64_t>(Top) >> Spare : static_cast<int64_t>(Top >> Spare);
  }
  bool operator==(const Scalar &) const = default;
};

enum class Op : uint8_t {
  // Leaves. `Number` says which.
  Constant,
  Coordinate,
  Get,
  Slot,     ///< The address of a local that lives in memory.
  Variable, ///< The address of a shared, constant or device variable.

  // Arithmetic in `Type`. A comparison gives a truth value.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
  Less,
  Equal,
  Offset, ///< A pointer, plus an index times `Number` bytes.
  Not,
  Convert,
  CountBits,
  LowestBit,
  LeadingZeros,
  Ceiling,
  Floor,
  Function, ///< Of its parts alone. `Number` tells functions apart.
  Unknown,

  // Registers and memory. An access is of `Number` bytes at its first part.
  Declare,
  Set,
  BeginSlot,
  Load,
  Store,
  Atomic,
  Copy,     ///< From its second part.
  MayWrite, ///< Unseen code has the address.

  // Control.
  Sequence,
  If,
  Loop,  ///< Its parts are the test, the body and the step.
  Scope, ///< What a Leave with the same `Number` jumps to the end of.
  Leave,
  Call,
  Stop,   ///< A failed assertion or a trap.
  Unread, ///< Code that could not be followed.

  // Between threads.
  Barrier,
  /// Of the whole block. The parts are its storage, of `Number` bytes, and the threads that it is
  /// made for, or zero.
  Collective,
  Warp,    ///< `Number` is a WarpOp; the parts are the mask, a value, a lane and a width.
  MayWait, ///< It may order the block's threads, and may write any shared memory.
  Fence    ///< It may order threads of any blocks. `Number` is 1 for a barrier of the grid.
};

enum class WarpOp { Wait, Index, Up, Down, Butterfly, Ballot, All, Any, Combine };

/// The `Number` of a Coordinate is one of these plus an axis.
enum CoordinateBase {
  ThreadIndex = 0,
  BlockIndex = 3,
  BlockSize = 6,
  GridSize = 9,
  ThreadRank = 12
};

struct Node;

struct LoopShape {
  /// The registers that it sets, and those among them that move by a fixed step in every turn.
  llvm::ArrayRef<unsigned> Assigned, Counters;
  /// The registers that every assignment works out from their old value, as a sum is.
  llvm::ArrayRef<unsigned> Sums;
  /// Its one test, if that compares sums of counters.
  const Node *Comparison = nullptr;
  /// The register that its step halves.
  std::optional<unsigned> Halved;
  bool TestsFirst = true, IgnoresCounter = false;
  bool Stores = false, Waits = false, Breaks = false, Returns = false;
};

struct Variable {
  enum Space : uint8_t { Global, Shared, Constant, Private };

  Space Where;
  int64_t Bytes; ///< Zero if it is not known, as for dynamic shared memory.
  const clang::VarDecl *Declared = nullptr;
  bool IsDynamic = false;
};

struct Routine;

struct Node {
  enum Flag : uint16_t {
    OnlyPlace = 1,     ///< An access that some thread of the block makes, so only its bounds count.
    Volatile = 2,      ///< Of an access.
    Updates = 4,       ///< A load whose value is stored back, as in `+=`.
    Optimistic = 8,    ///< An atomic that programs pair with a plain read, as a compare-and-swap.
    BesideWider = 16,  ///< A product that is added to one which the source widens first.
    NeedsAll = 32,     ///< A collective that even threads which have exited must join.
    HasValue = 64,     ///< An If that stands for `?:`, `&&` or `||`.
    MayExchange = 128, ///< Something in it is a warp operation or a call.
    MayReplace = 256,  ///< An atomic whose result need not rest on what the cell held.
  };

  static constexpr uint8_t Nowhere = 255;

  Op Does;
  Scalar Type;
  uint16_t Flags = 0;
  /// The outermost label that something in it jumps out to. Labels are numbered by their depth.
  uint8_t LeavesTo = Nowhere;
  uint16_t Alignment = 1;
  int64_t Number = 0;
  llvm::ArrayRef<const Node *> Parts;
  const clang::Stmt *Site = nullptr;
  union {
    const LoopShape *Shape = nullptr;
    const Variable *Named;
    Routine *Callee;
  };

  bool has(Flag Wanted) const { return Flags & Wanted; }
  bool mayLeave() const { return LeavesTo != Nowhere; }
  Scalar result() const { return Does == Op::Less || Does == Op::Equal ? Scalar::truth() : Type; }
};

/// A kernel or a device function. Its body is made when a kernel that calls it is first run.
struct Routine {
  /// The first registers. A call's parts are these, from `This` on.
  enum { Result, This, ResultAddress, FirstParameter };

  const clang::FunctionDecl *Declared;
  const Node *Body = nullptr;
  llvm::SmallVector<Scalar, 0> Registers;
  llvm::SmallVector<Variable, 0> Slots;
  bool IsLibrary = false; ///< Its faults are told at the project's call of it.
};

} // namespace cutidy::threads
