#include "checks/engine/Dependent.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"
#include "checks/engine/Interpreter.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace cutidy {

// Past this depth, an expression is taken to have no known type, which keeps long sums cheap.
static constexpr unsigned MaxShapeDepth = 12;

bool isUnresolved(const Expr *E) {
  if (isa<DeclRefExpr, CXXThisExpr, MemberExpr, UnaryExprOrTypeTraitExpr, CXXDeleteExpr,
          CXXThrowExpr>(E))
    return false;
  return E->isTypeDependent() || isa<ParenListExpr, LambdaExpr, CXXUnresolvedConstructExpr>(E) ||
         (isa<InitListExpr>(E) && E->getType()->isVoidType()) ||
         any_of(E->children(), [](const Stmt *Child) {
           return isa_and_nonnull<Expr>(Child) && cast<Expr>(Child)->isTypeDependent();
         });
}

std::optional<WrittenOperator> asOperator(const Expr *E) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return {{UnaryOperator::getOverloadedOperator(Unary->getOpcode()), Unary->getSubExpr()}};
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return {{BinaryOperator::getOverloadedOperator(Binary->getOpcode()), Binary->getLHS(),
             Binary->getRHS()}};
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return {{OO_Subscript, Subscript->getLHS(), Subscript->getRHS()}};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E); Call && Call->getOperator() != OO_Call)
    return {{Call->getOperator(), Call->getArg(0),
             Call->getNumArgs() == 2 ? Call->getArg(1) : nullptr}};
  return std::nullopt;
}

const FunctionDecl *presumedCallee(const CallExpr &Call) {
  SmallVector<const FunctionDecl *, 4> Named;
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Call.getCallee()->IgnoreParens()))
    for (const NamedDecl *Each : Lookup->decls())
      Named.push_back(Each->getUnderlyingDecl()->getAsFunction());
  else
    Named.push_back(Call.getDirectCallee());
  if (isa<CUDAKernelCallExpr>(Call))
    return Named.size() == 1 ? Named.front() : nullptr;

  const FunctionDecl *Chosen = nullptr;
  for (const FunctionDecl *F : Named) {
    if (!F || libraryOf(F) == Library::None || !(F->isExternC() || libraryOf(F) == Library::Cuda))
      return nullptr;
    // CUDA's templates are there to take the typed pointers that its C functions refuse.
    if (Call.getNumArgs() >= F->getMinRequiredArguments() &&
        (Call.getNumArgs() <= F->getNumParams() || F->isVariadic()) &&
        !F->getReturnType()->isDependentType() && (!Chosen || F->isTemplated()))
      Chosen = F;
  }
  return Chosen;
}

static bool isPointerOrArray(QualType Type) {
  return !Type.isNull() && (Type->isPointerType() || Type->isArrayType());
}

static bool isInteger(QualType Type) {
  return !Type.isNull() && !Type->isDependentType() && Type->isIntegralOrEnumerationType();
}

static QualType itemOf(QualType Type) {
  return Type->isPointerType() ? Type->getPointeeType()
                               : Type->getAsArrayTypeUnsafe()->getElementType();
}

/// The built-in operator that takes two values and gives a third.
static std::optional<BinaryOperatorKind> arithmeticOf(const WrittenOperator &Op) {
  if (!Op.Right || CXXOperatorCallExpr::isAssignmentOp(Op.Operator) ||
      llvm::is_contained(
          {OO_None, OO_Subscript, OO_Comma, OO_ArrowStar, OO_PlusPlus, OO_MinusMinus, OO_Spaceship},
          Op.Operator))
    return std::nullopt;
  return BinaryOperator::getOverloadedOpcode(Op.Operator);
}

/// A name somewhere in the expression leads to the unit's context.
static const ASTContext *contextOf(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return &Name->getDecl()->getASTContext();
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return &Member->getMemberDecl()->getASTContext();
  for (const Stmt *Child : S->children())
    if (const ASTContext *Found = Child ? contextOf(Child) : nullptr)
      return Found;
  return nullptr;
}

static Shape shapeOf(const Expr *E, unsigned Depth) {
  E = unwrap(E);
  if (!isUnresolved(E))
    return {E->getType(), E->isGLValue()};
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return {Cast->getTypeAsWritten()->isScalarType() || E->getType()->isVoidType() ? E->getType()
                                                                                   : QualType()};
  std::optional<WrittenOperator> Op = asOperator(E);
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && !Op) {
    const FunctionDecl *Callee = presumedCallee(*Call);
    return {Callee ? Callee->getReturnType() : QualType()};
  }
  const Shape Left = Op && Depth < MaxShapeDepth ? shapeOf(Op->Left, Depth + 1) : Shape();
  const ASTContext *AST = Left.Type.isNull() ? nullptr : contextOf(E);
  if (!AST)
    return {};
  if (Op->Operator == OO_Subscript || (Op->Operator == OO_Star && !Op->Right))
    return isPointerOrArray(Left.Type) ? Shape{itemOf(Left.Type), true} : Shape();
  if (Op->Operator == OO_Amp && !Op->Right)
    return Left.IsPlace ? Shape{AST->getPointerType(Left.Type)} : Shape();
  if (Op->Operator == OO_Exclaim)
    return Left.Type->isPointerType() || isInteger(Left.Type) ? Shape{AST->BoolTy} : Shape();
  std::optional<BinaryOperatorKind> Kind = arithmeticOf(*Op);
  const QualType Right = Kind ? shapeOf(Op->Right, Depth + 1).Type : QualType();
  if (!(Left.Type->isPointerType() || isInteger(Left.Type)) ||
      !(isInteger(Right) || isAddressType(Right)))
    return {};
  if (BinaryOperator::isComparisonOp(*Kind) || BinaryOperator::isLogicalOp(*Kind))
    return {AST->BoolTy};
  return !isInteger(Right) ? Shape() : Shape{isInteger(Left.Type) ? AST->LongLongTy : Left.Type};
}

Shape shapeOf(const Expr *E) { return shapeOf(E, 0); }

SmallVector<const Expr *, 3> unconvertedOperands(const Stmt *S, const FunctionDecl *In) {
  SmallVector<const Expr *, 3> Read;
  auto IsPlainValue = [](QualType Type) { return Type->isScalarType(); };
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D);
          Var && !Var->getType()->isReferenceType() && !Var->getType()->isUndeducedType())
        Read.push_back(Var->getInit());
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    if (!In->getReturnType()->isReferenceType() && !In->getReturnType()->getContainedAutoType())
      Read.push_back(Return->getRetValue());
  } else if (isa<IfStmt, WhileStmt, ForStmt, DoStmt, SwitchStmt>(S)) {
    llvm::TypeSwitch<const Stmt *>(S).Case<IfStmt, WhileStmt, ForStmt, DoStmt, SwitchStmt>(
        [&](const auto *Branch) { Read.push_back(Branch->getCond()); });
  } else if (const auto *Member = dyn_cast<MemberExpr>(S); Member && Member->isArrow()) {
    Read.push_back(Member->getBase());
  } else if (const auto *E = dyn_cast<Expr>(S); E && isUnresolved(E)) {
    std::optional<WrittenOperator> Op = asOperator(E);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      Read.push_back(Choice->getCond());
    else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      Read.push_back(IsPlainValue(Cast->getTypeAsWritten()) ? Cast->getSubExpr() : nullptr);
    else if (Op && CXXOperatorCallExpr::isAssignmentOp(Op->Operator))
      Read.push_back(Op->Right);
    // A shift of what is no number is a stream's, which may write its operand.
    else if (Op && (Op->Right ? Op->Operator == OO_Subscript ||
                                    (arithmeticOf(*Op) && Op->Operator != OO_GreaterGreater)
                              : llvm::is_contained({OO_Star, OO_Exclaim, OO_Minus}, Op->Operator)))
      Read.append({Op->Left, Op->Right});
  }
  erase_if(Read, [](const Expr *E) {
    Shape Is = E ? shapeOf(E) : Shape();
    return !Is.IsPlace || isAggregateType(Is.Type) || Is.Type->isFunctionType();
  });
  return Read;
}

Value Interpreter::readUnconverted(State &S, const Expr *E, const Value &Address) {
  const QualType Type = shapeOf(E).Type;
  if (isUnresolved(E))
    access(S, E, Address, Value(), /*Writes=*/false);
  return load(S, Address, Type);
}

/// It may be any overload or conversion, so it may do anything with what it names.
Value Interpreter::evaluateOpaque(State &S, const Expr &E) {
  auto Touch = [&](const Value &Address) {
    Values.forgetReachable(S, Address, 0, /*Escape=*/true);
    Values.escape(S, Address);
  };
  // A lambda in a template has no captures yet.
  // A lambda's captures are not listed yet, nor are those of the lambdas in it.
  SmallVector<const LambdaExpr *, 2> Lambdas;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    Lambdas.push_back(Lambda);
  while (!Lambdas.empty())
    forEachStmt(Lambdas.pop_back_val()->getBody(), [&](const Stmt *Inner) {
      if (const auto *Nested = dyn_cast<LambdaExpr>(Inner))
        Lambdas.push_back(Nested);
      if (const auto *Name = dyn_cast<DeclRefExpr>(Inner);
          Name && Name->getDecl()->getDeclContext() == Top->Function)
        Touch(addressOf(S, Name->getDecl()));
    });
  for (const Stmt *Child : E.children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Touch(valueOf(S, Part));
  if (isa<CallExpr, LambdaExpr>(E) && !isa<CXXOperatorCallExpr>(E) &&
      Top->Function->isCXXInstanceMember())
    Touch(frameValue(S, 't'));
  if (!E.children().empty())
    runUnseenCode(S);
  return {};
}

Value Interpreter::evaluateUnresolved(State &S, const Expr &E) {
  const Shape Result = shapeOf(&E);
  const std::optional<WrittenOperator> Op = asOperator(&E);
  const Value Left = Op ? valueOf(S, Op->Left) : Value();
  const Value Right = Op && Op->Right ? valueOf(S, Op->Right) : Value();
  const Shape First = Op ? shapeOf(Op->Left) : Shape();

  if (Op && CXXOperatorCallExpr::isAssignmentOp(Op->Operator) && First.IsPlace) {
    if (isUnresolved(unwrap(Op->Left)))
      access(S, Op->Left, Left, Value(), /*Writes=*/true);
    if (Op->Operator != OO_Equal || !First.Type->isPointerType())
      return evaluateOpaque(S, E);
    store(S, Left, First.Type, Right, E.getBeginLoc());
    return {};
  }
  if (const auto *Logic = dyn_cast<BinaryOperator>(&E); Logic && Logic->isLogicalOp())
    return valueOf(S, &E);
  if (Result.Type.isNull())
    return evaluateOpaque(S, E);
  if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    const Value V = valueOf(S, Cast->getSubExpr());
    return Result.Type->isPointerType() ? (V.isInteger() ? Value() : V)
           : isInteger(Result.Type)     ? convert(S, V, Result.Type)
                                        : Value();
  }
  if (Op->Operator == OO_Subscript) {
    const QualType Pointer = Values.AST.getPointerType(Result.Type);
    return arithmetic(S, BO_Add, Left, Pointer, Right, Pointer);
  }
  if (Op->Operator == OO_Exclaim)
    return Value::integer(Values.Terms.isZero(Values.truthOf(Left)));
  if (!Op->Right)
    return Left;
  const BinaryOperatorKind Kind = *arithmeticOf(*Op);
  if (BinaryOperator::isLogicalOp(Kind))
    return {};
  return arithmetic(S, Kind, Left, First.Type, Right, Result.Type);
}

} // namespace cutidy
