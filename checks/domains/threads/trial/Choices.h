// What the conditions of merged paths were, which a witness must still meet.

#pragma once

#include "checks/engine/Domain.h"
#include "checks/symbolic/Valuation.h"

namespace cutidy {

struct ChoiceList {
  const Choice *Made;
  const ChoiceList *Earlier;
  unsigned Length;
};

class Choices : public PathDomain<const ChoiceList *> {
public:
  using PathDomain::PathDomain;

  Selections Merges;

  /// A witness gives the symbol this value, which nothing else may rely on.
  void noteUsualValue(const Atom *Symbol, const Term *Usual);
  /// Code that was not followed made this symbol from the symbols of that term.
  void noteSource(const Atom *Made, const Term *From);
  void collectSources(const Term *T, SymbolSet &Into) const;

private:
  using List = const ChoiceList *;

  llvm::StringRef name() const override { return "choices"; }
  void beginJoin(State &Result, const State &A, const State &B, Join How) override;
  void noteMerged(const Atom &Either, const Term *X, const Term *Y) override;
  List join(const List &Into, const List &, Join) override { return Into; }
  List forget(const List &Before) override { return Before; }
  void print(llvm::raw_ostream &OS, const List &Now) const override;

  llvm::DenseSet<const Atom *> Options; ///< Merged symbols that are an input on some path.
  const Choice *Joining = nullptr;
  llvm::SmallVector<const Term *, 4> Tested; ///< By only one of the paths that are being merged.
  llvm::DenseMap<const Atom *, llvm::SmallVector<const Atom *, 2>> Sources;
};

} // namespace cutidy
