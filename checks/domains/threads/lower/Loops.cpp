// Loops, with what it takes to leave turns out: their counters, and what else they change.

#include "checks/domains/threads/lower/Lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy::threads {
namespace {

class ShapeFinder {
public:
  LoopShape Shape;
  llvm::SmallMapVector<unsigned, unsigned, 8> Assignments;
  llvm::SmallVector<unsigned, 4> Counters;
  llvm::SmallDenseSet<unsigned, 8> Replaced;

  void scan(const Node &N) {
    if (N.Does == Op::Set || N.Does == Op::Declare)
      ++Assignments[N.Number];
    if (N.Does == Op::Declare || (N.Does == Op::Set && !buildsOn(*N.Parts[0], N.Number)))
      Replaced.insert(N.Number);
    Shape.Stores |= (N.Does >= Op::Store && N.Does <= Op::MayWrite) || N.Does == Op::Call ||
                    N.Does >= Op::Collective;
    Shape.Waits |= N.Does >= Op::Barrier;
    for (const Node *Part : N.Parts)
      scan(*Part);
  }

  /// Among the statements that every turn runs.
  void findCounters(const Node &N) {
    if (N.Does == Op::Sequence)
      for (const Node *Part : N.Parts)
        findCounters(*Part);
    if (N.Does != Op::Set || Assignments.lookup(N.Number) != 1)
      return;
    const Node &New = bare(*N.Parts[0]);
    auto IsOld = [&](const Node *Part) {
      return bare(*Part).Does == Op::Get && bare(*Part).Number == N.Number;
    };
    if (New.Type.Is != Scalar::Float &&
        (New.Does == Op::Add || New.Does == Op::Subtract || New.Does == Op::Offset) &&
        ((IsOld(New.Parts[0]) && degreeOf(*New.Parts[1], false) == 0) ||
         (New.Does == Op::Add && IsOld(New.Parts[1]) && degreeOf(*New.Parts[0], false) == 0)))
      Counters.push_back(N.Number);
  }

  void findComparison(const Node *Test) {
    while (Test->Does == Op::Not)
      Test = Test->Parts[0];
    if ((Test->Does == Op::Less || Test->Does == Op::Equal) && Test->Type.Is != Scalar::Float &&
        std::max(degreeOf(*Test->Parts[0], true), degreeOf(*Test->Parts[1], true)) == 1)
      Shape.Comparison = Test;
  }

  void findHalved(const Node &Step) {
    const Node &New = Step.Does == Op::Set ? bare(*Step.Parts[0]) : Step;
    if ((New.Does == Op::Divide || New.Does == Op::ShiftRight) &&
        bare(*New.Parts[0]).Does == Op::Get && bare(*New.Parts[0]).Number == Step.Number &&
        New.Parts[1]->Does == Op::Constant &&
        New.Parts[1]->Number == (New.Does == Op::Divide ? 2 : 1))
      Shape.Halved = Step.Number;
  }

  /// A loop that only repeats its body counts in ones, so any other step is meant to move an index.
  bool ignoresCounter(const Node &Turn, const Node &Step) const {
    if (Step.Does != Op::Set || !Shape.Comparison || !is_contained(Counters, Step.Number))
      return false;
    const Node &By = bare(*bare(*Step.Parts[0]).Parts[1]);
    return (By.Does != Op::Constant || By.Number > 1) && doesTheSame(Turn, Step.Number) &&
           storesOutside(Turn);
  }

private:
  static bool buildsOn(const Node &N, int64_t Register) {
    if (N.Does == Op::Get)
      return N.Number == Register;
    if (N.Does == Op::Sequence)
      return !N.Parts.empty() && buildsOn(*N.Parts.back(), Register);
    return llvm::is_contained({Op::Add, Op::Subtract, Op::Convert, Op::Function}, N.Does) &&
           llvm::any_of(N.Parts, [&](const Node *Part) { return buildsOn(*Part, Register); });
  }
  static bool doesTheSame(const Node &N, int64_t Counter) {
    return !(N.Does == Op::Get && N.Number == Counter) && N.Does != Op::Set && N.Does != Op::Slot &&
           N.Does != Op::Unknown && N.Does != Op::Atomic && N.Does != Op::MayWrite &&
           N.Does < Op::Leave && !N.has(Node::Volatile) &&
           llvm::all_of(N.Parts, [&](const Node *Part) { return doesTheSame(*Part, Counter); });
  }
  static bool storesOutside(const Node &N) {
    return N.Does == Op::Store || N.Does == Op::Copy ||
           llvm::any_of(N.Parts, [](const Node *Part) { return storesOutside(*Part); });
  }

  static constexpr unsigned Irregular = 2;

  static const Node &bare(const Node &N) {
    const Node *Inner = &N;
    while (Inner->Does == Op::Convert)
      Inner = Inner->Parts[0];
    return *Inner;
  }

  /// 0 if it is the same in every turn, and 1 if it moves by a fixed step.
  unsigned degreeOf(const Node &N, bool WithCounters) const {
    if (N.Does == Op::Get)
      return !Assignments.contains(N.Number)                    ? 0
             : WithCounters && is_contained(Counters, N.Number) ? 1
                                                                : Irregular;
    if (N.Does > Op::Function && N.Does != Op::Load)
      return Irregular;
    unsigned Sum = 0, Most = 0;
    for (const Node *Part : N.Parts) {
      const unsigned Own = degreeOf(*Part, WithCounters);
      Sum += Own;
      Most = std::max(Most, Own);
    }
    if (llvm::is_contained({Op::Add, Op::Subtract, Op::Offset, Op::Convert}, N.Does))
      return Most;
    return N.Does == Op::Multiply ? std::min(Sum, Irregular) : Most ? Irregular : 0;
  }
};

} // namespace

const Node *Lowering::loop(const Stmt &Whole, const Expr *Test, const Stmt *Declared,
                           const Stmt *Body, const Expr *Step) {
  return scoped([&](unsigned End) -> const Node * {
    const llvm::SaveAndRestore Breaks(BreakTo, End);
    const Node *Turn = scoped([&](unsigned Next) {
      const llvm::SaveAndRestore Continues(ContinueTo, Next);
      return sequence({statement(Declared), statement(Body)});
    });
    const Node *Holds = Test ? test(Test) : constant(1);
    if (isa<DoStmt>(Whole) && Holds->Does == Op::Constant && !Holds->Number)
      return Turn;
    Node *Made = make(Op::Loop, {}, {Holds, Turn, statement(Step)}, &Whole);

    ShapeFinder Finder;
    Finder.scan(*Made);
    Finder.findCounters(*Turn);
    Finder.findCounters(*Made->Parts[2]);
    Finder.findComparison(Holds);
    Finder.findHalved(*Made->Parts[2]);
    LoopShape &Shape = Finder.Shape;
    Shape.IgnoresCounter = Finder.ignoresCounter(*Turn, *Made->Parts[2]);
    Shape.Assigned =
        ArrayRef<unsigned>(to_vector(make_first_range(Finder.Assignments))).copy(Unit.Arena);
    Shape.Sums = ArrayRef<unsigned>(llvm::filter_to_vector(Shape.Assigned, [&](unsigned Index) {
                   return !Finder.Replaced.contains(Index);
                 })).copy(Unit.Arena);
    Shape.Counters = ArrayRef(Finder.Counters).copy(Unit.Arena);
    Shape.TestsFirst = !isa<DoStmt>(Whole);
    Shape.Breaks = Made->mayLeave();
    Shape.Returns = Made->LeavesTo < End;
    Made->Shape = new (Unit.Arena) LoopShape(Shape);
    return Made;
  });
}

} // namespace cutidy::threads
