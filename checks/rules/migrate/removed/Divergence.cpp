#include "checks/rules/migrate/removed/Divergence.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Tree.h"
#include "checks/fixes/Mentions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cutidy {

SmallVector<const FunctionDecl *, 2> candidatesOf(const CallExpr *Call) {
  SmallVector<const FunctionDecl *, 2> Found;
  if (const FunctionDecl *Callee = Call->getDirectCallee())
    Found.push_back(Callee);
  else if (const auto *Overloads = dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts()))
    for (const NamedDecl *D : Overloads->decls())
      if (const FunctionDecl *Candidate = D->getUnderlyingDecl()->getAsFunction())
        Found.push_back(Candidate);
  return Found;
}

bool isLoop(const Stmt *S) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S); }

static const VarDecl *variableOf(const Expr *Place) {
  const auto *Name = dyn_cast<DeclRefExpr>(Place->IgnoreParens());
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// The size of a warp, or a number that is written out; 0 for anything else.
static uint64_t constantOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Number = dyn_cast<IntegerLiteral>(E))
    return Number->getValue().getLimitedValue();
  const VarDecl *Variable = variableOf(E);
  if (Variable && plainName(Variable) == "warpSize")
    return 32;
  return Variable && !isa<ParmVarDecl>(Variable) && Variable->getType().isConstQualified() &&
                 Variable->getInit() && isa<IntegerLiteral>(Variable->getInit()->IgnoreParenCasts())
             ? constantOf(Variable->getInit())
             : 0;
}

Divergence::Divergence(const FunctionDecl *F, bool HasFlatBlocks)
    : Parents(F->getBody()), Function(F), HasFlatBlocks(HasFlatBlocks) {
  if (!F->hasAttr<CUDAGlobalAttr>())
    Varying.insert_range(F->parameters());
  forEachStmt(F, [&](const Stmt *S) { HasGoto |= isa<GotoStmt, IndirectGotoStmt>(S); });
  // What one pass learns of a variable can change what came before it.
  for (size_t Known = -1; Known != Varying.size() + Modified.size();) {
    Known = Varying.size() + Modified.size();
    walk(F->getBody(), 0);
  }
}

bool Divergence::isThreadNumber(const Expr *E) const {
  E = E->IgnoreParenImpCasts();
  if (const VarDecl *Variable = variableOf(E))
    return Variable->isLocalVarDecl() && !Modified.contains(Variable) && Variable->getInit() &&
           !variableOf(Variable->getInit()->IgnoreParenImpCasts()) &&
           isThreadNumber(Variable->getInit());
  std::optional<Coordinate> Used = isa<PseudoObjectExpr>(E) ? coordinateOf(E) : std::nullopt;
  return Used && Used->Of == Coordinate::ThreadIdx && Used->Axis == 0;
}

/// As `threadIdx.x / 32`, `threadIdx.x >> 5` and `threadIdx.x < 64` are.
bool Divergence::isSameForWarp(const BinaryOperator *Operation) const {
  const uint64_t Right = constantOf(Operation->getRHS());
  const bool Is =
      HasFlatBlocks && Right && isThreadNumber(Operation->getLHS()) &&
      (Operation->getOpcode() == BO_Shr
           ? Right >= 5
           : llvm::is_contained({BO_Div, BO_LT, BO_GE}, Operation->getOpcode()) && Right % 32 == 0);
  RestsOnFlatBlocks |= Is;
  return Is;
}

bool Divergence::varies(const Stmt *S) const {
  if (!S || isa<UnaryExprOrTypeTraitExpr, DependentScopeDeclRefExpr>(S))
    return false;
  if (isa<PseudoObjectExpr>(S)) {
    std::optional<Coordinate> Used = coordinateOf(cast<Expr>(S));
    return !Used || Used->Of == Coordinate::ThreadIdx;
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && (Variable->hasLocalStorage()
                            ? Varying.contains(Variable)
                            : !Variable->getType().isConstQualified() || builtinVariable(S));
  }
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const auto Candidates = candidatesOf(Call);
    StringRef Name = Candidates.empty() ? "" : plainName(Candidates.front());
    Name.consume_back("_sync");
    return !is_contained({"__any", "__all", "__ballot"}, Name);
  }
  if (const auto *Operation = dyn_cast<BinaryOperator>(S); Operation && isSameForWarp(Operation))
    return false;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  if (!isa<ParenExpr, CastExpr, BinaryOperator, UnaryOperator, ConditionalOperator, FullExpr,
           IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(S) ||
      (Unary && Unary->getOpcode() == UO_Deref))
    return true;
  return any_of(S->children(), [&](const Stmt *Child) { return varies(Child); });
}

PartingJumps Divergence::jumpsOutOf(const Stmt *S, bool Parted) const {
  if (!S || isa<Expr>(S))
    return {};
  PartingJumps Found{Parted && isa<BreakStmt>(S), Parted && isa<ContinueStmt>(S),
                     Parted && isa<ReturnStmt>(S) && !Function->hasAttr<CUDAGlobalAttr>()};
  const bool Inside = Parted || varies(conditionOf(S));
  for (const Stmt *Child : S->children()) {
    const PartingJumps Own = jumpsOutOf(Child, Inside || Found.any());
    Found = {Found.Breaks || Own.Breaks, Found.Continues || Own.Continues,
             Found.Returns || Own.Returns};
  }
  if (!isLoop(S))
    return {Found.Breaks && !isa<SwitchStmt>(S), Found.Continues, Found.Returns};
  // On the next turn, only the lanes that stayed come to a return.
  return Found.Breaks && !Inside ? jumpsOutOf(S, true) : PartingJumps{.Returns = Found.Returns};
}

static bool takesValues(const CallExpr *Call) {
  auto Candidates = Call ? candidatesOf(Call) : SmallVector<const FunctionDecl *, 2>();
  return !Candidates.empty() && all_of(Candidates, [](const FunctionDecl *F) {
    return none_of(F->parameters(),
                   [](const ParmVarDecl *P) { return P->getType()->isReferenceType(); });
  });
}

void Divergence::noteWrites(const Stmt *S, unsigned Depth) {
  auto Write = [&](const Expr *Place, bool Varies) {
    if (const VarDecl *Variable = variableOf(Place)) {
      Modified.insert(Variable);
      if (Varies || Depth > DeclaredAt.lookup(Variable))
        Varying.insert(Variable);
    }
  };
  forEachDeclared(S, [&](const NamedDecl *D) {
    DeclaredAt[D] = Depth;
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && Variable->getType()->isReferenceType() && Variable->getInit())
      Write(Variable->getInit(), true);
    if (!Variable || Variable->getType()->isReferenceType() || varies(Variable->getInit()))
      Varying.insert(D);
  });
  if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    if (Binary->isAssignmentOp())
      Write(Binary->getLHS(), varies(Binary->getRHS()));
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
    if (Unary->getOpcode() == UO_AddrOf || Unary->isIncrementDecrementOp())
      Write(Unary->getSubExpr(), Unary->getOpcode() == UO_AddrOf);
  } else if (isa<CallExpr, CXXConstructExpr, AsmStmt, LambdaExpr, RecoveryExpr>(S) &&
             !takesValues(dyn_cast<CallExpr>(S))) {
    // What is passed by value has a cast around it.
    for (const Stmt *Child : S->children())
      if (const auto *Given = dyn_cast_or_null<Expr>(Child))
        Write(Given, true);
  }
}

void Divergence::walk(const Stmt *S, unsigned Depth) {
  noteWrites(S, Depth);
  const Expr *Condition = conditionOf(S);
  bool Parts = varies(Condition) || isa<LambdaExpr>(S);
  if (isLoop(S))
    for (const Stmt *Child : S->children())
      Parts |= jumpsOutOf(Child).Breaks || jumpsOutOf(Child).Returns;
  // A loop's own variables are the same in all the lanes that are still in it.
  for (const Stmt *Child : S->children()) {
    if (!Child)
      continue;
    walk(Child, Depth + (Parts && (isLoop(S) || Child != Condition)));
    Depth += isa<CompoundStmt>(S) && jumpsOutOf(Child).any();
  }
}

static const Decl *keyOf(const FunctionDecl *F) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return (Pattern ? Pattern : F)->getCanonicalDecl();
}

namespace {

struct DeviceFunctions : ConstDynamicRecursiveASTVisitor {
  std::vector<const FunctionDecl *> Found;

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (F->doesThisDeclarationHaveABody() && F->getBody() &&
        (F->hasAttr<CUDAGlobalAttr>() || F->hasAttr<CUDADeviceAttr>()))
      Found.push_back(F);
    return true;
  }
};

} // namespace

DeviceCalls::DeviceCalls(ASTContext &AST) : SM(AST.getSourceManager()) {
  DeviceFunctions Functions;
  for (const Decl *D : projectCode(AST).TopLevel)
    Functions.TraverseDecl(D);
  for (const FunctionDecl *F : Functions.Found)
    forEachStmt(F, [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      if (!Call || isa<CUDAKernelCallExpr>(Call))
        return;
      ByName[SM.getSpellingLoc(Call->getCallee()->getExprLoc())].push_back({F, Call});
      for (const FunctionDecl *Callee : candidatesOf(Call))
        ByCallee[keyOf(Callee)].push_back({F, Call});
    });
}

ArrayRef<DeviceCalls::Site> DeviceCalls::namedAt(SourceLocation Name) const {
  auto Found = ByName.find(SM.getSpellingLoc(Name));
  return Found == ByName.end() ? ArrayRef<Site>() : Found->second;
}

std::optional<ArrayRef<DeviceCalls::Site>> DeviceCalls::callersOf(const FunctionDecl *F) const {
  // Overloads spell the name too, in their declarations and their calls.
  size_t Explained = 0;
  for (const NamedDecl *D : F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName()))
    if (const FunctionDecl *Other = D->getAsFunction(); Other && keyOf(Other) != keyOf(F))
      Explained += range_size(Other->redecls());
  llvm::DenseSet<SourceLocation> Names;
  for (const auto &[Callee, Sites] : ByCallee)
    if (cast<NamedDecl>(Callee)->getDeclName() == F->getDeclName())
      for (const Site &Each : Sites)
        Names.insert(SM.getSpellingLoc(Each.Call->getCallee()->getExprLoc()));
  if (!F->getIdentifier() || timesSpelled(F) > Explained + Names.size())
    return std::nullopt;
  auto Found = ByCallee.find(keyOf(F));
  return Found == ByCallee.end() ? ArrayRef<Site>() : Found->second;
}

/// A kernel that never asks for threadIdx.y or z is not launched with them.
bool DeviceCalls::mayHaveTallBlocks(const FunctionDecl *F) {
  llvm::SetVector<const FunctionDecl *> Above;
  Above.insert(F);
  bool IsTall = false;
  for (size_t Index = 0; Index < Above.size(); ++Index) {
    for (const Site &Each : ByCallee.lookup(keyOf(Above[Index])))
      Above.insert(Each.In);
    forEachDeviceStmt(Above[Index], Templates::AsWritten, [&](const Stmt *S) {
      std::optional<Coordinate> Used =
          isa<PseudoObjectExpr>(S) ? coordinateOf(cast<Expr>(S)) : std::nullopt;
      IsTall |= Used && Used->Of == Coordinate::ThreadIdx && Used->Axis > 0;
    });
  }
  return IsTall;
}

const Divergence &DeviceCalls::in(const FunctionDecl *F) {
  auto Known = Analysed.find(F);
  return (Known != Analysed.end() ? Known : Analysed.try_emplace(F, F, !mayHaveTallBlocks(F)).first)
      ->second;
}

} // namespace cutidy
