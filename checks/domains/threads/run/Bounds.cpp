// Whether an access lies inside its region, and is aligned.

#include "checks/domains/threads/run/Memory.h"
#include "checks/domains/threads/run/Observations.h"

namespace cutidy::threads {

Fault Memory::faultOf(Fault::Kind Is, const Access &Now, const Region &In, unsigned Rank) const {
  Fault Found = Block.fault(Is, Now.Of, Rank, Now.How);
  Found.In = In;
  Found.Offset = Now.Address.at(Rank) - Now.Start;
  Found.Size = Now.Of.Number;
  Found.Values = Now.Address.From;
  Found.Shape |= Now.Address.Steer;
  // A write under a branch on data counts as made, so only a guess can have kept one away.
  if (Is == Fault::Uninitialized)
    Found.Mode = Block.Decided &
                 (In.Where == Variable::Shared ? from::Symbols | from::Guess : from::Symbols);
  return Found;
}

/// A thread that has gone astray once mostly does so again, for the same reason.
void Memory::reportPlace(Fault Found, const Lanes &By) {
  FirstStray = FirstStray ? FirstStray : Found.At.Site;
  if ((By & Strayed).any())
    Found.Cause = FirstStray;
  Strayed |= By;
  Block.report(std::move(Found));
}

void Memory::noteExtent(const Access &Now, const Region &In) const {
  // An index that was guessed for what memory holds is larger than the one that a reproducer has.
  constexpr int64_t FarthestGuess = 256 << 20;
  if (!In.Buffer && !In.IsDynamic)
    return;
  Observations &Seen = *Given.Watched;
  Observations::Extent &Used = In.Buffer ? Seen.Buffers[*In.Buffer] : Seen.DynamicShared;
  const Datum &Address = Now.Address;
  Now.By.forEach([&](unsigned T) {
    int64_t Offset = Address.at(T) - Now.Start;
    if (Address.From & from::Guess)
      Offset = std::clamp<int64_t>(Offset, 0, In.Buffer ? FarthestGuess : 0);
    Used.Start = std::min(Used.Start, Offset);
    if (Address.Flawed && Address.Flawed->IsWrap && Address.Flawed->In.has(T)) {
      Used.Wraps = true;
      Seen.Wrapped.insert(Block.siteOf(Now.Of));
      Offset += Now.Of.Number << 32;
    }
    Used.End = std::max(Used.End, Offset + Now.Of.Number);
  });
}

void Memory::checkAlignment(const Access &Now, const Region &In, const Lanes &Sure) {
  const int64_t Mask = Now.Of.Alignment - 1;
  // Where the start is not known, only two accesses that disagree show that one is wrong.
  const int64_t Expected =
      In.StartsAligned
          ? 0
          : Residues.try_emplace({&Now.Of, Now.Start}, Now.Address.at(Sure.first()) & Mask)
                .first->second;
  const Lanes Wrong =
      Sure.where([&](unsigned T) { return (Now.Address.at(T) & Mask) != Expected; });
  if (!Wrong.any() || Expected)
    return;
  Fault Found = faultOf(Fault::Misaligned, Now, In, Wrong.first());
  Found.Limit = Now.Of.Alignment;
  reportPlace(std::move(Found), Wrong);
}

void Memory::noteStride(const Access &Now, const Lanes &Sure) {
  if (!Sure.has(0))
    return;
  const std::pair Key{&Now.Of, Now.Start};
  if (Block.Index == Triple{}) {
    Strides.try_emplace(Key, Stride{Now.Address.at(0)});
    return;
  }
  auto Moved = llvm::make_filter_range(llvm::seq(3U), [&](unsigned Axis) {
    return Block.Index[Axis] && (Now.Address.From & from::block(Axis));
  });
  const auto Known = Strides.find(Key);
  if (Known == Strides.end() || !llvm::hasSingleElement(Moved))
    return;
  const unsigned Axis = *Moved.begin();
  if (std::optional<int64_t> &PerBlock = Known->second.PerBlock[Axis]; !PerBlock)
    PerBlock = (Now.Address.at(0) - Known->second.Origin) / Block.Index[Axis];
}

/// A thread may stand for a row in one place and for a column in another. Where it stands for an
/// item of this axis, the next block goes on where the threads of this one end.
bool Memory::goesByItem(const Access &Now, const Lanes &Sure, unsigned Axis, unsigned Rank) const {
  const unsigned Along = Block.ThreadAxis[Axis];
  const int64_t Place = Block.moment(nullptr, Rank).Thread[Along];
  const int64_t RanksApart =
      std::array<int64_t, 3>{1, Block.Size[0], Block.Size[0] * Block.Size[1]}[Along];
  const unsigned First = Rank - Place * RanksApart;
  const auto Known = Strides.find({&Now.Of, Now.Start});
  if (Known == Strides.end() || !Known->second.PerBlock[Axis] || !Sure.has(First))
    return llvm::none_of(llvm::seq(3U), [&](unsigned Other) {
      return Other != Axis && (Now.Address.From & from::block(Other)) && Given.Count[Other] &&
             Given.Count[Other]->PerBlock > 1 && Block.ThreadAxis[Other] == Along;
    });
  // Several items may share a cell, so the two need only be near each other.
  const int64_t ByThreads = Now.Address.at(Rank) - Now.Address.at(First);
  const int64_t ByBlocks = *Known->second.PerBlock[Axis] * Place / Block.Size[Along];
  return ByBlocks > 0 && std::abs(ByThreads - ByBlocks) <= ByBlocks / 4 + Now.Of.Number;
}

/// With no allocation in sight, a buffer is taken to end where the items of the grid do.
void Memory::checkCount(const Access &Now, const Region &In, const Lanes &Sure) {
  const Basis From = Now.Address.From;
  bool HasStride = false;
  for (unsigned Axis : {0, 1, 2}) {
    if (!Given.Count[Axis] || !(From & from::block(Axis)) || !(From & from::Thread) ||
        (From & from::Scrambled))
      continue;
    const auto [Items, PerBlock, CoversOneMore] = *Given.Count[Axis];
    const unsigned Along = Block.ThreadAxis[Axis];
    if (PerBlock != Block.Size[Along]) {
      if ((From & from::AnyBlock) == from::block(Axis))
        checkStretch(Now, In, Sure, Axis);
      continue;
    }
    if (!std::exchange(HasStride, true))
      noteStride(Now, Sure);
    const int64_t Inside = Items - Block.Index[Axis] * PerBlock;
    if (Inside <= 0 || Inside >= PerBlock)
      continue;
    const Lanes Excess =
        Sure.where([&](unsigned T) { return Block.moment(nullptr, T).Thread[Along] >= Inside; });
    if (Excess == Sure)
      continue;
    int64_t End = INT64_MIN;
    (Sure - Excess).forEach([&](unsigned T) { End = std::max(End, Now.Address.at(T)); });
    int64_t &Reached = Areas[regionOf(Now.Start)].Reached[Block.siteOf(Now.Of)];
    Reached = std::max(Reached, End - Now.Start);
    const Lanes Past = Excess.where([&](unsigned T) { return Now.Address.at(T) > End; });
    const bool IsUnderGuard = Block.Under.all() & from::guard(Axis);
    if (!Past.any() || (IsUnderGuard && CoversOneMore) || !goesByItem(Now, Sure, Axis, Past.last()))
      continue;
    Fault Found = faultOf(Fault::PastCount, Now, In, Past.first());
    Found.Axis = Axis;
    Found.Limit = Items;
    Found.IsUnderGuard = IsUnderGuard;
    reportPlace(std::move(Found), Past);
    if (!IsUnderGuard)
      return;
  }
}

/// A block takes several items, such as rows, in a way of its own. If the first block stays in one
/// stretch of the buffer, and each later one in the next, an item is an equal share of that.
void Memory::checkStretch(const Access &Now, const Region &In, const Lanes &Sure, unsigned Axis) {
  int64_t Least = INT64_MAX, Most = INT64_MIN;
  Sure.forEach([&](unsigned T) {
    Least = std::min(Least, Now.Address.at(T));
    Most = std::max(Most, Now.Address.at(T));
  });
  const std::pair Key{&Now.Of, Now.Start};
  if (Block.Index == Triple{}) {
    Stretch &Known = FirstStretches.try_emplace(Key, Stretch{Least, Least, Most}).first->second;
    Known.Least = std::min(Known.Least, Least);
    Known.Most = std::max(Known.Most, Most);
    return;
  }
  const auto First = FirstStretches.find(Key);
  const int64_t Index = Block.Index[Axis], Began = Starts.try_emplace(Key, Least).first->second;
  if (First == FirstStretches.end() || !Index || (Block.Under.all() & from::guard(Axis)))
    return;
  const int64_t Items = Given.Count[Axis]->Items, PerBlock = Given.Count[Axis]->PerBlock;
  const Stretch &Known = First->second;
  const int64_t Length = (Began - Known.Began) / Index, Span = Known.Most - Known.Began;
  if (Known.Least < Known.Began || Span >= Length || 2 * Span < Length || Length % PerBlock ||
      Known.Began + Length * Index != Began)
    return;
  const int64_t End = Known.Began + Length / PerBlock * Items;
  const Lanes Past = Sure.where([&](unsigned T) { return Now.Address.at(T) >= End; });
  if (!Past.any())
    return;
  Fault Found = faultOf(Fault::PastCount, Now, In, Past.first());
  Found.Axis = Axis;
  Found.Limit = Items;
  reportPlace(std::move(Found), Past);
}

void Memory::checkRangeOfData(const Access &Now, const Region &In, const Lanes &Sure) {
  // A wide mask only strips a tag or picks a byte, and says little of the values that pass it.
  const int64_t Slack = Now.Address.Slack, Step = Now.Of.Number;
  if (In.Where == Variable::Global || In.IsDynamic || !In.Bytes || Slack > 4 * *In.Bytes ||
      Slack == 255 * Step || (Now.Address.From & from::Unknowns) != from::Data)
    return;
  const Lanes Outside = Sure.where(
      [&](unsigned T) { return Now.Address.at(T) - Now.Start + Slack + Step > *In.Bytes; });
  if (!Outside.any())
    return;
  Fault Found = faultOf(Fault::OutOfBounds, Now, In, Outside.first());
  Found.Offset += Slack;
  Found.Values &= ~from::Data;
  Found.IsInRangeOfData = true;
  reportPlace(std::move(Found), Outside);
}

void Memory::checkPlace(Access &Now, const Region &In) {
  const Datum &Address = Now.Address;
  if (Address.Flawed && Address.Flawed->IsWrap) {
    // The products of one function mostly share a narrow variable, which another one does not see.
    const Fault &Product = Block.Suspects[Address.Flawed->Suspect];
    if (const Lanes By = Address.Flawed->In & Now.By & Block.Sure;
        By.any() &&
        (WrappedUnder.insert(Product.Calls.empty() ? nullptr : Product.Calls.back()).second ||
         (By - Wrapped).any()))
      Block.convict(*Address.Flawed, Now.Of, By.first(), Now.How);
    Wrapped |= Address.Flawed->In & Now.By;
    Now.By -= Address.Flawed->In;
  }
  Lanes Sure = (Now.By & Block.Sure) - Wrapped;
  if (Address.Slack)
    return Address.Slack == Datum::Unbounded ? void() : checkRangeOfData(Now, In, Sure);
  if ((Address.From & from::Guess) || !Now.By.any())
    return;

  // One pass settles the usual case, in which nothing is wrong.
  int64_t Least = INT64_MAX, Most = INT64_MIN, AnyBits = 0;
  auto Note = [&](unsigned T) {
    Least = std::min(Least, Address.at(T) - Now.Start);
    Most = std::max(Most, Address.at(T) - Now.Start);
    AnyBits |= Address.at(T);
  };
  Address.Is == Datum::Uniform ? Note(0) : Now.By.forEach(Note);
  const int64_t Last = In.Bytes.value_or(0) - Now.Of.Number;
  if (!Now.Start) {
    if (Sure.any())
      reportPlace(faultOf(Fault::NoAllocation, Now, In, Sure.first()), Sure);
    return;
  }
  if (In.Bytes && (Least < 0 || Most > Last)) {
    const Lanes Outside = Now.By.where([&](unsigned T) {
      return Address.at(T) - Now.Start < 0 || Address.at(T) - Now.Start > Last;
    });
    if (const Lanes By = Outside & Sure; By.any())
      reportPlace(faultOf(Fault::OutOfBounds, Now, In, By.first()), By);
    Now.By -= Outside;
    Sure -= Outside;
  }
  if (!Sure.any())
    return;
  if ((AnyBits & (Now.Of.Alignment - 1)) || (!In.StartsAligned && Now.Of.Alignment > 1))
    checkAlignment(Now, In, Sure);
  if (!In.Bytes && In.Buffer && Address.Is == Datum::Varying)
    checkCount(Now, In, Sure);
}

} // namespace cutidy::threads
