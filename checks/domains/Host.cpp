#include "checks/domains/Host.h"
#include "checks/ast/ExecutionSpace.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/effects/Effects.h"
#include "checks/domains/threads/trial/Choices.h"
#include "checks/domains/threads/trial/FreshMemory.h"
#include "checks/domains/timeline/Handles.h"
#include "checks/models/Lookup.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

bool Host::onlyHoldsArguments(const FunctionDecl *Callee) const {
  return Callee == Values.AST.getcudaConfigureCallDecl();
}

/// A library's accessor gives the same number until its object changes, so a test of one call
/// holds for the next.
static void repeatAccessor(Store &Values, const State &S, Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !Method->isConst() || !C.This.Is.isPointer() || !C.Result.isInteger() ||
      C.ResultType->isBooleanType() || C.Class.contains("atomic") || C.Name == "use_count" ||
      !all_of(C.Arguments, [](const Argument &A) { return A.Is.isInteger(); }))
    return;
  llvm::hash_code Asked = llvm::hash_combine(Method, C.This.Is.Target, C.This.Is.Number, S.Epoch);
  for (const Argument &A : C.Arguments)
    Asked = llvm::hash_combine(Asked, A.Is.Number);
  C.Result = Values.unknown(
      C.ResultType, {'o', Asked, Store::key(Values.contents(S, C.This.Is.Target).Cells.data())});
}

/// What a library leaves behind the addresses that it was given.
void Host::noteLibraryWrites(const State &S, const Call &C) {
  const Model *Does = modelOf(C.Callee);
  for (const Argument &A : C.Arguments) {
    const QualType Item = A.Type->isPointerType() ? A.Type->getPointeeType() : QualType();
    if (Item.isNull() || Item.isConstQualified() || !A.Is.PointsAt)
      continue;
    // Such as an occupancy or a limit, which is in range by its nature.
    if (C.Of == Library::Cuda && Item->isIntegerType())
      Store::unfollowed(Values.read(S, A.Is, Item));
    if (Item->isPointerType() && !Known.Places.areSettled() && !(Does && Does->Allocates))
      Known.Places.distrust(A.Is.PointsAt);
  }
}

static bool isTested(const ParmVarDecl *Parameter, const FunctionDecl *In) {
  bool Found = false;
  forEachStmt(In, [&](const Stmt *S) {
    if (const auto *Test = dyn_cast<BinaryOperator>(S); Test && Test->isEqualityOp())
      Found |=
          namedVariable(Test->getLHS()) == Parameter || namedVariable(Test->getRHS()) == Parameter;
    if (const auto *Test = dyn_cast<CastExpr>(S);
        Test && Test->getCastKind() == CK_PointerToBoolean)
      Found |= namedVariable(Test->getSubExpr()) == Parameter;
  });
  return Found;
}

void Host::noteRoot(const Invocation &Passed, bool HasCaller) {
  Callers.noteRoot(Passed.Definition, Passed.Arguments);
  if (HasCaller)
    return;
  // A function that takes a stream offers to work on any. Two that it takes may be one.
  SmallVector<const ParmVarDecl *, 2> Streams;
  for (const ParmVarDecl *Each : Passed.Definition->parameters())
    if (isStream(Each->getType()))
      Streams.push_back(Each);
  if (Known.IsStrict && Streams.size() == 1 && !isTested(Streams[0], Passed.Definition))
    Values.domain<Handles>().takeForNonBlocking(
        Passed.Arguments[Streams[0]->getFunctionScopeIndex()]);
}

bool Host::applyModel(State &S, Call &C) {
  if (isa_and_nonnull<CUDAKernelCallExpr>(C.Expression)) {
    launchKernel(*this, S, C);
    Values.domain<FreshMemory>().noteArguments(C.Arguments);
    return true;
  }
  C.WritesOneItem = C.Of == Library::Cuda;
  if (C.This.Type.isNull() && !C.Arguments.empty() &&
      all_of(C.Arguments, [](const Argument &A) { return A.Type->isArithmeticType(); }))
    Store::unfollowed(C.Result);
  if (C.Callee && C.Of == Library::None && !S.Failed && Known.NotesCallers)
    Callers.noteCall(C, Path(Values, S));
  if (C.Callee && applySummary(S, C))
    return true;
  if (C.Of == Library::None && !modelOf(C.Callee) && !readsInput(C.Callee))
    return false;
  if (C.Of != Library::Std && !C.Callee->getBuiltinID())
    Values.domain<FreshMemory>().noteArguments(C.Arguments);
  runFunctorOnIndices(*this, S, C);
  repeatAccessor(Values, S, C);
  applyLibraryCall(*this, S, C);
  noteLibraryWrites(S, C);
  noteInput(*this, S, C);
  return true;
}

bool Host::mayEnter(const FunctionDecl *Definition) const { return !isDeviceOnly(Definition); }

bool Host::isCalculation(const FunctionDecl *Definition) const {
  return Known.Calculations.contains(Definition);
}

bool Host::placeGlobal(const VarDecl &Global, Space &Where) const {
  // The host has only a stand-in for a variable that lives on the device.
  bool OnDevice = Global.hasAttr<CUDADeviceAttr>() || Global.hasAttr<CUDAConstantAttr>() ||
                  Global.hasAttr<CUDASharedAttr>() || Global.hasAttr<HIPManagedAttr>();
  // Clang marks constants for the device by itself.
  auto IsWritten = [](const Attr *Mark) { return Mark && !Mark->isImplicit(); };
  if (OnDevice)
    Where = (IsWritten(Global.getAttr<CUDADeviceAttr>()) ||
             IsWritten(Global.getAttr<CUDAConstantAttr>())) &&
                    !Global.hasAttr<HIPManagedAttr>()
                ? Space::Symbol
                : Space::Unknown;
  if (any_of(Global.specific_attrs<AnnotateAttr>(),
             [](const AnnotateAttr *Mark) { return Mark->getAnnotation() == "managed"; }))
    Where = Space::Managed;
  return !OnDevice;
}

bool Host::losesInitialValue(const VarDecl &Global) const {
  // Another file that can name it may set it before main.
  return Known.TabledGlobals.contains(Global.getCanonicalDecl()) ||
         Global.getCanonicalDecl()->hasExternalStorage();
}

bool Host::isWatched(const State &S, const Value &Address) const {
  if (Address.Target->Where == Space::Pageable)
    return !Queues.of(S).Pending.empty() && Spaces.spaceForCopies(S, Address) == Space::Pinned;
  Memory Touched = Spaces.memory(S, Address);
  return Touched.Where != Space::Unknown || Touched.Freed;
}

void Host::noteWritesThrough(State &S, const Call &C) {
  for (const Argument &A : C.Arguments)
    if (A.Type->isPointerType() && !A.Type->getPointeeType().isConstQualified())
      Sorted.overwrite(S, A.Is);
}

/// A virtual call whose overrider is not known has the parameters of the method that it names.
static LibraryCall asDeclared(LibraryCall Made) {
  const auto *Written = dyn_cast<CXXMemberCallExpr>(Made.Site);
  if (Made.Callee || !Written || !Written->getMethodDecl())
    return Made;
  Made.Callee = Written->getMethodDecl();
  for (auto [Given, Parameter] : zip(Made.Arguments, Made.Callee->parameters()))
    Given.Parameter = Parameter;
  return Made;
}

void Host::noteUnseenCall(State &S, Call &C) {
  noteWritesThrough(S, C);
  if (C.ResultType->isPointerType() || isa_and_nonnull<CXXConstructorDecl>(C.Callee))
    if (UnseenAllocation Asked{asDeclared(C)}; Asked.Callee)
      post(std::move(Asked), C.Site, S);
  // Such a function most often rounds a size, and cannot give back what was lost before it.
  if (C.Result.isInteger() && C.Arguments.size() <= 2 &&
      all_of(C.Arguments, [](const Argument &A) { return A.Is.isInteger(); }) &&
      Values.sizeOf(C.ResultType) == sizeof(int64_t) && !C.Arguments.empty())
    C.Result.MayWrap = C[0].MayWrap;
  if (C.Callee && C.Callee->hasBody())
    Store::unfollowed(C.Result);
  if (!Known.Places.areSettled() && !(C.Callee && Known.Sources.summaryOf(C.Callee)))
    for (const Argument &A : C.Arguments)
      if (const ValueDecl *Slot = (A.Address.isPointer() ? A.Address : A.Is).PointsAt;
          Slot && !A.Type.isConstQualified())
        Known.Places.distrust(Slot);
  if (const Atom *Result = C.Result.isInteger() ? C.Result.Number->asAtom() : nullptr)
    for (const Argument &Each : C.Arguments)
      if (Each.Is.isInteger())
        Values.domain<Choices>().noteSource(Result, Each.Is.Number);
  if (C.Callee && !C.Callee->hasBody() && !S.Failed && !isDoubtful(S) && Known.Places.areSettled())
    Known.Calls.noteUnseenCall(C, Path(Values, S));
  // Something like `isOnDevice(p)`: the program is about to branch on what memory this is.
  if (C.Arguments.size() == 1 && C.ResultType->isIntegralOrEnumerationType() &&
      libraryOf(C.Arguments[0].Type) == Library::None && C.Arguments[0].Type->isPointerType() &&
      (C.ResultType->isBooleanType() || C.Arguments[0].Type->getPointeeType().isConstQualified()))
    Spaces.probe(S, C[0]);
}

void Host::noteLoad(State &S, const Value &Address, const Value &Read) {
  if (Read.Target->Symbolic && Address.PointsAt)
    if (std::optional<Beliefs::Belief> Believed = Known.Places.about(Address.PointsAt))
      Spaces.learn(S, Read, Believed->Where, Believed->Evidence);
}

void Host::noteNumberLoad(const Value &Address, const Value &Read) {
  const auto *Member = dyn_cast_or_null<FieldDecl>(Address.Place);
  const auto *Global = dyn_cast_or_null<VarDecl>(Address.Place);
  const bool IsProperty = Member && is_contained({"cudaDeviceProp", "cudaFuncAttributes"},
                                                 plainName(Member->getParent()));
  const bool IsSetting = Global && Global->hasGlobalStorage() && Global->getAnyInitializer() &&
                         !Known.WrittenGlobals.contains(Global->getCanonicalDecl());
  if (IsProperty || IsSetting ||
      (frame().Function->isTemplated() && !isa_and_nonnull<ParmVarDecl>(Address.Place)))
    Store::unfollowed(Read);
}

void Host::noteStore(const State &S, const Value &Address, const Value &Pointer) {
  if (Address.PointsAt && Pointer.isPointer() && Pointer.Target->Status)
    post(Keeping{{}, Address, Pointer}, Pointer.Target->Site, S);
  if (Address.PointsAt && !S.Failed)
    Known.Places.noteStore(Address.PointsAt, Pointer, Spaces.memory(S, Pointer));
}

void Host::noteMemberUse(State &S, const Value &Record, QualType Type) {
  if (className(Type) == "DoubleBuffer")
    Sorted.settle(S, Record, Values.sizeOf(Type));
}

void Host::noteAssignment(State &S, const Expr &Site, const Value &Address, const Value &Old,
                          Value &New) {
  if (Old.Target != New.Target)
    checkLoss(S, &Site, Address, Old, Loss::Overwritten);
  if (Memory Before = Spaces.memory(S, Old);
      Before.Of && Before.Of->Site && !Before.Freed &&
      crossesSides(Before.Where, Spaces.memory(S, New).Where))
    New.History = Values.keep(
        Step{Step::Replaced, Site.getBeginLoc(), Address.Place, nullptr, "", New.History});
}

void Host::leaveFunction(State &S, const Stmt *Exit) {
  if (frame().Function->isMain() && !isa_and_nonnull<CXXThrowExpr>(Exit))
    beginCudaWork(S, nullptr);
  checkLossesAtExit(S, Exit);
}

} // namespace cutidy
