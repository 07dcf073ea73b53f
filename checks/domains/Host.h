// The interpreter for the host side of a CUDA program: C++, with what the domains add to it.

#pragma once

#include "checks/domains/allocations/CallerSizes.h"
#include "checks/domains/allocations/DoubleBuffers.h"
#include "checks/domains/allocations/Facts.h"
#include "checks/domains/allocations/Knowledge.h"
#include "checks/domains/statuses/Statuses.h"
#include "checks/domains/timeline/Timeline.h"
#include "checks/engine/Interpreter.h"

namespace cutidy {

class Host : public Interpreter {
public:
  Host(Store &Values, Knowledge &Known) : Interpreter(Values), Known(Known) {}

  Knowledge &Known;
  Placements &Spaces = Values.domain<Placements>();
  CallerSizes &Callers = Values.domain<CallerSizes>();
  DoubleBuffers &Sorted = Values.domain<DoubleBuffers>();
  Timeline &Queues = Values.domain<Timeline>();
  Statuses &Errors = Values.domain<Statuses>();

  void beginCudaWork(State &S, const clang::Stmt *Site) { Errors.beginCudaWork(*this, S, Site); }
  /// A callee whose effect is not known may overwrite what its arguments point to.
  void noteWritesThrough(State &S, const Call &C);
  /// Tells of a loss if `Old`, about to be replaced at `Address`, is an allocation's last pointer.
  void checkLoss(const State &S, const clang::Stmt *Site, const Value &Address, const Value &Old,
                 Loss::Cause By);
  /// Runs the function, to tell its callers in other files what it does.
  std::vector<PointerEffect> summarize(const clang::FunctionDecl *F);

private:
  bool onlyHoldsArguments(const clang::FunctionDecl *Callee) const override;
  bool applyModel(State &S, Call &C) override;
  bool mayEnter(const clang::FunctionDecl *Definition) const override;
  bool isCalculation(const clang::FunctionDecl *Definition) const override;
  bool placeGlobal(const clang::VarDecl &Global, Space &Where) const override;
  bool losesInitialValue(const clang::VarDecl &Global) const override;
  bool isWatched(const State &S, const Value &Address) const override;
  void noteRoot(const Invocation &Passed, bool HasCaller) override;
  void noteUnseenCall(State &S, Call &C) override;
  void noteLoad(State &S, const Value &Address, const Value &Read) override;
  void noteNumberLoad(const Value &Address, const Value &Read) override;
  void noteStore(const State &S, const Value &Address, const Value &Pointer) override;
  void noteMemberUse(State &S, const Value &Record, clang::QualType Type) override;
  void noteAssignment(State &S, const clang::Expr &Site, const Value &Address, const Value &Old,
                      Value &New) override;
  void leaveFunction(State &S, const clang::Stmt *Exit) override;

  bool applySummary(State &S, Call &C);
  void noteLibraryWrites(const State &S, const Call &C);
  void checkLossesAtExit(State &S, const clang::Stmt *Exit);
};

} // namespace cutidy
