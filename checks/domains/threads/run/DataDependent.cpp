// Accesses whose cell, or whose threads, the contents of memory choose.

#include "checks/domains/threads/run/Memory.h"

namespace cutidy::threads {

/// Whatever the data, two threads meet in one cell if there are more threads than cells.
void Memory::checkUpdate(const Access &Now, const Region &In) {
  const Datum &Address = Now.Address;
  if (Address.Is != Datum::Uniform || !Address.Slack || Address.Slack == Datum::Unbounded ||
      (Address.From & ~from::Scrambled & ~from::Parameter) != from::Data ||
      Now.Of.has(Node::Volatile) || (Block.Under.all() & from::Unknowns))
    return;
  const Lanes Sure = Now.By & Block.Sure;
  int64_t Threads = Sure.count();
  if (Threads < 2)
    return;
  if (In.Where == Variable::Global && Sure == Block.All && !(Given.Grid[0].From & from::Guess))
    Threads *= Given.Grid[0].Same;
  Fault Found = faultOf(Fault::LostUpdate, Now, In, Sure.first());
  Found.Reached = Threads;
  Found.Limit = Address.Slack / Now.Of.Number + 1;
  if (Threads >= Found.Limit)
    Block.report(std::move(Found));
}

static bool adds(const Node *Value) {
  while (Value->Does == Op::Convert)
    Value = Value->Parts[0];
  return Value->Does == Op::Add || Value->Does == Op::Subtract;
}

/// Whatever chooses their cells, two threads meet if the whole region has too few.
void Memory::checkCrowding(const Access &Now, const Region &In) {
  if (!In.Bytes || In.SizeFrom || !Now.Address.Slack || !adds(Now.Of.Parts[1]) ||
      Now.Of.has(Node::Volatile) || (Block.Under.all() & from::Unknowns))
    return;
  const Lanes Sure = Now.By & Block.Sure;
  Crowd &Seen = Crowds[{&Now.Of, Now.Start}];
  if (std::exchange(Seen.BlockBegan, BlockBegan) != BlockBegan)
    Seen.OfEarlierBlocks += std::exchange(Seen.OfThisBlock, 0);
  Seen.OfThisBlock = std::max<int64_t>(Seen.OfThisBlock, Sure.count());
  const bool BlocksMeet =
      In.Where == Variable::Global && !Raced.BlocksMayBeOrdered &&
      !((Given.Grid[0].From | Given.Grid[1].From | Given.Grid[2].From) & from::Guess);
  const int64_t Threads = Seen.OfThisBlock + (BlocksMeet ? Seen.OfEarlierBlocks : 0);
  if (!Sure.any() || Threads <= *In.Bytes / Now.Of.Number)
    return;
  Fault Found = faultOf(Fault::LostUpdate, Now, In, Sure.first());
  Found.Reached = Threads;
  Found.Limit = *In.Bytes / Now.Of.Number;
  Block.report(std::move(Found));
}

/// The threads that their data picks read one cell and write it back, as a count or a maximum.
void Memory::checkPickedUpdate(const Access &Now, Area &In) {
  if (Now.Address.Is != Datum::Uniform || Now.By.first() == Now.By.last())
    return;
  if (Now.How == Use::Read) {
    In.ReadByAll = Now.Address.Same;
    In.ReadByAllAt = Block.Clock;
  }
  const Control &Under = Block.Under;
  if (Now.Of.Does != Op::Store || Now.Of.has(Node::Volatile) || In.ReadByAll != Now.Address.Same ||
      In.ReadByAllAt <= std::max(Order.lastBarrier(), BlockBegan) || !Order.areInStep() ||
      Under.Picks == Pick::All || Under.Picks == Pick::Unknown || (Under.Mode & from::Unknowns) ||
      ((Under.Shape | Now.Address.From | Now.Address.Steer) & from::Lost))
    return;
  const bool Sums =
      adds(Now.Of.Parts[1]) && (Now.Of.has(Node::Updates) || (Now.Stored.From & from::Guess));
  const bool KeepsItem = !Now.Of.has(Node::Updates) && Now.Stored.Is == Datum::Opaque &&
                         (Now.Stored.From & from::Data) && Now.Stored.Each;
  // Nobody counts what occurs once. A cell of one block may still be a tally that its leader keeps.
  const bool Counts = Sums && Now.Stored.isSingle() && In.Is.Where == Variable::Global &&
                      !(Now.Address.From & from::AnyBlock);
  if (Under.Picks == Pick::Threshold ? !Sums && !KeepsItem : !Counts)
    return;
  Fault Found = faultOf(Fault::LostUpdate, Now, In.Is, Now.By.first());
  Found.Reached = Now.By.count();
  Found.Limit = 1;
  Block.report(std::move(Found));
}

void Memory::scatter(const Access &Now, Area &In) {
  const Datum &Address = Now.Address;
  const int64_t Offset = Address.Same - Now.Start, Size = Now.Of.Number;
  const bool IsDataAlone = (Address.From & (from::Unknowns | from::Thread)) == from::Data;
  const bool IsAtomic = Now.How == Use::Atomic;
  // An index that was not followed may keep each warp to a row, which for these cells is the first.
  const Lanes Among = IsDataAlone ? Now.By : Now.By & Lanes::below(WarpSize);
  // No thread needs an atomic for a cell of its own, however the index was worked out.
  const bool MayMeetAny = IsDataAlone
                              ? !In.Is.IsDynamic || Address.Slack != Datum::Unbounded || IsAtomic
                              : IsAtomic && !In.Is.IsDynamic && !Offset && Among.any();
  if (In.Is.Where == Variable::Shared && Address.Is == Datum::Uniform && MayMeetAny &&
      Address.Slack >= Size && Offset >= 0 && In.Cells.fit(Size, Offset) <= MaxCellsOfAccess) {
    const unsigned Rank = Among.last();
    const Mark By{eventOf(Now), static_cast<uint16_t>(Rank), Block.Sure.has(Rank)};
    ShadowCell &First = In.Cells.cell(Offset, Arena), &Second = In.Cells.cell(Offset + Size, Arena);
    if (IsAtomic && IsDataAlone && !First.Wrote.In && !Second.Wrote.In && !In.Cells.BlurredAt &&
        !In.Cells.Version && By.IsSure && !Now.Of.has(Node::MayReplace))
      Block.report(faultOf(Fault::Uninitialized, Now, In.Is, Rank));
    if (IsAtomic && IsDataAlone && !In.Cells.BlurredAt && By.IsSure && !In.Is.IsDynamic &&
        !Now.Of.has(Node::MayReplace) && Address.Slack != Datum::Unbounded) {
      In.CountedFrom = Offset;
      In.CountedUntil = Offset + Address.Slack + Size;
    }
    Raced.scatter(First, Second, {Now.Of, In.Is, By, Offset});
  }
  if (Now.Of.has(Node::Updates) && Now.How == Use::Read)
    checkUpdate(Now, In.Is);
  else if (Now.Of.has(Node::Updates))
    checkCrowding(Now, In.Is);
  // Wherever its data sends a count, nothing has written a buffer that is wholly fresh.
  if (const Lanes Sure = Now.By & counted(Now, In);
      In.Is.Buffer && In.Is.UnwrittenFrom == 0 && Now.How == Use::Atomic && Sure.any() &&
      !Now.Of.has(Node::MayReplace) && !In.Cells.BlurredAt && !In.Cells.Version)
    Block.report(faultOf(Fault::Uninitialized, Now, In.Is, Sure.first()));
  In.ReadAnywhereAt = Block.Clock;
  if (Now.How != Use::Read) {
    In.Cells.blur(Block.Clock);
    In.Cells.WasAssigned |= Now.How == Use::Write;
    In.CountedUntil = IsAtomic && !Now.Of.has(Node::MayReplace) ? In.CountedUntil : 0;
  }
}

} // namespace cutidy::threads
