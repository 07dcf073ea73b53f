// Values for the unknowns, and what terms and conditions come to under them.

#pragma once

#include "checks/symbolic/Term.h"
#include "llvm/ADT/SetVector.h"

namespace cutidy {

struct Condition {
  const Term *Of;
  Interval Within;
};

/// One of two sets of conditions held, on paths that were then merged. Intervals alone would turn
/// `n == 256 || n == 512` into all that lies between, and so allow false witnesses.
struct Choice {
  struct Side {
    llvm::ArrayRef<Condition> Conditions;
    llvm::ArrayRef<const Choice *> Choices;
  };
  std::array<Side, 2> Sides;
};

/// What a merged symbol is on each side of a choice.
struct Selection {
  const Choice *By; ///< Null if the user may have chosen it, so that it is as free as an input.
  std::array<const Term *, 2> Values;
};
using Selections = llvm::DenseMap<const Atom *, Selection>;

using SymbolSet = llvm::SmallSetVector<const Atom *, 8>;

class Valuation {
public:
  explicit Valuation(const Selections &Merges) : Merges(&Merges) {}

  llvm::SmallDenseMap<const Atom *, int64_t, 16> Chosen;
  /// Merges within merges can take very long to unfold. Past this many steps they are unknown, so
  /// that an answer is no longer to be trusted.
  static constexpr size_t MaxSteps = 20'000;
  mutable size_t Steps = 0;
  bool isSpent() const { return Steps > MaxSteps; }

  /// Nothing if it depends on a symbol with no value, or cannot be evaluated.
  std::optional<int64_t> valueOf(const Term *T) const { return afresh().valueOf(T, 0); }
  /// These are false only if the values rule it out.
  bool allows(const Condition &Tested) const { return afresh().truthOf(Tested, 0).value_or(true); }
  bool allows(const Choice &Made) const { return afresh().truthOf(Made, 0).value_or(true); }

  /// Adds the symbols that it takes to evaluate the term. Returns false if they are not enough.
  bool collect(const Term *T, SymbolSet &Into) const { return afresh().collect(T, Into, 0); }
  bool collect(const Choice &Made, SymbolSet &Into) const {
    return afresh().collect(Made, Into, 0);
  }

private:
  /// `Chosen` may change between two questions.
  const Valuation &afresh() const {
    Unfolded.clear();
    return *this;
  }
  template <typename Answer>
  std::optional<int64_t> once(const void *Merge, unsigned Depth, Answer Unfold) const;
  std::optional<int64_t> valueOfMerged(const Atom &Symbol, unsigned Depth) const;
  std::optional<int64_t> valueOf(const Term *T, unsigned Depth) const;
  std::optional<int64_t> valueOf(const Atom &A, unsigned Depth) const;
  std::optional<bool> truthOf(const Condition &Tested, unsigned Depth) const;
  std::optional<bool> truthOf(const Choice::Side &Taken, unsigned Depth) const;
  std::optional<bool> truthOf(const Choice &Made, unsigned Depth) const;
  bool collect(const Term *T, SymbolSet &Into, unsigned Depth) const;
  bool collect(const Choice &Made, SymbolSet &Into, unsigned Depth) const;

  const Selections *Merges;
  /// What each merged symbol and each choice has come to, by depth, in the present question.
  mutable llvm::DenseMap<std::pair<const void *, unsigned>, std::optional<int64_t>> Unfolded;
};

} // namespace cutidy
