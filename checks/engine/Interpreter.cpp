#include "checks/engine/Interpreter.h"
#include "checks/engine/LostCode.h"
#include "checks/engine/Merge.h"
#include "checks/symbolic/Invariant.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cutidy {

static constexpr unsigned MaxCallDepth = 128;
// A function may take steps in proportion to its own size and to that of each callee that is new,
// and a share for the rest. The share shrinks once the unit has used up its allowance, so that no
// file costs unbounded time.
static constexpr size_t StepsPerElement = 32, FullShare = 100'000, SmallShare = 1'000,
                        UnitAllowance = 200'000;
// A calculation that takes this many steps on one path, such as a long table of tuning choices, is
// not entered again: it would use up the budget of every function that calls it.
static constexpr size_t CostlyCalculationSteps = 2'000;

FunctionPlan *Interpreter::planOf(const FunctionDecl *Definition) {
  auto [Entry, IsNew] = Plans.try_emplace(Definition);
  if (IsNew)
    Entry->second = FunctionPlan::of(Definition, Values);
  return Entry->second.get();
}

void Interpreter::grantSteps(size_t More) {
  Budget += More;
  AbandonAt += More;
  for (Frame *Active = Top; Active; Active = Active->Caller)
    Active->StepLimit += More;
}

const FunctionPlan *Interpreter::planIfEntered(const FunctionDecl *Definition) const {
  auto Entry = Plans.find(Definition);
  return Entry == Plans.end() ? nullptr : Entry->second.get();
}

const FunctionDecl *Interpreter::definitionToEnter(const FunctionDecl *Callee) {
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!Callee->getBody(Definition) || Definition->isInvalidDecl() || Definition->isTemplated() ||
      hasLostInitializer(*Definition) || !mayEnter(Definition) ||
      (Method && Method->isLambdaStaticInvoker()) || CostlyCalculations.contains(Definition))
    return nullptr;
  for (const Frame *Active = Top; Active; Active = Active->Caller)
    if (Active->Function == Definition)
      return nullptr;
  if (Top->Depth >= MaxCallDepth) {
    Unread.try_emplace(Definition, "it lies too many calls deep");
    return nullptr;
  }
  if (!Plans.contains(Definition)) {
    if (const FunctionPlan *New = planOf(Definition))
      grantSteps(StepsPerElement * New->size());
  } else if (Steps > Top->StepLimit) {
    OverBudget = true;
    return nullptr;
  }
  return planOf(Definition) ? Definition : nullptr;
}

State Interpreter::snapshot(const State &S) {
  return {S.Objects, S.Constraints, {}, S.Guesses, S.Epoch, S.Failed, S.OfDomains};
}

bool Interpreter::isDoubtful(const State &S) const {
  for (const Guess *G = CalledFromElsewhere ? S.Guesses : nullptr; G; G = G->Earlier)
    if (G->Is == Guess::Flag || G->Is == Guess::Blurred)
      return true;
  return false;
}

bool Interpreter::isHeard(FactKind Kind) const {
  return any_of(Listeners, [&](const FactListener *Listener) { return Listener->hears(Kind); });
}

void Interpreter::tell(const States &Paths) {
  SmallVector<PathView, 4> All;
  for (const State &S : Paths)
    All.emplace_back(Values, S);
  for (auto First = Posted.begin(); First != Posted.end();) {
    const Fact Shared = *First->Is;
    auto Last = std::partition(First, Posted.end(), [&](const PostedFact &P) {
      return P.Is->Kind == Shared.Kind && P.Is->Site == Shared.Site;
    });
    for (FactListener *Listener : Listeners) {
      if (!Listener->hears(Shared.Kind))
        continue;
      Listener->beginFact(Shared, All);
      for (const PostedFact &P : llvm::make_range(First, Last))
        Listener->hear(*P.Is, PathView(Values, P.Then), P.OnPath);
      Listener->endFact();
    }
    First = Last;
  }
  Posted.clear();
}

/// Paths may be merged in a callee, so those that enter it together must agree on what follows it.
static Store::Key groupOf(const Invocation &Made) {
  llvm::hash_code Later = 0;
  for (const Invocation &Next : Made.Afterwards)
    Later = llvm::hash_combine(Later, Next.Definition, Next.This.Target, Next.This.Number);
  return {Store::key(Made.Definition), Made.Trial != nullptr, Later};
}

void Interpreter::step(States &Paths, PathStep Apply) {
  Steps += Paths.size();
  Values.advance();
  SmallVector<std::optional<Invocation>, 0> Calls;
  for (auto [Index, S] : enumerate(Paths)) {
    CurrentPath = Index;
    if (std::optional<Invocation> Next = Apply(S)) {
      Calls.resize(Paths.size());
      Calls[Index] = std::move(Next);
    }
  }
  if (!Posted.empty())
    tell(Paths);
  if (Calls.empty())
    return;

  States After;
  llvm::MapVector<Store::Key, std::pair<States, SmallVector<Invocation, 2>>> ByCallee;
  for (auto [S, Next] : zip(Paths, Calls)) {
    States *GoesTo = &After;
    if (Next) {
      auto &[Callers, Passed] = ByCallee[groupOf(*Next)];
      if (Next->Trial)
        Callers.push_back(*Next->Trial);
      else
        GoesTo = &Callers;
      Passed.push_back(std::move(*Next));
    }
    GoesTo->push_back(std::move(S));
  }
  for (auto &[Callers, Passed] : llvm::make_second_range(ByCallee)) {
    enterInTurn(Callers, Passed);
    if (!Passed.front().Trial)
      After.append(std::make_move_iterator(Callers.begin()),
                   std::make_move_iterator(Callers.end()));
  }
  Paths = std::move(After);
}

void Interpreter::enterInTurn(States &Paths, ArrayRef<Invocation> Calls) {
  enter(Paths, Calls);
  for (const Invocation &Next : Calls.front().Afterwards)
    if (!Paths.empty())
      enterInTurn(Paths, SmallVector<Invocation, 2>(Paths.size(), Next));
}

void Interpreter::enter(States &Paths, ArrayRef<Invocation> Calls) {
  CUTIDY_INVARIANT(Paths.size() == Calls.size(), "each path makes one call");
  const Invocation &First = Calls.front();
  Frame Callee{First.Definition,
               planOf(First.Definition),
               Values.keep(CallStack{First.Definition, First.Site, Top ? Top->Stack : nullptr,
                                     First.This.Target}),
               Top,
               ++Frames,
               Top ? Top->Depth + 1 : 1,
               First.GivesResult ? First.Site : nullptr};
  // A call leaves a part of its caller's steps for what comes after it.
  Callee.StepLimit =
      Top ? Top->StepLimit - (Top->StepLimit - std::min(Steps, Top->StepLimit)) / 4 : Budget;
  // What a destructor tests, its object's whole life has decided; a template's tests may all be
  // decided by its arguments.
  Callee.IsUnsure = isa<CXXDestructorDecl>(Callee.Function) || Callee.Function->isTemplated() ||
                    (Callee.Plan->countsReferences() && !Callee.Function->isMain()) ||
                    (Top && Top->IsUnsure);
  if (Top && !Top->Function->isMain() && Callee.Plan->countsReferences() &&
      Callee.Function->getReturnType()->isIntegerType())
    Top->IsUnsure = true;
  if (isLambdaCallOperator(First.Definition))
    cast<CXXMethodDecl>(First.Definition)
        ->getParent()
        ->getCaptureFields(Callee.Captures, Callee.CapturedThis);
  Top = &Callee;
  for (auto [S, Passed] : zip(Paths, Calls))
    bindParameters(S, Passed);

  const size_t CostlyFrom = Steps + CostlyCalculationSteps * Calls.size();
  Region Body;
  const CFGBlock &Entry = Callee.Plan->graph().getEntry();
  Body.Pending[0] = {&Entry, std::move(Paths)};
  runRegion(Body);
  runHandlers();
  if (Steps > CostlyFrom && isCalculation(Callee.Function))
    CostlyCalculations.insert(Callee.Function);
  Paths = std::move(Body.Again);
  for (State &S : Paths) {
    dropOperands(S);
    for (const Object *Local : Callee.Locals)
      Values.erase(S, Local);
  }
  Top = Callee.Caller;
  mergeAtJoin(Values, Paths);
}

Interpreter::Outcome Interpreter::analyze(const Root &Start) {
  const FunctionPlan *Plan = planOf(Start.Function);
  if (!Plan) {
    Unread.try_emplace(Start.Function, "its flow of control could not be worked out");
    return {};
  }
  Listeners = Start.Listeners;
  CalledFromElsewhere = !Start.Arguments.empty();
  const size_t Before = Steps;
  OverBudget = false;
  Budget = Before + StepsPerElement * Plan->size() +
           (Before - FirstStep < UnitAllowance ? FullShare : SmallShare);
  AbandonAt = Budget + (Budget - Before);
  Values.advance();

  QualType AnyAddress = Values.AST.VoidPtrTy;
  Invocation Passed{Start.Function};
  Passed.This = Values.unknown(AnyAddress, 't');
  Passed.ResultSlot = Values.unknown(AnyAddress, 'r');
  for (auto [Index, Parameter] : enumerate(Start.Function->parameters())) {
    QualType Type = Parameter->getType();
    bool Given = Index < Start.Arguments.size() && Start.Arguments[Index].Is != Value::Unknown;
    Passed.Arguments.push_back(
        Given ? Start.Arguments[Index]
              : Values.unknown(isAggregateType(Type) ? AnyAddress : Type, Store::key(Parameter)));
  }

  noteRoot(Passed, CalledFromElsewhere);

  Outcome Result{States(1), Passed};
  Result.Exits[0].Epoch = Start.RunsFirst ? 0 : Values.now();
  enter(Result.Exits, Passed);
  Result.OverBudget = OverBudget || Steps > Budget;
  if (Result.OverBudget)
    Unread.try_emplace(Start.Function, "it is too large to follow to the end");
  return Result;
}

} // namespace cutidy
