#include "checks/rules/launch/Reshape.h"
#include "checks/ast/PerUnit.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/threads/KernelSyntax.h"
#include "checks/fixes/Builds.h"
#include "checks/fixes/Mentions.h"
#include "checks/fixes/Origin.h"
#include "checks/fixes/Premises.h"
#include "checks/rules/launch/Dimensions.h"
#include "checks/rules/launch/KnownArguments.h"
#include "checks/rules/launch/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {

/// What a block of one dimension is given: a size that suits every GPU.
static constexpr int64_t UsualBlock = 256;

namespace {

/// The places in host code that name each variable and function, a template's instances as one.
struct Mentions : llvm::DenseMap<SourceLocation, llvm::SmallDenseSet<SourceLocation, 4>> {
  explicit Mentions(ASTContext &AST) {
    auto Note = [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        (*this)[keyOf(Name->getDecl())].insert(Name->getLocation());
      else if (const auto *Overloads = dyn_cast<OverloadExpr>(S))
        for (const NamedDecl *D : Overloads->decls())
          (*this)[keyOf(D->getUnderlyingDecl())].insert(Overloads->getNameLoc());
    };
    for (const FunctionDecl *F : projectCode(AST).HostFunctions)
      forEachStmt(F, Note);
    for (const VarDecl *Global : projectCode(AST).Globals)
      forEachStmt(Global->getInit(), Note);
  }

  static SourceLocation keyOf(const NamedDecl *D) {
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->getPrimaryTemplate())
      D = F->getPrimaryTemplate();
    return D->getCanonicalDecl()->getLocation();
  }
};

size_t timesNamed(const NamedDecl *D) {
  return perUnit<Mentions>(D->getASTContext())[Mentions::keyOf(D)].size();
}

size_t timesNamedIn(const Expr *E, const NamedDecl *D) {
  size_t Times = 0;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    Times += Name && Name->getDecl() == D;
  });
  return Times;
}

/// So that the kernel can change to suit this launch.
bool isOnlyLaunch(const Launch &L, const SourceManager &SM) {
  return timesNamed(L.Kernel) == 1 && timesSpelled(L.Kernel) <= 1 &&
         isa<CUDAKernelCallExpr>(L.Site) && cast<CallExpr>(L.Site)->getDirectCallee() &&
         all_of(L.Kernel->redecls(),
                [&](const FunctionDecl *F) { return !isInSharedFile(F->getLocation(), SM); });
}

/// Whether the expression is written in the kernel itself, rather than in a shared helper.
bool isInKernel(const Expr *E, const FunctionDecl *Kernel, const SourceManager &SM) {
  SourceRange Body = Kernel->getBody()->getSourceRange();
  return SM.isPointWithin(SM.getExpansionLoc(E->getBeginLoc()), Body.getBegin(), Body.getEnd());
}

std::string roundedUp(StringRef Items, int64_t Size) {
  return formatv("({0} + {1}) / {2}", Items, Size - 1, Size);
}

class Splitter {
public:
  Splitter(const UnitCheck &Check, const Launch &L, const Path &P)
      : AST(Check.ast()), L(L), P(P), Shape(geometryOf(L.Kernel)), Fix(Check),
        Grid(Fix, L.GridExpr), Block(Fix, L.BlockExpr) {}

  /// `Room` is the most that this side of the block may be.
  std::optional<Repair> split(unsigned Axis, int64_t Room, bool IsFlat) {
    if (Fix.spoiled() || Room < 1)
      return std::nullopt;
    std::optional<unsigned> Partner = Shape.partnerOf(Axis);
    if (!Partner)
      return IsFlat && Axis == 0 ? useGlobalIndex(Room) : std::nullopt;
    std::optional<int64_t> Old = constantOf(Block[Axis].Defined, AST);
    int64_t Size = IsFlat ? std::min(Room, UsualBlock) : Room;
    // With no guard, the number of threads must stay exactly as it is.
    if (Old && (!Shape.Bound[Axis] || !IsFlat))
      while (*Old % Size)
        --Size;
    Interval Blocks = P.range(L.Grid[*Partner]), Threads = P.range(L.Block[Axis]);
    if ((IsFlat && Size < std::min<int64_t>(Room, 32)) ||
        (Blocks * Threads).Min / Size > MaxGrid[*Partner])
      return std::nullopt;

    std::optional<Remark> Varies = whyItMayDiffer({Premise::Number, L.BlockExpr}, AST);
    bool IsExact = Old && *Old % Size == 0 && !Varies;
    Fix.restsOn(Premise::Kernel, cast<Expr>(L.Site));
    if (L.BlockExpr && asWritten(L.BlockExpr)->getType()->isRecordType())
      Fix.restsOn(Premise::Number, L.BlockExpr);
    std::optional<BlockCount> Count = asBlockCount(Grid[*Partner].Defined, AST);
    if (Count && !isSide(Count->Size, Block[Axis], AST))
      Count.reset();
    if (Count && IsExact && changesOnlyThisLaunch(Axis, *Partner)) {
      Fix.replace(Block[Axis].Defined->getSourceRange(), Twine(Size));
      return finish(Count->RoundedDown ? Safety::Unsafe : coverage(Axis, Count->Items), Size);
    }

    Safety Level = IsFlat || Old ? Safety::Safe : Safety::Unsafe;
    if (Shape.Bound[Axis] && Grid[*Partner].Text == "1") {
      Grid.set(*Partner, roundedUp(Block[Axis].Operand, Size));
      Level = std::max(Level, isBound(Axis, Block[Axis].Written)
                                  ? Safety::Safe
                                  : coverage(Axis, L.Block[Axis], L.BlockExpr));
    } else if (Shape.Bound[Axis] && Count && !Count->RoundedDown && Grid[*Partner].Written &&
               !namedVariable(Grid[*Partner].Written) && !sourceText(Count->Items, AST).empty() &&
               !leavesNameUnused(Axis, *Partner, Count->Items)) {
      Grid.set(*Partner, roundedUp(Fix.operand(Count->Items), Size));
      Level = std::max(Level, coverage(Axis, Count->Items));
    } else if (IsExact) {
      std::string Factor = llvm::itostr(*Old / Size);
      if (Size == 1) {
        Factor = Block[Axis].Operand;
      } else if (Block[Axis].Text != llvm::itostr(*Old)) {
        Factor = formatv("({0} / {1})", Block[Axis].Operand, Size);
        Fix.doubt(
            {L.BlockExpr->getBeginLoc(),
             formatv("it holds only while '{0}' is a multiple of {1}", Block[Axis].Text, Size)});
      }
      Grid.set(*Partner,
               Grid[*Partner].Text == "1" ? Factor : Grid[*Partner].Operand + " * " + Factor);
    } else {
      if (Varies && !Shape.Bound[Axis])
        Fix.withhold(*Varies);
      Fix.require(Shape.Bound[Axis]);
      Grid.set(*Partner, roundedUp(Grid[*Partner].Operand + " * " + Block[Axis].Operand, Size));
      Level = Safety::Unsafe;
    }
    Block.set(Axis, llvm::itostr(Size));
    return finish(Level, Size);
  }

private:
  std::optional<Repair> finish(Safety Level, int64_t Size) {
    return Fix.finish(Level, "spread the threads over more blocks, " + Twine(Size) + " to a side");
  }

  /// Safe if the kernel's own bound stops every thread past this many.
  Safety coverage(unsigned Axis, const Value &Threads, const Expr *Written) {
    const Argument *Given = argumentNamedBy(Shape.Bound[Axis], L);
    Fix.restsOn(Premise::Number, Written);
    Fix.restsOn(Premise::Number, Given ? Given->Written : Shape.Bound[Axis]);
    std::optional<int64_t> Constant = constantOf(Shape.Bound[Axis], AST);
    const Term *Bound = Given && Given->Is.isInteger() ? Given->Is.Number
                        : Constant                     ? P.terms().constant(*Constant)
                                                       : nullptr;
    return Bound && Threads.isInteger() &&
                   P.range(P.terms().subtract(Threads.Number, Bound)).Min >= 0
               ? Safety::Safe
               : Safety::Unsafe;
  }

  Safety coverage(unsigned Axis, const Expr *Items) {
    if (isBound(Axis, Items))
      return Safety::Safe;
    std::optional<int64_t> Constant = constantOf(Items, AST);
    return Constant ? coverage(Axis, Value::integer(P.terms().constant(*Constant)), Items)
                    : Safety::Unsafe;
  }

  /// Whether the kernel is given this very variable as its bound, whatever its value is.
  bool isBound(unsigned Axis, const Expr *Items) const {
    const Argument *Given = argumentNamedBy(Shape.Bound[Axis], L);
    const VarDecl *Variable = namedVariable(Items);
    return Given && Variable && namedVariable(Given->Written) == Variable &&
           isNeverModified(Variable);
  }

  /// Whether writing both sides anew, from `Items` alone, would take away a name's last use. A
  /// build that makes warnings errors would then fail.
  bool leavesNameUnused(unsigned Axis, unsigned Partner, const Expr *Items) const {
    const Expr *Threads = Block[Axis].Written ? Block[Axis].Written : L.BlockExpr;
    const Expr *Blocks = Grid[Partner].Written;
    bool Leaves = false;
    for (const Expr *Replaced : {Threads, Blocks})
      forEachStmt(Replaced, [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        const ValueDecl *D = Name ? Name->getDecl() : nullptr;
        Leaves |= isa_and_nonnull<VarDecl, FunctionDecl>(D) && !D->isExternallyVisible() &&
                  !timesNamedIn(Items, D) &&
                  timesNamed(D) <= timesNamedIn(Threads, D) + timesNamedIn(Blocks, D);
      });
    return Leaves;
  }

  /// Whether the block's side is a literal in a local that only this launch and its grid read.
  bool changesOnlyThisLaunch(unsigned Axis, unsigned Partner) const {
    const Dimensions::Side &Side = Block[Axis];
    const VarDecl *Local = namedVariable(Side.Written ? Side.Written : L.BlockExpr);
    const Expr *Count = Grid[Partner].Defined;
    if (!Local || !Local->isLocalVarDecl() || !isa<IntegerLiteral>(Side.Defined) ||
        !Side.Defined->getBeginLoc().isFileID() ||
        !AST.getSourceManager().isPointWithin(Side.Defined->getBeginLoc(), Local->getBeginLoc(),
                                              Local->getEndLoc()) ||
        !timesNamedIn(Count, Local) || timesNamedIn(L.BlockExpr, Local) != 1)
      return false;
    const Expr *Readers = Side.Written ? Count : definitionOf(L.GridExpr);
    const VarDecl *GridLocal =
        namedVariable(Grid[Partner].Written ? Grid[Partner].Written : L.GridExpr);
    return timesNamed(Local) == 1 + timesNamedIn(Readers, Local) &&
           (!GridLocal ||
            (timesNamed(GridLocal) == 1 && timesNamedIn(GridLocal->getInit(), Local)));
  }

  /// For a kernel that was written for one block, and indexes by `threadIdx.x` alone.
  std::optional<Repair> useGlobalIndex(int64_t Room) {
    const SourceManager &SM = AST.getSourceManager();
    int64_t Size = std::min(Room, UsualBlock);
    std::optional<int64_t> Old = constantOf(Block[0].Defined, AST);
    while (Old && !Shape.Bound[0] && *Old % Size)
      --Size;
    Fix.require(Shape.IsComplete && !Shape.Cooperates && Grid[0].Text == "1" &&
                !Shape.usesGridAxis(0) && Shape.Loose[Coordinate::BlockDim][0].empty() &&
                isOnlyLaunch(L, SM) &&
                none_of(Shape.Pairs, [](const std::array<bool, 3> &Row) { return Row[0]; }) &&
                (Shape.Bound[0] ||
                 (Old && Size >= 32 && !whyItMayDiffer({Premise::Number, L.BlockExpr}, AST))));
    llvm::SmallSetVector<const Expr *, 4> Indices;
    for (const Expr *Use : Shape.Loose[Coordinate::ThreadIdx][0]) {
      const VarDecl *Alias = namedVariable(Use);
      Indices.insert(Alias && Alias->getInit() ? withoutCasts(Alias->getInit()) : Use);
    }
    for (const Expr *Index : Indices) {
      Fix.require(!Fix.spoiled() && isa<PseudoObjectExpr>(Index) &&
                  isInKernel(Index, L.Kernel, SM));
      if (Fix.spoiled())
        return std::nullopt;
      StringRef Before = lineBefore(SM.getFileLoc(Index->getBeginLoc()), SM).rtrim();
      StringRef After = lineAfter(SM.getFileLoc(Index->getEndLoc()), SM).drop_front().ltrim();
      bool StandsAlone = (Before.ends_with("=") && After.starts_with(";")) ||
                         (Before.ends_with("[") && After.starts_with("]"));
      Fix.wrap(Index->getSourceRange(),
               Twine(StandsAlone ? "" : "(") + "blockIdx.x * blockDim.x + ",
               StandsAlone ? "" : ")");
    }
    Grid.set(0, roundedUp(Block[0].Operand, Size));
    Block.set(0, llvm::itostr(Size));
    return Fix.finish(Safety::Unsafe,
                      "spread the threads over more blocks, and index by block and thread");
  }

  ASTContext &AST;
  const Launch &L;
  const Path &P;
  const Geometry &Shape;
  FixBuilder Fix;
  Dimensions Grid, Block;
};

std::optional<Repair> explainFixedShape(const UnitCheck &Check, const Geometry &Shape) {
  FixBuilder Fix(Check);
  for (const auto &ByAxis : Shape.Loose)
    for (const std::vector<const Expr *> &Uses : ByAxis)
      if (!Uses.empty() && !Shape.Cooperates)
        Fix.withhold({Uses.front()->getBeginLoc(), "the kernel depends on the block's size here"});
  return Fix.finish(Safety::Withheld, "");
}

} // namespace

std::optional<Repair> splitBlock(const UnitCheck &Check, const Launch &L, const Path &P,
                                 int64_t MaxThreads) {
  for (unsigned Axis : {2, 1, 0}) {
    std::optional<int64_t> Others = 1;
    for (unsigned Other = 0; Other < 3 && Others; ++Other)
      if (std::optional<int64_t> Side = P.constant(L.Block[Other]); Other != Axis)
        Others = Side && *Side > 0 && *Side <= MaxBlock[Other] ? std::optional(*Others * *Side)
                                                               : std::nullopt;
    if (!L.Kernel || !Others || P.constant(L.Block[Axis]) == 1)
      continue;
    if (std::optional<Repair> Fix =
            Splitter(Check, L, P)
                .split(Axis, std::min(MaxBlock[Axis], MaxThreads / *Others), Others == 1))
      return Fix;
  }
  return L.Kernel ? explainFixedShape(Check, geometryOf(L.Kernel)) : std::nullopt;
}

std::optional<Repair> swapGridAndBlock(const UnitCheck &Check, const Launch &L, const Path &P) {
  FixBuilder Fix(Check);
  Dimensions Grid(Fix, L.GridExpr), Block(Fix, L.BlockExpr);
  std::optional<BlockCount> Count = asBlockCount(Block[0].Defined, Check.ast());
  Interval Threads = P.range(L.Grid[0]) * P.range(L.Grid[1]) * P.range(L.Grid[2]);
  if (Fix.spoiled() || !Count || !isSide(Count->Size, Grid[0], Check.ast()) ||
      Threads.Max > MaxBlockThreads)
    return std::nullopt;
  std::string First = Fix.text(L.GridExpr), Second = Fix.text(L.BlockExpr);
  Fix.replace(L.GridExpr->getSourceRange(), Second);
  Fix.replace(L.BlockExpr->getSourceRange(), First);
  bool SameThreads = L.Kernel && geometryOf(L.Kernel).partnerOf(0) == 0U && Grid[1].Text == "1" &&
                     Block[1].Text == "1" && Grid[2].Text == "1" && Block[2].Text == "1";
  Fix.restsOn(Premise::Kernel, cast<Expr>(L.Site));
  Fix.restsOn(Premise::Number, L.GridExpr);
  return Fix.finish(SameThreads ? Safety::Safe : Safety::Unsafe, "swap the grid and the block");
}

std::optional<Repair> moveToGridX(const UnitCheck &Check, const Launch &L, const Path &P,
                                  unsigned Axis) {
  FixBuilder Fix(Check);
  Dimensions Grid(Fix, L.GridExpr);
  if (Fix.spoiled() || !L.Kernel || Axis == 0 || P.range(L.Grid[0]).Max > MaxGrid[Axis])
    return std::nullopt;
  // What is on x now must fit the smaller limit in every build.
  if (const Expr *Across = Grid[0].Defined)
    if (std::optional<Remark> Why = whyItMayDiffer({Premise::Number, Across}, Check.ast()))
      Fix.withhold(*Why);
  // With `blockIdx.x` and `blockIdx.y` swapped on both sides, each block does what it did.
  bool IsComplete = forEachDeviceStmt(L.Kernel, Templates::Instantiate, [&](const Stmt *S) {
    std::optional<Coordinate::Variable> Whole = builtinVariable(S);
    Fix.require(Whole != Coordinate::BlockIdx && Whole != Coordinate::GridDim && !isa<AsmStmt>(S));
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->getDirectCallee())
      Fix.require(!StringRef(Call->getDirectCallee()->getQualifiedNameAsString())
                       .starts_with("cooperative_groups::"));
    std::optional<Coordinate> Used =
        isa<PseudoObjectExpr>(S) ? coordinateOf(cast<Expr>(S)) : std::nullopt;
    if (!Used || (Used->Of != Coordinate::BlockIdx && Used->Of != Coordinate::GridDim) ||
        (Used->Axis != 0 && Used->Axis != Axis))
      return;
    Fix.require(isInKernel(cast<Expr>(S), L.Kernel, Check.sources()) && S->getEndLoc().isFileID());
    Fix.replace(SourceRange(S->getEndLoc()), AxisNames[Axis - Used->Axis]);
  });
  Fix.require(IsComplete && isOnlyLaunch(L, Check.sources()));
  Grid.swap(0, Axis);
  return Fix.finish(Safety::Unsafe,
                    Twine("swap x and ") + AxisNames[Axis] + " in the grid and in the kernel");
}

} // namespace cutidy
