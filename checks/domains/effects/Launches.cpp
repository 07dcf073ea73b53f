// Kernel launches, in each of their spellings.

#include "checks/ast/PerUnit.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/effects/ModelEffects.h"
#include "checks/domains/threads/KernelSyntax.h"
#include "checks/domains/threads/Kernels.h"
#include "checks/domains/timeline/Handles.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

void forgetDeviceArguments(Host &Machine, State &S, ArrayRef<Argument> Arguments) {
  Store &Values = Machine.Values;
  for (const Argument &A : Arguments)
    for (const HeldPointer &Held : Path(Values, S).pointersIn(A.Is, A.Type)) {
      QualType Type = Held.Members.empty() ? A.Type : Held.Members.back()->getType();
      if (!(Type->isPointerType() && Type->getPointeeType().isConstQualified()))
        Machine.Sorted.overwrite(S, Held.Is);
      // Pointers that the host uploaded stay as they are far more often than a kernel repoints
      // them, but a finding must be certain.
      if (Held.Is.isPointer() &&
          !(Type->isPointerType() && Type->getPointeeType().isConstQualified() &&
            Values.pointersAt(S, Held.Is, 0).empty()))
        Values.forgetReachable(S, Held.Is, 0,
                               /*Escape=*/Machine.Spaces.memory(S, Held.Is).Where !=
                                   Space::Pageable);
    }
}

bool applyDimensions(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (C.Name != "dim3" || C.Arguments.size() != 3)
    return false;
  for (auto [Index, Side] : enumerate(C.Arguments))
    Values.write(S, Values.offsetBy(C.This.Is, Index * Values.sizeOf(Side.Type)), Side.Type,
                 Side.Is);
  return true;
}

static std::array<Value, 3> sidesOf(Store &Values, const State &S, const Value &Dimensions) {
  // A template as written has yet to make a dim3 of a number.
  if (Dimensions.isInteger())
    return {Dimensions, Values.number(1), Values.number(1)};
  QualType Side = Values.AST.UnsignedIntTy;
  std::array<Value, 3> Sides;
  for (auto [Index, Read] : llvm::enumerate(Sides))
    Read = Dimensions.isPointer()
               ? Values.read(S, Values.offsetBy(Dimensions, Index * Values.sizeOf(Side)), Side)
               : Value();
  return Sides;
}

/// A kernel with __block_size__ has that block, and its launch says 1 or nothing.
static void takeFixedBlock(Store &Values, Launch &L) {
  if (!L.Kernel)
    return;
  for (const auto *Mark : L.Kernel->getMostRecentDecl()->specific_attrs<AnnotateAttr>()) {
    if (Mark->getAnnotation() != "block_size")
      continue;
    L.Block = {};
    for (auto [Side, Written] : llvm::zip(L.Block, Mark->args()))
      if (auto Number = Written->isValueDependent() ? std::nullopt
                                                    : Written->getIntegerConstantExpr(Values.AST))
        Side = Values.number(Number->getExtValue());
  }
}

static void configure(Host &Machine, State &S, Launch &L, ArrayRef<Argument> Given) {
  Store &Values = Machine.Values;
  L.Grid = sidesOf(Values, S, Given[0].Is);
  L.Block = sidesOf(Values, S, Given[1].Is);
  L.SharedBytes = Given[2].Is;
  L.Stream = Given[3].Is;
  L.GridExpr = Given[0].Written;
  L.BlockExpr = Given[1].Written;
  L.SharedExpr = Given[2].Written;
  takeFixedBlock(Values, L);
}

namespace {

/// The variables on the device that each kernel names.
class NamedVariables {
public:
  explicit NamedVariables(ASTContext &AST)
      : UnitHasAny(llvm::any_of(projectCode(AST).Globals, isVariableOnDevice)) {}

  ArrayRef<const VarDecl *> of(const FunctionDecl *Kernel) {
    if (!UnitHasAny || !Kernel)
      return {};
    auto [Entry, IsNew] = ByKernel.try_emplace(Kernel);
    if (IsNew)
      forEachDeviceStmt(Kernel, Templates::AsWritten, [&, &Found = Entry->second](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        if (const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
            Variable && isVariableOnDevice(Variable))
          Found.insert(Variable);
      });
    return Entry->second.getArrayRef();
  }

private:
  static bool isVariableOnDevice(const VarDecl *Variable) {
    return Variable->isFileVarDecl() && !Variable->isTemplated() && !Variable->isConstexpr() &&
           !Variable->getType().isConstant(Variable->getASTContext()) &&
           (Variable->hasAttr<CUDADeviceAttr>() || Variable->hasAttr<CUDAConstantAttr>());
  }

  bool UnitHasAny;
  llvm::DenseMap<const FunctionDecl *, llvm::SmallSetVector<const VarDecl *, 2>> ByKernel;
};

} // namespace

static void run(Host &Machine, State &S, const Call &C, const Launch &L) {
  Machine.beginCudaWork(S, C.Site);
  Machine.post(L, C.Site, S);
  Machine.Values.domain<Kernels>().launch(Machine, S, C.Site, L);
  SmallVector<Touch, 8> Touches;
  for (auto [Index, A] : enumerate(L.Arguments)) {
    if (L.Kernel && A.Type->isRecordType())
      for (const HeldPointer &Held : PathView(Machine.Values, S).pointersIn(A.Is, A.Type))
        if (!Held.Members.empty() && Held.Members.back()->getType()->isPointerType())
          Touches.push_back({Held.Is, nullptr, Touch::ByKernel, unsigned(Index),
                             Machine.Values.keepAll<const FieldDecl *>(Held.Members)});
    if (!A.Type->isPointerType())
      continue;
    Machine.Spaces.learn(
        S, A.Is, Space::DeviceAccessible,
        {Step::Learned, C.Site->getBeginLoc(), nullptr, nullptr, "it is passed to a kernel here"});
    if (L.Kernel)
      Touches.push_back({A.Is, nullptr, Touch::ByKernel, unsigned(Index)});
  }
  for (const VarDecl *Named : perUnit<NamedVariables>(Machine.Values.AST).of(L.Kernel)) {
    Value Start = Machine.addressOfGlobal(Named);
    Start.Place = Named;
    if (Start.Target->Where != Space::Managed)
      Start = memoryOfSymbol(Machine.Values, Start);
    Touches.push_back({Start, nullptr, Touch::ByKernel, Touch::ByName});
  }
  SmallVector<const Term *, 16> Numbers;
  for (const Value &Side : llvm::concat<const Value>(L.Grid, L.Block))
    Numbers.push_back(Side.isInteger() ? Side.Number : nullptr);
  for (const Argument &A : L.Arguments)
    Numbers.push_back(A.Is.isInteger() && A.Type->isIntegralOrEnumerationType() ? A.Is.Number
                      : A.Is.isNull() ? Machine.Values.Terms.constant(0)
                                      : nullptr);
  Machine.Queues.queue(Machine, S, C.Site,
                       {{Step::Queued, C.Site->getBeginLoc(), nullptr, L.Kernel},
                        Machine.Values.domain<Handles>().stream(L.Stream),
                        Touches,
                        L.Kernel,
                        nullptr,
                        Numbers});
  forgetDeviceArguments(Machine, S, L.Arguments);
}

void launchKernel(Host &Machine, State &S, Call &C) {
  const CallExpr *Config = cast<CUDAKernelCallExpr>(C.Expression)->getConfig();
  Launch L;
  L.Kernel = C.Callee;
  L.Arguments = C.Arguments;
  if (Config && Config->getNumArgs() >= 2) {
    SmallVector<Argument, 4> Given;
    for (const Expr *Written : Config->arguments())
      Given.push_back(Machine.argument(S, Written, nullptr));
    Given.resize(4);
    configure(Machine, S, L, Given);
  }
  run(Machine, S, C, L);
  Machine.Errors.noteLaunch(S, C);
}

/// Reads a kernel's arguments from an array of their addresses.
static void unpackArguments(Host &Machine, State &S, Launch &L, const Argument &Addresses,
                            const Call &By) {
  Store &Values = Machine.Values;
  QualType AnyAddress = Values.AST.VoidPtrTy;
  if (!L.Kernel) {
    for (const Value &Address : Values.pointersAt(S, Addresses.Is, 0))
      for (const Value &Passed : Values.pointersAt(S, Address, 0))
        Values.forgetReachable(S, Passed, 0, /*Escape=*/true);
    return;
  }
  for (auto [Index, Parameter] : enumerate(L.Kernel->parameters())) {
    QualType Type = Parameter->getType().getNonReferenceType();
    Value Address = Values.read(S, Values.offsetBy(Addresses.Is, Index * Values.sizeOf(AnyAddress)),
                                AnyAddress);
    Machine.access(S, By.Site, Address, Values.number(Values.sizeOf(Type)), false, By.Callee);
    L.Arguments.push_back({nullptr, Parameter, Type,
                           isAggregateType(Type) ? Address : Machine.load(S, Address, Type),
                           Address});
  }
}

/// Where the arguments of a function template's parameter pack begin.
static std::optional<unsigned> startOfPack(const FunctionDecl *Callee) {
  const FunctionTemplateDecl *Template = Callee->getPrimaryTemplate();
  if (Template)
    for (const ParmVarDecl *Each : Template->getTemplatedDecl()->parameters())
      if (Each->isParameterPack())
        return Each->getFunctionScopeIndex();
  return std::nullopt;
}

void launchThroughApi(const Effect &E) {
  const Model::KernelLaunch &Does = *E.Does.Launches;
  auto Given = [&](const Parameter &Named) { return E.argument(Named).value_or(Argument()); };
  Launch L;
  L.Kernel = E.valueOf(Does.Kernel).Callee;
  configure(
      E.Machine, E.S, L,
      {Given(Does.Grid), Given(Does.Block), Given(Does.Shared), {.Is = E.streamIn(E.Does.Stream)}});
  if (std::optional<unsigned> Pack = startOfPack(E.C.Callee)) {
    for (auto [Index, Passed] : enumerate(drop_begin(E.C.Arguments, *Pack))) {
      Argument &Added = L.Arguments.emplace_back(Passed);
      Added.Parameter =
          L.Kernel && Index < L.Kernel->getNumParams() ? L.Kernel->getParamDecl(Index) : nullptr;
      if (Added.Type->isArrayType())
        Added.Type = E.Values.AST.getArrayDecayedType(Added.Type);
    }
  } else {
    unpackArguments(E.Machine, E.S, L, Given(Does.Arguments), E.C);
  }
  run(E.Machine, E.S, E.C, L);
}

/// A program must be right for any suggestion, so the largest is taken, which most GPUs give to a
/// small kernel.
void suggestBlock(const Effect &E) {
  const Model::BlockSuggestion &Does = *E.Does.SuggestsBlock;
  const FunctionDecl *Kernel = E.valueOf(Does.Kernel).Callee;
  const std::optional<Effect::Slot> Into = E.slot(Does.Into);
  const std::optional<int64_t> Limit = Does.Limit ? E.path().constant(E.valueOf(Does.Limit)) : 0;
  if (!Kernel || !Into || !Limit || !threads::isInSight(Kernel) ||
      Kernel->getMostRecentDecl()->hasAttr<CUDALaunchBoundsAttr>())
    return;
  constexpr int64_t LargestBlock = 1024;
  Value Size = E.Values.number(*Limit > 0 ? std::min(*Limit, LargestBlock) : LargestBlock);
  Size.History = E.Values.keep(Step{
      Step::Learned, E.C.Site->getBeginLoc(), nullptr, nullptr,
      E.Values.keepText("this may suggest " + std::to_string(Size.Number->Constant) + " threads")});
  E.Values.write(E.S, Into->Address, Into->Type, Size);
}

void allowSharedMemory(const Effect &E) {
  const Model::SharedLimit &Does = *E.Does.AllowsShared;
  if (!E.holds(Does.When).value_or(true))
    return;
  if (const FunctionDecl *Kernel = E.valueOf(Does.Kernel).Callee)
    E.Values.write(E.S, sharedMemoryLimitOf(E.Values, Kernel), E.Values.AST.IntTy,
                   E.valueOf(Does.Bytes));
  else
    E.Machine.runUnseenCode(E.S);
}

} // namespace cutidy
