#include "checks/domains/threads/trial/Case.h"

namespace cutidy::threads {

static bool isWithin(Basis Some, Basis All) { return !(Some & ~All); }

/// Null unless exactly one unknown is among these.
static const Atom *soleSymbol(const Binding &Bound, Basis Unknowns) {
  return llvm::has_single_bit(Unknowns) ? Bound.Symbols[llvm::countr_zero(Unknowns)] : nullptr;
}

Case::Case(const Binding &Bound, const Fault &Found, Sizes Style, bool IsAlways, Basis Doubtful)
    : Bound(Bound), Found(Found), Style(Style), IsAlways(IsAlways), Doubtful(Doubtful),
      Own((Found.Values | Found.Shape) & from::Symbols) {
  for (unsigned Axis : {0, 1, 2})
    if (Found.At.Block[Axis] || Found.Other.Block[Axis])
      Own |= Bound.OfGrid[Axis];
}

Evidence Case::usual() const {
  const Basis All = matters() & from::Symbols, Sizes = (Own | Found.In.SizeFrom) & ~Bound.OfBlock;
  if (!All)
    return (Found.Shape | Found.Mode) & from::Unknowns ? Evidence::Expected : Evidence::Certain;
  if (!isTypical(Style) ||
      (Style == Sizes::SmallBlock && !IsAlways && !isWithin(Bound.OfBlock, Bound.Inputs)))
    return Evidence::Possible;
  // A grid that is rounded shows that its sizes need not be round.
  const bool IsRounded = Bound.roundsGrid() && isWithin(Sizes, Bound.ofGrid());
  return IsAlways || (Sizes && isWithin(Sizes, Bound.Inputs)) || (Sizes && IsRounded)
             ? Evidence::Expected
             : Evidence::Possible;
}

std::optional<Evidence> Case::weighBounds() const {
  const Basis Reach = Own & ~Bound.OfBlock, Extent = Found.In.SizeFrom & ~Bound.OfBlock;
  if (Found.IsInRangeOfData)
    return Found.Values & from::Symbols ? std::nullopt : std::optional(Evidence::Expected);
  if (Found.Offset < 0 && IsAlways && !(Found.Values & from::Symbols))
    return usual();
  // Callers that choose the block choose one that suits the kernel's own arrays.
  if (!Found.In.SizeFrom && !Found.In.Buffer && (Bound.OfBlock & ~Bound.Inputs) &&
      (Found.Values & from::Thread) && Found.At.Thread != Triple{} && Style != Sizes::Limit)
    return std::nullopt;
  // The user chooses how far the threads go, and the array has a size that is fixed.
  if (!Extent && isWithin(Reach, Bound.Inputs))
    return usual();
  // A count for which the grid is rounded is meant to be large, and here it only lets threads in.
  if (!Extent && IsAlways && !(Found.Values & (from::Symbols | from::AnyBlock)) &&
      Bound.roundsGrid() && Bound.axisMadeFrom(Reach))
    return usual();
  if (const Atom *Size = soleSymbol(Bound, Reach); Size && !Extent && !Found.In.Buffer)
    if (Style == Sizes::Limit ? Bound.limitOf(Size).has_value()
                              : IsAlways && !(Found.Values & from::AnyBlock))
      return Evidence::Possible;
  if (!isWithin(Reach, Extent))
    return std::nullopt;
  // A grid that is rounded up to whole blocks does not show that a row may end inside a vector.
  if (Reach == Extent && Found.Offset >= 0 && Found.Offset < Found.In.Bytes && !IsAlways &&
      !isWithin(Reach, Bound.Inputs))
    return Evidence::Possible;
  return Reach == Extent ? usual() : Reach ? std::optional(Evidence::Possible) : std::nullopt;
}

std::optional<Evidence> Case::weighCoverage() const {
  const Basis Range = Found.Values & from::Symbols & ~Bound.OfBlock;
  const Basis Grid = Bound.OfGrid[Found.Axis] & ~Bound.OfBlock;
  if (!Range)
    return Grid ? std::nullopt
                : std::optional(Bound.OfBlock ? Evidence::Possible : Evidence::Certain);
  // Whole groups are commonly taken for granted.
  if (Range == Grid && !IsAlways && Bound.countsGroups(Found.Axis))
    return Evidence::Possible;
  if (Range == Grid)
    return Style == Sizes::OddBlock || needsStrict(Style) ||
                   (Style == Sizes::Huge && !isWithin(Range, Bound.Inputs))
               ? Evidence::Possible
               : Evidence::Expected;
  // The sides of the grid are swapped, which is right only for a square.
  if (Style == Sizes::Oblong)
    return Grid && !(Grid & Range) && Bound.axisMadeFrom(Range) ? std::optional(Evidence::Possible)
                                                                : std::nullopt;
  if (Grid || !isTypical(Style))
    return std::nullopt;
  return isWithin(Range, Bound.Inputs) ? Evidence::Expected : Evidence::Possible;
}

std::optional<Evidence> Case::weighShortBlock() const {
  const Basis Range = Found.Values & from::Symbols;
  // A cap on the block shows that the range is expected to exceed it.
  if (Range && Range == Bound.OfBlock && Bound.capsBlock())
    return Evidence::Expected;
  if (Bound.OfBlock || !isTypical(Style) || !isWithin(Range, Bound.Inputs))
    return std::nullopt;
  return Range ? Evidence::Possible : Evidence::Certain;
}

std::optional<Evidence> Case::weighRace() const {
  // Strides that are passed apart from the sizes are chosen so that rows do not overlap.
  const Basis Strides = Found.Values & from::Symbols & ~Bound.OfBlock;
  if (llvm::popcount(Strides) > 2 ||
      !isWithin(Strides, Bound.Inputs | Bound.ofGrid() | Bound.OfShared))
    return std::nullopt;
  // The callers of a kernel that never asks for its block may well ask for a grid of one.
  if (const Basis Grid = Bound.ofGrid() & ~Bound.OfBlock;
      Found.At.Block != Found.Other.Block && !(Found.Values & from::AnyBlock) && Grid &&
      !(Grid & (Bound.OfOperands | Bound.OfSizes | Bound.Inputs)))
    return std::nullopt;
  // The callers may keep a count within the room that each thread has.
  if (Found.Overruns && !Strides && !isWithin(Own & ~Bound.OfBlock, Bound.Inputs | Bound.ofGrid()))
    return Evidence::Possible;
  if (IsAlways || !Own)
    return usual();
  return isWithin(Own & ~Bound.OfBlock, Bound.Inputs | Bound.ofGrid()) ? std::optional(usual())
                                                                       : std::nullopt;
}

std::optional<Evidence> Case::weighNull() const {
  // A flag beside a null pointer says that it is not to be used.
  if ((Found.Mode & from::Symbols) || !IsAlways)
    return std::nullopt;
  return Found.Values & from::MaybeNull ? Evidence::Possible : usual();
}

std::optional<Evidence> Case::weighCount() const {
  // A buffer with pitches and margins of its own is padded, and may well be to whole blocks.
  if (!isTypical(Style) ||
      llvm::popcount(Found.Values & from::Symbols & ~Bound.ofGrid() & ~Bound.OfBlock) > 3)
    return std::nullopt;
  return Found.IsExpected ? Evidence::Expected : Evidence::Possible;
}

std::optional<Evidence> Case::weighOverflow() const {
  // A kernel that takes its count in 64 bits offers to work on that many.
  if (Own && Found.Size != static_cast<int64_t>(Op::Multiply)) {
    const Atom *Count = soleSymbol(Bound, Own & ~Bound.OfBlock);
    return Count && Bound.isWideCount(Count) ? std::optional(Evidence::Possible) : std::nullopt;
  }
  if (!Own || Found.IsExpected)
    return Own ? Evidence::Expected : Evidence::Certain;
  return Bound.expectsHugeBuffers(Own) ? std::optional(Evidence::Possible) : std::nullopt;
}

std::optional<Evidence> Case::weighAlignment() const {
  const Basis Pitches = Found.Values & from::Symbols & ~Bound.OfBlock;
  if (isWithin(Pitches, Bound.Inputs))
    return usual();
  // A pitch that the project works out for itself is made to suit the items that it reads.
  return Bound.areOpen(Pitches) ? std::optional(Evidence::Possible) : std::nullopt;
}

std::optional<Evidence> Case::weighUnwritten() const {
  if (Found.Mode & from::Unknowns)
    return std::nullopt;
  // Callers that choose the block, apart from any size, choose one that fills the kernel's arrays.
  if (!IsAlways && Found.In.Where == Variable::Shared && !Found.In.IsDynamic && Bound.OfBlock &&
      !(Bound.OfBlock & (Bound.OfOperands | Bound.Inputs)))
    return std::nullopt;
  // Its mode is all that was tested before it, since any of that may have kept a write away.
  if (IsAlways || isWithin(Found.Mode & from::Symbols, Bound.ofGrid() | Bound.Inputs))
    return usual();
  return llvm::popcount(Found.Mode & from::Symbols) == 1 ? std::optional(Evidence::Possible)
                                                         : std::nullopt;
}

/// For the kinds of fault that are void if anything but the host's sizes led to them.
std::optional<Evidence> Case::weighOnSizesAlone() const {
  if ((Found.Values | Found.Shape | Found.Mode) & from::Unknowns)
    return std::nullopt;
  switch (Found.Is) {
  case Fault::OutOfBounds:
    return weighBounds();
  case Fault::NoAllocation:
    return weighNull();
  case Fault::PastCount:
    return weighCount();
  case Fault::Uncovered:
    return weighCoverage();
  case Fault::ShortBlock:
    return weighShortBlock();
  case Fault::Overflow:
    return weighOverflow();
  case Fault::DroppedSum:
    return Found.Values & from::Symbols ? Evidence::Possible : Evidence::Certain;
  case Fault::WrongBlock:
    // The callers may choose a block that suits the kernel, unless it is a size of their data.
    if (Bound.OfBlock)
      return Bound.capsBlock() && isWithin(Bound.OfBlock, Bound.OfOperands)
                 ? std::optional(Evidence::Possible)
                 : std::nullopt;
    return usual();
  case Fault::Misaligned:
    return weighAlignment();
  default:
    return usual();
  }
}

std::optional<Evidence> Case::weigh() const {
  if ((Own & Doubtful) && !IsAlways)
    return std::nullopt;
  if (Style == Sizes::Limit && (Found.Is != Fault::OutOfBounds || Found.In.Buffer))
    return std::nullopt;
  if (Style == Sizes::Vast)
    return Found.Is == Fault::Overflow && weighOnSizesAlone() ? std::optional(Evidence::Possible)
                                                              : std::nullopt;
  if (Found.Needs == Guessing::Ragged)
    return Evidence::Possible;
  switch (Found.Is) {
  case Fault::Race:
    return weighRace();
  case Fault::Uninitialized:
    return weighUnwritten();
  case Fault::LostUpdate:
    // With as many cells as threads, the data may be a permutation.
    return Found.Reached > Found.Limit && isTypical(Style) ? Evidence::Expected
                                                           : Evidence::Possible;
  case Fault::CounterIgnored:
    return Evidence::Expected;
  case Fault::ReturnInStride:
    return Evidence::Possible;
  case Fault::StorageReused:
  case Fault::DivergentBarrier:
  case Fault::PartialCollective:
  case Fault::MaskOmitsCaller:
  case Fault::MaskNamesAbsent:
  case Fault::ShuffleFromAbsent:
    return usual();
  default:
    return weighOnSizesAlone();
  }
}

} // namespace cutidy::threads
