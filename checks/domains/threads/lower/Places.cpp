// Where things are: reading, writing and building variables, members and temporaries.

#include "checks/ast/SpoiledTypes.h"
#include "checks/domains/threads/lower/Lowering.h"
#include "checks/engine/FunctionPlan.h"

using namespace clang;

namespace cutidy::threads {

std::optional<unsigned> Lowering::registerOf(const Expr *E) const {
  const auto *Name = dyn_cast<DeclRefExpr>(unwrap(E));
  auto Found = Name ? Homes.find(Name->getDecl()) : Homes.end();
  if (Found == Homes.end() || Found->second.IsSlot || Found->second.HoldsAddress)
    return std::nullopt;
  return Found->second.Index;
}

const Node *Lowering::thisPointer() {
  if (!CapturedThis)
    return get(Routine::This);
  const Node *At = offset(get(Routine::This), Types.offsetOf(CapturedThis));
  return CapturedThis->getType()->isPointerType()
             ? access(Op::Load, CapturedThis->getType(), At, nullptr)
             : At;
}

const Node *Lowering::addressOf(const ValueDecl *D, const Expr *Site) {
  if (auto Found = Homes.find(D); Found != Homes.end()) {
    const Home &Lives = Found->second;
    if (Lives.IsSlot)
      return make(Op::Slot, Scalar::address(), {}, nullptr, Lives.Index);
    if (Lives.HoldsAddress)
      return get(Lives.Index);
  } else if (const FieldDecl *Capture = Captures.lookup(D)) {
    const Node *At = offset(get(Routine::This), Types.offsetOf(Capture));
    return Capture->getType()->isReferenceType() ? access(Op::Load, Capture->getType(), At, nullptr)
                                                 : At;
  } else if (const auto *Binding = dyn_cast<BindingDecl>(D); Binding && Binding->getBinding()) {
    return address(Binding->getBinding());
  } else if (const auto *Global = dyn_cast<VarDecl>(D);
             Global && Global->hasGlobalStorage() && !Global->getType()->isReferenceType() &&
             !(Global->getType().isConstQualified() && constantOr(Site))) {
    Node *Made = make(Op::Variable, Scalar::address(), {});
    Made->Named = &Unit.variableOf(Global);
    return Made;
  }
  // What is only read through its address is as good in a copy.
  const Node *Held = Homes.contains(D) ? get(Homes[D].Index) : constantOr(Site);
  if (!Held)
    return make(Op::Function, Scalar::address(), {});
  Nodes All;
  const Node *At = newSlot(D->getType(), nullptr, All);
  All.append({access(Op::Store, D->getType(), {At, Held}, nullptr), At});
  return sequence(All);
}

const Node *Lowering::addressOfBase(const CastExpr &E, const Node *Pointer) {
  const bool Down = E.getCastKind() == CK_BaseToDerived;
  QualType Derived = Down ? E.getType() : E.getSubExpr()->getType();
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  int64_t Bytes = 0;
  for (const CXXBaseSpecifier *Base : E.path()) {
    if (Base->isVirtual() || !Types.sizeOf(Derived))
      return unknown(Scalar::address(), Pointer);
    Bytes += Types.offsetOfBase(Derived->getAsCXXRecordDecl(), Base->getType());
    Derived = Base->getType();
  }
  return offset(Pointer, Down ? -Bytes : Bytes);
}

const Node *Lowering::address(const Expr *E) {
  E = unwrap(E);
  if (isSpoiled(E))
    return make(Op::Unread, {}, {}, E);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return address(Default->getExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return address(Temporary->getSubExpr());
  Nodes All;
  if (!E->isGLValue()) {
    const Node *At = newSlot(E->getType(), nullptr, All);
    All.append({initialize(At, E->getType(), E), At});
    return sequence(All);
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return addressOf(Name->getDecl(), E);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return addressOf(Member->getMemberDecl(), E);
    const Node *Base = Member->isArrow() ? value(Member->getBase()) : address(Member->getBase());
    if (Field->isBitField())
      return make(Op::Offset, Scalar::address(), {Base, unknown({})}, E, 1);
    const Node *At = offset(Base, Types.offsetOf(Field));
    return Field->getType()->isReferenceType() ? access(Op::Load, Field->getType(), At, E) : At;
  }
  if (const auto *Item = dyn_cast<ArraySubscriptExpr>(E);
      Item && Item->getBase()->getType()->isPointerType())
    return arithmetic(BO_Add, value(Item->getBase()), Item->getBase()->getType(),
                      value(Item->getIdx()), Item->getBase()->getType(), E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      return value(Unary->getSubExpr());
    if (Unary->isIncrementDecrementOp())
      return sequence({effect(E), address(Unary->getSubExpr())});
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isCommaOp())
      return sequence({effect(Binary->getLHS()), address(Binary->getRHS())});
    if (Binary->isAssignmentOp() && !Binary->getLHS()->HasSideEffects(Types.AST))
      return sequence({effect(E), address(Binary->getLHS())});
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->path_empty() ? address(Cast->getSubExpr())
                              : addressOfBase(*Cast, address(Cast->getSubExpr()));
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return choose(Scalar::address(), test(Choice->getCond()), address(Choice->getTrueExpr()),
                  address(Choice->getFalseExpr()));
  if (const auto *Called = dyn_cast<CallExpr>(E))
    return call(*Called);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return address(Literal->getInitializer());
  if (const auto *List = dyn_cast<InitListExpr>(E); List && List->getNumInits() == 1)
    return address(List->getInit(0));
  return E->HasSideEffects(Types.AST) ? make(Op::Unread, {}, {}, E)
                                      : make(Op::Function, Scalar::address(), {});
}

const Node *Lowering::read(const Expr *Place) {
  if (std::optional<unsigned> Index = registerOf(Place))
    return get(*Index);
  const auto *Name = dyn_cast<DeclRefExpr>(Place);
  const auto *Member = dyn_cast<MemberExpr>(Place);
  if ((Name && !Homes.contains(Name->getDecl()) && Place->getType().isConstQualified()) ||
      (Member && Member->isNonOdrUse()))
    if (const Node *Known = constantOr(Place))
      return Known;
  if (!isAggregateType(Place->getType())) {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Place))
      return choose(typeOf(Place), test(Choice->getCond()), value(Choice->getTrueExpr()),
                    value(Choice->getFalseExpr()));
    if (const auto *Cast = dyn_cast<CastExpr>(Place); Cast && Cast->getCastKind() == CK_NoOp)
      return value(Cast->getSubExpr());
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Place))
      return value(Temporary->getSubExpr());
    const auto *Binary = dyn_cast<BinaryOperator>(Place);
    const auto *Unary = dyn_cast<UnaryOperator>(Place);
    const Expr *Changed = Binary && Binary->isAssignmentOp()         ? Binary->getLHS()
                          : Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                                     : nullptr;
    // A store gives the value that it stored.
    if (Changed)
      return registerOf(Changed) ? sequence({effect(Place), read(unwrap(Changed))}) : effect(Place);
    if (Binary && Binary->isCommaOp())
      return binary(*Binary);
  }
  return access(Op::Load, Place->getType(), address(Place), Place);
}

const Node *Lowering::assign(const Expr *Place, const Node *Value) {
  if (std::optional<unsigned> Index = registerOf(Place))
    return make(Op::Set, {}, Value, Place, *Index);
  return access(Op::Store, Place->getType(), {address(Place), Value}, Place);
}

const Node *Lowering::update(const Expr &Whole, const Expr *Place, const Node *Operand,
                             bool GivesOld,
                             llvm::function_ref<const Node *(const Node *, const Node *)> Change) {
  Nodes All;
  const Node *Old = nullptr;
  if (std::optional<unsigned> Index = registerOf(Place)) {
    Old = GivesOld ? keep(get(*Index), All) : get(*Index);
    All.push_back(make(Op::Set, {}, Change(Old, Operand), &Whole, *Index));
  } else {
    // The operand may hold a barrier, and comes first.
    Operand = keep(Operand, All);
    const Node *At = keep(address(Place), All);
    Node *Load = access(Op::Load, Place->getType(), At, Place);
    Old = GivesOld ? keep(Load, All) : Load;
    Node *Store = access(Op::Store, Place->getType(), {At, Change(Old, Operand)}, Place);
    Load->Flags |= Node::Updates;
    Store->Flags |= Node::Updates;
    All.push_back(Store);
  }
  if (GivesOld)
    All.push_back(Old);
  return sequence(All);
}

const Node *Lowering::increment(const UnaryOperator &E, bool GivesOld) {
  const QualType Type = E.getSubExpr()->getType();
  const Scalar Own = Unit.scalarOf(Type);
  return update(E, E.getSubExpr(),
                Own.Is == Scalar::Float ? convert(constant(1), Own) : constant(1), GivesOld,
                [&](const Node *Old, const Node *One) {
                  return arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub, Old, Type, One, Type, &E);
                });
}

const Node *Lowering::initialize(const Node *At, QualType Type, const Expr *Init) {
  if (isAggregateType(Type))
    return build(At, Init);
  return access(Op::Store, Type, {At, Type->isReferenceType() ? address(Init) : value(Init)}, Init);
}

const Node *Lowering::build(const Node *At, const Expr *E) {
  E = unwrap(E);
  const QualType Type = E->getType();
  if (Type.isNull() || isSpoiled(E))
    return make(Op::Unread, {}, {}, E);
  if (E->isGLValue())
    return access(Op::Copy, Type, {At, address(E)}, E);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return build(At, Default->getExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return build(At, Bound->getSubExpr());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return build(At, Literal->getInitializer());
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && Cast->path_empty() && isAggregateType(Cast->getSubExpr()->getType()))
    return build(At, Cast->getSubExpr());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return construct(At, *Construction);
  if (const auto *Called = dyn_cast<CallExpr>(E))
    return call(*Called, At);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return make(Op::If, {},
                {test(Choice->getCond()), build(At, Choice->getTrueExpr()),
                 build(At, Choice->getFalseExpr())},
                E);
  if (const auto *Comma = dyn_cast<BinaryOperator>(E); Comma && Comma->isCommaOp())
    return sequence({effect(Comma->getLHS()), build(At, Comma->getRHS())});
  const auto *List = dyn_cast<InitListExpr>(E);
  if (List && List->isTransparent())
    return build(At, List->getInit(0));

  const SmallVector<InitializedPart, 8> Parts = partsOf(Types, E);
  if (Parts.empty() && !isa<LambdaExpr, ImplicitValueInitExpr, ArrayInitLoopExpr>(E) &&
      E->HasSideEffects(Types.AST))
    return make(Op::Unread, {}, {}, E);
  const bool IsZeroed = isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E) ||
                        (List && Parts.size() == List->getNumInits() &&
                         Types.AST.getBaseElementType(Type).isTrivialType(Types.AST));
  Nodes All{access(Op::Store, Type, {At, IsZeroed ? constant(0) : unknown(Scalar::record())}, E)};
  for (const InitializedPart &Part : Parts)
    All.push_back(initialize(offset(At, Part.Offset), Part.Type, Part.Init));
  return sequence(All);
}

} // namespace cutidy::threads
