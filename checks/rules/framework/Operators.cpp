#include "checks/rules/framework/Operators.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/fixes/Includes.h"
#include "checks/fixes/Mentions.h"
#include "checks/models/Frameworks.h"
#include "checks/models/Lookup.h"

using namespace clang;

namespace cutidy {

/// As in `m.def("name", &function)` and `m.impl("name", function)`.
static bool isRegistration(const Expr *Mention, ASTContext &AST) {
  const Stmt *User = userOf(Mention, AST);
  if (const auto *Address = dyn_cast_or_null<UnaryOperator>(User))
    User = userOf(Address, AST);
  const FunctionDecl *Callee = User ? calleeOf(User) : nullptr;
  return Callee && libraryOf(Callee) == Library::System &&
         is_contained({"def", "impl", "op"}, plainName(Callee));
}

/// `TORCH_FN(function)` names it only in a type.
static bool isWrappedInType(const FunctionDecl *Function) {
  bool Found = false;
  for (const FunctionDecl *Other : projectCode(Function->getASTContext()).HostFunctions)
    forEachStmt(Other, [&](const Stmt *S) {
      const auto *Made = dyn_cast<CXXTemporaryObjectExpr>(S);
      if (!Made || className(Made->getType()) != "CompileTimeFunctionPointer")
        return;
      const auto *Wrapper =
          dyn_cast<ClassTemplateSpecializationDecl>(Made->getConstructor()->getParent());
      if (!Wrapper)
        return;
      for (const TemplateArgument &Each : Wrapper->getTemplateArgs().asArray())
        Found |= Each.getKind() == TemplateArgument::Declaration &&
                 declaresSameEntity(Each.getAsDecl(), Function);
    });
  return Found;
}

bool isRegistered(const FunctionDecl *Function) {
  if (mentionsOf(Function).empty())
    return Function->isReferenced() && isWrappedInType(Function);
  return any_of(mentionsOf(Function),
                [&](const Expr *Each) { return isRegistration(Each, Function->getASTContext()); });
}

bool isOperator(const FunctionDecl *Root, const Tensor &Given, const PathView &P) {
  if (isRegistered(Root))
    return true;
  const bool IsCalled = any_of(mentionsOf(Root), [&](const Expr *Each) {
    const Stmt *User = userOf(Each, P.store().AST);
    return User && declaresSameEntity(calleeOf(User), Root);
  });
  // A header declares it for callers in other files.
  const bool IsShared =
      !P.store().AST.getSourceManager().isInMainFile(Root->getFirstDecl()->getLocation());
  return !IsCalled && !IsShared && !Root->isTemplated() && !Root->isTemplateInstantiation() &&
         !Root->isInlined() && !Root->isCXXClassMember() &&
         P.range(Given.Options.OnGpu).constant() == 1;
}

const CXXMemberCallExpr *dataCallIn(const Expr *Pointer) {
  const auto *Call =
      Pointer ? dyn_cast<CXXMemberCallExpr>(withoutCasts(definitionOf(withoutCasts(Pointer))))
              : nullptr;
  const Model *Does = Call ? modelOf(Call->getDirectCallee()) : nullptr;
  return Does && Does->Tensor == TensorUse::Data ? Call : nullptr;
}

std::string nameOfTensor(const Tensor &Owner, const Expr *Pointer) {
  const CXXMemberCallExpr *Call = dataCallIn(Pointer);
  const VarDecl *Named = Call ? namedVariable(Call->getImplicitObjectArgument()) : Owner.Parameter;
  return Named ? ("'" + Named->getName() + "'").str() : "a tensor";
}

std::string currentStream(FixBuilder &Fix, SourceLocation At) {
  ASTContext &AST = Fix.check().ast();
  if (!IncludeSite(AST.getSourceManager().getExpansionLoc(At), AST)
           .has("<ATen/cuda/CUDAContext.h>"))
    Fix.include("<c10/cuda/CUDAStream.h>", At);
  return "at::cuda::getCurrentCUDAStream()";
}

std::string currentStreamPolicy(FixBuilder &Fix, SourceLocation At) {
  Fix.include("<thrust/system/cuda/execution_policy.h>", At);
  return "thrust::cuda::par.on(" + currentStream(Fix, At) + ")";
}

} // namespace cutidy
