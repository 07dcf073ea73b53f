// Library functions that allocate and free.

#include "checks/domains/effects/ModelEffects.h"
#include "checks/domains/threads/trial/Choices.h"
#include "checks/domains/timeline/Handles.h"

using namespace clang;

namespace cutidy {

static Argument sizeOfAllocation(const Effect &E) {
  const Formula &Bytes = E.Does.Allocates->Bytes;
  if (const Parameter *Named = Bytes.asParameter())
    return E.argument(*Named).value_or(Argument());
  const Term *Size = E.evaluate(Bytes);
  return {.Is = Size ? Value::integer(Size) : Value()};
}

static Argument sizeOfRows(const Effect &E, const Value &Pitch) {
  const Term *Rows = E.evaluate(E.Does.Allocates->Rows);
  return {.Is = Rows && Pitch.isInteger()
                    ? Value::integer(E.Values.Terms.multiply(Pitch.Number, Rows))
                    : Value()};
}

/// No pitch is promised, so the host's checks take it as unknown. A witness needs one that occurs.
static void notePitch(const Effect &E, const Value &Pitch) {
  constexpr int64_t RowAlignment = 512;
  TermPool &Terms = E.Values.Terms;
  const Term *Row = E.evaluate(E.Does.Allocates->RowBytes);
  if (const Atom *Symbol = Pitch.isInteger() ? Pitch.Number->asAtom() : nullptr;
      Symbol && Row && E.C.Of == Library::Cuda)
    E.Values.domain<Choices>().noteUsualValue(
        Symbol,
        Terms.scale(Terms.divideRoundingUp(Row, Terms.constant(RowAlignment)), RowAlignment));
}

/// The type that the caller's pointer has, before any cast to void **.
static QualType itemTypeOf(const Argument &Into) {
  QualType Type = Into.Written ? Into.Written->IgnoreParenCasts()->getType() : Into.Type;
  if (!Into.Address.isPointer())
    Type = Type->getPointeeType();
  return !Type.isNull() && Type->isPointerType() ? Type->getPointeeType() : QualType();
}

void allocate(const Effect &E) {
  const Model::Allocation &Does = *E.Does.Allocates;
  Host &Machine = E.Machine;
  Call &C = E.C;
  QualType AnyAddress = E.Values.AST.VoidPtrTy;
  const bool Returns = Does.Into.is(Parameter::Result) && C.ResultType->isPointerType();
  Allocation Fact{
      {}, C.Callee, E.argument(Does.Into).value_or(Argument()), sizeOfAllocation(E), Does.Where};
  Machine.beginCudaWork(E.S, C.Site);
  Value Slot = E.slot(Does.Into).value_or(Effect::Slot()).Address;
  if (!Fact.Slot.Type.isNull()) {
    Slot.Place = Slot.PointsAt ? Slot.PointsAt : Slot.Place;
    Fact.Replaced = Machine.load(E.S, Slot, AnyAddress);
    Machine.access(E.S, C.Site, Slot, E.Values.number(E.Values.sizeOf(AnyAddress)), true, C.Callee);
    if (Fact.Slot.Written && Slot.sameAs(Fact.Slot.Is))
      Machine.post(Fact, C.Site, E.S);
    Machine.checkLoss(E.S, C.Site, Slot, Fact.Replaced, Loss::Reallocated);
  }
  E.forgetArguments([&](const Argument &A) { return A.Parameter != Fact.Slot.Parameter; });

  if (std::optional<Effect::Slot> Pitch = E.slot(Does.Pitch);
      Pitch && Pitch->Type->isIntegerType()) {
    E.produceNumber(*Pitch);
    const Value Stored = E.Values.read(E.S, Pitch->Address, Pitch->Type);
    notePitch(E, Stored);
    Fact.Bytes = sizeOfRows(E, Stored);
  }

  Object Made{.Where = Does.Where,
              .MadeBy = familyFreedBy(Does.FreedBy),
              .Bytes = Fact.Bytes.Is,
              .SizeExpr = Fact.Bytes.Written};
  if (E.Does.Status != Model::Outcome::None && C.Result.isInteger())
    Machine.Errors.noteAllocation(E.S, Made.Status = C.Result.Number);
  else
    Made.Status = E.Values.Terms.constant(0);
  // An allocation has a status only if the program must free it.
  if (Does.FreedBy.empty())
    Made.Status = nullptr;
  if (!Returns && Fact.Slot.Type.isNull())
    return;
  if (!Returns)
    Made.Type = itemTypeOf(Fact.Slot);
  else if (!C.ResultType->isVoidPointerType())
    Made.Type = C.ResultType->getPointeeType();
  Value Pointer = Machine.allocate(Made, C.Expression, C.Callee, "", Slot.PointsAt);
  E.Values.domain<Handles>().placeOnDevice(E.S, Pointer.Target);
  if (E.Does.Stream && libraryOf(C.Callee) == Library::Cuda)
    E.queue({{Pointer, Made.Bytes.isInteger() ? Made.Bytes.Number : nullptr, Touch::Allocates}});
  if (Returns)
    C.Result = Pointer;
  else if (std::optional<Effect::Slot> Into = E.slot(Does.Into);
           Into && Into->Type->isIntegerType())
    Machine.store(E.S, Slot, Into->Type, E.Values.addressAsNumber(E.S, Pointer), {});
  else
    Machine.store(E.S, Slot, AnyAddress, Pointer, {});
}

Model::Wait deallocate(const Effect &E) {
  const Model::Release &Does = *E.Does.Frees;
  std::optional<Argument> Pointer = E.argument(Does.Pointer);
  if (!Pointer)
    return E.Does.Waits;
  E.Machine.release(E.S, E.C.Site, *Pointer, familyFreedBy(freedFamilyName(E.C.Callee)), E.C.Name);
  E.forgetArguments([&](const Argument &A) { return A.Parameter != Pointer->Parameter; });
  // It may leave a pointer that it takes by reference null.
  if (Pointer->Address.isPointer() && !Pointer->Type.isConstQualified())
    E.Values.fill(E.S, Pointer->Address, E.Values.sizeOf(Pointer->Type), Cell::Overwritten);
  // cuda_runtime_api.h, cudaFree: it does not synchronize for stream-ordered memory.
  return E.C.Of == Library::Cuda && isStreamOrdered(Pointer->Is.Target) ? Model::Wait::Nothing
                                                                        : E.Does.Waits;
}

/// A graph's allocations come back, at the same addresses, each time that it is launched.
void reviveGraphMemory(const Effect &E) {
  State::ObjectMap Before = E.S.Objects;
  for (const auto &[Id, Now] : Before) {
    const Object *Target = E.Values.objectById(Id);
    if (!Now->Freed)
      continue;
    if (!Now->Freed->Callee && (Target->Symbolic || isStreamOrdered(Target)))
      E.Values.update(E.S, E.Values.startOf(Target), [](Contents &Revived) {
        Revived.Freed = nullptr;
        Revived.Escaped = true;
      });
  }
}

} // namespace cutidy
