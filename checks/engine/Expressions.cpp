// The value of each kind of expression, other than operators and calls.

#include "checks/ast/Source.h"
#include "checks/ast/SpoiledTypes.h"
#include "checks/engine/Floats.h"
#include "checks/engine/Interpreter.h"
#include "checks/engine/Wraps.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

static constexpr size_t MaxOperands = 512;
void Interpreter::bind(State &S, const Expr *E, const Value &V) {
  if (S.Operands.size() >= MaxOperands)
    S.Operands.erase(S.Operands.begin(), S.Operands.begin() + MaxOperands / 2);
  S.Operands.push_back({E, Top->Depth, V});

  // The paths through `?:`, `&&` and `||` may be merged where they meet, so each takes the value
  // of the whole along.
  const Expr *Decider = Top->Plan->deciderOf(E);
  const auto *Logic = dyn_cast_or_null<BinaryOperator>(Decider);
  if (!Decider)
    return;
  if (!Logic)
    return bind(S, Decider, V);
  const Term *Truth = Values.truthOf(V);
  if (E == unwrap(Logic->getRHS()) ||
      (Truth->isConstant() && Truth->Constant == (Logic->getOpcode() == BO_LOr)))
    bind(S, Logic, Value::integer(Truth));
}

void Interpreter::dropOperands(State &S) const {
  erase_if(S.Operands, [&](const Operand &O) { return O.Depth >= Top->Depth; });
}

/// Spent operands would be copied at every branch, and compared at every join.
void Interpreter::dropOperandsOf(State &S, const Expr *Evaluated) const {
  const auto *Member = dyn_cast<MemberExpr>(Evaluated);
  const bool IsCall = isa<CallExpr>(Evaluated);
  if (!IsCall && !isa<CastExpr, UnaryOperator, BinaryOperator, ArraySubscriptExpr>(Evaluated) &&
      !(Member && isa<FieldDecl>(Member->getMemberDecl())))
    return;
  SmallVector<const Stmt *, 16> Spent;
  for (const Stmt *Child : Evaluated->children())
    Spent.push_back(isa_and_nonnull<ParenExpr>(Child) ? cast<Expr>(Child)->IgnoreParens() : Child);
  // The caller still holds an allocation that it passes, so the callee cannot be said to lose it.
  auto IsSpent = [&](const Operand &O) {
    return O.Depth == Top->Depth && is_contained(Spent, O.Of) &&
           !(IsCall && O.Is.isPointer() && O.Is.Target->Status);
  };
  while (!S.Operands.empty() && IsSpent(S.Operands.back()))
    S.Operands.pop_back();
}

Value Interpreter::valueOf(State &S, const Expr *E) {
  E = unwrap(E);
  for (const Operand &O : llvm::reverse(S.Operands))
    if (O.Of == E && O.Depth == Top->Depth)
      return O.Is;
  return constantOf(E);
}

Value Interpreter::constantOf(const Expr *E) {
  QualType Type = E->getType();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    E = Default->getExpr();
  if (E->isGLValue() || Type.isNull())
    return {};
  if (!E->isValueDependent() && !E->containsErrors() && !isa<CXXThrowExpr>(E)) {
    Expr::EvalResult Result;
    if (Type->isIntegralOrEnumerationType() && E->EvaluateAsInt(Result, Values.AST))
      return Values.number(Result.Val.getInt());
    if (isAddressType(Type) && E->EvaluateAsRValue(Result, Values.AST) && Result.Val.isLValue() &&
        Result.Val.isNullPointer())
      return Value::null();
  }
  // A template's parameter, or a size that follows from one, is the same wherever it is written.
  if (E->isValueDependent() && !E->containsErrors()) {
    llvm::FoldingSetNodeID Spelling;
    E->Profile(Spelling, Values.AST, /*Canonical=*/true);
    return Store::unfollowed(Values.unknown(Type, {'d', Spelling.ComputeHash(), 0}));
  }
  return Values.unknown(Type, Store::key(E));
}

Value Interpreter::evaluateBaseCast(const Value &Pointer, const CastExpr &E) {
  if (!Pointer.isPointer())
    return Pointer;
  const bool Down = E.getCastKind() == CK_BaseToDerived;
  QualType Derived = Down ? E.getType() : E.getSubExpr()->getType();
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Base : E.path()) {
    if (Base->isVirtual() || !Values.sizeOf(Derived))
      return {};
    Offset += Values.offsetOfBase(Derived->getAsCXXRecordDecl(), Base->getType());
    Derived = Base->getType();
  }
  return Values.offsetBy(Pointer, Down ? -Offset : Offset);
}

Value Interpreter::evaluateCast(State &S, const CastExpr &E) {
  Value V = valueOf(S, E.getSubExpr());
  QualType Type = E.getType();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    access(S, E.getSubExpr(), V, Values.number(Values.sizeOf(Type)), /*Writes=*/false);
    if (!isAggregateType(Type))
      return load(S, V, E.getSubExpr()->getType());
    Values.copy(S, slotOf(S, &E), V, Type);
    return slotOf(S, &E);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
    return V;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return evaluateBaseCast(V, E);
  case CK_NullToPointer:
    return Value::null();
  case CK_IntegralToFloating:
  case CK_FloatingCast:
    return asFloat(V);
  case CK_FloatingToIntegral:
    return V.isInteger() ? convert(S, V, Type) : Store::unfollowed(convert(S, V, Type));
  case CK_IntegralCast: {
    Value Result = convert(S, V, Type);
    trackConversion(Values, S, E, Top->Function, E.getSubExpr()->getType(), V, Result);
    return Result;
  }
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return Value::integer(Values.truthOf(V));
  case CK_IntegralToPointer:
    if (V.isInteger() && Values.range(S, V.Number).constant() == 0)
      return Value::null();
    if (const Value Pointer = Values.pointerAt(V); Pointer.isPointer())
      return Pointer;
    return V.isInteger() ? Values.unknown(Type, {'i', Store::key(V.Number), 0}) : Value();
  case CK_PointerToIntegral:
    return V.isPointer() ? Values.addressAsNumber(S, V) : constantOf(&E);
  case CK_ToVoid:
    return {};
  default:
    Values.escape(S, V);
    return E.isGLValue() ? Value() : constantOf(&E);
  }
}

Value Interpreter::evaluateAggregate(State &S, const Expr &E) {
  const auto *List = dyn_cast<InitListExpr>(&E);
  if (List && List->getNumInits() == 1 && (List->isTransparent() || !isAggregateType(E.getType())))
    return valueOf(S, List->getInit(0));
  if (!isAggregateType(E.getType()))
    return Values.zeroOf(E.getType());

  Value Whole = slotOf(S, &E);
  SmallVector<InitializedPart, 8> Parts = partsOf(Values, &E);
  // Parts that are records were built in place; otherwise nothing of the old contents is left.
  if (none_of(Parts, [](const InitializedPart &P) { return isAggregateType(P.Type); })) {
    bool Zeroes = isa<ImplicitValueInitExpr>(E) ||
                  (List && (E.getType()->isArrayType() ? Parts.size() == List->getNumInits()
                                                       : List->getNumInits() == 0));
    if (const CXXRecordDecl *Class = E.getType()->getAsCXXRecordDecl(); !Class || !Class->isEmpty())
      Values.fill(S, Whole, Values.sizeOf(E.getType()), Zeroes ? Cell::Zeroed : Cell::Overwritten);
  }
  for (const InitializedPart &Part : Parts) {
    Value Address = Values.offsetBy(Whole, Part.Offset), Init = valueOf(S, Part.Init);
    if (Part.Field)
      Address.Place = Address.PointsAt = Part.Field;
    if (!isAggregateType(Part.Type))
      store(S, Address, Part.Type, Init, Part.Init->getBeginLoc());
    else
      Values.copy(S, Address, Init, Part.Type);
  }
  return Whole;
}

Value Interpreter::evaluate(State &S, const Expr *E) {
  QualType Type = E->getType();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(S, *Cast);

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass: {
    const ValueDecl *D = cast<DeclRefExpr>(E)->getDecl();
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      return Value::function(Function);
    return E->isGLValue() ? addressOf(S, D) : constantOf(E);
  }
  case Stmt::CXXDefaultArgExprClass:
    if (const auto *Name = dyn_cast<DeclRefExpr>(
            cast<CXXDefaultArgExpr>(E)->getExpr()->IgnoreParenNoopCasts(Values.AST));
        Name && E->isGLValue())
      return addressOf(S, Name->getDecl());
    break;
  case Stmt::MemberExprClass: {
    const auto *Member = cast<MemberExpr>(E);
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return isa<VarDecl>(Member->getMemberDecl()) ? addressOf(S, Member->getMemberDecl())
                                                   : constantOf(E);
    Value Base = valueOf(S, Member->getBase());
    noteMemberUse(S, Base, Member->getBase()->getType());
    Value Address = Values.addressOfMember(Base, Field);
    return Field->getType()->isReferenceType()       ? Values.read(S, Address, Values.AST.VoidPtrTy)
           : E->isGLValue() || isAggregateType(Type) ? Address
                                                     : load(S, Address, Type);
  }
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    const Expr *Base = Subscript->getBase();
    const Value Index = valueOf(S, Subscript->getIdx());
    Value Item = arithmetic(S, BO_Add, valueOf(S, Base), Base->getType(), Index, Base->getType());
    Item.MayWrap = joinWraps(Values, Item.MayWrap, Index.MayWrap);
    return Item;
  }
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(S, *cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return evaluateBinary(S, *cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return valueOf(S, E);
  case Stmt::CXXThisExprClass:
    return thisPointer(S, *cast<CXXThisExpr>(E));
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto *Trait = cast<UnaryExprOrTypeTraitExpr>(E);
    if (isSpoiled(Trait->getTypeOfArgument()))
      return Store::unfollowed(Values.unknown(E->getType(), Store::key(E)));
    Value Size = constantOf(E);
    if (Trait->getKind() == UETT_SizeOf && Size.isInteger() && E->isValueDependent())
      Values.assume(S, Size.Number, Interval::atLeast(1));
    if (Trait->getKind() == UETT_SizeOf)
      Size.SizeOf = Trait->getTypeOfArgument().getNonReferenceType().getTypePtr();
    return Size;
  }
  case Stmt::StringLiteralClass: {
    if (!E->isGLValue())
      return {};
    Object Literal;
    Literal.MadeBy = Allocator::Static;
    Literal.Type = Type;
    Literal.SizeExpr = E;
    return Values.startOf(Values.object({'s', Store::key(E), 0}, Literal));
  }
  case Stmt::MaterializeTemporaryExprClass: {
    Value V = valueOf(S, cast<MaterializeTemporaryExpr>(E)->getSubExpr());
    if (isAggregateType(Type))
      return V;
    Value Address = temporary(E, Type, E->getBeginLoc());
    Values.write(S, Address, Type, V);
    return Address;
  }
  case Stmt::CXXBindTemporaryExprClass: {
    Value Built = valueOf(S, cast<CXXBindTemporaryExpr>(E)->getSubExpr());
    Values.update(S, Built, [](Contents &) {});
    return Built;
  }
  case Stmt::CompoundLiteralExprClass:
    return isAggregateType(Type) || !E->isGLValue()
               ? valueOf(S, cast<CompoundLiteralExpr>(E)->getInitializer())
               : Value();
  case Stmt::InitListExprClass:
  case Stmt::CXXParenListInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::LambdaExprClass:
    return evaluateAggregate(S, *E);
  case Stmt::CXXStdInitializerListExprClass: {
    const Expr *Items = cast<CXXStdInitializerListExpr>(E)->getSubExpr();
    const ConstantArrayType *Array = Values.AST.getAsConstantArrayType(Items->getType());
    Value List = slotOf(S, E);
    Values.write(S, List, Values.AST.VoidPtrTy, valueOf(S, Items));
    Values.write(S, Values.offsetBy(List, Values.sizeOf(Values.AST.VoidPtrTy)),
                 Values.AST.getSizeType(), Array ? Values.number(Array->getZExtSize()) : Value());
    return List;
  }
  case Stmt::CXXNewExprClass:
    return evaluateNew(S, *cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass: {
    const auto *Delete = cast<CXXDeleteExpr>(E);
    Argument Pointer = argument(S, Delete->getArgument(), nullptr);
    const FunctionDecl *Operator = Delete->getOperatorDelete();
    if (Operator && (isa<CXXMethodDecl>(Operator) || Operator->hasBody()))
      Values.escape(S, Pointer.Is);
    else if (Delete->isArrayForm())
      release(S, E, Pointer, Allocator::NewArray, "delete[]");
    else
      release(S, E, Pointer, Allocator::New, "delete");
    return {};
  }
  case Stmt::FloatingLiteralClass:
    return floatLiteral(Values.Terms, cast<FloatingLiteral>(E)->getValue());
  case Stmt::StmtExprClass: {
    const auto *Last = dyn_cast_or_null<Expr>(cast<StmtExpr>(E)->getSubStmt()->body_back());
    return Last ? valueOf(S, Last) : Value();
  }
  default:
    break;
  }

  // Code that Clang could not understand, or that is not modelled, may do anything with its parts.
  if (E->containsErrors() || isa<AtomicExpr, CXXInheritedCtorInitExpr, VAArgExpr>(E)) {
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child)) {
        Value Touched = valueOf(S, Part);
        Values.forgetReachable(S, Touched, 0, /*Escape=*/true);
        Values.escape(S, Touched);
      }
    if (isa<RecoveryExpr>(E))
      forgetNamedIn(S, sourceText(E, Values.AST), E);
    runUnseenCode(S);
  }
  if (E->isGLValue() || Type.isNull() || !isAggregateType(Type))
    return constantOf(E);
  Values.fill(S, slotOf(S, E), Values.sizeOf(Type), Cell::Overwritten);
  return slotOf(S, E);
}

} // namespace cutidy
