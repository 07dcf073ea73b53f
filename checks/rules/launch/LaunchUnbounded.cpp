#include "checks/ast/Ranges.h"
#include "checks/domains/allocations/CallerSizes.h"
#include "checks/domains/threads/Summaries.h"
#include "checks/framework/FactCheck.h"
#include "checks/framework/Replays.h"
#include "checks/rules/launch/Limits.h"
#include "checks/rules/launch/Reshape.h"
#include "checks/rules/launch/SharedMemoryFaults.h"
#include "checks/rules/launch/Witness.h"
#include "checks/rules/launch/Wrappers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

/// Whether the function only hands on a grid and a block that its callers chose.
bool forwardsShape(const Launch &L) {
  auto IsParameter = [](const Value &Side) {
    return Side.isInteger() && Side.Number->asAtom() && Side.Number->asAtom()->Op == Atom::Symbol &&
           isa_and_nonnull<ParmVarDecl>(Side.Place);
  };
  return !L.Stack->Caller && IsParameter(L.Grid[0]) && IsParameter(L.Block[0]) &&
         none_of(L.Arguments, [&](const Argument &Each) {
           return Each.Is.sameAs(L.Grid[0]) || Each.Is.sameAs(L.Block[0]);
         });
}

/// A block's size that the items are divided by is a choice of tuning, and no size of the data.
bool dividesItems(const Value &Side, const Launch &L) {
  const Atom *Alone = Side.isInteger() ? Side.Number->asAtom() : nullptr;
  return Alone && Alone->Op == Atom::Symbol && Alone->From != Provenance::Input &&
         any_of(L.Grid, [&](const Value &Blocks) {
           return Blocks.isInteger() && any_of(Blocks.Number->Parts, [&](const Term::Part &Part) {
                    return Part.Of->Op == Atom::Quotient && Part.Of->Operands[1] == Side.Number;
                  });
         });
}

/// A block's size is one of tuning too, unless it is chosen outside, counts the blocks, or is told
/// to the kernel.
bool isSizeOfData(const Value &Side, const Launch &L, const Path &P) {
  return Side.Number->anySymbol([&](const Atom &Symbol) {
    auto RestsOnIt = [&](const Value &Other) {
      return Other.isInteger() &&
             Other.Number->anySymbol([&](const Atom &Each) { return &Each == &Symbol; });
    };
    return P.store().domain<CallerSizes>().isOpen(Symbol) || any_of(L.Grid, RestsOnIt) ||
           any_of(L.Arguments, [&](const Argument &Each) { return RestsOnIt(Each.Is); });
  });
}

bool takesImage(const FunctionDecl *Kernel) {
  return Kernel && any_of(Kernel->parameters(),
                          [](const ParmVarDecl *P) { return isTextureOrSurface(P->getType()); });
}

/// A square of tiles has billions of blocks before a side is too long. No texture or surface has
/// that many rows.
bool countsFewTiles(const Launch &L, unsigned Axis) {
  const Value &Side = L.Grid[Axis];
  return Side.isInteger() && (Side.sameAs(L.Grid[0]) || takesImage(L.Kernel)) &&
         any_of(Side.Number->Parts, [](const Term::Part &P) { return P.Of->Op == Atom::Quotient; });
}

/// And is not just handed a number of bytes, which its callers chose to fit.
bool worksOutSharedBytes(const Launch &L) {
  const Term *Bytes = L.SharedBytes.isInteger() ? L.SharedBytes.Number : nullptr;
  return Bytes && !Bytes->isConstant() && !(Bytes->asAtom() && Bytes->asAtom()->Op == Atom::Symbol);
}

/// The limit on the block is then one on the shared memory too.
bool growsWithBlock(const Launch &L) {
  return L.SharedBytes.Number->anySymbol([&](const Atom &Symbol) {
    return any_of(L.Block, [&](const Value &Side) {
      const Atom *Whole = Side.isInteger() ? Side.Number->asAtom() : nullptr;
      return Side.isInteger() && !(Whole && Whole->Op == Atom::Minimum) &&
             Side.Number->anySymbol([&](const Atom &Each) { return &Each == &Symbol; });
    });
  });
}

class LaunchUnbounded : public FactCheck<Launch> {
public:
  using FactCheck::FactCheck;

private:
  void on(const Launch &L, const Path &P) override {
    // A header's template has its callers, and so its bounds, where it is instantiated.
    if (L.Stack->Function->isTemplated() &&
        !sources().isInMainFile(L.Stack->Function->getLocation()))
      return;
    const bool KnowsGrid = !isMadeOutOfSight(L.Grid), KnowsBlock = !isMadeOutOfSight(L.Block);
    if (forwardsShape(L) || (!L.Kernel && !L.Stack->Caller))
      return;
    std::optional<Diagnosis> D;
    Condition Goal{};
    auto Add = [&](const Value &Side, Interval Bad, const std::string &Message, auto Repair) {
      if (D)
        return D->Notes.push_back({L.Site->getBeginLoc(), "also, " + Message});
      D = {L.Site->getSourceRange(), Message, P.history(Side), Repair()};
      Goal = {Side.Number, Bad};
    };
    constexpr const char *Unbounded =
        "nothing bounds the {0}'s size in {1}, and the launch fails above {2}";
    for (unsigned Axis : {1, 2})
      if (KnowsGrid && !countsFewTiles(L, Axis) && canExceed(L.Grid[Axis], MaxGrid[Axis], P))
        Add(L.Grid[Axis], Interval::atLeast(MaxGrid[Axis] + 1),
            formatv(Unbounded, "grid", AxisNames[Axis], MaxGrid[Axis]),
            [&] { return moveToGridX(*this, L, P, Axis); });
    for (auto [Axis, Side] : enumerate(L.Block))
      if (KnowsBlock && !dividesItems(Side, L) && canExceed(Side, MaxBlock[Axis], P) &&
          isSizeOfData(Side, L, P))
        Add(Side, Interval::atLeast(MaxBlock[Axis] + 1),
            formatv(Unbounded, "block", AxisNames[Axis], MaxBlock[Axis]),
            [&] { return splitBlock(*this, L, P, MaxBlockThreads); });
    if (worksOutSharedBytes(L) && !growsWithBlock(L)) {
      if (!Shared)
        Shared.emplace(*this);
      if (const std::optional<int64_t> Limit = Shared->defaultLimit(L, P);
          Limit && canExceed(L.SharedBytes, *Limit, P))
        Add(L.SharedBytes, Interval::atLeast(*Limit + 1),
            formatv(
                "nothing bounds the dynamic shared memory, and the launch fails above {0} bytes",
                *Limit),
            [] { return std::optional<Repair>(); });
    }
    // A branch that leaves a size large is often a bound that cannot be seen. One that leaves it
    // zero is not.
    const Paths Needed = D ? Paths::Every : Paths::One;
    // A number that paths were merged into still has the bounds that they all had.
    for (unsigned Axis : {1, 2})
      if (!D && isObscure(L.Grid[Axis]) && P.range(L.Grid[Axis]).Max > MaxGrid[Axis])
        abstain();
    for (unsigned Axis : {0, 1, 2})
      if (!D && KnowsGrid && canBeZero(L.Grid[Axis], P))
        Add(L.Grid[Axis], Interval::only(0),
            formatv("the grid's size in {0} can be zero, and then the launch fails",
                    AxisNames[Axis]),
            [&] { return skipEmptyGrid(*this, L, Axis); });
    // What Clang could not read may be a constant or a bound.
    if (!D || threads::hasErrors(L.Stack->Function))
      return;
    if (const Stmt *Caller = callThatNamesKernel(L)) {
      D->Where = Caller->getSourceRange();
      D->Notes.push_back(
          {L.Site->getBeginLoc(), formatv("'{0}' is launched here", plainName(L.Kernel))});
      D->Fix.reset();
    }
    addReplay(*this, *D, L, P, Replay::Failure::Launch, Goal);
    report(std::move(*D), Needed);
  }

  std::optional<SharedMemoryFaults> Shared;
};

} // namespace

CUTIDY_DEFINE_CHECK(LaunchUnbounded)

} // namespace cutidy
