#include "checks/rules/memory/PageableQuery.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Tree.h"
#include "checks/engine/LostCode.h"

using namespace clang;

namespace cutidy {

static const Decl *namedBy(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->getMemberDecl()->getCanonicalDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return Name ? Name->getDecl()->getCanonicalDecl() : nullptr;
}

static bool isQuestion(const Stmt *S) {
  const auto *Named = dyn_cast_or_null<NamedDecl>(namedBy(S));
  return isa_and_nonnull<FieldDecl, EnumConstantDecl>(Named) &&
         llvm::any_of(std::array{"pageableMemoryAccess", "cudaDevAttrPageableMemoryAccess",
                                 "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS"},
                      [&](StringRef Name) { return plainName(Named).starts_with(Name); }) &&
         libraryOf(Named) != Library::None;
}

/// The variable or member that is written through this lvalue, or through this address.
static const Decl *writtenThrough(const Expr *E) {
  E = withoutCasts(E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return writtenThrough(Unary->getSubExpr());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return writtenThrough(Subscript->getBase());
  return namedBy(E);
}

/// The call that asks gives a status, which says nothing of the answer.
static bool asks(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = calleeOf(S);
  return Call && Callee && libraryOf(Callee) != Library::None && Call->getNumArgs() > 1 &&
         Call->getArg(0)->getType()->isPointerType() &&
         Call->getArg(1)->getType()->isEnumeralType();
}

bool PageableQuery::holdsAnswer(const Stmt *Code) const {
  if (!Code || asks(Code))
    return false;
  return isQuestion(Code) || Answers.contains(namedBy(Code)) ||
         any_of(Code->children(), [&](const Stmt *Child) { return holdsAnswer(Child); });
}

void PageableQuery::noteDependent(SourceLocation Begin, SourceLocation End) {
  Stretches.insert({SM.getExpansionLoc(Begin), SM.getExpansionRange(End).getEnd()});
}

bool PageableQuery::isDependent(SourceLocation Where) const {
  return Where.isValid() && any_of(Stretches, [&](const auto &Stretch) {
           return SM.isPointWithin(SM.getExpansionLoc(Where), Stretch.first, Stretch.second);
         });
}

void PageableQuery::noteBranch(const Stmt *Branch, const FunctionDecl *In) {
  noteDependent(Branch->getBeginLoc(), Branch->getEndLoc());
  const Expr *Condition = conditionOf(Branch);
  for (const Stmt *Side : Branch->children())
    forEachStmt(Side == Condition ? nullptr : Side, [&](const Stmt *S) {
      const FunctionDecl *Callee = calleeOf(S);
      const bool Stops = isa<CXXThrowExpr>(S) || (Callee && Callee->isNoReturn());
      if (Stops)
        Gates.insert(In->getCanonicalDecl());
      if (Stops || isa<ReturnStmt, ContinueStmt, BreakStmt, GotoStmt>(S))
        noteDependent(Branch->getBeginLoc(), In->getEndLoc());
      if (isa<ReturnStmt>(S))
        Answers.insert(In->getCanonicalDecl());
      if (const auto *Assign = dyn_cast<BinaryOperator>(S); Assign && Assign->isAssignmentOp())
        if (const Decl *Written = writtenThrough(Assign->getLHS()))
          (Assign->getType()->isPointerType() ? Chosen : Answers).insert(Written);
      if (const Decl *Named = namedBy(S); Named && cast<Expr>(S)->getType()->isPointerType())
        Chosen.insert(Named);
    });
}

void PageableQuery::spread(const Stmt *S, const FunctionDecl *In) {
  auto Note = [&](const Decl *Holder) {
    if (Holder)
      Answers.insert(Holder->getCanonicalDecl());
  };
  if (holdsAnswer(conditionOf(S))) {
    noteBranch(S, In);
  } else if (const auto *Assign = dyn_cast<BinaryOperator>(S)) {
    if (Assign->isAssignmentOp() && holdsAnswer(Assign->getRHS()))
      Note(writtenThrough(Assign->getLHS()));
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D); Var && holdsAnswer(Var->getInit()))
        Note(Var);
  } else if (isa<ReturnStmt>(S)) {
    if (holdsAnswer(S))
      Note(In);
  } else if (const auto *Call = dyn_cast<CallExpr>(S); Call && asks(S)) {
    if (holdsAnswer(Call->getArg(1)))
      Note(writtenThrough(Call->getArg(0)));
  } else if (const FunctionDecl *Callee = calleeOf(S)) {
    const FunctionDecl *Defined = Callee->getDefinition();
    const auto *Construct = dyn_cast<CXXConstructExpr>(S);
    const ArrayRef<const Expr *> Given =
        Call ? ArrayRef(Call->getArgs(), Call->getNumArgs())
             : ArrayRef(Construct->getArgs(), Construct->getNumArgs());
    bool Stops = Gates.contains(Callee->getCanonicalDecl());
    for (auto [Passed, Parameter] :
         zip(reverse(Given), reverse((Defined ? Defined : Callee)->parameters()))) {
      const bool IsSlot = Parameter->getType()->isPointerOrReferenceType();
      if (IsSlot && Answers.contains(Parameter))
        Note(writtenThrough(Passed));
      if (libraryOf(Callee) != Library::None || !holdsAnswer(Passed))
        continue;
      Note(Parameter);
      // Such as `require(answer)`, whose body is in another file.
      Stops |= !Defined;
    }
    if (Stops) {
      Gates.insert(In->getCanonicalDecl());
      noteDependent(S->getBeginLoc(), In->getEndLoc());
    }
  }
  if (const Decl *Named = namedBy(S);
      isa_and_nonnull<FunctionDecl>(Named) &&
      (isDependent(S->getBeginLoc()) || Chosen.contains(In->getCanonicalDecl())))
    Chosen.insert(Named);
}

PageableQuery::PageableQuery(ASTContext &AST)
    : SM(AST.getSourceManager()),
      IsUnread(
          lostCodeSpells({"ageableMemoryAccess", "PAGEABLE_MEMORY_ACCESS", "HostRegister"}, AST)) {
  const ProjectCode &Code = projectCode(AST);
  bool Asks = false;
  for (const FunctionDecl *F : Code.HostFunctions)
    forEachStmt(F, [&](const Stmt *S) { Asks |= isQuestion(S); });
  auto Known = [&] { return Answers.size() + Gates.size() + Chosen.size() + Stretches.size(); };
  for (size_t Before = ~size_t(0); Asks && Known() != Before;) {
    Before = Known();
    for (const VarDecl *Global : Code.Globals)
      if (holdsAnswer(Global->getInit()))
        Answers.insert(Global->getCanonicalDecl());
    for (const FunctionDecl *F : Code.HostFunctions) {
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
        for (const CXXCtorInitializer *Initializer : Constructor->inits())
          if (Initializer->getMember() && holdsAnswer(Initializer->getInit()))
            Answers.insert(Initializer->getMember());
      forEachStmt(F, [&](const Stmt *S) { spread(S, F); });
    }
  }
}

bool PageableQuery::excuses(const Fact &Work, const Value &Pointer) const {
  if (IsUnread || isDependent(Work.Site->getBeginLoc()) || Chosen.contains(Pointer.Place))
    return true;
  for (const Step *S = Pointer.History; S; S = S->Earlier)
    if (isDependent(S->Where) || (S->Place && Chosen.contains(S->Place->getCanonicalDecl())))
      return true;
  const CallStack *Frame = Work.Stack;
  for (; Frame->Caller; Frame = Frame->Caller)
    if (isDependent(Frame->CalledAt->getBeginLoc()))
      return true;
  // Whoever calls the function where the analysis began may have passed a gate first.
  return !Frame->Function->isMain() && (Chosen.contains(Frame->Function->getCanonicalDecl()) ||
                                        any_of(Gates, [&](const Decl *Gate) {
                                          return Gate != Frame->Function->getCanonicalDecl() &&
                                                 !cast<FunctionDecl>(Gate)->isMain();
                                        }));
}

} // namespace cutidy
