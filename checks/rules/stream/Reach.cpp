#include "checks/rules/stream/Reach.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"

using namespace clang;

namespace cutidy {

static constexpr size_t MaxHelpers = 16;

static bool leavesCudaAlone(const FunctionDecl *Callee) {
  const StringRef Name = plainName(Callee);
  return Callee->isTrivial() || Callee->isNoReturn() || Name.ends_with("printf") ||
         (libraryOf(Callee) == Library::Cuda &&
          (Name == "dim3" || Name.ends_with("CallConfiguration"))) ||
         (libraryOf(Callee) == Library::Std &&
          (Callee->getOverloadedOperator() == OO_Subscript ||
           Callee->getOverloadedOperator() == OO_LessLess ||
           is_contained({"size", "data", "min", "max"}, Name)));
}

bool mayDo(const Stmt *Code, llvm::function_ref<bool(const Model &)> ByCall,
           llvm::function_ref<bool(const Stmt *)> ByStatement) {
  llvm::SmallSetVector<const Stmt *, 8> Bodies;
  Bodies.insert(Code);
  bool May = false;
  for (size_t Index = 0; Index < Bodies.size() && !May; ++Index)
    forEachStmt(Bodies[Index], [&](const Stmt *S) {
      May |= Index == MaxHelpers || (ByStatement && ByStatement(S));
      const FunctionDecl *Callee = calleeOf(S);
      if (!isa<CallExpr, CXXConstructExpr>(S) || isa<CUDAKernelCallExpr>(S) ||
          (Callee && leavesCudaAlone(Callee)))
        return;
      if (const Model *Does = modelOf(Callee); Does && libraryOf(Callee) == Library::Cuda)
        May |= ByCall(*Does);
      else if (isa<CallExpr>(S) && Callee && libraryOf(Callee) == Library::None &&
               Callee->getBody() && !Callee->isVirtualAsWritten())
        Bodies.insert(Callee->getBody());
      else
        May = true;
    });
  return May;
}

} // namespace cutidy
