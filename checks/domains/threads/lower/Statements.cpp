#include "checks/ast/ProjectCode.h"
#include "checks/domains/threads/lower/Lowering.h"
#include "checks/engine/FunctionPlan.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy::threads {

static constexpr unsigned MaxLabels = 200;

/// A scalar stays in a register unless something could change it through its address.
void Lowering::findAddressTaken(const FunctionDecl *Definition) {
  llvm::DenseSet<const Stmt *> Direct;
  auto MarkDirect = [&](const Expr *Place) {
    for (SmallVector<const Expr *, 4> Pending{Place}; !Pending.empty();) {
      const Expr *Next = unwrap(Pending.pop_back_val());
      Direct.insert(Next);
      if (const auto *Choice = dyn_cast<ConditionalOperator>(Next))
        Pending.append({Choice->getTrueExpr(), Choice->getFalseExpr()});
      else if (const auto *Comma = dyn_cast<BinaryOperator>(Next); Comma && Comma->isCommaOp())
        Pending.push_back(Comma->getRHS());
    }
  };
  forEachStmt(Definition, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S)) {
      if (Cast->getCastKind() == CK_LValueToRValue || Cast->getCastKind() == CK_ToVoid ||
          (Cast->getCastKind() == CK_NoOp && Cast->getType().isConstQualified()))
        MarkDirect(Cast->getSubExpr());
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S);
               Binary && Binary->isAssignmentOp()) {
      Direct.insert(unwrap(Binary->getLHS()));
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S);
               Unary && Unary->isIncrementDecrementOp()) {
      Direct.insert(unwrap(Unary->getSubExpr()));
    } else if (const auto *Code = dyn_cast<GCCAsmStmt>(S)) {
      for (const Expr *Output : Code->outputs())
        Direct.insert(unwrap(Output));
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S);
               Name && !Direct.contains(Name) && !Name->getDecl()->getType().isConstQualified()) {
      AddressTaken.insert(Name->getDecl());
    }
  });
}

const Node *Lowering::initializeMembers(const CXXConstructorDecl &Constructor) {
  Nodes All;
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    const Node *This = get(Routine::This);
    if (const FieldDecl *Field = Each->getMember(); Field && !Field->isBitField())
      All.push_back(
          initialize(offset(This, Types.offsetOf(Field)), Field->getType(), Each->getInit()));
    else if (Each->isBaseInitializer() && !Each->isBaseVirtual())
      All.push_back(build(
          offset(This, Types.offsetOfBase(Constructor.getParent(), {Each->getBaseClass(), 0})),
          Each->getInit()));
    else if (Each->isDelegatingInitializer())
      All.push_back(build(This, Each->getInit()));
    else
      All.push_back(make(Op::MayWrite, {}, This));
  }
  return sequence(All);
}

void Lowering::lower(const FunctionDecl *Definition) {
  Function = Definition;
  Into.Registers = {Unit.scalarOf(Definition->getReturnType()), Scalar::address(),
                    Scalar::address()};
  findAddressTaken(Definition);
  if (isLambdaCallOperator(Definition))
    llvm::cast<CXXMethodDecl>(Definition)->getParent()->getCaptureFields(Captures, CapturedThis);
  for (const ParmVarDecl *Parameter : Definition->parameters()) {
    const QualType Type = Parameter->getType();
    const bool HoldsAddress = Type->isReferenceType() || isAggregateType(Type);
    Homes[Parameter] = {newRegister(HoldsAddress ? Scalar::address() : Unit.scalarOf(Type)), false,
                        HoldsAddress};
  }
  Into.Body = scoped([&](unsigned) {
    Nodes All;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      if (const Home Passed = Homes[Parameter];
          AddressTaken.contains(Parameter) && !Passed.HoldsAddress) {
        const Node *At = newSlot(Parameter->getType(), Parameter, All);
        All.push_back(access(Op::Store, Parameter->getType(), {At, get(Passed.Index)}, nullptr));
        Homes[Parameter] = {static_cast<unsigned>(At->Number), true};
      }
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      All.push_back(initializeMembers(*Constructor));
    All.push_back(Definition->isInvalidDecl() || Definition->isTemplated() || hasErrors(Definition)
                      ? make(Op::Unread, {}, {}, Definition->getBody())
                      : statement(Definition->getBody()));
    return sequence(All);
  });
}

void Lowering::lowerUnseen() {
  Into.Registers = {Unit.scalarOf(Into.Declared->getReturnType()), Scalar::address(),
                    Scalar::address()};
  Into.Body = make(Op::Unread, {}, {});
}

const Node *Lowering::scoped(llvm::function_ref<const Node *(unsigned)> Body) {
  if (Depth == MaxLabels)
    return make(Op::Unread, {}, {}, Function->getBody());
  const llvm::SaveAndRestore Inside(Depth, Depth + 1);
  const Node *Made = Body(Depth - 1);
  // The outermost one is always there, since the threads that wait at a kernel's have exited.
  return Made->LeavesTo < Depth || Depth == 1 ? make(Op::Scope, {}, Made, nullptr, Depth - 1)
                                              : Made;
}

const Node *Lowering::declare(const VarDecl &Var) {
  const QualType Type = Var.getType();
  const Expr *Init = Var.getInit();
  if (Var.isInvalidDecl())
    return make(Op::Unread, {}, {}, Function->getBody());
  if (!Var.hasLocalStorage())
    return sequence({});
  Nodes All;
  if (!isAggregateType(Type) && (Type->isReferenceType() || !AddressTaken.contains(&Var))) {
    const unsigned Index = newRegister(Unit.scalarOf(Type));
    Homes[&Var] = {Index, false, Type->isReferenceType()};
    Nodes Value;
    // Clang has worked it out once, which for a table of tuning choices takes long.
    const APValue *Known = Var.isConstexpr() && Init && isa<CallExpr>(Init->IgnoreImplicit())
                               ? Var.getEvaluatedValue()
                               : nullptr;
    if (const auto Number = Known && Known->isInt() ? Known->getInt().tryExtValue() : std::nullopt)
      Value.push_back(constant(*Number, Unit.scalarOf(Type)));
    else if (Init)
      Value.push_back(Type->isReferenceType() ? address(Init) : value(Init));
    All.push_back(make(Op::Declare, {}, Value, nullptr, Index));
  } else {
    const Node *At = newSlot(Type, &Var, All);
    Homes[&Var] = {static_cast<unsigned>(At->Number), true};
    if (Init)
      All.push_back(initialize(At, Type, Init));
  }
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var))
    for (const BindingDecl *Part : Whole->flat_bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        All.push_back(declare(*Holder));
  // Destructors are not run, and one of the project's might hold a barrier.
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const FunctionDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  if (Destructor && Destructor->isUserProvided() && isInSight(Destructor) &&
      !(Destructor->getBody() && Destructor->getBody()->children().empty()))
    All.push_back(make(Op::Unread, {}, {}, Init));
  return sequence(All);
}

const Node *Lowering::returnFrom(const ReturnStmt &Return) {
  Nodes All;
  const QualType Type = Function->getReturnType();
  if (const Expr *Given = Return.getRetValue())
    All.push_back(Type->isVoidType() ? effect(Given)
                  : isAggregateType(Type)
                      ? build(get(Routine::ResultAddress), Given)
                      : make(Op::Set, {}, Type->isReferenceType() ? address(Given) : value(Given),
                             nullptr, Routine::Result));
  All.push_back(make(Op::Leave, {}, {}, &Return, 0));
  return sequence(All);
}

/// Each case is the end of a scope, and the innermost scope jumps to one of them.
const Node *Lowering::switchOn(const SwitchStmt &Switch) {
  struct Case {
    const SwitchCase *Label;
    SmallVector<const Stmt *, 4> Statements;
  };
  SmallVector<Case, 8> Cases;
  if (const auto *Body = dyn_cast<CompoundStmt>(Switch.getBody()))
    for (const Stmt *Each : Body->body()) {
      for (; isa<SwitchCase>(Each); Each = llvm::cast<SwitchCase>(Each)->getSubStmt())
        Cases.push_back({llvm::cast<SwitchCase>(Each)});
      if (!Cases.empty())
        Cases.back().Statements.push_back(Each);
    }
  size_t Written = 0;
  for (const SwitchCase *Each = Switch.getSwitchCaseList(); Each; Each = Each->getNextSwitchCase())
    Written += 1 + (isa<CaseStmt>(Each) && llvm::cast<CaseStmt>(Each)->getRHS());
  if (Written != Cases.size())
    return make(Op::Unread, {}, {}, &Switch);

  Nodes All{statement(Switch.getInit()), statement(Switch.getConditionVariableDeclStmt())};
  const Node *Tested = keep(value(Switch.getCond()), All);
  All.push_back(scoped([&](unsigned End) {
    const llvm::SaveAndRestore Breaks(BreakTo, End);
    std::function<const Node *(size_t)> UpTo = [&](size_t Count) {
      Nodes Part;
      if (Count) {
        Part.push_back(scoped([&](unsigned) { return UpTo(Count - 1); }));
        for (const Stmt *Each : Cases[Count - 1].Statements)
          Part.push_back(statement(Each));
        return sequence(Part);
      }
      unsigned Otherwise = End;
      for (auto [Index, Each] : enumerate(Cases)) {
        const unsigned Label = End + Cases.size() - Index;
        if (const auto *One = dyn_cast<CaseStmt>(Each.Label))
          Part.push_back(make(Op::If, {},
                              {make(Op::Equal, Tested->result(),
                                    {Tested, convert(value(One->getLHS()), Tested->result())}),
                               make(Op::Leave, {}, {}, One, Label)}));
        else
          Otherwise = Label;
      }
      Part.push_back(make(Op::Leave, {}, {}, &Switch, Otherwise));
      return sequence(Part);
    };
    return UpTo(Cases.size());
  }));
  return sequence(All);
}

/// Inline PTX is unseen code, unless it only computes.
const Node *Lowering::assembly(const GCCAsmStmt &Code) {
  const std::string Text = Code.getAsmString();
  auto Has = [&](std::initializer_list<StringRef> Words) {
    return llvm::any_of(Words, [&](StringRef Word) { return StringRef(Text).contains(Word); });
  };
  if (Has({"trap", "exit"}))
    return make(Op::Stop, {}, {}, &Code);
  Nodes All, Inputs;
  for (const Expr *Input : Code.inputs()) {
    Inputs.push_back(keep(value(Input), All));
    if (Input->getType()->isPointerType() && Has({"st.", "red.", "atom.", "cp."}))
      All.push_back(make(Op::MayWrite, {}, Inputs.back()));
  }
  if (Has({"membar", "fence", "acquire", "release", "atom.", "red.", "volatile", "cluster"}))
    All.push_back(make(Op::Fence, {}, {}));
  else if (Has({"bar", "sync", "wait", "st.", "stmatrix", "cp.", "shfl", "vote"}))
    All.push_back(make(Op::MayWait, {}, {}));
  for (const Expr *Output : Code.outputs())
    All.push_back(assign(Output, Code.getNumOutputs() == 1 && Has({"mov"}) && Has({"%laneid"})
                                     ? convert(make(Op::And, Scalar::index(),
                                                    {coordinate(ThreadRank), constant(31)}),
                                               typeOf(Output))
                                     : unknown(typeOf(Output))));
  return sequence(All);
}

const Node *Lowering::statement(const Stmt *S) {
  Nodes All;
  if (!S || isa<NullStmt>(S))
    return sequence(All);
  if (const auto *E = dyn_cast<Expr>(S))
    return effect(E);
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    for (const Stmt *Each : S->children())
      All.push_back(statement(Each));
    return sequence(All);
  case Stmt::DeclStmtClass:
    for (const Decl *D : llvm::cast<DeclStmt>(S)->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D))
        All.push_back(declare(*Var));
    return sequence(All);
  case Stmt::IfStmtClass: {
    const auto *If = llvm::cast<IfStmt>(S);
    for (const Stmt *Before :
         {If->getInit(), static_cast<const Stmt *>(If->getConditionVariableDeclStmt())})
      if (Before)
        All.push_back(statement(Before));
    if (If->isConsteval())
      All.push_back(statement(If->isNegatedConsteval() ? If->getThen() : If->getElse()));
    else if (std::optional<const Stmt *> Taken = If->getNondiscardedCase(Types.AST))
      All.push_back(statement(*Taken));
    else if (const Node *Test = test(If->getCond()); Test->Does == Op::Constant)
      All.push_back(statement(Test->Number ? If->getThen() : If->getElse()));
    else
      All.push_back(
          make(Op::If, {}, {Test, statement(If->getThen()), statement(If->getElse())}, S));
    return sequence(All);
  }
  case Stmt::ForStmtClass: {
    const auto *For = llvm::cast<ForStmt>(S);
    All.push_back(statement(For->getInit()));
    All.push_back(For->getConditionVariable()
                      ? make(Op::Unread, {}, {}, S)
                      : loop(*S, For->getCond(), nullptr, For->getBody(), For->getInc()));
    return sequence(All);
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = llvm::cast<CXXForRangeStmt>(S);
    for (const Stmt *Before : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(), For->getEndStmt()})
      All.push_back(statement(Before));
    All.push_back(loop(*S, For->getCond(), For->getLoopVarStmt(), For->getBody(), For->getInc()));
    return sequence(All);
  }
  case Stmt::WhileStmtClass: {
    const auto *While = llvm::cast<WhileStmt>(S);
    return While->getConditionVariable()
               ? make(Op::Unread, {}, {}, S)
               : loop(*S, While->getCond(), nullptr, While->getBody(), nullptr);
  }
  case Stmt::DoStmtClass:
    return loop(*S, llvm::cast<DoStmt>(S)->getCond(), nullptr, llvm::cast<DoStmt>(S)->getBody(),
                nullptr);
  case Stmt::SwitchStmtClass:
    return switchOn(*llvm::cast<SwitchStmt>(S));
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    return make(Op::Leave, {}, {}, S, isa<BreakStmt>(S) ? BreakTo : ContinueTo);
  case Stmt::ReturnStmtClass:
    return returnFrom(*llvm::cast<ReturnStmt>(S));
  case Stmt::AttributedStmtClass:
    return statement(llvm::cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::LabelStmtClass:
    return statement(llvm::cast<LabelStmt>(S)->getSubStmt());
  case Stmt::GCCAsmStmtClass:
    return assembly(*llvm::cast<GCCAsmStmt>(S));
  default:
    return make(Op::Unread, {}, {}, S);
  }
}

} // namespace cutidy::threads
