// Finds the moment at which the last pointer to a live CUDA allocation goes.

#include "checks/domains/Host.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

static constexpr size_t MaxLossesAtOneExit = 32;

static bool isLiveCudaAllocation(Store &Values, const State &S, const Value &Pointer) {
  Memory Held = Path(Values, S).memory(Pointer);
  return Held.Of && Held.Of->Status && !Held.Freed && !Held.Escaped &&
         Values.range(S, Held.Of->Status).contains(0);
}

void Host::checkLoss(const State &S, const Stmt *Site, const Value &Address, const Value &Old,
                     Loss::Cause By) {
  if (isHeard<Loss>() && isLiveCudaAllocation(Values, S, Old) &&
      !Path(Values, S).isReferenced(Old.Target, Address))
    post(Loss{{}, {Old}, By, Site->getBeginLoc()}, Site, S);
}

/// What the frame's own variables hold, and nothing that stays.
static Loss lostWith(Store &Values, const State &S, ArrayRef<const Object *> Locals,
                     llvm::function_ref<bool(const Object *)> IsGone,
                     llvm::function_ref<bool(const Object *)> IsResult) {
  llvm::SmallPtrSet<const Object *, 8> Seen;
  Loss Gone;
  for (const Object *Local : Locals) {
    if (Gone.Pointers.size() >= MaxLossesAtOneExit)
      break;
    if (!IsGone(Local))
      continue;
    for (Value Held : Values.pointersAt(S, Values.startOf(Local), 0)) {
      if (IsResult(Held.Target) || !Seen.insert(Held.Target).second ||
          !isLiveCudaAllocation(Values, S, Held) ||
          Values.isReferenced(S, Held.Target,
                              [&](const Object *Holder, const Cell &) { return !IsGone(Holder); }))
        continue;
      const Step *Last = Held.History;
      Held.Place = Last && isa_and_nonnull<FieldDecl>(Last->Place) && Local->Type->isRecordType()
                       ? cast<ValueDecl>(Last->Place)
                       : Local->Variable;
      Gone.Pointers.push_back(Held);
    }
  }
  return Gone;
}

void Host::checkLossesAtExit(State &S, const Stmt *Exit) {
  if (!isHeard<Loss>() || frame().Function->isMain() || frame().HasCaught)
    return;
  const bool Throws = isa_and_nonnull<CXXThrowExpr>(Exit);
  SmallVector<const Frame *, 4> Left{&frame()};
  // No destructor has run on the way to a throw, so there only plain pointers count as gone.
  auto IsGone = [&](const Object *Holder) {
    return any_of(Left, [&](const Frame *Each) { return Each->Locals.contains(Holder); }) &&
           !Values.hasEscaped(S, Values.startOf(Holder)) &&
           (!Throws || Holder->Type->isPointerType());
  };
  auto IsResult = [&](const Object *Target) {
    return !Throws && any_of(S.Operands, [&](const Operand &O) {
      return O.Depth < frame().Depth && O.Is.Target == Target;
    });
  };
  if (Throws && (Known.ThrowEndsProgram || !frame().Plan->graph().try_blocks().empty()))
    return;
  const Stmt *Body = frame().Function->getBody();
  if (Loss Gone = lostWith(Values, S, frame().Locals.getArrayRef(), IsGone, IsResult);
      !Gone.Pointers.empty()) {
    Gone.Where = Exit ? Exit->getBeginLoc() : Body->getEndLoc();
    post(std::move(Gone), Exit ? Exit : Body, S);
  }

  // Its callers lose theirs too. That counts only if the program is seen to catch the exception and
  // go on, and not for a failed CUDA call, which may be any call at all.
  const Frame *Catcher = Throws && !S.Failed ? frame().Caller : nullptr;
  while (Catcher && !Catcher->Within)
    Catcher = Catcher->Caller;
  while (Catcher && Left.back()->Caller != Catcher) {
    const Stmt *Call = Left.back()->Stack->CalledAt;
    const Frame *Caller = Left.emplace_back(Left.back()->Caller);
    Loss Gone = lostWith(Values, S, Caller->Locals.getArrayRef(), IsGone, IsResult);
    Gone.By = Loss::Unwound;
    Gone.Where = Exit->getBeginLoc();
    Gone.Stack = Caller->Stack;
    if (!Gone.Pointers.empty() && isa<Expr>(Call))
      post(std::move(Gone), Call, S);
  }
}

} // namespace cutidy
