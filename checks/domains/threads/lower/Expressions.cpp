// The values of scalar expressions.

#include "checks/ast/DeviceCode.h"
#include "checks/ast/SpoiledTypes.h"
#include "checks/domains/threads/lower/Lowering.h"
#include "checks/engine/FunctionPlan.h"

using namespace clang;

namespace cutidy::threads {

const Node *Lowering::constantOr(const Expr *E) {
  Expr::EvalResult Result;
  const Scalar Type = typeOf(E);
  if (Type == Scalar::record() || E->isValueDependent() ||
      !E->EvaluateAsRValue(Result, Types.AST) || Result.HasSideEffects)
    return nullptr;
  if (Result.Val.isInt())
    return constant(
        Type.wrap(static_cast<int64_t>(Result.Val.getInt().extOrTrunc(64).getZExtValue())), Type);
  if (Result.Val.isFloat() && Type.Bits <= 64)
    return constant(llvm::bit_cast<int64_t>(Result.Val.getFloat().convertToDouble()), Type);
  return Result.Val.isLValue() && Result.Val.isNullPointer() ? constant(0, Type) : nullptr;
}

const Node *Lowering::test(const Expr *E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(unwrap(E));
  return value(Cast && (Cast->getCastKind() == CK_IntegralToBoolean ||
                        Cast->getCastKind() == CK_PointerToBoolean)
                   ? Cast->getSubExpr()
                   : E);
}

const Node *Lowering::effect(const Expr *E) {
  E = unwrap(E);
  if (isSpoiled(E))
    return make(Op::Unread, {}, {}, E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E); Unary && Unary->isIncrementDecrementOp())
    return increment(*Unary, /*GivesOld=*/false);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isCommaOp())
      return sequence({effect(Binary->getLHS()), effect(Binary->getRHS())});
    if (Binary->isAssignmentOp())
      return binary(*Binary);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return make(
        Op::If, {},
        {test(Choice->getCond()), effect(Choice->getTrueExpr()), effect(Choice->getFalseExpr())},
        E);
  if (isa<DeclRefExpr>(E))
    return sequence({});
  return E->isGLValue() || isAggregateType(E->getType()) ? address(E) : value(E);
}

const Node *Lowering::cast(const CastExpr &E) {
  const Expr *Sub = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_ToVoid:
    return effect(Sub);
  case CK_ArrayToPointerDecay:
    return address(Sub);
  case CK_NullToPointer:
    return constant(0, Scalar::address());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return addressOfBase(E, value(Sub));
  case CK_IntegralCast:
  case CK_LValueToRValue:
  case CK_NoOp:
  case CK_BitCast:
  case CK_AddressSpaceConversion:
  case CK_UserDefinedConversion:
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    return convert(value(Sub), typeOf(&E), &E);
  default:
    return unknown(typeOf(&E), effect(Sub));
  }
}

const Node *Lowering::unary(const UnaryOperator &E) {
  const Expr *Sub = E.getSubExpr();
  const Scalar Type = typeOf(&E);
  switch (E.getOpcode()) {
  case UO_AddrOf:
    return Sub->getType()->isFunctionType() || E.getType()->isMemberPointerType() ? unknown(Type)
                                                                                  : address(Sub);
  case UO_Plus:
  case UO_Extension:
    return value(Sub);
  case UO_Minus:
  case UO_Not:
    if (const Node *Known = isa<IntegerLiteral, FloatingLiteral>(Sub) ? constantOr(&E) : nullptr)
      return Known;
    return arithmetic(E.getOpcode() == UO_Minus ? BO_Sub : BO_Xor,
                      constant(E.getOpcode() == UO_Minus ? 0 : Type.wrap(-1), Type), E.getType(),
                      value(Sub), E.getType(), &E);
  case UO_LNot:
    return negate(test(Sub));
  case UO_PostInc:
  case UO_PostDec:
    return increment(E, /*GivesOld=*/true);
  default:
    return unknown(Type, effect(Sub));
  }
}

const Node *Lowering::arithmetic(BinaryOperatorKind Operator, const Node *Left, QualType LeftType,
                                 const Node *Right, QualType Result, const Expr *Site) {
  const Scalar Type = Unit.scalarOf(LeftType), Signed{Scalar::Signed, 64};
  if (Type == Scalar::record())
    return make(Op::Function, Unit.scalarOf(Result), {Left, Right}, Site, Operator);
  if (Type.Is == Scalar::Pointer && BinaryOperator::isAdditiveOp(Operator)) {
    const QualType Item = LeftType->getPointeeType();
    const int64_t Size = Item->isVoidType() ? 1 : Types.sizeOf(Item);
    if (!Size)
      return unknown(Unit.scalarOf(Result), {Left, Right});
    if (Right->result().Is == Scalar::Pointer)
      return make(Op::Divide, Signed, {make(Op::Subtract, Signed, {Left, Right}), constant(Size)});
    return make(Op::Offset, Type, {Left, Right}, Site, Operator == BO_Sub ? -Size : Size);
  }
  auto Apply = [&](Op Does, const Node *A, const Node *B) {
    return make(Does, Type, {A, B}, Site);
  };
  switch (Operator) {
  case BO_LT:
    return Apply(Op::Less, Left, Right);
  case BO_GT:
    return Apply(Op::Less, Right, Left);
  case BO_LE:
    return negate(Apply(Op::Less, Right, Left));
  case BO_GE:
    return negate(Apply(Op::Less, Left, Right));
  case BO_NE:
    return negate(Apply(Op::Equal, Left, Right));
  default:
    break;
  }
  static constexpr std::pair<BinaryOperatorKind, Op> Plain[] = {
      {BO_Add, Op::Add},        {BO_Sub, Op::Subtract},  {BO_Mul, Op::Multiply},
      {BO_Div, Op::Divide},     {BO_Rem, Op::Remainder}, {BO_Shl, Op::ShiftLeft},
      {BO_Shr, Op::ShiftRight}, {BO_And, Op::And},       {BO_Or, Op::Or},
      {BO_Xor, Op::Xor},        {BO_EQ, Op::Equal}};
  for (auto [Written, Does] : Plain)
    if (Written == Operator)
      return Apply(Does, Left, Right);
  return unknown(Unit.scalarOf(Result), {Left, Right});
}

/// Whether a term of the sum is a product with a factor that is cast to 64 bits.
static bool hasWidenedProduct(const Expr &Sum, const ASTContext &AST) {
  bool Found = false;
  for (const Expr *Each : operandsOf(&Sum, BO_Add))
    for (const auto *Product = dyn_cast<BinaryOperator>(Each);
         Product && Product->getOpcode() == BO_Mul;
         Product = dyn_cast<BinaryOperator>(Product->getLHS()->IgnoreParenImpCasts()))
      for (const Expr *Factor : {Product->getLHS(), Product->getRHS()})
        Found |= isa<ExplicitCastExpr>(Factor->IgnoreParenImpCasts()) &&
                 Factor->getType()->isIntegerType() &&
                 AST.getTypeSize(Factor->IgnoreParenImpCasts()->getType()) == 64;
  return Found;
}

static void markProducts(const Node &Sum) {
  if (Sum.Does == Op::Multiply)
    const_cast<Node &>(Sum).Flags |= Node::BesideWider;
  else if (Sum.Does == Op::Add || Sum.Does == Op::Offset || Sum.Does == Op::Convert)
    for (const Node *Part : Sum.Parts)
      markProducts(*Part);
}

const Node *Lowering::binary(const BinaryOperator &E) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E))
    return update(
        E, Left, value(Right), /*GivesOld=*/false, [&](const Node *Old, const Node *Operand) {
          const QualType Type = Compound->getComputationLHSType();
          return convert(arithmetic(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                                    convert(Old, Unit.scalarOf(Type), &E), Type, Operand,
                                    Compound->getComputationResultType(), &E),
                         typeOf(Left), &E);
        });
  switch (E.getOpcode()) {
  case BO_Assign:
    return assign(Left, value(Right));
  case BO_Comma:
    return sequence({effect(Left), value(Right)});
  case BO_LAnd:
    return choose(Scalar::truth(), test(Left), convert(value(Right), Scalar::truth()), constant(0));
  case BO_LOr:
    return choose(Scalar::truth(), test(Left), constant(1), convert(value(Right), Scalar::truth()));
  default:
    if (E.getOpcode() == BO_Add && Right->getType()->isPointerType())
      std::swap(Left, Right);
    const Node *Made =
        arithmetic(E.getOpcode(), value(Left), Left->getType(), value(Right), E.getType(), &E);
    if (E.getOpcode() == BO_Add && Made->Type.Bits == 64 && hasWidenedProduct(E, Types.AST))
      markProducts(*Made);
    return Made;
  }
}

const Node *Lowering::value(const Expr *E) {
  E = unwrap(E);
  if (isSpoiled(E))
    return make(Op::Unread, {}, {}, E);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return value(Default->getExpr());
  if (E->isGLValue() || isAggregateType(E->getType()))
    return read(E);
  const Scalar Type = typeOf(E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(*Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return unary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(*Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return choose(Type, test(Choice->getCond()), value(Choice->getTrueExpr()),
                  value(Choice->getFalseExpr()));
  if (const auto *Called = dyn_cast<CallExpr>(E)) {
    const FunctionDecl *Callee = Called->getDirectCallee();
    const Node *Known =
        Callee && (Callee->isConstexpr() || Callee->getBuiltinID()) ? constantOr(E) : nullptr;
    return Known ? Known : call(*Called);
  }
  if (isa<CXXThisExpr>(E))
    return thisPointer();
  if (const auto *List = dyn_cast<InitListExpr>(E); List && List->getNumInits() == 1)
    return value(List->getInit(0));
  if (std::optional<Coordinate> Named = isa<PseudoObjectExpr>(E) ? coordinateOf(E) : std::nullopt)
    return coordinate(3 * Named->Of + Named->Axis);
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    Nodes All;
    for (const Stmt *Each : Block->getSubStmt()->body())
      All.push_back(Each == Block->getSubStmt()->body_back() && isa<Expr>(Each) &&
                            !E->getType()->isVoidType()
                        ? value(llvm::cast<Expr>(Each))
                        : statement(Each));
    return sequence(All);
  }
  if (const Node *Known = constantOr(E))
    return Known;
  if (isa<CXXNewExpr, CXXDeleteExpr>(E))
    return make(Op::Function, Type, unknown({}));
  return E->HasSideEffects(Types.AST) ? make(Op::Unread, {}, {}, E) : unknown(Type);
}

} // namespace cutidy::threads
