#include "checks/domains/threads/run/Runner.h"
#include "checks/domains/threads/run/Arithmetic.h"

namespace cutidy::threads {

static constexpr size_t MaxCallDepth = 24;

Runner::Runner(const Setup &Given) : Given(Given) {
  for (unsigned Axis : {0, 1, 2}) {
    Block.Size[Axis] = Given.Block[Axis].Same;
    Coordinates[BlockSize + Axis] = Given.Block[Axis];
    Coordinates[GridSize + Axis] = Given.Grid[Axis];
  }
  Block.Width = Block.Size[0] * Block.Size[1] * Block.Size[2];
  Block.All = Lanes::below(Block.Width);
  Block.TrustsGuesses = Given.Guesses == Guessing::Ragged;
}

Datum Runner::coordinate(unsigned Number) {
  CoordinatesRead |= 1U << Number;
  Datum &Known = Coordinates[Number];
  if (Known.Is != Datum::Unset)
    return Known;
  if (Number != ThreadRank && Block.Size[Number] == 1)
    return Known = Datum::uniform(0, from::Thread);
  Known = Datum::varying(Block.All, from::Thread);
  for (unsigned T = 0; T < Block.Width; ++T)
    Known.Each->At[T] = Number == ThreadRank ? T : Block.moment(nullptr, T).Thread[Number];
  return Known;
}

void Runner::end(End How) {
  Ended = Ended.value_or(How);
  Block.Active = Block.Sure = {};
}

void Runner::assign(unsigned Index, Datum Value) {
  Register &Into = Top->Registers[Index];
  if (Into.Generation != Block.Generation) {
    Value =
        blend(Into.Value, Value, Block.Active, Block.Sure, Top->Of->Registers[Index], Block.Width);
    Block.Work += Value.Is == Datum::Varying ? 2 * cost::row(Block.Width) : 0;
  }
  Value.Steer |= Block.Under.all();
  Into.Value = std::move(Value);
}

Datum Runner::call(Routine &Callee, llvm::MutableArrayRef<Datum> Passed, const clang::Stmt *Site) {
  bool Recurses = Block.Calls.size() == MaxCallDepth;
  for (const Frame *Caller = Top; Caller; Caller = Caller->Caller)
    Recurses |= Caller->Of == &Callee;
  if (Recurses) {
    for (const Datum &Each : Passed)
      Store.mayWrite(Each, 0);
    Order.mayHaveWaited();
    Store.blurShared();
    return Datum::opaque(from::Lost);
  }

  Frame Made{&Callee, {}, Store.Locals.size(), Top};
  Made.Registers.resize(Callee.Registers.size(), {{}, Block.Generation});
  for (auto [Into, Value] : llvm::zip(llvm::drop_begin(Made.Registers), Passed))
    Into.Value = std::move(Value);
  for (const Variable &Slot : Callee.Slots)
    Store.Locals.emplace_back().Is = &Slot;
  Block.Work += Made.Registers.size() + 2 * Callee.Slots.size();
  if (Site)
    Block.Calls.push_back({Site, Callee.IsLibrary});
  Top = &Made;
  evaluate(*Callee.Body);
  Top = Made.Caller;
  if (Site)
    Block.Calls.pop_back();
  Store.Locals.resize(Made.FirstLocal);
  return std::move(Made.Registers[Routine::Result].Value);
}

void Runner::noteDoubt() {
  WaitedInDoubt |= Block.Active != Block.Sure && (Block.Under.Shape & (from::Guess | from::Data)) &&
                   !(Block.Under.Shape & from::Lost);
}

/// Notices a sum such as `blockIdx.y * blockDim.x + threadIdx.x`.
void Runner::noteIndex(const Datum &Start, const Datum &Step) {
  if (!Start.isSingle() || Step.Is != Datum::Varying)
    return;
  for (unsigned OfGrid : {0, 1, 2})
    for (unsigned OfBlock : {0, 1, 2})
      if ((Start.From & from::AnyBlock) == from::block(OfGrid) && Start.Same &&
          Step.Each == Coordinates[ThreadIndex + OfBlock].Each &&
          Start.Same == Block.Index[OfGrid] * Block.Size[OfBlock])
        Block.ThreadAxis[OfGrid] = OfBlock;
}

/// A product that ends the range of the threads matters as much as one in an index.
void Runner::judgeBound(const Node &Test, const Datum &Index, const Datum &End) {
  if (End.Flawed && End.Flawed->IsWrap && End.isSingle() && Block.Sure.any() &&
      !(End.From & (from::Thread | from::AnyBlock)) && (Index.From & from::Thread) &&
      Block.Suspects[End.Flawed->Suspect].Size == static_cast<int64_t>(Op::Multiply))
    Block.convict(*End.Flawed, Test, Block.Sure.first(), Use::Read);
}

Datum Runner::evaluateRare(const Node &N) {
  llvm::SmallVector<Datum, 4> Parts;
  for (const Node *Part : N.Parts)
    Parts.push_back(evaluate(*Part));
  if (!Block.Active.any())
    return {};
  switch (N.Does) {
  case Op::Function:
    return applyFunction(Block, N, Parts);
  case Op::Atomic:
    Reach.access(N, Parts[0], LoopDepth);
    return Store.atomic(N, Parts[0], Parts.size() > 1 ? Parts[1] : Datum());
  case Op::Copy:
    for (const Datum &Side : Parts)
      Reach.access(N, Side, LoopDepth);
    Store.copy(N, Parts[0], Parts[1]);
    break;
  case Op::MayWrite:
    Reach.access(N, Parts[0], /*IsInLoop=*/true);
    Store.mayWrite(Parts[0], N.Number);
    break;
  case Op::Call:
    return call(*N.Callee, Parts, N.Site);
  case Op::Stop:
    stop();
    break;
  case Op::Unread:
    end(End::Unread);
    break;
  case Op::Barrier:
    noteDoubt();
    Order.wait(N);
    return Block.guess(Block.Clock, N.Type);
  case Op::Collective:
    noteDoubt();
    if (Parts[1].Same && Parts[1].Same != Block.Width && Block.Sure.any()) {
      Fault Found = Block.fault(Fault::WrongBlock, N, Block.Sure.first());
      Found.Limit = Parts[1].Same;
      Block.report(std::move(Found));
    }
    Order.collect(N, Parts[0]);
    break;
  case Op::Warp:
    noteDoubt();
    return Order.exchange(N, Parts);
  case Op::Fence:
    if (N.Number && Block.Sure.any() && !Given.IsCooperative)
      Block.report(Block.fault(Fault::GridBarrier, N, Block.Sure.first()));
    Store.fence();
    [[fallthrough]];
  case Op::MayWait:
    Reach.loseTrack();
    Order.mayHaveWaited();
    Store.blurShared();
    break;
  default:
    break;
  }
  return Datum::opaque(from::Lost);
}

Datum Runner::evaluate(const Node &N) {
  Block.Work += cost::Node;
  switch (N.Does) {
  case Op::Constant:
    return Datum::uniform(N.Number);
  case Op::Coordinate:
    return coordinate(N.Number);
  case Op::Get:
    return Top->Registers[N.Number].Value;
  case Op::Slot:
    return Memory::addressOfLocal(Top->FirstLocal + N.Number);
  case Op::Variable:
    return Store.addressOf(*N.Named);
  case Op::Declare:
    Top->Registers[N.Number] = {N.Parts.empty() ? Datum() : evaluate(*N.Parts[0]),
                                Block.Generation};
    return {};
  case Op::Set:
    assign(N.Number, evaluate(*N.Parts[0]));
    return {};
  case Op::BeginSlot:
    Store.Locals[Top->FirstLocal + N.Number].begin(Block);
    return {};
  case Op::Load: {
    const Datum Address = evaluate(*N.Parts[0]);
    Reach.access(N, Address, LoopDepth);
    Datum Read = Store.load(N, Address);
    Read.From |= N.has(Node::Volatile) ? from::Volatile : 0;
    OnData.Loads += Read.Is == Datum::Opaque && Read.Each;
    return Read;
  }
  case Op::Store: {
    Datum Value = evaluate(*N.Parts[1]);
    const Datum Address = evaluate(*N.Parts[0]);
    Reach.access(N, Address, LoopDepth);
    Store.store(N, Address, Value);
    return Value;
  }
  case Op::Sequence: {
    Datum Last;
    for (const Node *Part : N.Parts) {
      if (Block.Work > StopAt)
        end(End::OverBudget);
      if (!Block.Active.any())
        return {};
      Last = evaluate(*Part);
    }
    return Last;
  }
  case Op::If:
    return branch(N);
  case Op::Loop:
    loop(N);
    return {};
  case Op::Scope:
    return scope(N);
  case Op::Leave:
    leave(N);
    return {};
  default:
    break;
  }
  if (N.Does > Op::Floor)
    return evaluateRare(N);
  const Datum A = evaluate(*N.Parts[0]);
  if (N.Does > Op::Offset)
    return transform(Block, N, A);
  const Datum B = evaluate(*N.Parts[1]);
  Datum Result = combine(Block, N, A, B);
  if (N.Does == Op::Add)
    A.isSingle() ? noteIndex(A, B) : noteIndex(B, A);
  if (N.Does == Op::Less && !Block.IsTrial && Block.Active.any()) {
    Result.From |= Guards.compare(N, A, B);
    Reach.compare(N, A, B);
    judgeBound(N, A, B);
  }
  if (N.Does == Op::Less || N.Does == Op::Equal)
    noteComparison(N, A, B, Result);
  TestedGuess |= N.Does == Op::Equal && Result.isSingle() && (Result.From & from::Guess) &&
                 N.Type.Is != Scalar::Pointer && Order.lastBarrierSite();
  return Result;
}

Datum Runner::pass(const Setup::Argument &Passed) {
  if (!Passed.RecordBytes)
    return Passed.Value;
  Local &Record = Store.Locals.emplace_back();
  Record.Is = &RecordArguments.emplace_back(Variable{Variable::Private, Passed.RecordBytes});
  Record.begin(Block);
  Record.write(Block, 0, Passed.RecordBytes, {}, Datum::uniform(1, from::Guess), /*IsWhole=*/true);
  for (const Setup::Member &Each : Passed.Members)
    Record.write(Block, Each.Offset, Each.Type.bytes(), Each.Type, Each.Value);
  Record.WrittenAt = 0;
  return Memory::addressOfLocal(Store.Locals.size() - 1);
}

Runner::End Runner::runBlock(const Triple &Index, size_t Budget) {
  Block.Index = Index;
  Block.Decided = 0;
  Block.Active = Block.Sure = Block.All;
  Block.Exited = Block.OnOtherSide = Doubted = {};
  Block.Under = {};
  Block.Generation = ++Generations;
  for (unsigned Axis : {0, 1, 2})
    Coordinates[BlockIndex + Axis] = Datum::uniform(Index[Axis], from::block(Axis));
  HurryAt = Block.Work + Budget / 3;
  StopAt = Block.Work + Budget;
  Ended.reset();
  Order.beginBlock();
  Store.beginBlock();
  Guards.beginBlock();
  Reach.beginBlock();

  Store.Locals.clear();
  llvm::SmallVector<Datum, 16> Passed{Given.This ? pass(*Given.This) : Datum(), Datum()};
  for (const Setup::Argument &Each : Given.Arguments)
    Passed.push_back(pass(Each));
  if (Given.Items) {
    Datum &Item = Passed[Routine::FirstParameter - 1] =
        Datum::varying(Block.All, from::Thread | from::block(0));
    for (unsigned T = 0; T < Block.Width; ++T)
      Item.Each->At[T] = Given.FirstItem + Index[0] * Block.Width + T;
    Block.Active = Block.Sure =
        Block.All.where([&](unsigned T) { return Index[0] * Block.Width + T < Given.Items->Same; });
    Block.Exited = Block.All - Block.Active;
    Block.Under.Shape = Given.Items->From;
  }
  const size_t Earlier = Block.Faults.size();
  call(*Given.Kernel, Passed, nullptr);
  if (!Ended) {
    Order.endBlock();
    Store.endBlock();
  }
  // A guard on one access shows that the kernel expects the threads that another lets through.
  for (Fault &Found : llvm::drop_begin(Block.Faults, Earlier))
    if (Found.Is == Fault::PastCount)
      Found.IsExpected =
          Guards.guardsAt(Found.Axis, Found.Limit) &&
          Given.Count[Found.Axis]->PerBlock == Block.Size[Block.ThreadAxis[Found.Axis]];
  // A guard that reaches further shows that the buffers are padded.
  Block.Faults.erase(
      std::remove_if(Block.Faults.begin() + Earlier, Block.Faults.end(),
                     [&](const Fault &Found) {
                       return Found.Is == Fault::PastCount &&
                              (Guards.guardsBeyond(Found.Axis, Found.Limit) ||
                               (Found.IsUnderGuard && !Guards.admits(Found.Axis, Found.Limit)));
                     }),
      Block.Faults.end());
  if (Ended)
    Guards.loseTrack();
  return Ended.value_or(End::Reached);
}

void Runner::checkCoverage(size_t Budget, std::optional<unsigned> Only) {
  if (std::optional<Fault> Found = Reach.shortfall())
    return Block.Faults.push_back(std::move(*Found));
  const Triple Last = Block.Index;
  const Coverage::Guards Before = Guards.Seen;
  const std::array Short{Guards.mayFallShort(0), Guards.mayFallShort(1), Guards.mayFallShort(2)};
  for (unsigned Axis : {0, 1, 2}) {
    if (!Short[Axis] || Only.value_or(Axis) != Axis)
      continue;
    Triple Beyond = Last;
    ++Beyond[Axis];
    const size_t Real = Block.Faults.size();
    const End How = runBlock(Beyond, Budget);
    // If the data ends where the grid does, it is the guard that is loose.
    const bool HasNoData =
        llvm::any_of(llvm::drop_begin(Block.Faults, Real), [](const Fault &Each) {
          return Each.Is == Fault::OutOfBounds && Each.At.Thread == Triple{} &&
                 (Each.Values & from::Thread);
        });
    Block.Faults.erase(Block.Faults.begin() + Real, Block.Faults.end());
    if (How == End::Reached && !HasNoData && (Store.Guarded & from::guard(Axis)))
      if (std::optional<Fault> Found = Guards.shortfall(Axis, Before))
        return Block.Faults.push_back(std::move(*Found));
  }
}

std::vector<Fault> Runner::takeFaults() {
  Store.endLaunch();
  return std::move(Block.Faults);
}

} // namespace cutidy::threads
