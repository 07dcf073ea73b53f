// A loop is run turn by turn while that is cheap. Then its counters jump to their last turn, if
// they move by fixed steps; any other loop is left, and what it changes is forgotten.

#include "checks/domains/threads/run/Observations.h"
#include "checks/domains/threads/run/Runner.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cutidy::threads {

static constexpr size_t CheapWork = 40'000;
/// Enough for a tree over 1,024 threads, whose counter halves.
static constexpr unsigned TurnsOfIrregularLoop = 12, TurnsOfGuessedLoop = 3, MaxTurns = 300;

void Runner::forgetTurns(const LoopShape &Shape, llvm::ArrayRef<unsigned> Kept, uint32_t Began,
                         bool Waits) {
  for (unsigned Index : Shape.Assigned)
    if (!llvm::is_contained(Kept, Index)) {
      const Datum &Old = Top->Registers[Index].Value;
      Datum Left = blurred(Old, Top->Of->Registers[Index], Block.Active);
      // No later turn takes rubbish out of a sum.
      if (Old.Flawed && !Old.Flawed->IsWrap && llvm::is_contained(Shape.Sums, Index))
        Left.Flawed = Old.Flawed;
      assign(Index, std::move(Left));
    }
  if (Shape.Stores)
    Store.blurWritesSince(Began);
  if (Waits)
    Order.mayHaveWaited();
}

/// How many more turns keep a gap between the two sides of a test on its side of zero.
static std::optional<int64_t> turnsLeft(Op Test, int64_t Gap, int64_t Next) {
  const int64_t Slope = Gap - Next;
  if (!Slope || (Gap > 0) != (Slope > 0))
    return std::nullopt;
  if (Test == Op::Equal)
    return Gap % Slope ? std::nullopt : std::optional(Gap / Slope - 1);
  return Gap > 0 ? (Gap - 1) / Slope : Gap / Slope;
}

bool Runner::skipTurns(const LoopShape &Shape, llvm::ArrayRef<Datum> Before, uint32_t Began,
                       bool Waits) {
  llvm::SmallVector<Datum, 4> Now;
  for (auto [Index, Earlier] : llvm::zip(Shape.Counters, Before)) {
    const Datum &Counter = Now.emplace_back(Top->Registers[Index].Value);
    if (!Counter.isExact() || !Earlier.isExact() || Counter.Flawed ||
        Counter.among(Earlier.among(Block.Active)) != Block.Active)
      return false;
  }
  forgetTurns(Shape, Shape.Counters, Began, Waits);
  auto Advance = [&](const Datum &Turns) {
    for (auto [Index, Counter, Earlier] : llvm::zip(Shape.Counters, Now, Before)) {
      auto After = [&](unsigned T) -> int64_t {
        return Counter.at(T) + static_cast<uint64_t>(Turns.at(T)) * (Counter.at(T) - Earlier.at(T));
      };
      Datum Moved = Counter;
      if (Counter.Is == Datum::Uniform && Earlier.Is == Datum::Uniform &&
          Turns.Is == Datum::Uniform) {
        Moved.Same = After(0);
      } else {
        Moved.Is = Datum::Varying;
        Moved.Each = new Row;
        Moved.Each->Known = Counter.among(Block.All);
        for (unsigned T = 0; T < Block.Width; ++T)
          Moved.Each->At[T] = Block.Active.has(T) ? After(T) : Counter.at(T);
      }
      Top->Registers[Index].Value = std::move(Moved);
    }
    Block.Work += 4 * cost::row(Block.Width);
  };
  auto Sides = [&] {
    const llvm::SaveAndRestore Trying(Block.IsTrial, true);
    return std::array{evaluate(*Shape.Comparison->Parts[0]), evaluate(*Shape.Comparison->Parts[1])};
  };
  const auto Here = Sides();
  Advance(Datum::uniform(1));
  const auto Next = Sides();
  for (const Datum &Side : {Here[0], Here[1], Next[0], Next[1]})
    if (!Side.isExact() || Side.among(Block.Active) != Block.Active)
      return false;

  Datum Turns = Datum::varying(Block.All, 0);
  int64_t Fewest = INT64_MAX;
  Block.Active.forEach([&](unsigned T) {
    int64_t Left = turnsLeft(Shape.Comparison->Does, Here[1].at(T) - Here[0].at(T),
                             Next[1].at(T) - Next[0].at(T))
                       .value_or(-1);
    // A counter that would wrap stops before it does, and wraps in the turn that is then run.
    for (auto [Index, Counter, Earlier] : llvm::zip(Shape.Counters, Now, Before)) {
      const Scalar Type = Top->Of->Registers[Index];
      const int64_t Step = Counter.at(T) - Earlier.at(T);
      const int64_t Room =
          Type.Bits == 64 ? int64_t(1) << 39
          : Step < 0 ? Counter.at(T) - (Type.Is == Scalar::Signed ? llvm::minIntN(Type.Bits) : 0)
                     : llvm::maxIntN(Type.Bits + (Type.Is != Scalar::Signed)) - Counter.at(T);
      Left = Step ? std::min(Left, Room / std::abs(Step)) : Left;
    }
    Fewest = std::min(Fewest, Turns.Each->At[T] = Left);
  });
  if (Fewest < 0)
    return false;
  // Threads that meet at barriers keep in step; others each go to a last turn of their own.
  Advance(Waits ? Datum::uniform(Fewest) : Turns.simplest(Block.Active));
  return true;
}

static bool reads(const Node &N, unsigned Register) {
  return (N.Does == Op::Get && N.Number == Register) ||
         llvm::any_of(N.Parts, [&](const Node *Part) { return reads(*Part, Register); });
}

llvm::SmallVector<Datum, 0> Runner::testedBy(const Node &Loop) const {
  llvm::SmallVector<Datum, 0> Values;
  for (unsigned Index : Given.Watched ? Loop.Shape->Assigned : llvm::ArrayRef<unsigned>())
    if (reads(*Loop.Parts[0], Index))
      Values.push_back(Top->Registers[Index].Value);
  return Values;
}

/// Whether some thread has all these values as it had them before.
static bool standsStill(llvm::ArrayRef<Datum> Before, llvm::ArrayRef<Datum> Now, Lanes Among) {
  for (auto [Was, Is] : llvm::zip(Before, Now))
    Among = Was.among(Is.among(Among)).where([&](unsigned T) { return Was.at(T) == Is.at(T); });
  return Among.any();
}

void Runner::judgeTurn(const Node &N, uint32_t Began) {
  const LoopShape &Shape = *N.Shape;
  if (Shape.IgnoresCounter && Block.Active.any() && Block.isNew(Fault::CounterIgnored, N))
    Block.report(Block.fault(Fault::CounterIgnored, N, Block.Active.first()));
  const Datum Width = Shape.Halved ? Top->Registers[*Shape.Halved].Value : Datum();
  if (Width.isSingle() && Width.Same > 1 && Width.Same % 2 && Width.Same <= Block.Width) {
    Fault Found = Block.fault(Fault::DroppedSum, N, Width.Same - 1, Use::Write);
    Found.Limit = Width.Same;
    Found.Values = Width.From;
    Store.expectLastSumIsRead(std::move(Found), Began);
  }
}

/// After a first turn that could return: tries the step and the test for the threads that did not.
void Runner::judgeReturn(const Node &Loop) {
  const llvm::SaveAndRestore Stayed(Block.Sure, Block.Active);
  llvm::SaveAndRestore Before(Top->Registers);
  const Datum Test = [&] {
    const llvm::SaveAndRestore Trying(Block.IsTrial, true);
    evaluate(*Loop.Parts[2]);
    return evaluate(*Loop.Parts[0]);
  }();
  const unsigned Rank = Block.Active.first();
  auto IsKnown = [&](const Datum &Value) {
    return Value.isExact() && !(Value.From & from::Unknowns) && Value.among(Block.Active).has(Rank);
  };
  for (unsigned Index : Loop.Shape->Counters)
    if (const Datum &Now = Top->Registers[Index].Value, &Earlier = Before.get()[Index].Value;
        IsKnown(Test) && Test.at(Rank) && IsKnown(Now) && IsKnown(Earlier) &&
        (Now.From & from::block(0)) &&
        Now.at(Rank) - Earlier.at(Rank) == Given.Grid[0].Same * Block.Size[0])
      Block.report(Block.fault(Fault::ReturnInStride, *ReturnOnData, Rank));
}

void Runner::loop(const Node &N) {
  const LoopShape &Shape = *N.Shape;
  const Fork From = fork();
  const Lanes Entered = Block.Active;
  const uint32_t Began = Block.Clock;
  const size_t CheapUntil = Block.Work + (CheapWork >> std::min(2 * LoopDepth, 6U));
  const size_t GuardsBefore = Guards.comparisons();
  const llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  auto Waits = [&] { return Shape.Waits || Order.lastBarrier() > Began; };

  // It may repeat an update until no thread's is lost.
  Block.Under.Picks = Shape.Comparison ? Block.Under.Picks : Pick::Unknown;
  Lanes Done;
  llvm::SmallVector<Datum, 4> Before;
  bool IsCut = false, MayEndHere = false;
  for (unsigned Turn = 0, Skips = 0, Since = 0; Block.Active.any() && !IsCut; ++Turn, ++Since) {
    Basis Tested = 0, Compared = 0;
    if (Turn || Shape.TestsFirst) {
      const Datum Test = evaluate(*N.Parts[0]);
      const Outcome Decided = decide(Test);
      Compared = Test.From;
      Block.Under.Shape |= Tested = Decided.From;
      Block.Decided |= Tested;
      Block.HasPolled |= (Tested & from::Volatile) != 0;
      Done |= Decided.False;
      narrow(Decided.True, Decided);
      if (!Block.Active.any())
        break;
      // One more turn shows what the loop does.
      IsCut = (Decided.True & Decided.False).any();
      Block.Under.Picks = IsCut ? Pick::Unknown : Block.Under.Picks;
    }
    const bool MaySkip = Shape.Comparison && !Shape.Breaks && !Shape.Returns && Skips < 2;
    const bool Hurries = Block.Work > HurryAt;
    const unsigned Least = Hurries ? 1 : Shape.Comparison ? 2 : TurnsOfIrregularLoop;
    // A guess that only led here does not change how many turns there are.
    const bool IsGuessed = Compared & from::Guess;
    if (!IsCut && Since >= std::min(Least + Skips, IsGuessed ? TurnsOfGuessedLoop : MaxTurns) &&
        (Block.Work > CheapUntil || Hurries || Since >= MaxTurns || IsGuessed)) {
      Order.loseCount(Entered);
      MayEndHere = IsGuessed;
      if (!MaySkip || (Tested & from::Guess) || !skipTurns(Shape, Before, Began, Waits())) {
        IsCut = true;
        break;
      }
      ++Skips;
      Since = 0;
    }
    Before.clear();
    for (unsigned Index : Shape.Counters)
      Before.push_back(Top->Registers[Index].Value);
    const uint32_t TurnBegan = Block.Clock;
    const llvm::SmallVector<Datum, 0> Tests = testedBy(N);
    ReturnOnData = nullptr;
    evaluate(*N.Parts[1]);
    judgeTurn(N, TurnBegan);
    if (!Turn && ReturnOnData && Shape.Stores && Shape.Comparison && Block.Active.any())
      judgeReturn(N);
    if (Block.Active.any())
      evaluate(*N.Parts[2]);
    if (!Tests.empty() && !IsCut)
      Given.Watched->Stalls |= standsStill(Tests, testedBy(N), Block.Sure);
    for (unsigned Index : Shape.Comparison ? Shape.Counters : llvm::ArrayRef<unsigned>())
      if (const Flaw *Wraps = Top->Registers[Index].Value.Flawed.get();
          Wraps && Wraps->IsWrap && Block.Suspects[Wraps->Suspect].At.Site == N.Parts[2]->Site &&
          (Wraps->In & Block.Sure).any())
        Block.convict(*Wraps, *Shape.Comparison, (Wraps->In & Block.Sure).first(), Use::Read);
    if (Block.Work > StopAt)
      end(End::OverBudget);
  }

  if (IsCut && Block.Active.any()) {
    forgetTurns(Shape, {}, Began, Waits() && !MayEndHere);
    Order.loseCount(Entered);
    if (Guards.comparisons() != GuardsBefore)
      Guards.loseTrack();
    if (Shape.Returns) {
      Doubted |= Block.Active;
      Block.Under.Shape |= from::Lost;
    }
  }
  Block.Active |= Done;
  rejoin(From, N);
}

} // namespace cutidy::threads
