// Looks for values of a few unknowns that a path allows, near the ones that are wished for.
//
// It does not prove anything. Silence needs no proof, and a solver is too slow for an editor.

#pragma once

#include "checks/symbolic/Valuation.h"

namespace cutidy {

class WitnessSearch {
public:
  /// `Wanted` gains the symbols that the conditions tie to its own, up to `MaxSymbols` in all.
  WitnessSearch(const Selections &Merges, SymbolSet &Wanted, size_t MaxSymbols,
                llvm::ArrayRef<Condition> Conditions, llvm::ArrayRef<const Choice *> Choices);

  /// A value that a term must have, if it can be evaluated.
  void require(const Term *Of, Interval Within);
  /// Whether a test of this symbol's remainder could not be evaluated, and may exclude a value.
  bool isInDoubt(const Atom *Symbol) const { return Doubtful.contains(Symbol); }

  void doubt(const SymbolSet &Tested) { Doubtful.insert_range(Tested); }

  /// A round size, and a little more to make it ragged. Either gives way to the conditions.
  struct Wish {
    int64_t Round, Excess = 0;
  };
  std::optional<Valuation> find(llvm::function_ref<Wish(unsigned Index)> Wished);
  /// Whether the last search ended for want of steps. Other wishes mostly end the same way.
  bool ranOut() const { return RanOut; }
  size_t work() const { return Work + Empty.Steps; }

private:
  /// What can be tested once the symbols up to one have their values.
  struct Tests {
    llvm::SmallVector<Condition, 2> Conditions;
    llvm::SmallVector<const Choice *, 0> Choices;
    Interval Range;
  };

  Tests *testsAfter(const SymbolSet &Used);
  llvm::SmallSetVector<int64_t, 32> candidates(Valuation &Tried, unsigned Index, Wish For) const;
  bool extend(Valuation &Tried, unsigned Index, llvm::function_ref<Wish(unsigned)> Wished,
              size_t &Steps) const;

  Valuation Empty;
  const SymbolSet &Symbols;
  std::vector<Tests> BySymbol;
  SymbolSet Doubtful;
  size_t Work = 0;
  bool IsImpossible = false, RanOut = false;
};

} // namespace cutidy
