// Finds the model for a library call, and says what a call with no model may do.

#include "checks/analysis/effects/Effects.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

Value newStatus(Store &Values) {
  Atom *Status = Values.Terms.symbol({'s', Values.now()}, {0, INT32_MAX});
  Status->IsStatus = true;
  return Value::integer(Status->Alone);
}

void produceNumber(Interpreter &Machine, State &S, const Call &C, const Value &Address,
                   QualType Type) {
  Store &Values = Machine.Values;
  const PastCall *Producer = Values.remember(C, Interpreter::snapshot(S));
  // Paths that made the same call share the number, so that it survives their merging.
  llvm::hash_code Arguments = 0;
  for (const Argument &A : C.Arguments) {
    Arguments = llvm::hash_combine(Arguments, A.Is.Is, A.Is.isInteger() ? A.Is.Number : nullptr);
    if (A.Type->isRecordType())
      for (const Store::Leaf &Leaf : Values.leavesOf(A.Type))
        Arguments = llvm::hash_combine(
            Arguments, Values.read(S, Values.offsetBy(A.Is, Leaf.Offset), Leaf.Type).Number);
  }
  Atom *Number = Values.Terms.symbol({'p', Values.now(), Arguments}, Interval::atLeast(1));
  Number->Producer = Producer;
  Machine.store(S, Address, Type, Value::integer(Number->Alone), {});
}

/// How many bytes a callee may write through a pointer; zero for all that follow.
static int64_t extentOf(Store &Values, const Call &C, const Argument &A) {
  const Expr *Bare = A.Written->IgnoreParenCasts();
  if (Bare->getType()->isArrayType())
    return Values.sizeOf(Bare->getType());
  const ValueDecl *Named = A.Is.PointsAt;
  if (Named && !Named->getType()->isArrayType() && !Named->getType()->isReferenceType())
    return Values.sizeOf(Named->getType());
  return C.Of == Library::Cuda ? Values.sizeOf(A.Type->getPointeeType()) : 0;
}

void forgetArguments(Interpreter &Machine, State &S, Call &C, bool Escape, size_t From) {
  Store &Values = Machine.Values;
  auto Forget = [&](const Value &Address, int64_t Size, bool ReadOnly) {
    if (!ReadOnly)
      return Values.forgetReachable(S, Address, Size, Escape);
    // Constness stops at the pointers inside.
    for (const Value &Inner : Values.pointersAt(S, Address, Size)) {
      Values.forgetReachable(S, Inner, 0, Escape);
      if (Escape)
        Values.escape(S, Inner);
    }
  };
  if (C.This.Is.isPointer()) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
    const CXXRecordDecl *Class = C.This.Type->getAsCXXRecordDecl();
    bool ReadOnly = Method && Method->isConst();
    if (!(Class && Class->hasDefinition() && Class->isEmpty()) && (Escape || !ReadOnly))
      Forget(C.This.Is,
             Class && Class->hasDefinition() && Class->isPolymorphic() ? 0
                                                                       : Values.sizeOf(C.This.Type),
             ReadOnly);
  }
  for (const Argument &A : drop_begin(C.Arguments, From)) {
    if (A.Type->isPointerType() && A.Is.isPointer()) {
      Forget(A.Is, extentOf(Values, C, A), A.Type->getPointeeType().isConstQualified());
      const Object *Target = A.Is.Target;
      if (Escape && (Target->MadeBy != Allocator::Variable || isAggregateType(Target->Type)))
        Values.escape(S, A.Is);
    }
    const CXXRecordDecl *Class = A.Type->getAsCXXRecordDecl();
    if (A.Address.isPointer() && !(Class && Class->hasDefinition() && Class->isEmpty()))
      Forget(A.Address, Values.sizeOf(A.Type),
             A.Type.isConstQualified() || !A.Written->isGLValue());
  }
}

/// Whether the library may call back into the project through this argument.
static bool isCallback(const Argument &A) {
  const CXXRecordDecl *Class = A.Type->getAsCXXRecordDecl();
  if (A.Type->isFunctionType() || A.Type->isFunctionPointerType())
    return !A.Is.Callee || libraryOf(A.Is.Callee) == Library::None;
  return Class && Class->hasDefinition() && libraryOf(Class) == Library::None &&
         (Class->isLambda() ||
          !Class->lookup(Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call))
               .empty());
}

static void applyUnmodelled(Interpreter &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (C.Of == Library::Std)
    for (const Argument &A : C.Arguments)
      if (A.Address.isPointer() && A.Type->isArithmeticType() && A.Type.isConstQualified())
        Machine.access(S, A.Written, A.Address, Values.number(Values.sizeOf(A.Type)), false,
                       C.Callee);
  if (C.Expression && C.Callee->isConstexpr() && C.Arguments.empty() && !C.This.Is.isPointer()) {
    Expr::EvalResult Constant;
    if (C.ResultType->isIntegralOrEnumerationType() && !C.Expression->isValueDependent() &&
        C.Expression->EvaluateAsInt(Constant, Values.AST))
      C.Result = Values.number(Constant.Val.getInt());
  }
  bool RunsProjectCode = any_of(C.Arguments, isCallback) ||
                         (C.Callee->getOverloadedOperator() == OO_Call && C.Class == "function") ||
                         (C.Of == Library::Std && is_contained({"join", "wait", "get"}, C.Name) &&
                          C.This.Is.isPointer()) ||
                         C.Name.starts_with("make_unique") || C.Name.starts_with("emplace") ||
                         C.Name == "make_shared";
  // C functions, printf and cuBLAS among them, keep nothing. A class may.
  bool Keeps = RunsProjectCode || (C.Of != Library::Cuda && !C.Callee->isExternC() &&
                                   C.Callee->getOverloadedOperator() != OO_LessLess);
  forgetArguments(Machine, S, C, Keeps);
  if (RunsProjectCode && any_of(C.Arguments, isCallback))
    for (const Argument &A : C.Arguments)
      if (isCallback(A))
        Values.escape(S, A.Address);
  if (RunsProjectCode)
    Machine.runUnseenCode(S);
  else if (C.Of != Library::Std && !C.Callee->getBuiltinID())
    S.Queued.clear();
}

static bool applyCudpp(Interpreter &Machine, State &S, Call &C) {
  Machine.beginCudaWork(S, C.Site);
  const Argument *Plan =
      find_if(C.Arguments, [](const Argument &A) { return A.Type->isPointerType(); });
  if (C.Name != "cudppPlan" || Plan == C.Arguments.end())
    return false;
  produceNumber(Machine, S, C, Plan->Is, Plan->Type->getPointeeType());
  return true;
}

static bool applyRuntime(Interpreter &Machine, State &S, Call &C) {
  if (C.Name == "check_launch")
    S.UnreadLaunch = nullptr;
  if (C.Name == "check" && C[0].isInteger())
    Machine.Values.assume(S, C[0].Number, Interval::only(0));
  if (C.Name.starts_with("check"))
    return true;
  if (!C.Name.contains("sort"))
    return false;
  Machine.beginCudaWork(S, C.Site);
  forgetDeviceArguments(Machine, S, C.Arguments);
  S.Queued.clear();
  return true;
}

static bool applyModel(Interpreter &Machine, State &S, Call &C) {
  switch (C.Of) {
  case Library::Cuda:
    return applyCuda(Machine, S, C);
  case Library::Cub:
    return applyCub(Machine, S, C);
  case Library::Cudpp:
    return applyCudpp(Machine, S, C);
  case Library::Cutidy:
    return applyRuntime(Machine, S, C);
  case Library::Thrust:
  case Library::Std:
    return applyContainer(Machine, S, C) || applySmartPointer(Machine, S, C) ||
           applyUtility(Machine, S, C) || applyIterator(Machine, S, C) ||
           applyThrustAlgorithm(Machine, S, C) || applyCLibrary(Machine, S, C);
  case Library::System:
    return applyUtility(Machine, S, C) || applyCLibrary(Machine, S, C);
  case Library::None:
    break;
  }
  return false;
}

void applyLibraryCall(Interpreter &Machine, State &S, Call &C) {
  if (C.Expression && C.Of != Library::Std && C.Of != Library::System)
    Machine.post(LibraryCall(C), C.Site, S);
  if (!applyModel(Machine, S, C))
    applyUnmodelled(Machine, S, C);
}

} // namespace cutidy
