#include "checks/symbolic/WitnessSearch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace cutidy {

static constexpr size_t MaxSteps = 1500;

static bool testsRemainder(const Term *T) {
  return any_of(T->Parts, [](const Term::Part &P) {
    return P.Of->Op == Atom::Remainder || P.Of->Op == Atom::Opaque || P.Of->Op == Atom::Quotient ||
           any_of(P.Of->Operands, testsRemainder);
  });
}

WitnessSearch::WitnessSearch(const Selections &Merges, SymbolSet &Wanted, size_t MaxSymbols,
                             ArrayRef<Condition> Conditions, ArrayRef<const Choice *> Choices)
    : Empty(Merges), Symbols(Wanted) {
  std::vector<std::pair<SymbolSet, bool>> Uses(Conditions.size() + Choices.size());
  for (auto [Index, Use] : enumerate(Uses))
    Use.second = Index < Conditions.size()
                     ? Empty.collect(Conditions[Index].Of, Use.first) ||
                           !testsRemainder(Conditions[Index].Of)
                     : (Empty.collect(*Choices[Index - Conditions.size()], Use.first), true);
  auto IsWanted = [&](const Atom *Symbol) { return Wanted.contains(Symbol); };
  // Twice, for `n == rows * width` and then `width % 32 == 0`.
  for (int Round = 0; Round < 2; ++Round)
    for (const auto &[Used, IsClear] : Uses)
      if (any_of(Used, IsWanted) && Wanted.size() + Used.size() <= MaxSymbols)
        Wanted.insert_range(Used);

  BySymbol.resize(Wanted.size());
  for (auto [Symbol, Own] : zip(Wanted, BySymbol))
    Own.Range = Symbol->Bounds;
  for (auto [Index, Use] : enumerate(Uses)) {
    const auto &[Used, IsClear] = Use;
    if (none_of(Used, IsWanted))
      continue;
    if (!IsClear || !all_of(Used, IsWanted))
      Doubtful.insert_range(Used);
    Tests *Own = testsAfter(Used);
    if (Index >= Conditions.size())
      Own->Choices.push_back(Choices[Index - Conditions.size()]);
    else if (const Atom *Alone = Conditions[Index].Of->asAtom(); Alone && IsWanted(Alone))
      Own->Range = Own->Range.meet(Conditions[Index].Within);
    else
      Own->Conditions.push_back(Conditions[Index]);
  }
}

WitnessSearch::Tests *WitnessSearch::testsAfter(const SymbolSet &Used) {
  for (size_t Index = Symbols.size(); Index--;)
    if (Used.contains(Symbols[Index]))
      return &BySymbol[Index];
  return nullptr;
}

void WitnessSearch::require(const Term *Of, Interval Within) {
  SymbolSet Used;
  Empty.collect(Of, Used);
  if (Tests *Own = testsAfter(Used))
    Own->Conditions.push_back({Of, Within});
  else
    IsImpossible |= !Empty.allows({Of, Within});
}

SmallSetVector<int64_t, 32> WitnessSearch::candidates(Valuation &Tried, unsigned Index,
                                                      Wish For) const {
  const Tests &Own = BySymbol[Index];
  SmallSetVector<int64_t, 32> Found;
  auto Offer = [&](int64_t Value) {
    if (Own.Range.contains(Value))
      Found.insert(Value);
  };
  int64_t Round = For.Round;
  if (Own.Range.Min > Round / 2 && Own.Range.Min > 1 && Own.Range.Min < int64_t(1) << 40)
    Round = 2 * static_cast<int64_t>(bit_ceil<uint64_t>(Own.Range.Min));
  Offer(Round + For.Excess);
  // A size that must be a multiple of something may still be no multiple of the block.
  for (int64_t Excess : {4, 8, 32, 128})
    if (For.Excess)
      Offer(Round + Excess);
  Offer(Round);

  // An equation that is linear in this symbol is solved from two values.
  auto Solve = [&](const Condition &Tested) {
    const std::optional<int64_t> Target = Tested.Within.constant();
    Tried.Chosen[Symbols[Index]] = 0;
    const std::optional<int64_t> AtZero = Target ? Tried.valueOf(Tested.Of) : std::nullopt;
    if (!AtZero)
      return;
    Tried.Chosen[Symbols[Index]] = 1;
    const std::optional<int64_t> AtOne = Tried.valueOf(Tested.Of);
    if (AtOne && *AtOne != *AtZero && (*Target - *AtZero) / (*AtOne - *AtZero) > 0)
      Offer((*Target - *AtZero) / (*AtOne - *AtZero));
  };
  for_each(Own.Conditions, Solve);
  for (const Choice *Made : Own.Choices)
    for (const Choice::Side &Each : Made->Sides)
      for_each(Each.Conditions, Solve);
  for (int64_t Smaller = bit_floor<uint64_t>(std::max<int64_t>(Round - 1, 1)); Smaller > 1;
       Smaller /= 2) {
    Offer(Smaller + (For.Excess ? std::min(For.Excess, Smaller / 2) | 1 : 0));
    Offer(Smaller);
  }
  Offer(2 * Round + For.Excess);
  // The ends of a range are what is left for a flag, or for a symbol that a test has pinned.
  for (int64_t End : {Own.Range.Max, Own.Range.Min})
    if (Found.empty() || Own.Range.Max <= 1)
      Offer(std::abs(std::max(End, -INT64_MAX)) < int64_t(1) << 40 ? End : 0);
  return Found;
}

bool WitnessSearch::extend(Valuation &Tried, unsigned Index, function_ref<Wish(unsigned)> Wished,
                           size_t &Steps) const {
  if (Index == Symbols.size())
    return true;
  const Tests &Own = BySymbol[Index];
  // No one symbol may use up the steps, since the fault may lie with an earlier one.
  const size_t Until = Steps + (MaxSteps - std::min(Steps, MaxSteps)) / (Index ? 2 : 1);
  for (int64_t Value : candidates(Tried, Index, Wished(Index))) {
    if (++Steps > Until || Tried.isSpent())
      break;
    Tried.Chosen[Symbols[Index]] = Value;
    if (all_of(Own.Conditions, [&](const Condition &Each) { return Tried.allows(Each); }) &&
        all_of(Own.Choices, [&](const Choice *Each) { return Tried.allows(*Each); }) &&
        extend(Tried, Index + 1, Wished, Steps))
      return true;
  }
  Tried.Chosen.erase(Symbols[Index]);
  return false;
}

std::optional<Valuation> WitnessSearch::find(function_ref<Wish(unsigned)> Wished) {
  Valuation Tried = Empty;
  Tried.Steps = 0;
  size_t Steps = 0;
  SmallVector<Wish, 16> Wishes;
  auto Remembered = [&](unsigned Index) {
    if (Index == Wishes.size())
      Wishes.push_back(Wished(Index));
    return Wishes[Index];
  };
  const bool IsFound =
      !IsImpossible && !Empty.isSpent() && extend(Tried, 0, Remembered, Steps) && !Tried.isSpent();
  RanOut = Tried.isSpent();
  Work += Steps + std::exchange(Tried.Steps, 0);
  return IsFound ? std::optional(std::move(Tried)) : std::nullopt;
}

} // namespace cutidy
