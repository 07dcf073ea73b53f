// Threads part at a branch or a jump, and come together again at the end of its construct.

#include "checks/domains/threads/run/Runner.h"

namespace cutidy::threads {

Runner::Outcome Runner::decide(const Datum &Test) {
  Order.noteTest();
  const Basis From = Test.From | Test.Steer;
  if (Test.isSingle())
    return {Test.Same ? Block.Active : Lanes(), Test.Same ? Lanes() : Block.Active, From, true};
  // A guess is good for one choice that the whole block makes, but not for telling threads apart.
  if (!Test.isExact() || ((Test.From & from::Guess) && !Block.TrustsGuesses))
    return {Block.Active, Block.Active, From | from::Data, false};
  Block.Work += cost::row(Block.Width);
  const Lanes Known = Test.among(Block.Active);
  const Lanes True = Known.where([&](unsigned T) { return Test.Each->At[T] != 0; });
  // The value may be unknown in threads that are elsewhere, which does not matter here.
  return {Block.Active - (Known - True), Block.Active - True,
          Known == Block.Active ? From & ~(from::Data | from::Lost) : From, false};
}

void Runner::noteComparison(const Node &N, const Datum &A, const Datum &B, const Datum &Result) {
  if (Result.isSingle() || (Result.isExact() && !(Result.From & from::Guess)))
    return;
  auto IsItem = [](const Datum &Side) { return !Side.isExact() && (Side.From & from::Data); };
  const bool ComparesItem =
      (IsItem(A) && (IsItem(B) || B.isSingle())) || (IsItem(B) && A.isSingle());
  ++(!ComparesItem ? OnData.Others : N.Does == Op::Less ? OnData.Orders : OnData.Equalities);
}

Pick Runner::pickSince(const DataTests &Before) const {
  const unsigned Orders = OnData.Orders - Before.Orders,
                 Equalities = OnData.Equalities - Before.Equalities;
  // A kernel that never asks for its thread is meant for one.
  if (OnData.Others != Before.Others || !OnData.Loads ||
      (!Orders && !Equalities && OnData.Loads == Before.Loads))
    return Pick::Unknown;
  return Orders == 1 && !Equalities && Block.Under.Picks == Pick::All
             ? Pick::Threshold
             : std::max(Pick::Match, Block.Under.Picks);
}

void Runner::narrow(const Lanes &To, const Outcome &Decided) {
  const Lanes Unknown = Decided.True & Decided.False;
  if (To != Block.Active || Unknown.any())
    Block.Generation = ++Generations;
  Block.Active = To;
  Block.Sure = (Block.Sure & To) - Unknown;
}

void Runner::rejoin(const Fork &From, const Node &N) {
  if (Ended)
    return end(*Ended);
  Block.Sure = (From.Sure & Block.Active) - Doubted;
  // A thread that jumped away on one side of a doubtful branch may not be here.
  if (Leaves != From.Leaves)
    for (const Label &Open : Labels)
      Block.Sure -= Open.Waiting;
  Block.Generation =
      Leaves == From.Leaves && Block.Sure == From.Sure ? From.Generation : ++Generations;
  if (!N.mayLeave())
    Block.Under = From.Under;
}

Datum Runner::branch(const Node &N) {
  const DataTests Untested = OnData;
  const Outcome Decided = decide(evaluate(*N.Parts[0]));
  const Node *Sides[] = {N.Parts[1], N.Parts.size() > 2 ? N.Parts[2] : nullptr};
  const Control Before = Block.Under;
  Block.Decided |= N.has(Node::HasValue) && !N.has(Node::MayExchange) ? 0 : Decided.From;
  // A test of the block's index sets blocks apart as one of the thread's index does threads.
  (Decided.IsUniform && !(Decided.From & (from::AnyBlock | from::Thread)) ? Block.Under.Mode
                                                                          : Block.Under.Shape) |=
      Decided.From;
  if (!Decided.True.any() || !Decided.False.any()) {
    const Node *Taken = Sides[!Decided.True.any()];
    Datum Result = Taken && Block.Active.any() ? evaluate(*Taken) : Datum();
    Result.Steer |= Decided.From;
    if (!N.mayLeave())
      Block.Under = Before;
    return Result;
  }

  if ((Decided.True & Decided.False).any() && (Decided.From & from::Unknowns) == from::Data)
    TestedDataAt = Block.Clock;
  if ((Decided.True & Decided.False).any())
    Block.Under.Picks = pickSince(Untested);
  Fork From = fork();
  From.Under = Before;
  const Lanes Entered = Block.Active, Aside = Block.OnOtherSide;
  auto Take = [&](const Node *Side, const Lanes &By, const Node *Opposite) {
    Block.Active = Entered;
    Block.Sure = From.Sure;
    if (Opposite && Opposite->has(Node::MayExchange))
      Block.OnOtherSide |= Entered - By;
    narrow(By, Decided);
    Datum Result = Side && !Ended ? evaluate(*Side) : Datum();
    Block.OnOtherSide = Aside;
    return Result;
  };
  Datum IfTrue = Take(Sides[0], Decided.True, Sides[1]);
  const Lanes AfterTrue = Block.Active;
  Datum IfFalse = Take(Sides[1], Decided.False, Sides[0]);
  Block.Active |= AfterTrue;
  rejoin(From, N);
  if (!N.has(Node::HasValue))
    return {};
  // A guess in one operand of `&&` says nothing of the threads that the other has settled.
  for (Datum *Side : {&IfTrue, &IfFalse})
    if (N.Type == Scalar::truth() && (Side->From & from::Guess) && !Block.TrustsGuesses)
      *Side = Datum::opaque((Side->From & ~from::Guess) | from::Data);
  Datum Result =
      blend(IfFalse, IfTrue, Decided.True, Decided.True - Decided.False, N.Type, Block.Width);
  Block.Work += Result.Is == Datum::Varying ? 2 * cost::row(Block.Width) : 0;
  Result.Steer |= Decided.From;
  Result.From |=
      (Decided.True & Decided.False).any() ? Decided.From & (from::Data | from::Lost) : 0;
  return Result;
}

Datum Runner::scope(const Node &N) {
  const Fork From = fork();
  Labels.push_back({N.Number});
  Datum Result = evaluate(*N.Parts[0]);
  const Label Closed = Labels.pop_back_val();
  Block.Active |= Closed.Waiting;
  Leaves -= Closed.Leaves;
  rejoin(From, N);
  return Result;
}

void Runner::leave(const Node &N) {
  size_t Index = Labels.size() - 1;
  while (Labels[Index].Number != N.Number)
    --Index;
  Block.HasPolled |= LoopDepth && (Block.Under.all() & from::Volatile);
  Labels[Index].Waiting |= Block.Active;
  ++Labels[Index].Leaves;
  ++Leaves;
  if (Index == 0)
    Block.Exited |= Block.Active;
  if (Index == 0 && Block.Sure != Block.Active && Block.Clock == TestedDataAt)
    ReturnOnData = &N;
  Block.Active = Block.Sure = {};
}

void Runner::stop() {
  if (Block.Sure.any())
    end(!Block.Under.all() || (Block.Under.all() & from::Unknowns) ? End::Reached : End::Refused);
  Block.Active = Block.Sure = {};
}

} // namespace cutidy::threads
