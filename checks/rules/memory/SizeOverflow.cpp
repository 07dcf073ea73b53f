// cuda-size-overflow: 32-bit arithmetic on the host that wraps on its way to a size, an offset or a
// grid.

#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Source.h"
#include "checks/domains/allocations/CallerSizes.h"
#include "checks/engine/Wraps.h"
#include "checks/fixes/Widening.h"
#include "checks/framework/Catalog.h"
#include "checks/framework/FactCheck.h"
#include "checks/models/Frameworks.h"
#include "checks/models/Lookup.h"
#include "checks/rules/launch/Witness.h"
#include "clang/AST/ParentMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {

namespace {

/// No GPU has more memory, so a witness that asks for it shows nothing.
constexpr int64_t LargestSize = INT64_C(1) << 38;
/// A count times less than this wraps only when the count itself nearly does.
constexpr int64_t LeastScale = 256;
/// An input that overflows below this is one that people type, such as a size in megabytes.
constexpr int64_t ModestInput = 4096;
constexpr int64_t LargestItem = 64;

bool isSizeParameter(const Argument &A) {
  if (!A.Parameter)
    return false;
  for (QualType Type = A.Parameter->getType(); const auto *Alias = Type->getAs<TypedefType>();
       Type = Alias->desugar())
    if (is_contained({"size_t", "size_type", "difference_type"}, plainName(Alias->getDecl())))
      return true;
  return is_contained({"n", "count", "num_items"}, plainName(A.Parameter));
}

/// Whether a buffer that is passed along has this many items. Any other number may be a seed.
bool countsItems(const Term *Count, ArrayRef<Argument> Arguments, const Path &P) {
  return any_of(Arguments, [&](const Argument &A) {
    return A.Is.isPointer() && A.Is.Target->Bytes.isInteger() &&
           any_of(llvm::seq_inclusive<int64_t>(1, LargestItem), [&](int64_t Item) {
             return P.terms().exactQuotient(A.Is.Target->Bytes.Number, Item) == Count;
           });
  });
}

/// As in `size_t bytes = width * height * 3`, whose author expected more than 32 bits.
bool initializesWideVariable(const Wrap &W, const ASTContext &AST) {
  const ParentMap Up(W.In->getBody());
  const auto *Widened = dyn_cast_or_null<ImplicitCastExpr>(Up.getParentIgnoreParens(W.Site));
  return Widened && AST.getTypeSize(Widened->getType()) == 64 &&
         isa_and_nonnull<DeclStmt>(Up.getParent(Widened));
}

/// A cast that is written out says that the number fits.
bool isWrittenOut(const Expr *Conversion) {
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(Conversion);
  return isa<ExplicitCastExpr>(Conversion) || (Implicit && Implicit->isPartOfExplicitCast());
}

/// The call of `numel` that an implicit conversion cuts to 32 bits, or null.
const Expr *cutCountOfTensor(const Stmt *Conversion, const ASTContext &AST) {
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Conversion);
  if (!Cast || isWrittenOut(Cast) || !Cast->getType()->isIntegerType() ||
      AST.getIntWidth(Cast->getType()) != 32)
    return nullptr;
  const FunctionDecl *Callee = calleeOf(Cast->getSubExpr()->IgnoreParens());
  const Model *Does = Callee ? modelOf(Callee) : nullptr;
  return Does && Does->Tensor == TensorUse::Count ? Cast->getSubExpr() : nullptr;
}

/// Whether it can be much larger than any number that goes into it.
bool outgrowsItsInputs(const Wrap &W, const ASTContext &AST) {
  return cutCountOfTensor(W.Site, AST) || any_of(W.Exact->Parts, [&](const Term::Part &Part) {
           // Rounding divides first.
           const Term *Divisor = Part.Of->Op == Atom::Quotient ? Part.Of->Operands[1] : nullptr;
           const bool IsRounded = Divisor && Divisor->isConstant() && Divisor->Constant > 0 &&
                                  Part.Of->Operands[0]->Parts.size() == 1 &&
                                  Part.Of->Operands[0]->Parts[0].Of->Op == Atom::Symbol;
           const int64_t Scale = Part.Coefficient / (IsRounded ? Divisor->Constant : 1);
           return Part.Of->Op == Atom::Product || Scale >= (W.CountsBytes ? 2 : LeastScale);
         });
}

/// Each thread is taken to have a word of its own.
int64_t leastBytesPerBlock(const Launch &L, const Path &P) {
  int64_t Threads = 1;
  for (const Value &Side : L.Block)
    Threads *=
        std::clamp<int64_t>(P.constant(Side).value_or(&Side == &L.Block[0] ? 64 : 1), 1, 1024);
  return 4 * Threads;
}

constexpr llvm::StringLiteral ForSize = "a size", ForGrid = "the grid", ForOffset = "an offset";

/// An offset lies in a buffer that may well be larger than 32 bits. A grid is made for buffers that
/// were sized before, where the same numbers would have been noticed.
bool mayGrow(const Wrap &W, const Valuation &Witness, StringRef Role, const Path &P) {
  CallerSizes &Callers = P.store().domain<CallerSizes>();
  return W.Exact->isConstant() || Role == ForOffset ||
         any_of(Witness.Chosen, [&](const auto &Given) {
           const Atom &Symbol = *Given.first;
           return Given.second > 1 && !Symbol.isMerged() &&
                  (Role == ForGrid ? Callers.isOpen(Symbol) : Callers.mayBeLarge(Symbol));
         });
}

class SizeOverflow : public FactCheck<LibraryCall, UnseenAllocation, Launch> {
public:
  using FactCheck::FactCheck;

private:
  void on(const LibraryCall &C, const Path &P) override {
    if (C.Of != Library::Std && C.Of != Library::System)
      judgeArguments(C, C.Arguments, plainName(C.Callee), P);
  }

  void on(const UnseenAllocation &C, const Path &P) override {
    for (const Argument &A : C.Arguments)
      if (isSizeParameter(A))
        judge(A.Is, C, ForSize, plainName(C.Callee), P);
  }

  void on(const Launch &L, const Path &P) override {
    const StringRef Kernel = L.Kernel ? plainName(L.Kernel) : "";
    for (const Value &Side : L.Grid)
      judge(Side, L, ForGrid, Kernel, P, LargestSize / leastBytesPerBlock(L, P));
    judgeArguments(L, L.Arguments, Kernel, P);
    if (sharedOption(StrictOption) == "true" && Searched.insert(L.Site).second)
      for (const Argument &A : L.Arguments)
        if (const RecordDecl *Table = A.Type->getAsRecordDecl())
          judgeCountsIn(Table, L, Kernel);
  }

  /// A loop fills such a table, so the values in it are not followed.
  void judgeCountsIn(const RecordDecl *Table, const Launch &L, StringRef Kernel) {
    forEachStmt(L.Stack->Function, [&](const Stmt *S) {
      const auto *Store = dyn_cast<BinaryOperator>(S);
      if (!Store || Store->getOpcode() != BO_Assign)
        return;
      const auto *Item = dyn_cast<ArraySubscriptExpr>(Store->getLHS());
      const auto *Member = Item ? dyn_cast<MemberExpr>(withoutCasts(Item->getBase())) : nullptr;
      if (const Expr *Count = cutCountOfTensor(Store->getRHS(), ast());
          Count && Member && Member->getMemberDecl()->getDeclContext() == Table)
        report({Count->getSourceRange(),
                formatv("a size for '{0}' is cut to 32 bits", Kernel),
                {{Member->getMemberDecl()->getLocation(),
                  "a tensor can have 2147483648 items, which is more than this member holds"},
                 {L.Site->getBeginLoc(), "the wrapped value is used here"}}});
    });
  }

  void judgeArguments(const Fact &Use, ArrayRef<Argument> Arguments, StringRef Callee,
                      const Path &P) {
    for (const Argument &A : Arguments) {
      if (!A.Is.MayWrap)
        continue;
      if (A.Type->isPointerType())
        judge(A.Is, Use, ForOffset, Callee, P);
      else if (isSizeParameter(A) || countsItems(A.Is.MayWrap->Exact, Arguments, P))
        judge(A.Is, Use, ForSize, Callee, P);
    }
  }

  void judge(const Value &Size, const Fact &Use, StringRef Role, StringRef Callee, const Path &P,
             int64_t Largest = LargestSize) {
    SmallVector<const Wrap *, 6> Steps;
    for (const Wrap *Each = Size.MayWrap; Each; Each = Each->Earlier)
      Steps.push_back(Each);
    std::reverse(Steps.begin(), Steps.end());
    // Bytes outgrow 32 bits before the items that they were counted from do.
    if (auto *Bytes = find_if(Steps, [](const Wrap *W) { return W->CountsBytes; });
        Bytes != Steps.end())
      std::rotate(Steps.begin(), Bytes, Bytes + 1);
    for (const Wrap *W : Steps) {
      if (sources().isInSystemHeader(W->Site->getExprLoc()))
        continue;
      const std::optional<Valuation> Witness = witnessOf(*W, Size, Largest, P);
      if (!Witness || !mayGrow(*W, *Witness, Role, P))
        continue;
      // The same product is often written out again for each buffer.
      if (FirstSites.try_emplace(W->Exact, W->Site).first->second != W->Site &&
          !W->Exact->isConstant())
        return;
      if (const StringRef Text = sourceText(W->Site->getSourceRange(), ast());
          !W->Exact->isConstant() && !Text.empty() &&
          FirstSpellings.try_emplace({W->In, Text}, W->Site).first->second != W->Site)
        return;
      Diagnosis D = describe(
          *W, *Witness, Callee.empty() ? Role.str() : formatv("{0} for '{1}'", Role, Callee).str());
      D.Notes.push_back({Use.Site->getBeginLoc(), "the wrapped value is used here"});
      D.Fix = widenProduct(*this, W->Site, W->In);
      return report(std::move(D));
    }
  }

  std::optional<Valuation> witnessOf(const Wrap &W, const Value &Size, int64_t Largest,
                                     const Path &P) {
    if (W.Exact->isConstant())
      return Valuation(NoMerges);
    const bool IsStrict = sharedOption(StrictOption) == "true";
    const bool IsTheUsers = !W.Exact->anySymbol([&](const Atom &Symbol) {
      return Symbol.From != Provenance::Input || P.range(Symbol.Alone).Max < Symbol.Bounds.Max;
    });
    if ((!IsStrict && !IsTheUsers) || !outgrowsItsInputs(W, ast()) || isWrittenOut(W.Site))
      return std::nullopt;
    std::optional<Valuation> Found = growUntilAbove(W.Exact, W.Limit, P);
    if (!Found)
      return std::nullopt;
    const Atom *Only = W.Exact->Parts.size() == 1 ? W.Exact->Parts[0].Of : nullptr;
    const bool IsModest = Only && Found->Chosen.lookup_or(Only, INT64_MAX) <= ModestInput;
    if (!IsStrict && !IsModest && !initializesWideVariable(W, ast()))
      return std::nullopt;
    if (Size.Number) {
      Size.Number->anySymbol([&](const Atom &Other) {
        Found->Chosen.try_emplace(&Other, 1);
        return false;
      });
      if (Found->valueOf(Size.Number).value_or(0) > Largest)
        return std::nullopt;
    }
    return Found;
  }

  static Diagnosis describe(const Wrap &W, const Valuation &Given, StringRef Role) {
    const SourceLocation At = W.Site->getBeginLoc();
    const int64_t Exact = Given.valueOf(W.Exact).value_or(0);
    const bool IsCertain = W.Exact->isConstant();
    if (!W.Left)
      return {W.Site->getSourceRange(),
              formatv("{0} is cut to 32 bits", Role),
              {{At, formatv("it {0} {1}, and the type holds at most {2}",
                            IsCertain ? "is" : "can be", Exact, W.Limit)}}};
    const std::optional<int64_t> Left = Given.valueOf(W.Left), Right = Given.valueOf(W.Right);
    const std::string Sum =
        Left && Right && *Left <= W.Limit
            ? formatv("{0} {1} {2}, which is ", *Left, W.Adds ? '+' : '*', *Right).str()
            : "";
    return {W.Site->getSourceRange(),
            formatv("this {0} in {1} overflows 32 bits", W.Adds ? "sum" : "product", Role),
            {{At, formatv("it {0} {1}{2}, and the type holds at most {3}",
                          IsCertain ? "is" : "can be", Sum, Exact, W.Limit)}}};
  }

  const Selections NoMerges;
  llvm::DenseMap<const Term *, const Expr *> FirstSites;
  llvm::DenseMap<std::pair<const FunctionDecl *, StringRef>, const Expr *> FirstSpellings;
  llvm::DenseSet<const Stmt *> Searched;
};

} // namespace

CUTIDY_DEFINE_CHECK(SizeOverflow)

} // namespace cutidy
