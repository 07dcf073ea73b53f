#include "checks/fixes/Premises.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/Directives.h"
#include "checks/ast/PerUnit.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Ranges.h"
#include "checks/ast/Tree.h"
#include "checks/fixes/Builds.h"
#include "checks/fixes/Mentions.h"
#include "checks/fixes/Origin.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace clang;

namespace cutidy {
namespace {

/// An instance no longer shows what came from a template's arguments, but the template does.
struct DependentPlaces {
  explicit DependentPlaces(ASTContext &AST) {
    for (const FunctionDecl *F : projectCode(AST).HostFunctions)
      if (F->isTemplated())
        forEachStmt(F, [&](const Stmt *S) {
          const auto *E = dyn_cast<Expr>(S);
          if (E && E->isTypeDependent())
            Types.insert(E->getSourceRange());
          if (E && ((E->isInstantiationDependent() && !E->isTypeDependent()) ||
                    isa<DependentScopeDeclRefExpr>(E)))
            Values.insert(E->getSourceRange());
        });
  }

  llvm::DenseSet<SourceRange> Types, Values;
};

const Expr *testOfBranch(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  const auto *Choice = dyn_cast<ConditionalOperator>(S);
  return Choice ? Choice->getCond() : nullptr;
}

class Tracer : ConstDynamicRecursiveASTVisitor {
public:
  Tracer(const Expr *Start, ReliedCalls &Calls, ASTContext &AST)
      : AST(AST), SM(AST.getSourceManager()), Use(SM.getFileLoc(Start->getBeginLoc())),
        Calls(Calls) {}

  std::optional<Remark> Why;
  /// Whether a parameter whose caller is not on the stack is a reason.
  bool NeedsCallers = false;

  void trace(const Stmt *S, Premise::Kind Of, const CallStack *Stack) {
    if (!S || Why)
      return;
    if (++Steps > MostSteps)
      return doubt(Use, "too much goes into this to tell whether it is the same for every use");
    if (Of == Premise::Kernel)
      return kernel(cast<Expr>(S));
    const auto *E = dyn_cast<Expr>(S);
    if (E)
      token(E, Of);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      declaration(Name->getDecl(), Name, Of, Stack);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      declaration(Member->getMemberDecl(), Member, Of, Stack);
    else if (isa<CXXThisExpr>(S) && Of != Premise::Type)
      relyOnAll(Stack);
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      trace(Default->getExpr(), Of, Stack);
    else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
      return Size->isArgumentType() ? type(Size->getArgumentTypeInfo())
                                    : trace(Size->getArgumentExpr(), Premise::Type, Stack);
    else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S); Cast && Of == Premise::Type)
      type(Cast->getTypeInfoAsWritten());
    else if (const auto *Made = dyn_cast<CXXTemporaryObjectExpr>(S); Made && Of == Premise::Type)
      type(Made->getTypeSourceInfo());
    if (!isa<LambdaExpr>(S))
      operands(S, Of, Stack);
  }

private:
  static constexpr unsigned MostSteps = 4000;

  void doubt(SourceLocation Where, const Twine &Text) {
    if (!Why)
      Why = Remark{Where, Text.str()};
  }

  void macro(SourceLocation Token) {
    if (StringRef Name = settableMacroBehind(Token, AST); !Name.empty())
      doubt(Token, "another build or includer can define '" + Name + "' differently");
  }

  void token(const Expr *E, Premise::Kind Of) {
    macro(E->getExprLoc());
    const DependentPlaces &Dependent = perUnit<DependentPlaces>(AST);
    if (Of == Premise::Type     ? Dependent.Types.contains(E->getSourceRange())
        : Of == Premise::Number ? Dependent.Values.contains(E->getSourceRange())
                                : false)
      doubt(E->getBeginLoc(), "this can differ in another instance of the template");
  }

  /// A count does not decide where a pointer points or what type it has, but a flag may.
  void operands(const Stmt *S, Premise::Kind Of, const CallStack *Stack) {
    bool IsArithmetic = isa<Expr>(S) && cast<Expr>(S)->getType()->isArithmeticType();
    for (const Stmt *Child : S->children()) {
      const auto *E = dyn_cast_or_null<Expr>(Child);
      if (!E || E->getType().isNull())
        continue;
      if (Of == Premise::Memory &&
          (E->getType()->isBooleanType() || E->getType()->isEnumeralType()))
        trace(E, Premise::Number, Stack);
      else if (Of == Premise::Number || IsArithmetic || !E->getType()->isArithmeticType())
        trace(E, Of, Stack);
    }
  }

  void definedAt(const NamedDecl *D, SourceLocation Named) {
    if (isChosenByBuild(D->getLocation(), Named, AST) ||
        (!D->isCXXClassMember() && comesFromIncluder(D->getLocation(), Named, AST)))
      doubt(D->getLocation(),
            "another build or includer can define '" + D->getNameAsString() + "' differently");
  }

  void type(const TypeSourceInfo *Written) {
    if (Written)
      TraverseTypeLoc(Written->getTypeLoc());
  }

  bool VisitTypeLoc(TypeLoc Type) override {
    macro(Type.getBeginLoc());
    const auto Alias = Type.getAs<TypedefTypeLoc>();
    if (Alias && libraryOf(Alias.getDecl()) == Library::None &&
        Seen.insert({Alias.getDecl(), Premise::Type, nullptr}).second) {
      definedAt(Alias.getDecl(), Type.getBeginLoc());
      type(Alias.getDecl()->getTypeSourceInfo());
    }
    return !Why;
  }

  void declaration(const ValueDecl *D, const Expr *Named, Premise::Kind Of,
                   const CallStack *Stack) {
    if (libraryOf(D) != Library::None || !Seen.insert({D, Of, Stack}).second)
      return;
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      return result(F, Named, Of);
    definedAt(D, Named->getBeginLoc());
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *Parameter = dyn_cast<ParmVarDecl>(D);
    if (Of == Premise::Type) {
      if (const auto *Declared = dyn_cast<DeclaratorDecl>(D))
        type(Declared->getTypeSourceInfo());
      if (Variable && D->getType()->getContainedDeducedType())
        trace(Variable->getAnyInitializer(), Of, Stack);
      return;
    }

    if (Parameter)
      argument(Parameter, Of, Stack);
    else if (Variable)
      trace(Variable->getAnyInitializer(), Of, Stack);
    else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
      trace(Enumerator->getInitExpr(), Of, Stack);
    else if (const auto *Field = dyn_cast<FieldDecl>(D))
      trace(Field->getInClassInitializer(), Of, nullptr);
    if (D->getType().isConstQualified() || isa<EnumConstantDecl>(D))
      return;
    if (Variable && !Variable->hasLocalStorage())
      relyOnAll(Stack);
    skippedWrites(D, Named);
    for (const Expr *Mention : mentionsOf(D)) {
      if (Why || ++Steps > MostSteps * 8)
        return doubt(Use, "too much goes into this to tell whether it is the same for every use");
      if (const Expr *Write = writeThrough(Mention, AST))
        write(Write, D, Of, Variable && Variable->hasLocalStorage() ? Stack : nullptr);
    }
  }

  void skippedWrites(const ValueDecl *D, const Expr *Named) {
    const auto *Owner = cast_or_null<Decl>(D->getParentFunctionOrMethod());
    SourceLocation Read = SM.getExpansionLoc(Named->getBeginLoc());
    if (Read.isInvalid())
      return;
    for (SourceLocation Write : conditionalWritesOf(plainName(D), SM.getFileID(Read), AST))
      if ((!Owner || SM.isPointWithin(Write, Owner->getBeginLoc(), Owner->getEndLoc())) &&
          isChosenByBuild(Write, Read, AST))
        return doubt(Write, "another build can set '" + D->getNameAsString() + "' differently");
  }

  void write(const Expr *Write, const ValueDecl *D, Premise::Kind Of, const CallStack *Stack) {
    if (isChosenByBuild(Write->getBeginLoc(), Use, AST))
      return doubt(Write->getBeginLoc(),
                   "another build can set '" + D->getNameAsString() + "' differently");
    llvm::SaveAndRestore Elsewhere(NeedsCallers, NeedsCallers && Stack);
    operands(Write, Of, Stack);
    for (const Stmt *Inner = Write; const Stmt *Outer = treeOf(AST).parent(Inner); Inner = Outer)
      if (const Expr *Condition = testOfBranch(Outer);
          Condition && Condition != Inner &&
          !SM.isPointWithin(Use, SM.getFileLoc(Inner->getBeginLoc()),
                            SM.getFileLoc(Inner->getEndLoc())))
        trace(Condition, Premise::Number, Stack);
  }

  void result(const FunctionDecl *F, const Expr *Named, Premise::Kind Of) {
    definedAt(F, Named->getBeginLoc());
    if (Of == Premise::Type)
      return type(F->getTypeSourceInfo());
    if (!F->getBody(F))
      return;
    if (holdsConditional(F->getBody()->getSourceRange(), AST))
      doubt(F->getLocation(), "what '" + F->getNameAsString() + "' does depends on the build");
    // Its arguments are traced where it is called.
    llvm::SaveAndRestore Inside(NeedsCallers, false);
    forEachStmt(F, [&](const Stmt *S) {
      if (const auto *Return = dyn_cast<ReturnStmt>(S))
        trace(Return->getRetValue(), Of, nullptr);
    });
  }

  void argument(const ParmVarDecl *Parameter, Premise::Kind Of, const CallStack *Stack) {
    const auto *Owner = cast<Decl>(Parameter->getDeclContext());
    while (Stack && !declaresSameEntity(Owner, Stack->Function))
      Stack = Stack->Caller;
    if (!Stack && NeedsCallers)
      return doubt(Parameter->getLocation(),
                   "another caller can mean something else by '" + Parameter->getName() + "'");
    // Where the analysis began, it took the parameter to be anything.
    if (!Stack || !Stack->CalledAt)
      return;
    if (Parameter->hasDefaultArg())
      return doubt(Parameter->getLocation(),
                   "'" + Parameter->getName() + "' also has a default argument");
    relyOn(Stack);
    if (const Expr *Given = argumentGiven(Parameter, Stack))
      trace(Given, Of, Stack->Caller);
    else
      relyOnAll(Stack);
  }

  void relyOn(const CallStack *Call) {
    const auto *Written = dyn_cast<CallExpr>(Call->CalledAt);
    Calls[Call->Function].insert(SM.getSpellingLoc(Written ? Written->getCallee()->getExprLoc()
                                                           : Call->CalledAt->getBeginLoc()));
  }

  void relyOnAll(const CallStack *Stack) {
    for (; Stack && Stack->CalledAt; Stack = Stack->Caller)
      relyOn(Stack);
  }

  void kernel(const Expr *Launch) {
    const auto *Call = dyn_cast<CUDAKernelCallExpr>(Launch);
    const Expr *Named = Call ? Call->getCallee() : cast<CallExpr>(Launch)->getArg(0);
    const auto *Name = dyn_cast<DeclRefExpr>(withoutCasts(Named));
    const auto *Kernel = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
    if (!Kernel)
      return doubt(Named->getBeginLoc(), "this may launch other kernels too");
    token(Name, Premise::Type);
    for (const TemplateArgumentLoc &Given : Name->template_arguments())
      macro(Given.getLocation());
    definedAt(Kernel, Name->getLocation());
    forEachDeviceStmt(Kernel, Templates::Instantiate, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S); E && !Why)
        macro(E->getExprLoc());
      if (const FunctionDecl *Callee = calleeOf(S); Callee && libraryOf(Callee) == Library::None)
        definedAt(Callee, S->getBeginLoc());
    });
  }

  ASTContext &AST;
  const SourceManager &SM;
  SourceLocation Use;
  ReliedCalls &Calls;
  std::set<std::tuple<const Decl *, Premise::Kind, const CallStack *>> Seen;
  unsigned Steps = 0;
};

bool mayBeCalledFromOtherFiles(const FunctionDecl *F, ASTContext &AST) {
  if (isLambdaCallOperator(F) && F->getParentFunctionOrMethod())
    return false;
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  if (any_of((Pattern ? Pattern : F)->redecls(), [&](const FunctionDecl *Each) {
        return isInSharedFile(Each->getLocation(), AST.getSourceManager());
      }))
    return true;
  // The file that has `main` is not one whose functions others declare by hand.
  return F->isExternallyVisible() && !F->isInlined() &&
         F->getTemplateSpecializationKind() != TSK_ImplicitInstantiation &&
         AST.getTranslationUnitDecl()->lookup(&AST.Idents.get("main")).empty();
}

} // namespace

static std::optional<Remark> whyItMayDiffer(const Premise &Given, const CallStack *Stack,
                                            ReliedCalls &Calls, ASTContext &AST) {
  Tracer Trace(Given.Written, Calls, AST);
  Trace.NeedsCallers = Stack;
  Trace.trace(Given.Written, Given.Of, Stack);
  return Trace.Why;
}

std::optional<Remark> whyItMayDiffer(const Premise &Given, ASTContext &AST) {
  ReliedCalls Ignored;
  return whyItMayDiffer(Given, nullptr, Ignored, AST);
}

void testPremises(Repair &Fix, const Fact &FoundAt, ReliedCalls &Calls, ASTContext &AST) {
  if (Fix.Level != Safety::Safe)
    return;
  const auto *Site = dyn_cast<Expr>(FoundAt.Site);
  if (!Fix.Premises && !Site)
    return Fix.lower(Safety::Unsafe, {});
  for (const Premise &Each :
       Fix.Premises.value_or(std::vector<Premise>{{Premise::Number, Site}, {Premise::Type, Site}}))
    if (std::optional<Remark> Why = whyItMayDiffer(Each, FoundAt.Stack, Calls, AST))
      return Fix.lower(Safety::Unsafe, *Why);
}

std::optional<Remark> findOtherCallers(const ReliedCalls &Calls, ASTContext &AST) {
  for (const auto &[F, Seen] : Calls)
    if (mayBeCalledFromOtherFiles(F, AST) || timesSpelled(F) > Seen.size())
      return Remark{F->getLocation(), "'" + F->getNameAsString() +
                                          "' may have other callers, which give it other values"};
  return std::nullopt;
}

} // namespace cutidy
