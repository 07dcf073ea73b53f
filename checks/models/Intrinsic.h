// What a library function does for the thread that calls it in a kernel: the values of `in_kernel`.

#pragma once

#include "clang/AST/Decl.h"

namespace cutidy {

/// The code relies on the order within each group.
enum class Intrinsic : uint8_t {
  None,

  Minimum,
  Maximum,
  Product,
  Magnitude,
  CountBits,
  LowestBit,
  LeadingZeros,
  Ceiling,
  Floor,

  // Of a cooperative group, which is the object or the first argument.
  GroupRank,
  GroupSize,
  TileRank,
  TileCount,
  ThreadIndex,
  BlockIndex,
  BlockSize,
  Barrier, ///< With no group, of the block.
  // Of a tile, or with a mask as the first argument.
  WarpBarrier,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  All,
  Any,
  WarpCombine,

  Collective,
  Scan,     ///< A collective in which a thread needs only those before it.
  Transfer, ///< A collective that threads may stay away from, as a direct load is.
  Atomic,
  ImprovingAtomic,
  OptimisticAtomic,
  Load,
  Store,
  Members, ///< It builds a record from one argument for each member.
  First,   ///< It gives its first argument.
  Assumes,
  Stop,
  Fence,
  MayWait,
  Nothing
};

Intrinsic intrinsicOf(const clang::FunctionDecl *F);

} // namespace cutidy
