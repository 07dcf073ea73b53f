// Turns the body of one function into nodes.

#pragma once

#include "checks/domains/threads/Summaries.h"
#include "checks/models/Intrinsic.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace cutidy::threads {

class Lowering {
public:
  Lowering(Summaries &Unit, Routine &Into) : Unit(Unit), Types(Unit.Types), Into(Into) {}

  void lower(const clang::FunctionDecl *Definition);
  /// For a function whose body is out of sight.
  void lowerUnseen();

private:
  using Nodes = llvm::SmallVector<const Node *, 8>;
  /// A register, or a slot. A reference, and a record that is passed, is a register with its
  /// address.
  struct Home {
    unsigned Index;
    bool IsSlot = false, HoldsAddress = false;
  };
  struct CallSite {
    const clang::Expr *Whole;
    const clang::FunctionDecl *Callee;
    const clang::Expr *Object = nullptr;
    llvm::ArrayRef<const clang::Expr *> Arguments;
    const Node *This = nullptr; ///< For a constructor.
    const Node *ResultAt = nullptr;
  };

  // Nodes.cpp
  Node *make(Op Does, Scalar Type, llvm::ArrayRef<const Node *> Parts,
             const clang::Stmt *Site = nullptr, int64_t Number = 0);
  const Node *constant(int64_t N, Scalar Type = {}) {
    return make(Op::Constant, Type, {}, nullptr, N);
  }
  const Node *unknown(Scalar Type, llvm::ArrayRef<const Node *> Parts = {}) {
    return make(Op::Unknown, Type, Parts);
  }
  const Node *get(unsigned Index) {
    return make(Op::Get, Into.Registers[Index], {}, nullptr, Index);
  }
  const Node *sequence(llvm::ArrayRef<const Node *> Parts);
  const Node *convert(const Node *Value, Scalar To, const clang::Stmt *Site = nullptr);
  const Node *negate(const Node *Value) { return make(Op::Not, Scalar::truth(), Value); }
  const Node *offset(const Node *Address, int64_t Bytes);
  const Node *choose(Scalar Type, const Node *Test, const Node *IfTrue, const Node *IfFalse);
  unsigned newRegister(Scalar Type);
  /// Adds to `Before` what computes the value once, and gives a node that can be used many times.
  const Node *keep(const Node *Value, Nodes &Before);
  const Node *newSlot(clang::QualType Type, const clang::VarDecl *Declared, Nodes &Before);
  Node *access(Op Does, clang::QualType Type, llvm::ArrayRef<const Node *> Parts,
               const clang::Expr *Site);
  Scalar typeOf(const clang::Expr *E) const;

  // Statements.cpp
  void findAddressTaken(const clang::FunctionDecl *Definition);
  const Node *initializeMembers(const clang::CXXConstructorDecl &Constructor);
  const Node *statement(const clang::Stmt *S);
  const Node *declare(const clang::VarDecl &Var);
  const Node *returnFrom(const clang::ReturnStmt &Return);
  const Node *scoped(llvm::function_ref<const Node *(unsigned Label)> Body);
  const Node *switchOn(const clang::SwitchStmt &Switch);
  const Node *assembly(const clang::GCCAsmStmt &Code);

  // Loops.cpp
  const Node *loop(const clang::Stmt &Whole, const clang::Expr *Test, const clang::Stmt *Declared,
                   const clang::Stmt *Body, const clang::Expr *Step);

  // Expressions.cpp
  /// Of a scalar; an lvalue is read.
  const Node *value(const clang::Expr *E);
  const Node *test(const clang::Expr *E);
  const Node *effect(const clang::Expr *E);
  const Node *constantOr(const clang::Expr *E);
  const Node *cast(const clang::CastExpr &E);
  const Node *unary(const clang::UnaryOperator &E);
  const Node *binary(const clang::BinaryOperator &E);
  const Node *arithmetic(clang::BinaryOperatorKind Operator, const Node *Left,
                         clang::QualType LeftType, const Node *Right, clang::QualType Type,
                         const clang::Expr *Site);

  // Places.cpp
  /// Of an lvalue, or of a record, which is built in a slot if it must be.
  const Node *address(const clang::Expr *E);
  const Node *addressOf(const clang::ValueDecl *D, const clang::Expr *Site);
  const Node *addressOfBase(const clang::CastExpr &E, const Node *Pointer);
  const Node *thisPointer();
  std::optional<unsigned> registerOf(const clang::Expr *E) const;
  const Node *read(const clang::Expr *Place);
  const Node *assign(const clang::Expr *Place, const Node *Value);
  /// `+=`, `++` and their kin. With `GivesOld`, the result is the value from before.
  const Node *update(const clang::Expr &Whole, const clang::Expr *Place, const Node *Operand,
                     bool GivesOld,
                     llvm::function_ref<const Node *(const Node *Old, const Node *Operand)> Change);
  const Node *increment(const clang::UnaryOperator &E, bool GivesOld);
  /// Gives the object at an address, which may be used many times, its first value.
  const Node *initialize(const Node *At, clang::QualType Type, const clang::Expr *Init);
  const Node *build(const Node *At, const clang::Expr *E);

  // Calls.cpp
  const Node *call(const clang::CallExpr &E, const Node *ResultAt = nullptr);
  const Node *construct(const Node *At, const clang::CXXConstructExpr &E);
  const Node *call(const CallSite &Made);
  const Node *objectOf(const CallSite &Made);
  const Node *callUnseen(const CallSite &Made, bool MayWait);
  /// Hands a call's value to its caller, as a record or a reference if it is one.
  const Node *result(const CallSite &Made, const Node *Value);

  // Intrinsics.cpp
  /// Null if it does not fit this overload.
  const Node *intrinsic(Intrinsic Does, const CallSite &Made);
  const Node *calculation(Intrinsic Does, const CallSite &Made);
  const Node *groupOperation(Intrinsic Does, const CallSite &Made);
  const Node *exchange(Intrinsic Does, const CallSite &Made, const Node *Mask,
                       llvm::ArrayRef<const clang::Expr *> Arguments, const Node *Width);
  const Node *reachOfTransfer(const CallSite &Made);
  const Node *collective(Intrinsic Does, const CallSite &Made);
  const Node *coordinate(unsigned Number) {
    return make(Op::Coordinate, Scalar::index(), {}, nullptr, Number);
  }
  const Node *storeCoordinates(const Node *At, CoordinateBase Of);

  Summaries &Unit;
  Store &Types;
  Routine &Into;
  const clang::FunctionDecl *Function = nullptr;
  llvm::DenseMap<const clang::ValueDecl *, Home> Homes;
  llvm::DenseSet<const clang::ValueDecl *> AddressTaken;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  unsigned Depth = 0, BreakTo = 0, ContinueTo = 0;
};

} // namespace cutidy::threads
