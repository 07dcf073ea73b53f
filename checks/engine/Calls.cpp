// Gathers a call's arguments, and decides whether it is entered, modelled or unseen.

#include "checks/ast/Expressions.h"
#include "checks/engine/Dependent.h"
#include "checks/engine/Interpreter.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy {

Argument Interpreter::argument(State &S, const Expr *E, const ParmVarDecl *Parameter) {
  Argument Result{E, Parameter, E->getType(), valueOf(S, E)};
  const Shape Is = Top->Function->isTemplated() ? shapeOf(E) : Shape{Result.Type, E->isGLValue()};
  if (Is.Type.isNull())
    return {E, Parameter, Result.Type};
  Result.Type = Is.Type;
  if (isAggregateType(Result.Type)) {
    Result.Address = Result.Is;
  } else if (Is.IsPlace && !Result.Type->isFunctionType()) {
    Result.Address = Result.Is;
    Result.Is = load(S, Result.Address, Result.Type);
  }
  // A call in a template as written has yet to convert its arguments.
  if (Parameter && Parameter->getType()->isScalarType()) {
    Result.Address = {};
    if (Result.Type->isArrayType())
      Result.Type = Values.AST.getArrayDecayedType(Result.Type);
  }
  if (Result.Is.isPointer() && Result.Is.Target->Symbolic &&
      Values.range(S, Values.truthOf(Result.Is)).constant() == 0)
    Result.Is = Value::null();
  return Result;
}

static void nameCallee(Call &C, const FunctionDecl *Callee) {
  C.Callee = Callee;
  if (!Callee)
    return;
  C.Of = libraryOf(Callee);
  C.Name = plainName(Callee);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee))
    C.Class = plainName(Method->getParent());
}

/// The method that a virtual call runs, or null if the object's class is not known.
const FunctionDecl *Interpreter::overriderOf(State &S, const CXXMethodDecl *Method,
                                             const Argument &This) {
  const Value &At = This.Is;
  const CXXRecordDecl *Actual = nullptr;
  // While a base is built or destroyed, the object is of that base's class.
  for (Frame *Active = Top; Active && !Actual; Active = Active->Caller)
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Active->Function)) {
      llvm::SaveAndRestore Within(Top, Active);
      if (At.isPointer() && frameValue(S, 't').sameAs(At))
        Actual = cast<CXXMethodDecl>(Active->Function)->getParent();
    }
  if (!Actual) {
    if (const CXXMethodDecl *Final = Method->getDevirtualizedMethod(This.Written, false))
      return Final;
    if (!At.isPointer() || At.Target->Type.isNull() || !At.Number->isConstant() ||
        At.Number->Constant)
      return nullptr;
    Actual = At.Target->Type->getAsCXXRecordDecl();
  }
  const CXXRecordDecl *Declared = Method->getParent();
  if (!Actual || !Actual->hasDefinition() ||
      !(declaresSameEntity(Actual, Declared) || Actual->isDerivedFrom(Declared)))
    return nullptr;
  return Method->getCorrespondingMethodInClass(Actual, /*MayBeBase=*/true);
}

std::optional<Invocation> Interpreter::evaluateCall(State &S, const CallExpr &E) {
  const FunctionDecl *Callee = E.getDirectCallee();
  if (Callee && onlyHoldsArguments(Callee)) {
    bind(S, &E, Values.number(0));
    return std::nullopt;
  }
  const bool IsPresumed = Top->Function->isTemplated() && isUnresolved(&E);
  if (IsPresumed)
    Callee = asOperator(&E) ? nullptr : presumedCallee(E);
  if (IsPresumed && !Callee) {
    bind(S, &E, evaluateUnresolved(S, E));
    return std::nullopt;
  }
  Call C;
  C.Site = C.Expression = &E;
  C.Stack = Top->Stack;
  if (!Callee)
    Callee = valueOf(S, E.getCallee()).Callee;

  ArrayRef<const Expr *> Written(E.getArgs(), E.getNumArgs());
  const Expr *Receiver = nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E))
    Receiver = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) && !Method->isExplicitObjectMemberFunction())
    Receiver = Written.consume_front();
  if (Receiver) {
    QualType Type = Receiver->IgnoreParenImpCasts()->getType();
    Value Address = valueOf(S, Receiver);
    if (!Type->isRecordType())
      Type = Type->getPointeeOrArrayElementType()->getCanonicalTypeInternal();
    C.This = {Receiver, nullptr, Type, Address, Address};
    const auto *Access = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
    if (Method && Method->isVirtual() && !(Access && Access->hasQualifier()) &&
        libraryOf(Method) == Library::None)
      Callee = overriderOf(S, Method, C.This);
  }
  nameCallee(C, Callee);
  for (auto [Index, Passed] : enumerate(Written))
    C.Arguments.push_back(
        argument(S, Passed,
                 Callee && Index < Callee->getNumParams() ? Callee->getParamDecl(Index) : nullptr));

  C.ResultType = E.isGLValue() ? Values.AST.getLValueReferenceType(E.getType()) : E.getType();
  if (IsPresumed)
    C.ResultType =
        Callee->getReturnType()->isScalarType() ? Callee->getReturnType() : Values.AST.VoidTy;
  C.Result = isAggregateType(C.ResultType) ? slotOf(S, &E) : Values.unknown(C.ResultType, 'r');
  perform(S, C);
  dropOperandsOf(S, &E);
  if (C.Then && C.Then->GivesResult)
    S.Operands.push_back({&E, Top->Depth, C.Result});
  else
    bind(S, &E, C.Result);
  return std::move(C.Then);
}

std::optional<Invocation> Interpreter::evaluateConstruction(State &S, const CXXConstructExpr &E) {
  Value Built = slotOf(S, &E);
  bind(S, &E, Built);
  if (Top->Plan->isElided(&E))
    return std::nullopt;

  const CXXConstructorDecl *Constructor = E.getConstructor();
  Call C;
  C.Site = C.Expression = &E;
  C.Stack = Top->Stack;
  C.This = {nullptr, nullptr, E.getType(), Built, Built};
  C.ResultType = Values.AST.VoidTy;
  nameCallee(C, Constructor);
  for (auto [Index, Passed] : enumerate(E.arguments()))
    C.Arguments.push_back(
        argument(S, Passed,
                 Index < Constructor->getNumParams() ? Constructor->getParamDecl(Index) : nullptr));

  bool IsArray = E.getType()->isArrayType();
  if (E.getConstructionKind() == CXXConstructionKind::Complete &&
      !Constructor->getParent()->isEmpty()) {
    bool Followed = Constructor->isTrivial() || (C.Of == Library::None && !IsArray);
    Values.fill(S, Built, Values.sizeOf(E.getType()),
                !Followed                        ? Cell::Overwritten
                : E.requiresZeroInitialization() ? Cell::Zeroed
                                                 : Cell::Unset);
  }
  if (!IsArray)
    perform(S, C);
  return std::move(C.Then);
}

/// Copies and moves that only copy bytes, and the default constructors that do nothing.
static bool applyTrivialMember(Interpreter &Machine, State &S, Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !Method->isTrivial())
    return false;
  if (C.Arguments.size() == 1) {
    QualType Type = Machine.Values.AST.getCanonicalTagType(Method->getParent());
    Value Bytes = Machine.Values.number(Machine.Values.sizeOf(Type));
    if (!Method->getParent()->isEmpty()) {
      Machine.access(S, C.Arguments[0].Written, C[0], Bytes, /*Writes=*/false);
      if (C.This.Written)
        Machine.access(S, C.This.Written, C.This.Is, Bytes, /*Writes=*/true);
    }
    Machine.Values.copy(S, C.This.Is, C[0], Type);
    C.Result = C.This.Is;
  }
  return true;
}

/// A number that is passed as a type, such as `std::integral_constant`, is the same for any object.
static bool applyConstantMember(Store &Values, Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !Method->isConstexpr() || !Method->getParent()->isEmpty() ||
      !C.Arguments.empty() || !C.ResultType->isIntegralOrEnumerationType())
    return false;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Method->getBody());
  const auto *Only = Body && Body->size() == 1 ? dyn_cast<ReturnStmt>(Body->body_front()) : nullptr;
  const std::optional<int64_t> Constant =
      Only ? constantOf(Only->getRetValue(), Values.AST) : std::nullopt;
  if (Constant)
    C.Result = Values.number(*Constant);
  return Constant.has_value();
}

void Interpreter::perform(State &S, Call &C) {
  if (C.Callee && (applyTrivialMember(*this, S, C) ||
                   (C.Of != Library::None && applyConstantMember(Values, C))))
    return;
  if (isAggregateType(C.ResultType))
    if (const CXXRecordDecl *Class = C.ResultType->getAsCXXRecordDecl();
        !Class || !Class->hasDefinition() || !Class->isEmpty())
      Values.fill(S, C.Result, Values.sizeOf(C.ResultType), Cell::Overwritten);
  if (applyModel(S, C))
    return;
  const FunctionDecl *Definition = C.Callee ? definitionToEnter(C.Callee) : nullptr;
  if (!Definition)
    return callUnseen(S, C);

  C.Then = {Definition, C.Site, C.This.Is, {}, C.Result, isa_and_nonnull<CallExpr>(C.Expression)};
  for (const Argument &Passed : C.Arguments) {
    C.Then->Arguments.push_back(
        Passed.Written->isGLValue() && !Passed.Type->isFunctionType() ? Passed.Address : Passed.Is);
    if (!Passed.Parameter)
      Values.forgetReachable(S, Passed.Is, 0, /*Escape=*/true);
  }
}

} // namespace cutidy
