#include "checks/FactCheck.h"
#include "checks/fixes/Ranges.h"
#include "checks/launch/Limits.h"
#include "checks/launch/Reshape.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

/// Whether the range that the analysis has for it may be wider than the truth.
bool isBlurred(const Term *T) {
  return llvm::any_of(T->Parts, [](const Term::Part &Part) {
    return Part.Of->IsMerged ||
           llvm::is_contained({Atom::Minimum, Atom::Remainder, Atom::Opaque}, Part.Of->Op) ||
           llvm::any_of(Part.Of->Operands, isBlurred);
  });
}

bool isRunTimeSize(const Value &V, const Path &P) {
  return V.isInteger() && !P.constant(V) && !isBlurred(V.Number);
}

bool isUnbounded(const Value &V, const Path &P, int64_t Limit) {
  Interval Size = P.range(V);
  return isRunTimeSize(V, P) && Size.Min <= Limit && Size.Max > Limit;
}

class LaunchUnbounded : public FactCheck {
public:
  using FactCheck::FactCheck;

private:
  void onLaunch(const Launch &L, const Path &P) override {
    SourceRange Where = L.Site->getSourceRange();
    for (auto [Axis, Side] : enumerate(L.Block))
      if (isUnbounded(Side, P, MaxBlock[Axis]))
        return report(
            {Where,
             formatv("nothing bounds the block's size in {0}, and the launch fails above {1}",
                     AxisNames[Axis], MaxBlock[Axis]),
             P.history(Side), splitBlock(*this, L, P, MaxBlockThreads)});
    for (unsigned Axis : {1, 2})
      if (isUnbounded(L.Grid[Axis], P, MaxGrid[Axis]))
        return report(
            {Where,
             formatv("nothing bounds the grid's size in {0}, and the launch fails above {1}",
                     AxisNames[Axis], MaxGrid[Axis]),
             P.history(L.Grid[Axis]), moveToGridX(*this, L, P, Axis)});
    for (auto [Axis, Side] : enumerate(L.Grid))
      if (isRunTimeSize(Side, P) && P.range(Side).contains(0))
        return report({Where,
                       formatv("the grid's size in {0} can be zero, and then the launch fails",
                               AxisNames[Axis]),
                       P.history(Side), skipEmptyGrid(*this, L, Axis)});
  }
};

} // namespace

CUTIDY_DEFINE_CHECK(LaunchUnbounded)

} // namespace cutidy
