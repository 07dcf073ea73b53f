// Where variables, parameters and temporaries live, and reading and writing them.

#include "checks/ast/Expressions.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Source.h"
#include "checks/engine/Dependent.h"
#include "checks/engine/Interpreter.h"
#include "checks/engine/LostCode.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cutidy {

/// References, and records passed by value, are kept as the address of the real thing.
static bool holdsAddress(const VarDecl *Var) {
  return Var->getType()->isReferenceType() ||
         (isa<ParmVarDecl>(Var) && isAggregateType(Var->getType()));
}

static Value withStep(Store &Values, Value V, Step Taken) {
  bool IsConstant = V.isInteger() && V.Number->isConstant();
  if (!V.isPointer() && !V.isNull() && V.Is != Value::Function && !IsConstant && !V.History)
    return V;
  Taken.Earlier = V.History;
  if (IsConstant)
    Taken.Number = V.Number->Constant;
  V.History = Values.keep(Taken);
  return V;
}

Value Interpreter::local(const void *Name, const VarDecl *Var, QualType Type) {
  Object Model;
  Model.Where = Space::Pageable;
  Model.MadeBy = Allocator::Variable;
  Model.Type = Type;
  Model.Variable = Var;
  const Object *Storage = Values.object({'v', Top->Id, Store::key(Name)}, [&] {
    if (int64_t Size = Values.sizeOf(Type))
      Model.Bytes = Values.number(Size);
    if (Var)
      Model.Origin = Values.keep(Step{Step::Allocated, Var->getLocation(), Var});
    return Model;
  });
  Top->Locals.insert(Storage);
  return Values.startOf(Storage);
}

Value Interpreter::temporary(const void *Name, QualType Type, SourceLocation Where, Space In) {
  const Object *Storage = Values.object({'t', Top->Id, Store::key(Name)}, [&] {
    Object Model;
    Model.Where = In;
    Model.MadeBy = Allocator::Variable;
    Model.Type = Type;
    Model.Origin = Values.keep(Step{Step::Allocated, Where});
    return Model;
  });
  Top->Locals.insert(Storage);
  return Values.startOf(Storage);
}

/// Names for the hidden variables of a frame.
static const void *hidden(char Name) {
  static const char Names[2] = {};
  return &Names[Name == 't'];
}

Value Interpreter::frameValue(State &S, char Name) {
  return Values.read(S, local(hidden(Name), nullptr, Values.AST.VoidPtrTy), Values.AST.VoidPtrTy);
}

void Interpreter::bindParameters(State &S, const Invocation &Passed) {
  QualType AnyAddress = Values.AST.VoidPtrTy;
  const FunctionDecl *Callee = Passed.Definition;
  if (isa<CXXMethodDecl>(Callee))
    Values.write(S, local(hidden('t'), nullptr, AnyAddress), AnyAddress, Passed.This);
  if (isAggregateType(Callee->getReturnType()))
    Values.write(S, local(hidden('r'), nullptr, AnyAddress), AnyAddress, Passed.ResultSlot);
  const auto *Site = dyn_cast_or_null<CallExpr>(Passed.Site);
  for (auto [Index, Parameter] : enumerate(Callee->parameters())) {
    Value V = Index < Passed.Arguments.size() ? Passed.Arguments[Index] : Value();
    QualType Type = holdsAddress(Parameter) ? AnyAddress : Parameter->getType();
    if (Passed.Site && !holdsAddress(Parameter)) {
      size_t Written =
          Index + (isa_and_nonnull<CXXOperatorCallExpr>(Site) && isa<CXXMethodDecl>(Callee));
      SourceLocation Where = Site && Written < Site->getNumArgs()
                                 ? Site->getArg(Written)->getBeginLoc()
                                 : SourceLocation();
      V = withStep(
          Values, V,
          {Step::Passed, Where.isValid() ? Where : Passed.Site->getBeginLoc(), Parameter, Callee});
    }
    Values.write(S, local(Parameter, Parameter, Type), Type, V);
  }
}

Value Interpreter::addressOfGlobal(const VarDecl *Var) {
  Var = Var->getCanonicalDecl();
  if (const Object *Seen = Globals.lookup(Var))
    return Values.startOf(Seen);
  const VarDecl *Defined = Var;
  const Expr *Init = Var->getAnyInitializer(Defined);
  const VarDecl *Latest = Init ? Defined : Var->getMostRecentDecl();

  Object Model;
  Model.Where = Var->hasLocalStorage() ? Space::Unknown : Space::Pageable;
  const bool IsStandIn = !placeGlobal(*Latest, Model.Where);
  Model.MadeBy = Allocator::Static;
  Model.Type = Latest->getType();
  Model.Variable = Latest;
  Model.Origin = Values.keep(Step{Step::Allocated, Latest->getLocation(), Latest});
  if (int64_t Size = Values.sizeOf(Model.Type); Size && !IsStandIn)
    Model.Bytes = Values.number(Size);
  const Object *Storage = Globals[Var] = Values.object({'g', Store::key(Var), 0}, Model);

  bool IsConstant = Model.Type.isConstant(Values.AST);
  if (Latest->isInvalidDecl() || isa<ParmVarDecl>(Var) ||
      ((IsStandIn || Var->hasLocalStorage() || losesInitialValue(*Latest)) && !IsConstant))
    return Values.startOf(Storage);
  if (Init && !Init->isValueDependent() && !Init->containsErrors()) {
    constexpr int64_t LargestEvaluated = 4096;
    if (Values.sizeOf(Model.Type) <= LargestEvaluated)
      if (const APValue *Constant = Defined->evaluateValue())
        Values.setInitial(Storage, Constant);
  } else if (!Init && Var->hasDefinition() && Model.Type->isScalarType() &&
             none_of(Var->redecls(),
                     [](const VarDecl *Each) { return hasLostInitializer(*Each); })) {
    Values.setInitial(Storage, nullptr);
  }
  return Values.startOf(Storage);
}

Value Interpreter::addressOf(State &S, const ValueDecl *D) {
  Value Address;
  const auto *Var = dyn_cast<VarDecl>(D);
  if (const FieldDecl *Capture = Top->Captures.lookup(D)) {
    Address = Values.addressOfMember(frameValue(S, 't'), Capture);
    if (Capture->getType()->isReferenceType())
      return Values.read(S, Address, Values.AST.VoidPtrTy);
  } else if (const auto *Binding = dyn_cast<BindingDecl>(D)) {
    if (const VarDecl *Holder = Binding->getHoldingVar())
      return addressOf(S, Holder);
    const auto *Member = dyn_cast_or_null<MemberExpr>(Binding->getBinding());
    const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    if (!Field || !isa<DeclRefExpr>(Member->getBase()) || Field->getType()->isReferenceType())
      return {};
    return Values.addressOfMember(addressOf(S, Binding->getDecomposedDecl()), Field);
  } else if (!Var || Var->isInvalidDecl()) {
    return {};
  } else if (Var->isNRVOVariable() && Var->getDeclContext() == Top->Function) {
    Address = frameValue(S, 'r');
  } else {
    bool IsOwn = Var->hasLocalStorage() &&
                 (isa<ParmVarDecl>(Var) ? is_contained(Top->Function->parameters(), Var)
                                        : Var->getDeclContext() == Top->Function);
    QualType Type = holdsAddress(Var) ? Values.AST.VoidPtrTy : Var->getType();
    Address = IsOwn ? local(Var, Var, Type) : addressOfGlobal(Var);
    if (holdsAddress(Var)) {
      Address = Values.read(S, Address, Type);
      Address.Place = Var;
      return Address;
    }
  }
  Address.Place = Address.PointsAt = D;
  return Address;
}

void Interpreter::forgetNamedIn(State &S, StringRef Text, const Expr *Read) {
  llvm::StringSet<> Names;
  forEachToken(Text, [&](const Token &, StringRef Spelling) { Names.insert(Spelling); });
  forEachStmt(Read, [&](const Stmt *Part) {
    if (const auto *Kept = dyn_cast<DeclRefExpr>(Part))
      Names.erase(plainName(Kept->getDecl()));
  });
  SmallVector<Value, 4> Named;
  for (const Object *Local : SmallVector<const Object *>(Top->Locals.getArrayRef()))
    if (Local->Variable && Names.contains(Local->Variable->getName()))
      Named.push_back(addressOf(S, Local->Variable));
  if (!Read && isa<CXXMethodDecl>(Top->Function))
    Named.push_back(frameValue(S, 't'));
  for (const Value &Address : Named)
    Values.forgetReachable(S, Address, 0, /*Escape=*/true);
}

Value Interpreter::thisPointer(State &S, const CXXThisExpr &E) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Top->Function);
  if (!Method)
    return {};
  Value This = frameValue(S, 't');
  if (const FieldDecl *Capture = Top->CapturedThis) {
    Value Address = Values.addressOfMember(This, Capture);
    return Capture->getType()->isPointerType() ? Values.read(S, Address, Capture->getType())
                                               : Address;
  }
  // In a default member initializer of an aggregate, `this` is that aggregate.
  return declaresSameEntity(E.getType()->getPointeeCXXRecordDecl(), Method->getParent()) ? This
                                                                                         : Value();
}

Value Interpreter::slotOf(State &S, const Expr *E) {
  FunctionPlan::Slot At = Top->Plan->slotOf(E);
  Value Base;
  switch (At.Base) {
  case FunctionPlan::Slot::Temporary:
  case FunctionPlan::Slot::Heap:
    // A class's own operator new may place it in any memory.
    Base = temporary(At.Whole, At.Whole->getType(), At.Whole->getBeginLoc(),
                     At.Base == FunctionPlan::Slot::Heap ? Space::Unknown : Space::Pageable);
    break;
  case FunctionPlan::Slot::Variable:
    Base = addressOf(S, At.Var);
    break;
  case FunctionPlan::Slot::Result:
  case FunctionPlan::Slot::This:
    Base = frameValue(S, At.Base == FunctionPlan::Slot::This ? 't' : 'r');
    break;
  }
  return Values.offsetBy(Base, At.Offset);
}

void Interpreter::access(const State &S, const Stmt *Site, const Value &Address, const Value &Bytes,
                         bool Writes, const FunctionDecl *Through) {
  if (Address.isPointer() && isWatched(S, Address))
    post(Access{{}, Address, Bytes, Writes, Through}, Site, S);
}

Value Interpreter::load(State &S, const Value &Address, QualType Type) {
  Value Read = Values.read(S, Address, Type);
  Read.Place = Address.Place;
  if (Read.isPointer())
    noteLoad(S, Address, Read);
  else if (Read.isInteger() && !Read.Number->isConstant())
    noteNumberLoad(Address, Read);
  return Read;
}

void Interpreter::store(State &S, const Value &Address, QualType Type, Value V,
                        SourceLocation Where) {
  if (Type->isPointerType())
    noteStore(S, Address, V);
  if (Address.Place && Where.isValid())
    V = withStep(Values, V, {Step::Stored, Where, Address.Place});
  Values.write(S, Address, Type, V);
}

/// What a static local starts with is known only on a path that has certainly not been here before.
void Interpreter::initializeStatic(State &S, const VarDecl &Var) {
  const QualType Type = Var.getType(), Flag = Values.AST.IntTy;
  const Value Initial = valueOf(S, Var.getInit());
  bool IsNew = false;
  const Value Done = Values.startOf(Values.object({'f', Store::key(&Var), 0}, [&] {
    IsNew = true;
    return Object{.MadeBy = Allocator::Static, .Type = Flag};
  }));
  if (IsNew)
    Values.setInitial(Done.Target, nullptr);
  if (Values.range(S, Values.read(S, Done, Flag).Number).constant() != 0)
    return;
  Values.write(S, Done, Flag, Values.number(1));
  if (isAggregateType(Type))
    Values.copy(S, addressOf(S, &Var), Initial, Type);
  else
    store(S, addressOf(S, &Var), Type, Initial, Var.getLocation());
}

void Interpreter::declare(State &S, const VarDecl &Var) {
  const Expr *Init = Var.getInit();
  QualType Type = Var.getType();
  if (!Var.hasLocalStorage() || Var.isInvalidDecl()) {
    if (Init && Var.isStaticLocal() && !Var.isInvalidDecl() && !Top->Function->isTemplated() &&
        !Init->containsErrors() && !Type->isReferenceType() && !Var.hasConstantInitialization())
      initializeStatic(S, Var);
    if (Init)
      Values.escape(S, valueOf(S, Init));
    return;
  }
  if (Type->isReferenceType()) {
    QualType AnyAddress = Values.AST.VoidPtrTy;
    return Values.write(S, local(&Var, &Var, AnyAddress), AnyAddress,
                        Init ? valueOf(S, Init) : Value());
  }
  Value Address = addressOf(S, &Var);
  // In C++ every class has an initializer, unless Clang dropped it for an error.
  const bool HasLostInitializer = (Type->getAsCXXRecordDecl() && !Init) || hasLostInitializer(Var);
  if (!Init)
    return Values.fill(S, Address, Values.sizeOf(Type),
                       HasLostInitializer || (Type->isDependentType() && !Type->isPointerType())
                           ? Cell::Overwritten
                           : Cell::Unset);
  Value V = valueOf(S, Init);
  if (Top->Function->isTemplated() && (Type->isDependentType() || isUnresolved(Init)) &&
      !(Type->isPointerType() ? V.isPointer() : Type->isIntegerType() && V.isInteger())) {
    // It may be a reference, or a class that takes over what it is given.
    if (!Type->isPointerType()) {
      Values.forgetReachable(S, V, 0, /*Escape=*/true);
      Values.escape(S, V);
    }
    Values.fill(S, Address, Values.sizeOf(Type), V.isNull() ? Cell::Zeroed : Cell::Overwritten);
    for (const Store::Leaf &Part : Values.leavesOf(Type))
      Store::unfollowed(Values.read(S, Values.offsetBy(Address, Part.Offset), Part.Type));
    return;
  }
  if (isAggregateType(Type))
    return Values.copy(S, Address, V, Type);
  if (V.isInteger() && !V.Number->isConstant() && !Init->isValueDependent() &&
      Var.isUsableInConstantExpressions(Values.AST))
    if (const APValue *Constant = Var.evaluateValue(); Constant && Constant->isInt())
      V.Number = Values.number(Constant->getInt()).Number;
  store(S, Address, Type, V, Var.getLocation());
}

void Interpreter::initializeMember(State &S, const CXXCtorInitializer &Initializer) {
  const FieldDecl *Field = Initializer.getMember();
  if (!Field || isAggregateType(Field->getType()))
    return;
  SourceLocation Where =
      Initializer.isWritten() ? Initializer.getSourceLocation() : Field->getLocation();
  store(S, Values.addressOfMember(frameValue(S, 't'), Field), Field->getType(),
        valueOf(S, Initializer.getInit()), Top->Function->isImplicit() ? SourceLocation() : Where);
}

void Interpreter::returnFrom(State &S, const ReturnStmt &Return) {
  if (!Return.getRetValue() || (Top->Caller && !Top->ResultOf))
    return;
  Value Result = valueOf(S, Return.getRetValue());
  QualType Type = Top->Function->getReturnType();
  if (isAggregateType(Type))
    return;
  if (Top->Caller && !Type->isReferenceType())
    Result = withStep(Values, Result,
                      {Step::Returned, Top->ResultOf->getBeginLoc(), nullptr, Top->Function});
  if (!Type->isReferenceType() && !isa_and_nonnull<FieldDecl>(Result.Place))
    Result.Place = nullptr;
  S.Operands.push_back({Top->ResultOf, Top->Depth - 1, Result});
}

} // namespace cutidy
