// What went wrong when a kernel's threads were run on given sizes.

#pragma once

#include "checks/domains/threads/Program.h"
#include <array>
#include <optional>

namespace cutidy::threads {

/// What a value or a branch rests on: one bit for each of the host's unknowns, and these.
using Basis = uint64_t;
namespace from {
inline constexpr unsigned MaxSymbols = 48;
inline constexpr Basis Symbols = (Basis(1) << MaxSymbols) - 1;
inline constexpr Basis Thread = Basis(1) << 48;
inline constexpr Basis Parameter = Basis(1) << 49, FixedParameter = Basis(1) << 50;
/// It does not grow steadily with the coordinates.
inline constexpr Basis Scrambled = Basis(1) << 51;
/// It is the same for the whole block but is not known, so a made-up value stands in for it.
inline constexpr Basis Guess = Basis(1) << 52;
inline constexpr Basis Data = Basis(1) << 53;
/// It was known, or might have been, and the analysis let go of it.
inline constexpr Basis Lost = Basis(1) << 54;
constexpr Basis block(unsigned Axis) { return Basis(1) << (55 + Axis); }
/// The outcome of comparing an index along this axis with the end of its range.
constexpr Basis guard(unsigned Axis) { return Basis(1) << (58 + Axis); }
inline constexpr Basis Clamped = Basis(1) << 61;
/// It is null on one path of the host, which may be one that is never taken.
inline constexpr Basis MaybeNull = Basis(1) << 62;
inline constexpr Basis Volatile = Basis(1) << 63;
inline constexpr Basis AnyBlock = block(0) | block(1) | block(2);
inline constexpr Basis Unknowns = Guess | Data | Lost;
} // namespace from

using Triple = std::array<int64_t, 3>;

/// Memory that threads can point into.
struct Region {
  Variable::Space Where = Variable::Global;
  std::optional<int64_t> Bytes;
  Basis SizeFrom = 0;
  const clang::VarDecl *Declared = nullptr; ///< The variable, or the parameter that points into it.
  bool IsDynamic = false;
  bool StartsAligned = true;
  bool IsReadOnly = false;
  /// Nothing has written the bytes from here on.
  int64_t UnwrittenFrom = INT64_MAX;
  std::optional<unsigned> Buffer; ///< Its place among the launch's buffers.
};

/// What stands in for the integers that a whole block loads.
enum class Guessing : uint8_t {
  Large,
  Zero,  ///< As flags and counters often are.
  Ragged ///< No multiple of the block's size, and trusted. Other data differs from place to place.
};

enum class Use : uint8_t { Read, Write, Atomic };

/// One thread at one place in the code.
struct Moment {
  const clang::Stmt *Site = nullptr;
  Triple Block{}, Thread{};
  Use How = Use::Read;
};

struct Fault {
  enum Kind {
    OutOfBounds,
    NoAllocation,   ///< Through a null pointer or a literal address, which is `Offset`.
    PastCount,      ///< By a thread beyond the `Limit` items for which the grid was rounded up.
    Uncovered,      ///< The threads reach index `Reached`, and the guard runs to `Limit`.
    ShortBlock,     ///< Each of `Reached` threads takes one item of a range of `Limit`.
    CounterIgnored, ///< Every turn of a loop that strides does the same.
    ReturnInStride, ///< It gives up the later items of its thread.
    DroppedSum, ///< A tree halves the odd number `Limit`, and the cell at `Offset` is never read.
    Overflow,   ///< Of `Reached` and `Limit` as operands; `Other` is the access.
    Race,
    LostUpdate, ///< `Reached` threads update one of `Limit` cells each, as their data says.
    StorageReused,
    DivergentBarrier,
    PartialCollective,
    WrongBlock, ///< A collective is made for blocks of `Limit` threads.
    GridBarrier,
    MaskOmitsCaller, ///< `Limit` is the mask.
    MaskNamesAbsent,
    ShuffleFromAbsent,
    Misaligned, ///< `Limit` is the alignment.
    Uninitialized
  };

  Kind Is;
  Moment At;
  /// The earlier access of a race, the thread that stays away, or where a bad value ends up.
  Moment Other;
  llvm::SmallVector<const clang::Stmt *, 2> Calls; ///< That lead to `At`, outermost first.
  Region In;
  int64_t Offset = 0, Size = 0, Reached = 0, Limit = 0;
  unsigned Axis = 0;

  Basis Values = 0; ///< Of the addresses or the operands.
  Basis Shape = 0;  ///< Of the branches that tell threads or turns apart.
  Basis Mode = 0;   ///< Of the branches that the whole block takes one way.
  /// The code shows that it expects these values: it widens the product, or guards a sibling.
  bool IsExpected = false;
  /// The index comes from data, and can reach this far as its mask or divisor shows.
  bool IsInRangeOfData = false;
  /// The thread passed a guard on its index, which matters only if that lets one too many through.
  bool IsUnderGuard = false;
  /// Two warps go through volatile pointers, and may be passing a flag if some thread waits for
  /// one.
  bool MayBeSignal = false;
  /// One store of a loop has run on into the cells that another thread stored in an earlier turn.
  bool Overruns = false;
  Guessing Needs = Guessing::Large;
  /// Faults of one kind with the same cause are one finding.
  const void *Cause = nullptr;
};

} // namespace cutidy::threads
