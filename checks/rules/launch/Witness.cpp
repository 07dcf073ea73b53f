#include "checks/rules/launch/Witness.h"
#include "checks/domains/allocations/CallerSizes.h"
#include "checks/domains/threads/trial/Choices.h"
#include "checks/engine/Store.h"
#include "llvm/ADT/MapVector.h"

namespace cutidy {
namespace {

constexpr size_t MaxInputs = 12, MaxMerges = 64, MaxChoices = 16;
constexpr unsigned LargestPower = 40;
constexpr int64_t UsualBlock = 256;
/// A grid that is too long only for more items than this has been folded to be long enough.
constexpr int64_t MostItems = INT64_C(3) << 30;
/// Code in sight that passes a number on has mostly limited it to less, if only by a texture's
/// size.
constexpr int64_t MostOfUnopened = INT64_C(1) << 18;
const Selections NoMerges;

/// Whether each difference of inputs in it is a count too, as `end - begin` is. Bit operations are
/// more often a rounding or a power of two than a count.
bool isCount(const Term *T, const Valuation &Given) {
  auto Adds = [](const Term::Part &Part) { return Part.Coefficient > 0; };
  if (llvm::any_of(T->Parts, Adds) && !llvm::all_of(T->Parts, Adds) &&
      Given.valueOf(T).value_or(0) < T->Constant)
    return false;
  return llvm::all_of(T->Parts, [&](const Term::Part &Part) {
    return Part.Of->Op != Atom::Opaque && llvm::all_of(Part.Of->Operands, [&](const Term *Inner) {
             return isCount(Inner, Given);
           });
  });
}

class Search {
public:
  /// `Callers` is null to take the parameters for free.
  Search(const Value &Size, const PathView &P, CallerSizes *Callers)
      : Size(Size.Number), P(P), Merged(P.store().domain<Choices>()), Callers(Callers) {
    if (!Size.isInteger() || P.constant(Size) || (Callers && !Callers->allow(P)) ||
        !trace(Size.Number) || Inputs.size() > MaxInputs)
      Inputs.clear();
  }

  const SymbolSet &inputs() const { return Inputs; }
  Interval allowed(const Atom &Input) const { return rangeOf(Input).meet(Interval::atLeast(0)); }
  int64_t nearest(const Atom &Input, int64_t Wanted) const {
    const Interval Within = rangeOf(Input);
    return std::clamp(Wanted, Within.Min, Within.Max);
  }

  /// Whether the size is in `Bad` when one input has this value, and the others theirs.
  bool reaches(Interval Bad, const Atom &Chosen, int64_t Given,
               llvm::function_ref<int64_t(const Atom &)> Other) {
    Tried = Valuation(NoMerges);
    for (const Atom *Input : Inputs)
      Tried.Chosen[Input] = nearest(*Input, Input == &Chosen ? Given : Other(*Input));
    for (auto [Either, Was] : Traced) {
      const std::optional<int64_t> Is = Tried.valueOf(Was);
      if (!Is || !isCount(Was, Tried))
        return false;
      Tried.Chosen[Either] = *Is;
    }
    const std::optional<int64_t> Result = Tried.valueOf(Size);
    const int64_t Taken = Tried.Chosen.lookup(&Chosen);
    return Result && Bad.contains(*Result) && isCount(Size, Tried) && fitsChoices() &&
           llvm::all_of(tests(), [&](const Condition &Test) { return passes(Test, Taken); }) &&
           llvm::none_of(Judged, [&](const Atom *Symbol) { return isOwn(*Symbol); });
  }

  /// The values of the last call of reaches().
  Valuation Tried{NoMerges};

private:
  Interval rangeOf(const Atom &Input) const {
    return P.range(Input.Alone).meet(Callers ? Callers->passedFor(Input) : Interval());
  }

  /// Finds the inputs behind a term. Of two paths that were merged it takes one.
  bool trace(const Term *T) {
    return !T->anySymbol([&](const Atom &Symbol) {
      if (!Symbol.isMerged())
        Inputs.insert(&Symbol);
      return Symbol.isMerged() ? !Traced.contains(&Symbol) && !traceMerged(Symbol)
                               : Symbol.From == Provenance::Status || allowed(Symbol).empty();
    });
  }

  bool traceMerged(const Atom &Either) {
    const auto Found = Merged.Merges.find(&Either);
    if (Found == Merged.Merges.end() || !Found->second.By || ++Merges > MaxMerges)
      return false;
    const auto &[By, Values] = Found->second;
    for (unsigned Side : {0, 1}) {
      if (Sides.lookup_or(By, Side) != Side || Values[Side]->isConstant())
        continue;
      auto Before = std::tuple(Inputs, Traced, Sides);
      if (trace(Values[Side])) {
        Traced.insert({&Either, Values[Side]});
        Sides[By] = Side;
        return true;
      }
      std::tie(Inputs, Traced, Sides) = std::move(Before);
    }
    return false;
  }

  bool isOwn(const Atom &Symbol) const {
    return Inputs.contains(&Symbol) || Traced.contains(&Symbol);
  }

  bool fitsChoices() const {
    const ChoiceList *Each = Merged.of(P.state());
    for (size_t Seen = 0; Each && Seen < MaxChoices; Each = Each->Earlier, ++Seen)
      if (!Tried.allows(*Each->Made))
        return false;
    return true;
  }

  llvm::ArrayRef<Condition> tests() {
    if (!Tests) {
      Tests.emplace();
      for (const auto &[Tested, Within] : P.state().Constraints)
        Tests->push_back({Tested, *Within});
      for (auto [By, Side] : Sides)
        llvm::append_range(*Tests, By->Sides[Side].Conditions);
      // A verdict of unseen code on an input, such as `fits(n)`, may exclude any value of it.
      for (const Condition &Test : *Tests)
        if (const Atom *Verdict = Test.Of->asAtom();
            Verdict && Verdict->Op == Atom::Symbol && Verdict->Bounds == Interval{0, 1})
          Merged.collectSources(Test.Of, Judged);
      llvm::erase_if(*Tests, [&](const Condition &Test) {
        return !Test.Of->anySymbol([&](const Atom &Symbol) { return isOwn(Symbol); });
      });
    }
    return *Tests;
  }

  /// An unknown that is no part of the size is small, unless it was found equal to something.
  bool passes(const Condition &Test, int64_t Given) {
    const Atom *Single = Test.Of->asAtom();
    const bool IsEquality = Test.Within.constant() && !(Single && Single->Op == Atom::IsPositive) &&
                            !(Single && Single->Op == Atom::IsZero && Test.Within.Min == 0);
    return llvm::any_of(std::array<int64_t, 3>{1, 0, UsualBlock}, [&](int64_t Small) {
      const bool CanMatch = Test.Of->anySymbol([&](const Atom &Other) {
        if (isOwn(Other))
          return false;
        Tried.Chosen[&Other] = nearest(Other, Small);
        return IsEquality && P.range(Other.Alone).contains(Given);
      });
      return CanMatch || Tried.allows(Test);
    });
  }

  const Term *Size;
  const PathView &P;
  const Choices &Merged;
  CallerSizes *Callers;
  SymbolSet Inputs, Judged;
  /// What each merged symbol was on the path that is taken, those that others rest on first.
  llvm::SmallMapVector<const Atom *, const Term *, 4> Traced;
  llvm::SmallDenseMap<const Choice *, unsigned> Sides;
  size_t Merges = 0;
  std::optional<std::vector<Condition>> Tests;
};

/// The callers are asked only once there is something to ask about.
template <typename Attempt> auto forCallers(const PathView &P, Attempt Try) {
  const auto Free = Try(nullptr);
  return Free ? Try(&P.store().domain<CallerSizes>()) : Free;
}

} // namespace

bool isObscure(const Value &Size) {
  return !Size.isInteger() || Size.Number->anySymbol([](const Atom &Symbol) {
    return Symbol.isMerged() || Symbol.From == Provenance::Status;
  });
}

bool canBeZero(const Value &Size, const PathView &P) {
  if (isObscure(Size) || !P.range(Size).contains(0))
    return false;
  return forCallers(P, [&](CallerSizes *Callers) {
    Search Try(Size, P, Callers);
    for (const Atom *Input : Try.inputs())
      for (int64_t Above : {0, 1})
        for (int64_t Others : {INT64_C(1), UsualBlock})
          if ((!Callers || Callers->isOpen(*Input)) &&
              Try.reaches(Interval::only(0), *Input, Try.allowed(*Input).Min + Above,
                          [&](const Atom &) { return Others; }))
            return true;
    return false;
  });
}

bool canExceed(const Value &Size, int64_t Limit, const PathView &P) {
  if (const Interval Known = P.range(Size); Known.Min > Limit || Known.Max <= Limit)
    return false;
  return forCallers(P, [&](CallerSizes *Callers) {
    Search Try(Size, P, Callers);
    auto MayHave = [&](const Atom &Input, int64_t Given) {
      return !Callers || Callers->isOpen(Input) ||
             (Given <= MostOfUnopened && Callers->mayBeLarge(Input));
    };
    auto One = [](const Atom &) { return INT64_C(1); };
    // Inputs that tests have bounded may be at their bounds together.
    auto Bound = [&](const Atom &Input) {
      const int64_t Most = Try.allowed(Input).Max;
      return Most < INT32_MAX ? Most : 1;
    };
    for (const Atom *Input : Try.inputs())
      for (int64_t Power = 1; Power <= MostItems; Power *= 2)
        // Round, odd and much divisible values, for the tests of remainders.
        for (int64_t Given : {Power, Power + 1, 105 * Power})
          if (Given <= MostItems && MayHave(*Input, Given) &&
              (Try.reaches(Interval::atLeast(Limit + 1), *Input, Given, One) ||
               Try.reaches(Interval::atLeast(Limit + 1), *Input, Given, Bound)))
            return true;
    return false;
  });
}

std::optional<Valuation> growUntilAbove(const Term *Size, int64_t Limit, const PathView &P) {
  return forCallers(P, [&](CallerSizes *Callers) -> std::optional<Valuation> {
    Search Try(Value::integer(Size), P, Callers);
    for (unsigned Power = 0; !Try.inputs().empty() && Power <= LargestPower; ++Power) {
      const int64_t Given = INT64_C(1) << Power;
      if (Try.reaches(Interval::atLeast(Limit + 1), *Try.inputs().front(), Given,
                      [&](const Atom &) { return Given; }))
        return Try.Tried;
    }
    return std::nullopt;
  });
}

} // namespace cutidy
