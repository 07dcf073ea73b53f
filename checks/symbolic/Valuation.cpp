#include "checks/symbolic/Valuation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace cutidy {

/// Of merges within merges. Each level may double the work.
static constexpr unsigned MaxDepth = 5;

/// Gives the value that a type with these bounds holds.
static int64_t narrowed(int64_t N, Interval Bounds) {
  if (Bounds.contains(N) || Bounds.Max == INT64_MAX)
    return N;
  const uint64_t Span = static_cast<uint64_t>(Bounds.Max) - Bounds.Min + 1;
  return Bounds.Min + static_cast<int64_t>((static_cast<uint64_t>(N) - Bounds.Min) % Span);
}

static std::optional<int64_t> applied(Operation Does, int64_t A, int64_t B) {
  int64_t Result = 0;
  switch (Does) {
  case Operation::Sum:
    return AddOverflow(A, B, Result) ? std::nullopt : std::optional(Result);
  case Operation::Product:
    return MulOverflow(A, B, Result) ? std::nullopt : std::optional(Result);
  case Operation::BitAnd:
    return A & B;
  case Operation::BitOr:
    return A | B;
  case Operation::BitXor:
    return A ^ B;
  case Operation::ShiftLeft:
    return B >= 0 && B < 62 ? applied(Operation::Product, A, int64_t(1) << B) : std::nullopt;
  case Operation::ShiftRight:
    return B >= 0 && B < 64 ? std::optional(A >> B) : std::nullopt;
  default:
    return std::nullopt;
  }
}

template <typename Answer>
std::optional<int64_t> Valuation::once(const void *Merge, unsigned Depth, Answer Unfold) const {
  if (auto Known = Unfolded.find({Merge, Depth}); Known != Unfolded.end())
    return Known->second;
  if (Depth >= MaxDepth || ++Steps > MaxSteps)
    return std::nullopt;
  const std::optional<int64_t> Result = Unfold();
  return Unfolded[{Merge, Depth}] = Result;
}

std::optional<int64_t> Valuation::valueOfMerged(const Atom &Symbol, unsigned Depth) const {
  auto Merged = Merges->find(&Symbol);
  if (Merged == Merges->end() || !Merged->second.By)
    return std::nullopt;
  return once(&Symbol, Depth, [&]() -> std::optional<int64_t> {
    const auto &[By, Values] = Merged->second;
    const std::optional<bool> First = truthOf(By->Sides[0], Depth + 1),
                              Second = truthOf(By->Sides[1], Depth + 1);
    // If both sides are possible, something was tested that left no condition.
    if (First.value_or(true) == Second.value_or(true))
      return std::nullopt;
    return valueOf(Values[Second.value_or(true)], Depth + 1);
  });
}

std::optional<int64_t> Valuation::valueOf(const Atom &A, unsigned Depth) const {
  if (A.Op == Atom::Symbol) {
    if (auto Found = Chosen.find(&A); Found != Chosen.end())
      return Found->second;
    return valueOfMerged(A, Depth);
  }
  SmallVector<int64_t, 4> Operands;
  for (const Term *Each : A.Operands) {
    const std::optional<int64_t> Value = valueOf(Each, Depth);
    if (!Value)
      return std::nullopt;
    Operands.push_back(*Value);
  }
  switch (A.Op) {
  case Atom::Product: {
    std::optional<int64_t> All = 1;
    for (int64_t Factor : Operands)
      All = All ? applied(Operation::Product, *All, Factor) : All;
    return All;
  }
  case Atom::Quotient:
  case Atom::Remainder:
    if (Operands[1] <= 0)
      return std::nullopt;
    return A.Op == Atom::Quotient ? Operands[0] / Operands[1] : Operands[0] % Operands[1];
  case Atom::Minimum:
    return std::min(Operands[0], Operands[1]);
  case Atom::Maximum:
    return std::max(Operands[0], Operands[1]);
  case Atom::IsZero:
    return Operands[0] == 0;
  case Atom::IsPositive:
    return Operands[0] > 0;
  default:
    return A.Does == Operation::Literal  ? static_cast<int64_t>(A.Bits)
           : A.Does == Operation::Narrow ? narrowed(Operands[0], A.Bounds)
                                         : applied(A.Does, Operands[0], Operands[1]);
  }
}

std::optional<int64_t> Valuation::valueOf(const Term *T, unsigned Depth) const {
  int64_t Sum = T->Constant;
  for (const Term::Part &P : T->Parts) {
    std::optional<int64_t> Value = valueOf(*P.Of, Depth);
    if (!Value || MulOverflow(*Value, P.Coefficient, *Value) || AddOverflow(Sum, *Value, Sum))
      return std::nullopt;
  }
  return Sum;
}

std::optional<bool> Valuation::truthOf(const Condition &Tested, unsigned Depth) const {
  const std::optional<int64_t> Value = valueOf(Tested.Of, Depth);
  return Value ? std::optional(Tested.Within.contains(*Value)) : std::nullopt;
}

std::optional<bool> Valuation::truthOf(const Choice::Side &Taken, unsigned Depth) const {
  std::optional<bool> All = true;
  auto Fails = [&](std::optional<bool> Truth) {
    All = Truth ? All : std::nullopt;
    return Truth == false;
  };
  if (any_of(Taken.Conditions,
             [&](const Condition &Each) { return Fails(truthOf(Each, Depth)); }) ||
      any_of(Taken.Choices, [&](const Choice *Each) { return Fails(truthOf(*Each, Depth + 1)); }))
    return false;
  return All;
}

std::optional<bool> Valuation::truthOf(const Choice &Made, unsigned Depth) const {
  const std::optional<int64_t> Holds = once(&Made, Depth, [&]() -> std::optional<bool> {
    const std::optional<bool> First = truthOf(Made.Sides[0], Depth);
    if (First == true)
      return true;
    const std::optional<bool> Second = truthOf(Made.Sides[1], Depth);
    return Second == true || First == false ? Second : std::nullopt;
  });
  return Holds ? std::optional(*Holds != 0) : std::nullopt;
}

bool Valuation::collect(const Term *T, SymbolSet &Into, unsigned Depth) const {
  bool Suffice = true;
  T->anySymbol([&](const Atom &Symbol) {
    auto Merged = Depth < MaxDepth ? Merges->find(&Symbol) : Merges->end();
    if (Merged != Merges->end() && Merged->second.By) {
      Suffice &= once(&Symbol, Depth, [&] {
                   collect(*Merged->second.By, Into, Depth + 1);
                   const bool First = collect(Merged->second.Values[0], Into, Depth + 1);
                   return collect(Merged->second.Values[1], Into, Depth + 1) && First;
                 }) == 1;
    } else if (Merged == Merges->end() && Symbol.isMerged()) {
      Suffice = false;
    } else if (Symbol.From != Provenance::Status) {
      Into.insert(&Symbol);
    }
    return false;
  });
  return Suffice;
}

bool Valuation::collect(const Choice &Made, SymbolSet &Into, unsigned Depth) const {
  return once(&Made, Depth, [&] {
           bool Suffice = true;
           for (const Choice::Side &Each : Made.Sides) {
             for (const Condition &Tested : Each.Conditions)
               Suffice &= collect(Tested.Of, Into, Depth + 1);
             for (const Choice *Inner : Each.Choices)
               Suffice &= collect(*Inner, Into, Depth + 1);
           }
           return Suffice;
         }) == 1;
}

} // namespace cutidy
