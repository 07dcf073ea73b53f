#include "checks/rules/stream/Spots.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/Directives.h"
#include "checks/ast/Mutation.h"
#include "checks/ast/ProjectCode.h"
#include "checks/engine/Store.h"
#include "checks/models/Intrinsic.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy {
namespace {

constexpr unsigned MaxSteps = 4000, MaxDepth = 6;

/// An integer, or an address in the range of interest. Of anything else, nothing is known.
struct Datum {
  const Term *Number = nullptr;
  bool Varies = false; ///< With the thread.
};

bool isAtomic(const FunctionDecl *Callee) {
  return llvm::is_contained(
      {Intrinsic::Atomic, Intrinsic::ImprovingAtomic, Intrinsic::OptimisticAtomic},
      intrinsicOf(Callee));
}

/// Whether a loop may be waiting for a flag that other work sets.
bool mayPoll(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  if (For && For->getCond() && For->getInc())
    return false;
  bool May = false;
  forEachStmt(Loop, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    May |=
        isa<AsmStmt>(S) || (isa<Expr>(S) && cast<Expr>(S)->getType().isVolatileQualified()) ||
        (Call && any_of(Call->arguments(),
                        [](const Expr *Each) { return !Each->getType()->isArithmeticType(); })) ||
        isa<CXXMemberCallExpr>(S);
  });
  return May;
}

class Thread {
public:
  Thread(const QueuedWork &Work, const Touch &Range, const PathView &P)
      : Work(Work), Range(Range), P(P), Terms(P.terms()), AST(P.store().AST) {}

  SmallVector<Spot, 4> run(const FunctionDecl *Kernel, int64_t Number) {
    const Interval Block = P.range(Work.Numbers[QueuedWork::FirstOfBlock]),
                   Grid = P.range(Work.Numbers[0]);
    IsEarly = Number <= 1;
    const int64_t Side = Block.constant().value_or(IsEarly ? 2 : 0);
    if (Side < 1 || (Number >= Side && Number / Side >= Grid.Min))
      return {};
    Indices[Coordinate::ThreadIdx][0] = Number % Side;
    Indices[Coordinate::BlockIdx][0] = Number / Side;
    // A stencil leaves out its edges.
    Indices[Coordinate::ThreadIdx][1] =
        Number == 1 && P.range(Work.Numbers[QueuedWork::FirstOfBlock + 1]).Min > 1;
    for (auto [Parameter, Given] :
         zip(Kernel->parameters(), Work.Numbers.drop_front(QueuedWork::FirstArgument)))
      if (Parameter->getType()->isIntegralOrEnumerationType())
        Variables[Parameter] = {Given};
      else if (Given)
        Nulls.insert(Parameter);
    if (Range.Parameter < Kernel->getNumParams())
      Root = Kernel->getParamDecl(Range.Parameter);
    if (Root && Range.Members.empty() && Root->getType()->isPointerType())
      Variables[Root] = {Range.Start.Number};
    enter(Kernel);
    return Found;
  }

private:
  enum class Flow { On, Breaks, Returns, IsLost };

  void note(const Expr *Item, Datum Address, QualType Type, Spot Does) {
    Does.Offset = Address.Number;
    Does.Size = P.store().sizeOf(Type);
    if (Now == Flow::On && Does.Offset && Does.Size && !Type.isVolatileQualified() &&
        !(holdsConditional({Function->getBody()->getBeginLoc(), Item->getBeginLoc()}, AST) &&
          isConditional(Item->getBeginLoc(), AST)))
      Found.push_back(Does);
  }

  Datum moved(Datum Address, Datum Items, int64_t Stride) {
    return {Address.Number && Items.Number && Stride
                ? Terms.add(Address.Number, Terms.scale(Items.Number, Stride))
                : nullptr,
            Address.Varies || Items.Varies};
  }

  static const VarDecl *local(const Expr *E) {
    const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && Variable->hasLocalStorage() && !Variable->getType()->isReferenceType()
               ? Variable
               : nullptr;
  }

  /// Whether it is the member of a parameter that holds the range's pointer.
  bool isHolder(const Expr *E) const {
    for (const FieldDecl *Field : llvm::reverse(Range.Members)) {
      const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
      if (!Member || Member->getMemberDecl() != Field)
        return false;
      E = Member->getBase();
    }
    return Root && !Range.Members.empty() && local(E->IgnoreImpCasts()) == Root;
  }

  Datum address(const Expr *E) {
    E = E->IgnoreParens();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      if (Range.Parameter == Touch::ByName &&
          declaresSameEntity(Name->getDecl(), Range.Start.Place))
        return {Range.Start.Number};
      // Whatever is given a local's address may change it.
      if (local(E))
        Variables.erase(Name->getDecl());
      return Variables.lookup(Name->getDecl());
    }
    if (const auto *Item = dyn_cast<ArraySubscriptExpr>(E))
      return moved(value(Item->getBase()), value(Item->getIdx()), P.store().sizeOf(E->getType()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(E); Unary && Unary->getOpcode() == UO_Deref)
      return value(Unary->getSubExpr());
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      const Datum Whole = Member->isArrow() ? value(Member->getBase()) : address(Member->getBase());
      return Field && !Field->isBitField() && !Field->getType()->isReferenceType() && Whole.Number
                 ? moved(Whole, {Terms.constant(P.store().offsetOf(Field))}, 1)
                 : Datum();
    }
    if (const auto *Cast = dyn_cast<CastExpr>(E); Cast && Cast->getCastKind() == CK_NoOp)
      return address(Cast->getSubExpr());
    value(E);
    return {};
  }

  Datum load(const Expr *E) {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E->IgnoreParens()))
      return choose(Choice, &Thread::load);
    if (const VarDecl *Variable = local(E))
      return Variables.lookup(Variable);
    if (isHolder(E))
      return {Range.Start.Number};
    note(E, address(E), E->getType(), {});
    return {};
  }

  Datum store(const Expr *E, Datum New, std::optional<int64_t> Constant = std::nullopt) {
    if (const VarDecl *Variable = local(E))
      return Variables[Variable] = New;
    if (isHolder(E))
      Now = Flow::IsLost;
    note(E, address(E), E->getType(), {.Writes = true, .Constant = Constant});
    return {};
  }

  std::optional<bool> truth(const Expr *Condition) {
    const Interval Is = P.range(value(Condition).Number);
    return !Is.contains(0) ? true : Is.constant() ? std::optional(false) : std::nullopt;
  }

  Datum choose(const ConditionalOperator *Choice, Datum (Thread::*Take)(const Expr *)) {
    if (std::optional<bool> Holds = truth(Choice->getCond()))
      return (this->*Take)(*Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    skip(Choice);
    return {};
  }

  const Term *less(Datum A, Datum B) {
    const Term *Truth = Terms.less(A.Number, B.Number);
    return IsEarly && A.Varies != B.Varies && !P.range(Truth).constant() ? Terms.constant(A.Varies)
                                                                         : Truth;
  }

  Datum arithmetic(BinaryOperatorKind Op, Datum A, Datum B, QualType Left, QualType Right) {
    if (Left->isPointerType() || Right->isPointerType())
      return Right->isPointerType() || !BinaryOperator::isAdditiveOp(Op)
                 ? Datum()
                 : moved(A, B, P.store().sizeOf(Left->getPointeeType()) * (Op == BO_Add ? 1 : -1));
    // A bound of which nothing is known is a bound all the same.
    if (BinaryOperator::isRelationalOp(Op) && Left->isIntegerType() && A.Varies != B.Varies)
      if (Datum &Bound = A.Varies ? B : A; !Bound.Number)
        Bound.Number = P.store().unknown(AST.IntTy, 'b').Number;
    if (!A.Number || !B.Number)
      return {nullptr, A.Varies || B.Varies};
    const Term *X = A.Number, *Y = B.Number;
    const std::optional<int64_t> First = P.range(X).constant(), Second = P.range(Y).constant();
    const Term *Power = Second && Interval{0, 31}.contains(*Second)
                            ? Terms.constant(INT64_C(1) << *Second)
                            : nullptr;
    auto Result = [&]() -> const Term * {
      switch (Op) {
      case BO_Add:
        return Terms.add(X, Y);
      case BO_Sub:
        return Terms.subtract(X, Y);
      case BO_Mul:
        return Terms.multiply(X, Y);
      case BO_Div:
        return First == 0 ? X : Terms.divide(X, Y);
      case BO_Rem:
        return First == 0 ? X : Terms.remainder(X, Y);
      case BO_Shl:
        return Power ? Terms.multiply(X, Power) : nullptr;
      case BO_Shr:
        return Power ? Terms.divide(X, Power) : nullptr;
      case BO_And:
        return First && Second ? Terms.constant(*First & *Second) : nullptr;
      case BO_LT:
        return less(A, B);
      case BO_GT:
        return less(B, A);
      case BO_GE:
        return Terms.isZero(less(A, B));
      case BO_LE:
        return Terms.isZero(less(B, A));
      case BO_EQ:
        return Terms.isZero(Terms.subtract(X, Y));
      case BO_NE:
        return Terms.isNonZero(Terms.subtract(X, Y));
      default:
        return nullptr;
      }
    }();
    return {Left->isUnsignedIntegerType() && P.range(Result).Max < 0 ? nullptr : Result,
            A.Varies || B.Varies};
  }

  Datum binary(const BinaryOperator *E) {
    const Expr *Left = E->getLHS(), *Right = E->getRHS();
    BinaryOperatorKind Op = E->getOpcode();
    if (E->isLogicalOp()) {
      const std::optional<bool> First = truth(Left);
      if (!First)
        skip(Right);
      const std::optional<bool> Whole = First && *First == (Op == BO_LAnd) ? truth(Right) : First;
      return {Whole ? Terms.constant(*Whole) : nullptr};
    }
    const Datum Second = value(Right);
    if (Op == BO_Assign)
      return store(Left, Second, constantOf(withoutCasts(Right), AST));
    if (!E->isCompoundAssignmentOp())
      return arithmetic(Op, value(Left), Second, Left->getType(), Right->getType());
    return store(Left, arithmetic(BinaryOperator::getOpForCompoundAssignment(Op),
                                  Variables.lookup(local(Left)), Second, Left->getType(),
                                  Right->getType()));
  }

  Datum unary(const UnaryOperator *E) {
    const Expr *Operand = E->getSubExpr();
    if (E->getOpcode() == UO_AddrOf)
      return address(Operand);
    if (E->isIncrementDecrementOp()) {
      const Datum Old = Variables.lookup(local(Operand));
      const Datum New =
          store(Operand, arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, Old, {Terms.constant(1)},
                                    Operand->getType(), AST.IntTy));
      return E->isPrefix() ? New : Old;
    }
    const Datum Is = value(Operand);
    return Is.Number && E->getOpcode() == UO_LNot ? Datum{Terms.isZero(Is.Number)} : Datum();
  }

  Datum converted(const CastExpr *E) {
    const Expr *From = E->getSubExpr();
    if (E->getCastKind() == CK_LValueToRValue)
      return load(From);
    if (E->getCastKind() == CK_ArrayToPointerDecay)
      return address(From);
    const Datum Is = value(From);
    if (E->getCastKind() == CK_PointerToBoolean)
      return {Is.Number                                       ? Terms.constant(1)
              : Nulls.contains(local(From->IgnoreImpCasts())) ? Terms.constant(0)
                                                              : nullptr};
    return llvm::is_contained({CK_NoOp, CK_BitCast, CK_IntegralCast, CK_IntegralToBoolean},
                              E->getCastKind())
               ? Is
               : Datum();
  }

  Datum call(const CallExpr *E) {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (Callee && Callee->isTrivial() && isa<CXXOperatorCallExpr>(E) && E->getNumArgs() == 2) {
      load(E->getArg(1));
      return store(E->getArg(0), {});
    }
    SmallVector<Datum, 8> Given;
    for (const Expr *Each : E->arguments())
      Given.push_back(Each->isGLValue() ? address(Each) : value(Each));
    const Intrinsic Does = intrinsicOf(Callee);
    if (isAtomic(Callee) || Does == Intrinsic::Load)
      note(E, Given[0], E->getType(), {.Writes = isAtomic(Callee), .IsAtomic = isAtomic(Callee)});
    if (Does == Intrinsic::Stop || Does == Intrinsic::MayWait || Does == Intrinsic::Fence)
      Now = Flow::IsLost;
    const FunctionDecl *Definition = deviceDefinition(Callee, Templates::Instantiate);
    if (!Definition || Definition->isCXXInstanceMember() || Depth == MaxDepth ||
        Given.size() != Definition->getNumParams() || hasOwnCodeForDevice(Definition))
      return {};
    for (auto [Parameter, Passed] : zip(Definition->parameters(), Given))
      Variables[Parameter] = Passed;
    return enter(Definition);
  }

  Datum enter(const FunctionDecl *F) {
    if (Now != Flow::On)
      return {};
    llvm::SaveAndRestore Within(Function, F);
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    llvm::SaveAndRestore NoResult(Result, Datum());
    statement(F->getBody());
    Now = Now == Flow::IsLost ? Now : Flow::On;
    return Result;
  }

  Datum value(const Expr *E) {
    E = E->IgnoreParens();
    if (++Steps > MaxSteps || E->isInstantiationDependent() || E->containsErrors())
      Now = Flow::IsLost;
    if (Now != Flow::On || isa<LambdaExpr>(E))
      return {};
    if (isa<PseudoObjectExpr>(E))
      return coordinate(E);
    if (std::optional<int64_t> Constant =
            E->getType()->isIntegralOrEnumerationType() ? constantOf(E, AST) : std::nullopt)
      return {Terms.constant(*Constant)};
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return converted(Cast);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return binary(Binary);
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return unary(Unary);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return choose(Choice, &Thread::value);
    if (const auto *Called = dyn_cast<CallExpr>(E))
      return call(Called);
    if (const auto *Full = dyn_cast<FullExpr>(E))
      return value(Full->getSubExpr());
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
        Copy && Copy->getNumArgs() == 1 && Copy->getConstructor()->isTrivial())
      return load(Copy->getArg(0));
    skip(E);
    return {};
  }

  Datum coordinate(const Expr *E) {
    const std::optional<Coordinate> Is = coordinateOf(E);
    if (!Is)
      return {};
    if (Is->Of <= Coordinate::BlockIdx)
      return {Terms.constant(Indices[Is->Of][Is->Axis]), true};
    const Term *Side =
        Work.Numbers[(Is->Of == Coordinate::BlockDim ? QueuedWork::FirstOfBlock : 0) + Is->Axis];
    return {Side ? Side : P.store().unknown(AST.UnsignedIntTy, 3 * Is->Of + Is->Axis).Number};
  }

  /// The code may or may not run.
  void skip(const Stmt *Code, bool IsLoop = false) {
    forEachStmt(Code, [&](const Stmt *S) {
      ++Steps;
      const VarDecl *Variable = isa<DeclRefExpr>(S) ? local(cast<Expr>(S)) : nullptr;
      if (Variable && Variables.lookup(Variable).Number && !isOnlyReadIn(Variable, Code))
        Variables.erase(Variable);
      if (isa<ReturnStmt, GotoStmt>(S) || (isa<WhileStmt, DoStmt, ForStmt>(S) && mayPoll(S)))
        Now = Flow::IsLost;
      else if (isa<BreakStmt, ContinueStmt>(S) && !IsLoop && Now == Flow::On)
        Now = Flow::Breaks;
    });
  }

  void loop(const Stmt *Whole, const Expr *Condition, const Stmt *Body) {
    const bool Repeats = !isa<DoStmt>(Whole) || constantOf(Condition, AST) != 0;
    if (Repeats && mayPoll(Whole))
      Now = Flow::IsLost;
    if (isa<DoStmt>(Whole) || !Condition || truth(Condition) == true)
      statement(Body);
    Now = Now == Flow::Breaks ? Flow::On : Now;
    if (Repeats && Now == Flow::On)
      skip(Whole, /*IsLoop=*/true);
  }

  void statement(const Stmt *S) {
    if (!S || Now != Flow::On)
      return;
    if (const auto *E = dyn_cast<Expr>(S)) {
      value(E);
    } else if (const auto *Declared = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->getInit()) {
          const Expr *Init = Variable->getInit();
          const Datum Is = Init->isGLValue() ? address(Init) : value(Init);
          Variables[Variable] = Is;
        }
    } else if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
      statement(If->getInit());
      statement(If->getConditionVariableDeclStmt());
      if (std::optional<bool> Holds = truth(If->getCond()))
        statement(*Holds ? If->getThen() : If->getElse());
      else
        skip(If);
    } else if (const auto *For = dyn_cast<ForStmt>(S)) {
      statement(For->getInit());
      loop(For, For->getCond(), For->getBody());
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      loop(While, While->getCond(), While->getBody());
    } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
      loop(Do, Do->getCond(), Do->getBody());
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      if (const Expr *Given = Return->getRetValue())
        Result = value(Given);
      Now = Now == Flow::On ? Flow::Returns : Now;
    } else if (isa<CompoundStmt, AttributedStmt>(S)) {
      for (const Stmt *Each : S->children())
        statement(Each);
    } else {
      skip(S, /*IsLoop=*/isa<CXXForRangeStmt>(S));
    }
  }

  const QueuedWork &Work;
  const Touch &Range;
  const PathView &P;
  TermPool &Terms;
  ASTContext &AST;
  const VarDecl *Root = nullptr;
  std::array<std::array<int64_t, 3>, 2> Indices{};
  llvm::DenseMap<const ValueDecl *, Datum> Variables;
  llvm::SmallPtrSet<const ValueDecl *, 4> Nulls;
  const FunctionDecl *Function = nullptr;
  Datum Result;
  Flow Now = Flow::On;
  bool IsEarly = false;
  unsigned Depth = 0, Steps = 0;
  SmallVector<Spot, 4> Found;
};

} // namespace

SmallVector<Spot, 4> spotsOf(const QueuedWork &Work, const Touch &Range, int64_t Number,
                             const PathView &P) {
  const FunctionDecl *Kernel = Range.Does == Touch::ByKernel && !Work.Kernel->isTemplated()
                                   ? deviceDefinition(Work.Kernel, Templates::Instantiate)
                                   : nullptr;
  return Kernel ? Thread(Work, Range, P).run(Kernel, Number) : SmallVector<Spot, 4>();
}

} // namespace cutidy
