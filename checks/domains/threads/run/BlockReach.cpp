#include "checks/domains/threads/run/BlockReach.h"

namespace cutidy::threads {

void BlockReach::beginBlock() {
  Guard.reset();
  OtherBounds.clear();
  Starts.clear();
  TakesItems = false;
  IsUnclear = Block.Width == 1 || Given.Items;
}

bool BlockReach::countsThreads(const Datum &Index, int64_t Step) const {
  return Index.Is == Datum::Varying && !Index.Slack && Index.among(Block.Sure) == Block.All &&
         !(Index.From & (from::Unknowns | from::Scrambled | from::Clamped)) &&
         Index.at(Block.Width - 1) - Index.at(0) == Step * (Block.Width - 1);
}

void BlockReach::compare(const Node &N, const Datum &A, const Datum &B) {
  auto IsLongRange = [&](const Datum &Bound) {
    return Bound.isSingle() && Bound.Same > Block.Width && (Bound.From & from::Parameter) &&
           !(Bound.From & (from::Unknowns | from::AnyBlock));
  };
  if (IsUnclear || N.Type.Is == Scalar::Float || (!IsLongRange(A) && !IsLongRange(B)))
    return;
  if (!countsThreads(A, 1) || A.at(0) || (A.From & from::AnyBlock)) {
    for (const Datum *Side : {&A, &B})
      if (IsLongRange(*Side))
        OtherBounds.insert(Side->Same);
  } else if (!Guard) {
    Guard = Block.fault(Fault::ShortBlock, N, Block.Width - 1);
    Guard->Reached = Block.Width;
    Guard->Limit = B.Same;
    Guard->Values = B.From;
  }
}

void BlockReach::access(const Node &N, const Datum &Address, bool IsInLoop) {
  if (IsUnclear || !Address.among(Block.Active).any())
    return loseTrack();
  const unsigned First = Address.among(Block.Active).first();
  const uint64_t Id = regionOf(Address.at(First));
  if (Id - Setup::FirstBuffer >= Given.Buffers.size() || (Address.isSingle() && !IsInLoop))
    return;
  const int64_t Start = Address.at(First) - startOf(Id);
  if (IsInLoop || !countsThreads(Address, N.Number) ||
      Starts.try_emplace(Id, Start).first->second != Start)
    return loseTrack();
  if (!Guard)
    return;
  // The other blocks may be the ones that do the rest, unless each has a whole range of its own.
  const int64_t Earlier =
      Block.Index[0] + Given.Grid[0].Same * (Block.Index[1] + Given.Grid[1].Same * Block.Index[2]);
  const int64_t Range = Guard->Limit * N.Number;
  const std::optional<int64_t> &Bytes = Given.Buffers[Id - Setup::FirstBuffer].Bytes;
  const bool IsOnlyBlock =
      llvm::all_of(Given.Grid, [](const Datum &Side) { return Side.Same == 1 && !Side.From; });
  if ((IsOnlyBlock || (Earlier && Start / Range >= Earlier)) &&
      Bytes.value_or(INT64_MAX) - Range >= Start)
    TakesItems = true;
  else
    loseTrack();
}

std::optional<Fault> BlockReach::shortfall() const {
  return TakesItems && !IsUnclear && !OtherBounds.contains(Guard->Limit) ? Guard : std::nullopt;
}

} // namespace cutidy::threads
