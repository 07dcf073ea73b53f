#include "checks/ast/Tree.h"
#include "checks/ast/PerUnit.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Ranges.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cutidy {

const Tree &treeOf(ASTContext &AST) { return perUnit<Tree>(AST); }

void forEachDeclared(const Stmt *S, llvm::function_ref<void(const NamedDecl *)> Visit) {
  auto Consider = [&](const Decl *D) {
    if (const auto *Named = dyn_cast_or_null<NamedDecl>(D); Named && Named->getIdentifier())
      Visit(Named);
  };
  if (const auto *Catch = dyn_cast_or_null<CXXCatchStmt>(S))
    Consider(Catch->getExceptionDecl());
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S))
    for (const Decl *D : Declarations->decls()) {
      Consider(D);
      if (const auto *Bindings = dyn_cast<DecompositionDecl>(D))
        for_each(Bindings->bindings(), Consider);
    }
}

Tree::Tree(ASTContext &AST) : SM(AST.getSourceManager()) {
  for (const FunctionDecl *F : projectCode(AST).HostFunctions) {
    Roots.try_emplace(F->getBody(), F);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Roots.try_emplace(Initializer->getInit(), F);
    forEachStmt(F, [&](const Stmt *S) {
      const auto *Lambda = dyn_cast<LambdaExpr>(S);
      if (Lambda)
        Lambdas[Lambda->getLambdaClass()] = Lambda;
      else if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        noteExpansion(Name, F);
      forEachDeclared(S, [&](const NamedDecl *D) { LocalNames.insert(D->getName()); });
      for (const Stmt *Child : S->children())
        if (Child && !(Lambda && Child == Lambda->getBody()))
          Parents.try_emplace(Child, S);
    });
  }
}

void Tree::noteExpansion(const DeclRefExpr *Name, const FunctionDecl *In) {
  if (!SM.isMacroArgExpansion(Name->getLocation()))
    return;
  SourceLocation Spelled = SM.getSpellingLoc(Name->getLocation());
  const ValueDecl *First = Meanings.try_emplace({Spelled, In}, Name->getDecl()).first->second;
  if (First != Name->getDecl())
    Ambiguous.push_back(Spelled);
}

bool Tree::expansionsAgree(CharSourceRange InFile) const {
  return none_of(Ambiguous, [&](SourceLocation Name) {
    return InFile.getBegin() <= Name && Name < InFile.getEnd();
  });
}

const FunctionDecl *Tree::function(const Stmt *S) const {
  while (const Stmt *Up = parent(S))
    S = Up;
  return Roots.lookup(S);
}

const LambdaExpr *Tree::lambda(const FunctionDecl *F) const {
  return isLambdaCallOperator(F) ? Lambdas.lookup(cast<CXXMethodDecl>(F)->getParent()) : nullptr;
}

bool Tree::isStatement(const Stmt *S) const {
  const Stmt *Up = parent(S);
  if (!Up)
    return false;
  if (const auto *If = dyn_cast<IfStmt>(Up))
    return S == If->getThen() || S == If->getElse();
  if (const auto *For = dyn_cast<ForStmt>(Up))
    return S == For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Up))
    return S == For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Up))
    return S == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Up))
    return S == Do->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(Up))
    return S == Case->getSubStmt();
  // The last statement of `({ ... })` is its value.
  if (const auto *Block = dyn_cast<CompoundStmt>(Up))
    return !isa_and_nonnull<StmtExpr>(parent(Block)) || S != Block->body_back();
  return isa<LabelStmt, AttributedStmt>(Up);
}

const Stmt *Tree::statement(const Stmt *S) const {
  for (; S; S = parent(S)) {
    if (!isStatement(S))
      continue;
    SourceLocation Outer = parent(S)->getBeginLoc();
    bool OuterIsWritten = SM.getFileLoc(Outer) == SM.getSpellingLoc(Outer);
    if (OuterIsWritten || SM.getExpansionLoc(Outer) != SM.getExpansionLoc(S->getBeginLoc()))
      return S;
  }
  return nullptr;
}

bool Tree::isInBlock(const Stmt *Statement) const {
  const Stmt *Up = parent(Statement);
  while (isa_and_nonnull<SwitchCase, LabelStmt>(Up))
    Up = parent(Up);
  return isa_and_nonnull<CompoundStmt>(Up);
}

const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->isConstexpr() ? nullptr : If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(S))
    return Range->getRangeInit();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(S))
    return Choice->getCond();
  const auto *Logical = dyn_cast<BinaryOperator>(S);
  return Logical && Logical->isLogicalOp() ? Logical->getLHS() : nullptr;
}

} // namespace cutidy
