#include "checks/ast/DeviceCode.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/Library.h"
#include "checks/ast/Mutation.h"
#include "checks/ast/PerUnit.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Source.h"
#include "checks/ast/Tree.h"
#include "checks/domains/threads/KernelSyntax.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cutidy {

bool Geometry::usesGridAxis(unsigned Axis) const {
  return is_contained(Pairs[Axis], true) || !Loose[Coordinate::BlockIdx][Axis].empty() ||
         !Loose[Coordinate::GridDim][Axis].empty();
}

std::optional<unsigned> Geometry::partnerOf(unsigned BlockAxis) const {
  auto IsPaired = [&](const std::array<bool, 3> &Row) { return Row[BlockAxis]; };
  if (!IsComplete || Cooperates || count_if(Pairs, IsPaired) != 1)
    return std::nullopt;
  unsigned Axis = find_if(Pairs, IsPaired) - Pairs.begin();
  bool OnlyTogether =
      llvm::count(Pairs[Axis], true) == 1 && Loose[Coordinate::ThreadIdx][BlockAxis].empty() &&
      Loose[Coordinate::BlockDim][BlockAxis].empty() && Loose[Coordinate::BlockIdx][Axis].empty() &&
      Loose[Coordinate::GridDim][Axis].empty();
  return OnlyTogether ? std::optional(Axis) : std::nullopt;
}

namespace {

/// A global index or a grid's width, and the coordinates that make it up.
struct Pairing {
  unsigned GridAxis, BlockAxis;
  SmallVector<const Expr *, 3> Parts;
};

/// A product of `blockDim` and the given variable, and of nothing else.
std::optional<Pairing> matchProduct(const Expr *E, Coordinate::Variable Other) {
  SmallVector<const Expr *, 4> Factors = operandsOf(E, BO_Mul);
  if (const auto *Call = dyn_cast<CallExpr>(withoutCasts(E));
      Call && Call->getDirectCallee() &&
      is_contained({"__mul24", "__umul24"}, plainName(Call->getDirectCallee())))
    Factors = {withoutCasts(Call->getArg(0)), withoutCasts(Call->getArg(1))};
  if (Factors.size() != 2)
    return std::nullopt;
  std::optional<Coordinate> Block = coordinateOf(Factors[0]), Grid = coordinateOf(Factors[1]);
  if (Block && Block->Of != Coordinate::BlockDim)
    std::swap(Block, Grid);
  if (!Block || !Grid || Block->Of != Coordinate::BlockDim || Grid->Of != Other)
    return std::nullopt;
  return Pairing{Grid->Axis, Block->Axis, {Factors[0], Factors[1]}};
}

std::optional<Pairing> matchGlobalIndex(ArrayRef<const Expr *> Terms) {
  for (const Expr *Term : Terms)
    if (std::optional<Pairing> Found = matchProduct(Term, Coordinate::BlockIdx))
      for (const Expr *Other : Terms)
        if (std::optional<Coordinate> Thread = coordinateOf(Other);
            Thread && Thread->Of == Coordinate::ThreadIdx && Thread->Axis == Found->BlockAxis) {
          Found->Parts.push_back(Other);
          return Found;
        }
  return std::nullopt;
}

bool cooperates(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return isSharedVariable(Name->getDecl()) || plainName(Name->getDecl()) == "warpSize";
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || libraryOf(Callee) == Library::None)
    return isa<AsmStmt>(S);
  StringRef Name = plainName(Callee);
  return libraryOf(Callee) == Library::Cub || Name.contains("sync") || Name.ends_with("_block") ||
         Name.starts_with("__shfl") || Name.contains("_sreg_") ||
         is_contained({"__ballot", "__any", "__all", "__activemask"}, Name) ||
         StringRef(Callee->getQualifiedNameAsString()).starts_with("cooperative_groups::");
}

/// The block axis of `threadIdx.b`, or of a global index, that a variable starts as.
std::optional<unsigned> indexAxis(const Expr *E, const Stmt *LoopStart) {
  if (const VarDecl *Variable = namedVariable(withoutCasts(E)); Variable && Variable->getInit()) {
    const auto *Declarations = dyn_cast_or_null<DeclStmt>(LoopStart);
    if (isNeverModified(Variable) ||
        (Declarations && is_contained(Declarations->decls(), Variable)))
      E = Variable->getInit();
  }
  SmallVector<const Expr *, 4> Terms = operandsOf(E, BO_Add);
  if (std::optional<Pairing> Index = Terms.size() == 2 ? matchGlobalIndex(Terms) : std::nullopt)
    return Index->BlockAxis;
  std::optional<Coordinate> Thread = coordinateOf(E);
  return Thread && Thread->Of == Coordinate::ThreadIdx ? std::optional(Thread->Axis) : std::nullopt;
}

using Bounds = std::array<const Expr *, 3>;

/// Notes each `index < bound` that holds when the condition has this truth.
void noteBounds(Bounds &Known, const Expr *Condition, bool Truth, const Stmt *LoopStart = nullptr) {
  for (const Expr *Part : operandsOf(Condition, Truth ? BO_LAnd : BO_LOr)) {
    const auto *Test = dyn_cast<BinaryOperator>(Part);
    if (!Test || !Test->isRelationalOp())
      continue;
    BinaryOperatorKind Kind =
        Truth ? Test->getOpcode() : BinaryOperator::negateComparisonOp(Test->getOpcode());
    if (Kind != BO_LT && Kind != BO_GT)
      continue;
    if (std::optional<unsigned> Axis =
            indexAxis(Kind == BO_LT ? Test->getLHS() : Test->getRHS(), LoopStart))
      Known[*Axis] = withoutCasts(Kind == BO_LT ? Test->getRHS() : Test->getLHS());
  }
}

bool onlyComputes(const Stmt *Code) {
  bool Only = true;
  forEachStmt(Code, [&](const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    Only &= !isa<ArraySubscriptExpr>(S) && !(Unary && Unary->getOpcode() == UO_Deref) &&
            (!Call || (Callee && libraryOf(Callee) != Library::None &&
                       all_of(Call->arguments(),
                              [](const Expr *A) { return A->getType()->isArithmeticType(); })));
  });
  return Only;
}

bool onlyReturns(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return isa<ReturnStmt>(Block && Block->size() == 1 ? Block->body_front() : S);
}

/// The bounds that cover all the work of a block, or nothing if it does none.
std::optional<Bounds> boundsOf(ArrayRef<const Stmt *> Statements, Bounds Holding) {
  std::optional<Bounds> Common;
  for (const Stmt *S : Statements) {
    const auto *If = dyn_cast<IfStmt>(S);
    const auto *For = dyn_cast<ForStmt>(S);
    std::optional<Bounds> Here = Holding;
    if (isa<NullStmt>(S) || (isa<DeclStmt>(S) && onlyComputes(S)))
      continue;
    if (If && !If->getElse() && onlyReturns(If->getThen()) && onlyComputes(If->getCond())) {
      noteBounds(Holding, If->getCond(), false);
      continue;
    }
    if (If && !If->getElse()) {
      noteBounds(*Here, If->getCond(), true);
      Here = boundsOf(If->getThen(), *Here);
    } else if (For && For->getCond()) {
      noteBounds(*Here, For->getCond(), true, For->getInit());
    } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      Here = boundsOf({Block->body_begin(), Block->body_end()}, Holding);
    }
    if (!Common)
      Common = Here;
    else if (Here)
      for (auto [Kept, New] : zip(*Common, *Here))
        Kept = New ? Kept : nullptr;
  }
  return Common;
}

Geometry inspect(const FunctionDecl *Kernel) {
  Geometry Shape;
  llvm::DenseSet<const Stmt *> Explained;
  Shape.IsComplete = forEachDeviceStmt(Kernel, Templates::Instantiate, [&](const Stmt *S) {
    Shape.Cooperates |= cooperates(S);
    // The uses of a local that only names a coordinate stand for it.
    forEachDeclared(S, [&](const NamedDecl *D) {
      const auto *Local = dyn_cast<VarDecl>(D);
      if (Local && Local->getInit() && isa<PseudoObjectExpr>(withoutCasts(Local->getInit())) &&
          isNeverModified(Local))
        Explained.insert(withoutCasts(Local->getInit()));
    });
    const auto *E = dyn_cast<Expr>(S);
    if (isa<BinaryOperator>(S)) {
      for (const std::optional<Pairing> &Found :
           {matchGlobalIndex(operandsOf(E, BO_Add)), matchProduct(E, Coordinate::GridDim)})
        if (Found) {
          Shape.Pairs[Found->GridAxis][Found->BlockAxis] = true;
          Explained.insert_range(Found->Parts);
        }
    } else if (std::optional<Coordinate::Variable> Whole = builtinVariable(S)) {
      for (std::vector<const Expr *> &Uses : Shape.Loose[*Whole])
        Uses.push_back(E);
    } else if (isa<PseudoObjectExpr, DeclRefExpr>(S) && !Explained.contains(S)) {
      if (std::optional<Coordinate> Used = coordinateOf(E))
        Shape.Loose[Used->Of][Used->Axis].push_back(E);
    }
  });
  if (Shape.IsComplete)
    Shape.Bound = boundsOf(Kernel->getBody(), {}).value_or(Bounds{});
  return Shape;
}

struct Geometries : std::map<const FunctionDecl *, Geometry> {
  explicit Geometries(ASTContext &) {}
};

} // namespace

const Geometry &geometryOf(const FunctionDecl *Kernel) {
  auto [Entry, IsNew] = perUnit<Geometries>(Kernel->getASTContext()).try_emplace(Kernel);
  if (IsNew)
    Entry->second = inspect(Kernel);
  return Entry->second;
}

std::optional<int64_t> statedLaunchBound(const FunctionDecl *Kernel) {
  struct ByBound : llvm::DenseMap<const Expr *, std::optional<int64_t>> {
    explicit ByBound(ASTContext &) {}
  };
  const auto *Bounds = Kernel->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds)
    return std::nullopt;
  ASTContext &AST = Kernel->getASTContext();
  auto [Entry, IsNew] = perUnit<ByBound>(AST).try_emplace(Bounds->getMaxThreads());
  if (const int64_t Threads = IsNew ? constantOf(Entry->first, AST).value_or(0) : 0; Threads > 0)
    Entry->second = Threads;
  return Entry->second;
}

std::optional<int64_t> launchBoundOf(const FunctionDecl *Kernel, SourceLocation &Where) {
  struct Varying : llvm::DenseMap<const Expr *, bool> {
    explicit Varying(ASTContext &) {}
  };
  const std::optional<int64_t> Threads = statedLaunchBound(Kernel);
  if (!Threads)
    return std::nullopt;
  const Expr *Bound = Kernel->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>()->getMaxThreads();
  ASTContext &AST = Kernel->getASTContext();
  auto [Entry, IsNew] = perUnit<Varying>(AST).try_emplace(Bound);
  if (IsNew)
    Entry->second = mayDifferOnDevice(Bound, AST);
  if (Entry->second)
    return std::nullopt;
  Where = Bound->getBeginLoc();
  return Threads;
}

} // namespace cutidy
