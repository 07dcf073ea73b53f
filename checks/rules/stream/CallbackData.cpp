#include "checks/rules/stream/CallbackData.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/Library.h"
#include "checks/ast/Tree.h"
#include "checks/rules/stream/Reach.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cutidy {

/// A loop may be waiting to hear from the callback.
static bool mayWait(const Stmt *Code) {
  return mayDo(
      Code, [](const Model &Does) { return Does.Waits != Model::Wait::Nothing; },
      [](const Stmt *S) {
        const auto *Once = dyn_cast<DoStmt>(S);
        return Once ? !isa<IntegerLiteral, CXXBoolLiteralExpr>(withoutCasts(Once->getCond()))
                    : isa<ForStmt, WhileStmt, CXXForRangeStmt, GotoStmt, CXXDeleteExpr>(S);
      });
}

std::optional<Diagnosis> findShortLivedData(const ModelledCall &Call, ASTContext &AST) {
  const Value Data = Call.valueOf(Call.Does.CallsBack->Data);
  const VarDecl *Local = Data.isPointer() && Data.Target->MadeBy == Allocator::Variable
                             ? Data.Target->Variable
                             : nullptr;
  const FunctionDecl *Callback = Call.valueOf(Call.Does.CallsBack->Function).Callee;
  const FunctionDecl *Body = Callback ? Callback->getDefinition() : nullptr;
  const Tree &Code = treeOf(AST);
  const Stmt *Queues = Code.statement(Call.Call.Site);
  const auto *Scope = Queues ? dyn_cast_or_null<CompoundStmt>(Code.parent(Queues)) : nullptr;
  if (!Local || !Local->hasLocalStorage() || !Scope || !Body || Body->param_empty() ||
      !Body->parameters().back()->isUsed())
    return std::nullopt;

  bool Owns = isa<ParmVarDecl>(Local) && !Code.parent(Scope) &&
              declaresSameEntity(Code.function(Scope), cast<Decl>(Local->getDeclContext()));
  bool IsQueued = false, Waits = false;
  for (const Stmt *Each : Scope->body()) {
    Waits |= IsQueued && mayWait(Each);
    IsQueued |= Each == Queues;
    forEachDeclared(Each, [&](const NamedDecl *Declared) {
      Owns |= Declared == Local;
      const auto *Variable = dyn_cast<VarDecl>(Declared);
      // Its destructor may wait for the stream.
      Waits |= Variable && Variable->getType().isDestructedType();
    });
  }
  if (!Owns || Waits || mayWait(Queues))
    return std::nullopt;
  return Diagnosis{
      Call.Call.Site->getSourceRange(),
      llvm::formatv("'{0}' is given the address of '{1}', which may be gone before the "
                    "stream runs it",
                    plainName(Callback), Local->getName()),
      {{Scope->getRBracLoc(), "its life ends here, and nothing has waited for the stream"}}};
}

} // namespace cutidy
