#include "checks/fixes/Scope.h"
#include "checks/ProjectCode.h"
#include "checks/fixes/PerUnit.h"
#include "checks/fixes/Source.h"
#include "checks/fixes/Tree.h"
#include "checks/models/Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cutidy {

/// What the parts of `Outer` that come before `Inner` declare by this name.
static const NamedDecl *declaredBefore(StringRef Name, const Stmt *Outer, const Stmt *Inner) {
  const NamedDecl *Found = nullptr;
  auto Consider = [&](const NamedDecl *D) { Found = D->getName() == Name ? D : Found; };
  if (isa<CXXCatchStmt>(Outer))
    forEachDeclared(Outer, Consider);
  for (const Stmt *Earlier : Outer->children()) {
    if (Earlier == Inner)
      break;
    if (isa_and_nonnull<DeclStmt>(Earlier))
      forEachDeclared(Earlier, Consider);
  }
  return Found;
}

static const NamedDecl *lookupIn(const DeclContext *Scope, DeclarationName Name, SourceLocation At,
                                 const SourceManager &SM, unsigned Depth = 0) {
  if (Scope->isTransparentContext() || Scope->isFunctionOrMethod() || Depth > 8)
    return nullptr;
  for (const NamedDecl *D : Scope->lookup(Name))
    if (SourceLocation First = D->getCanonicalDecl()->getLocation();
        Scope->isRecord() || First.isInvalid() || SM.isBeforeInTranslationUnit(First, At))
      return D;
  SmallVector<const DeclContext *, 4> Further;
  if (const auto *Record = dyn_cast<CXXRecordDecl>(Scope)) {
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
          Class && Class->hasDefinition())
        Further.push_back(Class->getDefinition());
  } else {
    for (const UsingDirectiveDecl *Using : Scope->using_directives())
      Further.push_back(Using->getNominatedNamespace());
  }
  for (const DeclContext *Next : Further)
    if (const NamedDecl *D = lookupIn(Next, Name, At, SM, Depth + 1))
      return D;
  return nullptr;
}

static bool isReachableFrom(const LambdaExpr *Lambda, const NamedDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  bool IsMember = D->isCXXInstanceMember();
  if ((!IsMember && !(Variable && Variable->hasLocalStorage())) ||
      Lambda->getCaptureDefault() != LCD_None)
    return true;
  return any_of(Lambda->captures(), [&](const LambdaCapture &Capture) {
    return IsMember ? Capture.capturesThis()
                    : Capture.capturesVariable() && Capture.getCapturedVar() == D;
  });
}

const NamedDecl *lookupAt(StringRef Name, const Stmt *At, ASTContext &AST) {
  const Tree &Up = treeOf(AST);
  if (Up.hasLocal(Name))
    for (const Stmt *Inner = At; const Stmt *Outer = Up.parent(Inner); Inner = Outer)
      if (const NamedDecl *Local = declaredBefore(Name, Outer, Inner))
        return Local;
  const FunctionDecl *Function = Up.function(At);
  if (Function) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (plainName(Parameter) == Name)
        return Parameter;
    if (const LambdaExpr *Lambda = Up.lambda(Function)) {
      for (const LambdaCapture &Capture : Lambda->captures())
        if (Lambda->isInitCapture(&Capture) && plainName(Capture.getCapturedVar()) == Name)
          return Capture.getCapturedVar();
      const NamedDecl *Outside = lookupAt(Name, Lambda, AST);
      return Outside && isReachableFrom(Lambda, Outside) ? Outside : nullptr;
    }
  }
  const DeclContext *Scope = Function ? Function->getDeclContext() : AST.getTranslationUnitDecl();
  for (; Scope; Scope = Scope->getParent())
    if (const NamedDecl *D =
            lookupIn(Scope, &AST.Idents.get(Name), At->getBeginLoc(), AST.getSourceManager()))
      return D;
  return nullptr;
}

bool isVisible(const NamedDecl *D, const Stmt *At, ASTContext &AST) {
  const NamedDecl *Found = D->getIdentifier() ? lookupAt(D->getName(), At, AST) : nullptr;
  if (!Found)
    return false;
  Found = Found->getUnderlyingDecl();
  if (isa<FunctionDecl, FunctionTemplateDecl>(D) && isa<FunctionDecl, FunctionTemplateDecl>(Found))
    return Found->getDeclContext()->getRedeclContext()->Equals(
               D->getDeclContext()->getRedeclContext()) ||
           Found->getLocation() == D->getLocation();
  // By location, so that a template's local and its instantiations count as one.
  return Found->getCanonicalDecl()->getLocation() == D->getCanonicalDecl()->getLocation();
}

std::string freshName(StringRef Wanted, SourceLocation Near, ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  llvm::StringSet<> Taken;
  forEachToken(SM.getBufferData(SM.getFileID(SM.getFileLoc(Near))),
               [&](const Token &T, StringRef Spelling) {
                 if (T.is(tok::raw_identifier) && Spelling.starts_with(Wanted))
                   Taken.insert(Spelling);
               });
  auto IsFree = [&](StringRef Name) {
    IdentifierInfo &Identifier = AST.Idents.get(Name);
    return !Taken.contains(Name) && !Identifier.hadMacroDefinition() &&
           AST.getTranslationUnitDecl()->lookup(&Identifier).empty();
  };
  std::string Name = Wanted.str();
  for (unsigned Number = 2; !IsFree(Name); ++Number)
    Name = (Wanted + Twine(Number)).str();
  return Name;
}

static bool isFreeOfEffects(const Expr *E, const ASTContext &AST, unsigned Depth);

static bool isPureFunction(const FunctionDecl *F, const ASTContext &AST, unsigned Depth) {
  if (!F)
    return false;
  if (F->isTrivial() && isa<CXXConstructorDecl>(F))
    return true;
  if (libraryOf(F) != Library::None) {
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (isa<CXXConstructorDecl>(F))
      return !plainName(F).contains("vector") && !plainName(F).contains("string") &&
             !plainName(F).starts_with("unique_");
    if (Method && Method->isConst() && F->getOverloadedOperator() != OO_Call &&
        F->getOverloadedOperator() != OO_Equal &&
        !CXXOperatorCallExpr::isAssignmentOp(F->getOverloadedOperator()))
      return true;
    return is_contained({OO_Plus, OO_Minus, OO_Subscript}, F->getOverloadedOperator()) ||
           is_contained({"begin", "end", "data", "get", "size", "min", "max", "ceil", "ceilf",
                         "floor", "sqrt", "ceil_div", "distance", "raw_pointer_cast",
                         "device_pointer_cast", "make_zip_iterator", "make_tuple"},
                        plainName(F));
  }
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody());
  const auto *Return =
      Body && Body->size() == 1 ? dyn_cast<ReturnStmt>(Body->body_back()) : nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Return && Return->getRetValue() && Depth < 4 && !(Method && Method->isVirtual()) &&
         isFreeOfEffects(Return->getRetValue(), AST, Depth + 1);
}

static bool isFreeOfEffects(const Expr *E, const ASTContext &AST, unsigned Depth) {
  bool Free = true;
  forEachStmt(E, [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Free &= isPureFunction(Call->getDirectCallee(), AST, Depth);
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      Free &= isPureFunction(Construct->getConstructor(), AST, Depth);
    else if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      Free &= !Unary->isIncrementDecrementOp();
    else if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      Free &= !Binary->isAssignmentOp();
    else if (const auto *Part = dyn_cast<Expr>(S))
      Free &= !isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, StmtExpr, RecoveryExpr>(Part) &&
              (Part->getType().isNull() || !Part->getType().isVolatileQualified());
  });
  return Free;
}

bool isFreeOfEffects(const Expr *E, const ASTContext &AST) { return isFreeOfEffects(E, AST, 0); }

bool canRepeatAt(const Expr *E, const Stmt *At, ASTContext &AST) {
  const Tree &Up = treeOf(AST);
  bool SameFunction = Up.function(E) && Up.function(E) == Up.function(At);
  bool Can = isFreeOfEffects(E, AST);
  forEachStmt(E, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      bool FoundByArguments =
          isa<FunctionDecl>(Name->getDecl()) && (SameFunction || !Name->getDecl()->getIdentifier());
      Can &= Name->hasQualifier() || FoundByArguments || isVisible(Name->getDecl(), At, AST);
    } else if (const auto *Member = dyn_cast<MemberExpr>(S); Member && Member->isImplicitAccess()) {
      Can &= isVisible(Member->getMemberDecl(), At, AST);
    } else if (const auto *This = dyn_cast<CXXThisExpr>(S);
               (This && !This->isImplicit()) || isa<SubstNonTypeTemplateParmExpr>(S)) {
      Can &= SameFunction;
    } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
      Can &= SameFunction || !Size->getTypeOfArgument()->getAs<SubstTemplateTypeParmType>();
    }
  });
  return Can;
}

/// For each variable, how many of its uses are something other than a read.
static void countOtherUses(const Stmt *S, llvm::DenseMap<const Decl *, int> &Uses) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    ++Uses[Name->getDecl()];
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    // A capture by reference is as good as what the body does with it.
    for (const Expr *Init : Lambda->capture_inits())
      if (const auto *Captured = dyn_cast_or_null<DeclRefExpr>(Init))
        --Uses[Captured->getDecl()];
    forEachStmt(Lambda->getBody(), [&](const Stmt *Inner) { countOtherUses(Inner, Uses); });
  } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S)) {
    if (Cast->getCastKind() != CK_LValueToRValue &&
        !(Cast->getCastKind() == CK_NoOp && Cast->getType().isConstQualified()))
      return;
    const Expr *Read = Cast->getSubExpr()->IgnoreParens();
    while (const auto *Member = dyn_cast<MemberExpr>(Read))
      Read = Member->getBase()->IgnoreParens();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Read))
      --Uses[Name->getDecl()];
  }
}

bool isOnlyReadIn(const VarDecl *Variable, const Stmt *Code) {
  struct UsesByCode : llvm::DenseMap<const Stmt *, llvm::DenseMap<const Decl *, int>> {
    explicit UsesByCode(ASTContext &) {}
  };
  if (Variable->getType().getNonReferenceType().isConstQualified())
    return true;
  auto [Entry, IsNew] = perUnit<UsesByCode>(Variable->getASTContext()).try_emplace(Code);
  if (IsNew)
    forEachStmt(Code, [&](const Stmt *S) { countOtherUses(S, Entry->second); });
  return Entry->second.lookup(Variable) <= 0;
}

bool isNeverModified(const VarDecl *Variable) {
  if (Variable->getType().isConstQualified())
    return true;
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  bool IsAlias = Variable->getType()->isReferenceType() && !isa<ParmVarDecl>(Variable);
  return Function && Function->getBody() && !IsAlias && isOnlyReadIn(Variable, Function->getBody());
}

bool keepsItsValue(const Expr *E, const ASTContext &AST) {
  bool Keeps = isFreeOfEffects(E, AST);
  forEachStmt(E, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      Keeps &= !Variable || Name->isNonOdrUse() || isNeverModified(Variable) ||
               Variable->getType().getNonReferenceType().isConstQualified();
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      Keeps &= !Member->isArrow() || Member->getMemberDecl()->getType().isConstQualified();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
      Keeps &= Unary->getOpcode() != UO_Deref;
    } else {
      Keeps &= !isa<ArraySubscriptExpr>(S);
    }
  });
  return Keeps;
}

} // namespace cutidy
