// cuda-grid-coverage: a launch whose threads do not reach the end of the range that its kernel
// guards.

#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/rules/kernel/KernelCheck.h"
#include "checks/rules/kernel/Repairs.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

bool mentionsDivisionOf(const Term *T, const Term *Dividend) {
  return any_of(T->Parts, [&](const Term::Part &P) {
    const Atom &A = *P.Of;
    return ((A.Op == Atom::Quotient || A.Op == Atom::Remainder) && A.Operands[0] == Dividend) ||
           any_of(A.Operands,
                  [&](const Term *Inner) { return mentionsDivisionOf(Inner, Dividend); });
  });
}

/// The two members in `a.count / a.tile`, or in the like with another operator.
std::pair<const ValueDecl *, const ValueDecl *> membersIn(const Stmt *S, BinaryOperatorKind Op) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (!Binary || Binary->getOpcode() != Op)
    return {};
  const auto *Left = dyn_cast<MemberExpr>(withoutCasts(Binary->getLHS()));
  const auto *Right = dyn_cast<MemberExpr>(withoutCasts(Binary->getRHS()));
  if (!Left || !Right)
    return {};
  return {Left->getMemberDecl(), Right->getMemberDecl()};
}

/// A struct of parameters is often tested by the function that fills it in, and launched by
/// another.
bool dividesTestedMembers(const FunctionDecl *Launcher) {
  llvm::DenseSet<std::pair<const ValueDecl *, const ValueDecl *>> Divided;
  forEachStmt(Launcher, [&](const Stmt *S) {
    if (const auto Members = membersIn(S, BO_Div); Members.first)
      Divided.insert(Members);
  });
  bool IsTested = false;
  for (const FunctionDecl *Other : projectCode(Launcher->getASTContext()).HostFunctions)
    if (Other != Launcher && !Divided.empty())
      forEachStmt(Other,
                  [&](const Stmt *S) { IsTested |= Divided.contains(membersIn(S, BO_Rem)); });
  return IsTested;
}

class GridCoverage : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Diagnosis> diagnose(const KernelFault &F) override {
    const Fault &What = F.What;
    if (What.Is == Fault::CounterIgnored)
      return atThread(
          F, "this loop of " + kernelName(F) + " strides, but its body never uses the counter",
          "touches the same items in every turn");
    if (What.Is == Fault::ReturnInStride)
      return atThread(
          F, "this return of " + kernelName(F) + " skips the later items of a loop that strides",
          "has more items to do; 'continue' would skip only this one");
    if (What.Is == Fault::DroppedSum)
      return atThread(
          F,
          formatv("this reduction of {0} halves the odd number {1}, and drops a partial result",
                  kernelName(F), What.Limit),
          "stores one in " + bytesOf(What) + " of " + memoryName(F) + ", which no thread reads");
    if (What.Is == Fault::ShortBlock)
      return Diagnosis{
          F.Site->getSourceRange(),
          formatv("this launch has too few threads in a block for the range that {0} guards",
                  kernelName(F)),
          {{What.At.Site->getBeginLoc(), formatv("this guard admits indices below {0}, but a block "
                                                 "has {1} threads, and each takes one",
                                                 What.Limit, What.Reached)}}};
    if (What.Is != Fault::Uncovered)
      return std::nullopt;
    if (const Term *Side = F.Made.Grid[What.Axis].Number;
        Side && !Side->isConstant() && dividesTestedMembers(F.Stack->Function))
      return std::nullopt;
    const bool IsLine = F.Shown.Block[1] == 1 && F.Shown.Grid[1] == 1;
    return Diagnosis{
        F.Site->getSourceRange(),
        formatv("this launch has too few threads{0} for the range that {1} guards",
                IsLine ? "" : std::string(" along ") + "xyz"[What.Axis], kernelName(F)),
        {{What.At.Site->getBeginLoc(),
          formatv("this guard admits indices below {0}, but no thread has one from {1} on",
                  What.Limit, What.Reached)}},
        roundGridUp(*this, F)};
  }

  void on(const Launch &Made, const Path &P) override {
    for (const Argument &Each : Made.Arguments) {
      const int64_t Step = Each.Is.isPointer() && Each.Type->isPointerType()
                               ? std::max<int64_t>(P.store().sizeOf(Each.Type->getPointeeType()), 1)
                               : 1;
      if (Each.Is.isInteger() || Each.Is.isPointer())
        if (const Term *Items = P.terms().exactQuotient(Each.Is.Number, Step))
          Passed[Made.Site].insert(Items);
    }
  }

  /// Another launch that is told where this one stops, or how much it leaves, does the rest.
  bool isMadeUpFor(const KernelFault &F) const override {
    const Term *Side = F.What.Is == Fault::Uncovered ? F.Made.Grid[F.What.Axis].Number : nullptr;
    auto IsRest = [&](const Term *Given) {
      if (Given->isConstant())
        return Side->isConstant() && (Given->Constant == F.What.Reached ||
                                      Given->Constant == F.What.Limit - F.What.Reached);
      return any_of(Side->Parts, [&](const Term::Part &P) {
        return P.Of->Op == Atom::Quotient && mentionsDivisionOf(Given, P.Of->Operands[0]);
      });
    };
    return Side && any_of(Passed, [&](const auto &Other) {
             return Other.first != F.Site && any_of(Other.second, IsRest);
           });
  }

  /// The numbers, and the offsets in items, that each launch passes.
  llvm::DenseMap<const Stmt *, llvm::SmallPtrSet<const Term *, 4>> Passed;
};

} // namespace

CUTIDY_DEFINE_CHECK(GridCoverage)

} // namespace cutidy
