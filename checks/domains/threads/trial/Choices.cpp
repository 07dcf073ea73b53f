#include "checks/domains/threads/trial/Choices.h"
#include "checks/engine/Difference.h"

namespace cutidy {

static constexpr size_t MaxSources = 8, MaxTested = 64;

static unsigned lengthOf(const ChoiceList *List) { return List ? List->Length : 0; }

/// Whether the paths are the two sides of one test and no more, so that one of them always holds.
static bool areOpposite(const Guess *A, const Guess *B) {
  return A && B && A->Earlier == B->Earlier && A->Moment == B->Moment && A->Side + B->Side == 1;
}

void Choices::beginJoin(State &Result, const State &A, const State &B, Join How) {
  std::array<List, 2> Own{of(A), of(B)};
  std::array<llvm::SmallVector<const Choice *, 4>, 2> Made;
  while (Own[0] != Own[1]) {
    const bool Side = lengthOf(Own[0]) < lengthOf(Own[1]);
    Made[Side].push_back(Own[Side]->Made);
    Own[Side] = Own[Side]->Earlier;
  }
  Joining = nullptr;
  Tested.clear();
  std::array<llvm::SmallVector<Condition, 4>, 2> Held;
  forEachDifference(A.Constraints, B.Constraints, [&](const Term *Core, auto *InA, auto *InB) {
    Tested.push_back(Core);
    for (auto [Into, Within] : llvm::zip(Held, std::array{InA, InB}))
      if (Within)
        Into.push_back({Core, *Within});
    return Tested.size() < MaxTested;
  });
  // What the turns of a loop tested is of no use after it.
  if (How == Join::Branches && Tested.size() < MaxTested) {
    Choice Both;
    for (unsigned Side : {0, 1})
      Both.Sides[Side] = {Values.keepAll<Condition>(Held[Side]),
                          Values.keepAll<const Choice *>(Made[Side])};
    Joining = Values.keep(Both);
    const bool AlwaysHolds =
        (Made[0].empty() && Held[0].empty()) || (Made[1].empty() && Held[1].empty()) ||
        (Made[0].empty() && Made[1].empty() && areOpposite(A.Guesses, B.Guesses));
    if (!AlwaysHolds)
      Own[0] = Values.keep(ChoiceList{Joining, Own[0], lengthOf(Own[0]) + 1});
  }
  set(Result, Own[0]);
}

void Choices::noteMerged(const Atom &Either, const Term *X, const Term *Y) {
  // An option that a loop over the command line may set, and that nothing has tested yet.
  auto IsChosen = [&](const Term *Side) {
    const Atom *Alone = Side->asAtom();
    return Alone && (Alone->From == Provenance::Input || Options.contains(Alone)) &&
           llvm::none_of(Tested, [&](const Term *Core) {
             return Core != Side &&
                    Core->anySymbol([&](const Atom &Each) { return &Each == Alone; });
           });
  };
  if (IsChosen(X) || IsChosen(Y))
    Options.insert(&Either);
  if (Joining)
    Merges[&Either] = {Joining, {X, Y}};
  else if (Options.contains(&Either))
    Merges[&Either] = {};
  if (!Joining)
    for (const Term *Core : llvm::ArrayRef(Tested).take_front(MaxSources))
      noteSource(&Either, Core);
}

void Choices::noteUsualValue(const Atom *Symbol, const Term *Usual) {
  const Condition Never{Values.Terms.constant(0), Interval::only(1)};
  const Choice Always{{Choice::Side{}, Choice::Side{Values.keepAll<Condition>(Never)}}};
  Merges[Symbol] = {Values.keep(Always), {Usual, Usual}};
}

void Choices::noteSource(const Atom *Made, const Term *From) {
  SymbolSet All;
  All.insert_range(Sources.lookup(Made));
  collectSources(From, All);
  From->anySymbol(
      [&](const Atom &Symbol) { return All.insert(&Symbol) && All.size() >= MaxSources; });
  Sources[Made].assign(All.begin(), All.begin() + std::min(All.size(), MaxSources));
}

void Choices::collectSources(const Term *T, SymbolSet &Into) const {
  T->anySymbol([&](const Atom &Symbol) {
    Into.insert_range(Sources.lookup(&Symbol));
    return false;
  });
}

void Choices::print(llvm::raw_ostream &OS, const List &Now) const { OS << lengthOf(Now); }

} // namespace cutidy
