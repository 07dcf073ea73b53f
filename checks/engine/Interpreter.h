// Runs C++ on abstract values, and tells listeners what it does. A derived class says what it must
// know beyond the language: what libraries do, and which memory is of interest.
//
// All the paths that reach a statement take it together. So a listener hears a fact for every path
// at once, and can tell a fault that is certain from one that only some guess leads to.

#pragma once

#include "checks/engine/Facts.h"
#include "checks/engine/FunctionPlan.h"
#include "llvm/ADT/MapVector.h"

namespace cutidy {

/// A function to be entered, with what one path passes to it.
struct Invocation {
  const clang::FunctionDecl *Definition = nullptr;
  const clang::Stmt *Site = nullptr;
  Value This;
  llvm::SmallVector<Value, 4> Arguments; ///< For a reference or a record, its address.
  Value ResultSlot;
  bool GivesResult = false; ///< Whether what it returns is the value of Site.
  /// For a callback that runs an unknown number of times: it is run once from this state, only for
  /// the facts that it tells, and the path goes on without it.
  std::shared_ptr<const State> Trial;
  std::vector<Invocation> Afterwards; ///< Run in turn once it has returned.
};

/// A call as one path makes it.
struct Call : LibraryCall {
  const clang::Expr *Expression = nullptr; ///< Null for a destructor.
  clang::QualType ResultType;              ///< A reference if the call is an lvalue.
  Value Result;                            ///< For a record, the address to build it at.
  std::optional<Invocation> Then;          ///< Code of the project's that the call goes on to run.
  bool WritesOneItem = false; ///< Through each pointer, where a callee might fill an array.

  /// An argument's value, or an unknown one if there is no such argument.
  Value operator[](size_t Index) const {
    return Index < Arguments.size() ? Arguments[Index].Is : Value();
  }
};

class Interpreter {
public:
  explicit Interpreter(Store &Values) : Values(Values) {}
  virtual ~Interpreter() = default;

  struct Root {
    const clang::FunctionDecl *Function;
    llvm::ArrayRef<FactListener *> Listeners;
    /// What a caller in another file passes. That caller may have set up more than its arguments
    /// show, so no fact is told from under a test of a flag.
    llvm::ArrayRef<Value> Arguments;
    bool RunsFirst = false; ///< Globals still hold what they began with.
  };
  struct Outcome {
    States Exits; ///< Each with the result as its only operand.
    Invocation Passed;
    bool OverBudget = false;
  };
  Outcome analyze(const Root &Start);

  /// Null if the function has never been entered.
  const FunctionPlan *planIfEntered(const clang::FunctionDecl *Definition) const;
  /// The functions that were left unread, in whole or in part, each with a clause that says why.
  llvm::MapVector<const clang::FunctionDecl *, llvm::StringRef> Unread;

  // For the models of libraries.
  Store &Values;

  template <typename FactType> bool isHeard() const { return isHeard(kindOf<FactType>()); }
  template <typename FactType> void post(FactType F, const clang::Stmt *Site, const State &S) {
    if (!isHeard<FactType>() || (S.Failed && !FactType::IsToldAfterFailure) || isDoubtful(S))
      return;
    F.Fact::Kind = kindOf<FactType>();
    F.Site = Site;
    F.Stack = F.Stack ? F.Stack : Top->Stack;
    Posted.push_back({CurrentPath, snapshot(S), std::make_shared<FactType>(std::move(F))});
  }
  static State snapshot(const State &S);
  /// Tells of a host read or write, if the memory is of any interest.
  void access(const State &S, const clang::Stmt *Site, const Value &Address, const Value &Bytes,
              bool Writes, const clang::FunctionDecl *Through = nullptr);
  Value load(State &S, const Value &Address, clang::QualType Type);
  void store(State &S, const Value &Address, clang::QualType Type, Value V,
             clang::SourceLocation Where);
  Value allocate(Object Model, const clang::Expr *Site, const clang::FunctionDecl *Callee,
                 llvm::StringRef Text = "", const clang::ValueDecl *For = nullptr);
  void release(State &S, const clang::Stmt *Site, const Argument &Pointer, Allocator Family,
               llvm::StringRef Name);
  /// Unseen code of the project's has run.
  void runUnseenCode(State &S);
  void callUnseen(State &S, Call &C);
  /// Forgets whatever the callee could write through its arguments. With `Escape`, it may also have
  /// kept them.
  void forgetArguments(State &S, Call &C, bool Escape, size_t From = 0);
  /// The function to enter for this callee, or null.
  const clang::FunctionDecl *definitionToEnter(const clang::FunctionDecl *Callee);
  std::optional<Invocation> destroy(State &S, const clang::Stmt *Site, const Value &Address,
                                    clang::QualType Type);
  Value convert(const State &S, Value V, clang::QualType To);
  Value valueOf(State &S, const clang::Expr *E);
  Argument argument(State &S, const clang::Expr *E, const clang::ParmVarDecl *Parameter);
  /// Storage that lasts until the current function returns.
  Value temporary(const void *Name, clang::QualType Type, clang::SourceLocation Where,
                  Space In = Space::Pageable);
  Value addressOfGlobal(const clang::VarDecl *Var);
  const CallStack *stack() const { return Top->Stack; }

protected:
  /// Whether the compiler added this call only to hold arguments for the node around it.
  virtual bool onlyHoldsArguments(const clang::FunctionDecl *Callee) const = 0;
  /// Returns whether it has dealt with the call, which is then neither entered nor unseen.
  virtual bool applyModel(State &S, Call &C) = 0;
  virtual bool mayEnter(const clang::FunctionDecl *Definition) const = 0;
  /// Whether it only makes numbers from numbers, so that little is lost if it is not entered.
  virtual bool isCalculation(const clang::FunctionDecl *Definition) const = 0;
  /// Sets the space of a global. Returns whether its size and its initializer hold for this code.
  virtual bool placeGlobal(const clang::VarDecl &Global, Space &Where) const = 0;
  /// Whether a global may be written where that cannot be seen, before it is first read.
  virtual bool losesInitialValue(const clang::VarDecl &Global) const { return false; }
  virtual bool isWatched(const State &S, const Value &Address) const = 0;

  /// The analysis begins at this function, with arguments that stand for those of any caller.
  virtual void noteRoot(const Invocation &Passed, bool HasCaller) {}
  virtual void noteUnseenCall(State &S, Call &C) = 0;
  virtual void noteLoad(State &S, const Value &Address, const Value &Read) = 0;
  virtual void noteNumberLoad(const Value &Address, const Value &Read) {}
  virtual void noteStore(const State &S, const Value &Address, const Value &Pointer) = 0;
  virtual void noteMemberUse(State &S, const Value &Record, clang::QualType Type) = 0;
  /// May add to the history of the new pointer.
  virtual void noteAssignment(State &S, const clang::Expr &Site, const Value &Address,
                              const Value &Old, Value &New) = 0;
  /// `Exit` is a return or a throw, or null at the end of the body.
  virtual void leaveFunction(State &S, const clang::Stmt *Exit) = 0;

  struct Frame {
    const clang::FunctionDecl *Function;
    FunctionPlan *Plan;
    const CallStack *Stack;
    Frame *Caller;
    unsigned Id, Depth;
    const clang::Stmt *ResultOf = nullptr;
    size_t StepLimit = 0;  ///< Past this step, it enters no more calls.
    bool IsUnsure = false; ///< What its guesses are.
    llvm::SmallSetVector<const Object *, 16> Locals;
    llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures{0};
    clang::FieldDecl *CapturedThis = nullptr;
    const clang::CXXTryStmt *Within = nullptr; ///< Around the call that it is making.
    /// For each `try`, a state that covers the moments at which its body may have thrown.
    llvm::MapVector<const clang::CXXTryStmt *, std::pair<States, unsigned>> Interrupted;
    /// Its paths have been through a handler, without the destructors that ran on the way there.
    bool HasCaught = false;
  };
  const Frame &frame() const { return *Top; }
  bool isDoubtful(const State &S) const;

private:
  /// A function's body, or one pass through a loop.
  struct Region {
    const FunctionPlan::Loop *Loop = nullptr;
    std::map<unsigned, std::pair<const clang::CFGBlock *, States>> Pending, Exits;
    States Again; ///< Back at the loop's head; for a body, returned.
  };
  struct PostedFact {
    unsigned OnPath;
    State Then;
    std::shared_ptr<Fact> Is;
  };
  using PathStep = llvm::function_ref<std::optional<Invocation>(State &)>;

  // Interpreter.cpp: frames, and telling facts.
  FunctionPlan *planOf(const clang::FunctionDecl *Definition);
  void grantSteps(size_t More);
  void step(States &Paths, PathStep Apply);
  void tell(const States &Paths);
  void enter(States &Paths, llvm::ArrayRef<Invocation> Calls);
  void enterInTurn(States &Paths, llvm::ArrayRef<Invocation> Calls);
  void bindParameters(State &S, const Invocation &Passed);
  bool isHeard(FactKind Kind) const;

  // ControlFlow.cpp
  void runRegion(Region &R);
  void runLoop(const FunctionPlan::Loop &L, States Paths, Region &Outer);
  void runBlock(const clang::CFGBlock &Block, States Paths, Region &R);
  void runElement(const clang::CFGElement &Element, States &Paths);
  void runLostCode(const clang::CFGBlock &Block, size_t Before, States &Paths);
  void runAssembly(State &S, const clang::AsmStmt &Assembly);
  void branch(const clang::CFGBlock &Block, const clang::Expr *Condition, States Paths, Region &R);
  void runSwitch(const clang::CFGBlock &Block, const clang::SwitchStmt &Switch, States Paths,
                 Region &R);
  void flow(const clang::CFGBlock &From, const clang::CFGBlock *To, States Paths, Region &R);

  // Exceptions.cpp
  void noteInterruption(Frame &Catcher, const States &Paths);
  void noteThrow(const States &Paths);
  void runHandlers();

  // Variables.cpp
  Value local(const void *Name, const clang::VarDecl *Var, clang::QualType Type);
  Value frameValue(State &S, char Name);
  Value addressOf(State &S, const clang::ValueDecl *D);
  Value thisPointer(State &S, const clang::CXXThisExpr &E);
  Value slotOf(State &S, const clang::Expr *E);
  /// Forgets the variables that this text names, unless Clang has kept the name in `Read`.
  void forgetNamedIn(State &S, llvm::StringRef Text, const clang::Expr *Read);
  void declare(State &S, const clang::VarDecl &Var);
  void initializeStatic(State &S, const clang::VarDecl &Var);
  void initializeMember(State &S, const clang::CXXCtorInitializer &Initializer);
  void returnFrom(State &S, const clang::ReturnStmt &Return);

  // Expressions.cpp
  void bind(State &S, const clang::Expr *E, const Value &V);
  void dropOperands(State &S) const;
  void dropOperandsOf(State &S, const clang::Expr *Evaluated) const;
  Value evaluate(State &S, const clang::Expr *E);
  Value constantOf(const clang::Expr *E);
  Value evaluateCast(State &S, const clang::CastExpr &E);
  Value evaluateBaseCast(const Value &Pointer, const clang::CastExpr &E);
  Value evaluateAggregate(State &S, const clang::Expr &E);

  // Operators.cpp
  Value evaluateUnary(State &S, const clang::UnaryOperator &E);
  Value evaluateBinary(State &S, const clang::BinaryOperator &E);
  Value evaluateAssignment(State &S, const clang::BinaryOperator &E);
  Value arithmetic(const State &S, clang::BinaryOperatorKind Op, const Value &Left,
                   clang::QualType LeftType, const Value &Right, clang::QualType Type);

  // Calls.cpp
  std::optional<Invocation> evaluateCall(State &S, const clang::CallExpr &E);
  std::optional<Invocation> evaluateConstruction(State &S, const clang::CXXConstructExpr &E);
  const clang::FunctionDecl *overriderOf(State &S, const clang::CXXMethodDecl *Method,
                                         const Argument &This);
  void perform(State &S, Call &C);

  // Dependent.cpp: templates as written.
  Value evaluateUnresolved(State &S, const clang::Expr &E);
  Value evaluateOpaque(State &S, const clang::Expr &E);
  Value readUnconverted(State &S, const clang::Expr *E, const Value &Address);

  // Lifetimes.cpp
  Value evaluateNew(State &S, const clang::CXXNewExpr &E);
  std::optional<Invocation> runDestructor(State &S, const clang::CFGImplicitDtor &Element);

  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<FunctionPlan>> Plans;
  llvm::DenseMap<const clang::VarDecl *, const Object *> Globals;
  llvm::DenseSet<const clang::FunctionDecl *> CostlyCalculations;
  Frame *Top = nullptr;
  llvm::ArrayRef<FactListener *> Listeners;
  std::vector<PostedFact> Posted;
  unsigned CurrentPath = 0, Frames = 0, LoopDepth = 0;
  size_t &Steps = Values.Work;
  const size_t FirstStep = Steps;
  size_t Budget = 0, AbandonAt = 0;
  bool CalledFromElsewhere = false, OverBudget = false;
};

} // namespace cutidy
