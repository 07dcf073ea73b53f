#include "checks/domains/replay/KernelReplay.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/replay/HostReplay.h"
#include "checks/domains/replay/Reach.h"
#include "checks/domains/replay/Spelling.h"
#include "checks/domains/threads/trial/Rehearsal.h"

using namespace clang;

namespace cutidy {
namespace {

using namespace replay;
using threads::Fault;
using threads::Rehearsal;
using threads::Setup;
using Failure = Replay::Failure;
using Memories = threads::Variable;

constexpr int64_t MostThreads = int64_t(1) << 33, MostThreadsOfRace = 1 << 20;
/// How far from the accesses that were run those of other blocks may lie.
constexpr int64_t Margin = 64 << 10;

StringRef whyNotShown(const KernelFault &F) {
  const Fault &What = F.What;
  if (What.Is == Fault::Race && !canBeShown(What))
    return "racecheck sees only shared memory, and this race is in global memory";
  if (What.Is == Fault::Uninitialized && !canBeShown(What))
    return "initcheck sees only global memory, and this read is of shared memory";
  if (What.Is == Fault::OutOfBounds && !canBeShown(What))
    return "memcheck does not see an overrun of constant memory";
  if (!F.Rehearsed)
    return "no sanitizer shows such a fault";
  if (F.Rehearsed->MayHang)
    return "on these sizes a barrier, a warp operation or a loop of the kernel could hang the GPU";
  if (const auto *Wraps = dyn_cast<Expr>(What.At.Site);
      What.Is == Fault::Overflow && Wraps && Wraps->getType()->isUnsignedIntegerType())
    return "an unsigned index wraps to a place inside its buffer, which no sanitizer shows";
  if (What.Is == Fault::PastCount && (F.Shown.Grid[1] != 1 || F.Shown.Grid[2] != 1))
    return "the size of the buffer is not in sight, and a grid of rows does not tell it";
  return "";
}

Failure failureOf(const Fault &What) {
  switch (What.Is) {
  case Fault::Race:
  case Fault::StorageReused:
    return Failure::Race;
  case Fault::Misaligned:
    return Failure::Misaligned;
  case Fault::Uninitialized:
    return Failure::Uninitialized;
  default:
    return What.In.Where == Memories::Shared    ? Failure::SharedAccess
           : What.In.Where == Memories::Private ? Failure::LocalAccess
                                                : Failure::GlobalAccess;
  }
}

/// The device function that holds a statement which the kernel runs.
const FunctionDecl *functionAround(const Stmt *Site, const FunctionDecl *Kernel) {
  const FunctionDecl *Found = Kernel;
  forEachDeviceStmt(Kernel, Templates::Instantiate, [&](const Stmt *S) {
    const FunctionDecl *Callee = deviceDefinition(calleeOf(S), Templates::Instantiate);
    if (Callee && Found == Kernel)
      forEachStmt(Callee, [&](const Stmt *Own) { Found = Own == Site ? Callee : Found; });
  });
  return Found;
}

std::vector<Replay::Span> placesOf(const KernelFault &F) {
  const Fault &What = F.Rehearsed->Shown;
  SmallVector<const Stmt *, 4> Sites{What.At.Site};
  if (What.Other.Site && (failureOf(What) == Failure::Race || What.Is == Fault::Overflow))
    Sites.push_back(What.Other.Site);
  if (What.Is == Fault::Overflow)
    llvm::append_range(Sites, F.Rehearsed->Seen.Wrapped);
  std::vector<Replay::Span> Places;
  for (const Stmt *Site : Sites)
    if (Site)
      Places.push_back(linesOf(Site, functionAround(Site, F.Kernel)));
  return Places;
}

/// The launch of the kernel itself, or the calls of the functor.
class DirectLaunch {
public:
  DirectLaunch(const KernelFault &F, Store &Values, Draft Begun)
      : F(F), Run(*F.Rehearsed), Values(Values), Call(std::move(Begun)) {}

  Replay make() {
    Replay &Made = Call.Made;
    const Setup &Given = Run.Given;
    if (Given.This)
      passFunctor();
    else
      passArguments();
    for (unsigned Axis : {0, 1, 2}) {
      Made.Grid[Axis] = Given.Grid[Axis].Same;
      Made.Block[Axis] = Given.Block[Axis].Same;
    }
    Made.SharedBytes = Given.SharedBytes.From & threads::from::Guess
                           ? llvm::alignTo(Run.Seen.DynamicShared.End, 1024)
                           : Given.SharedBytes.Same;
    if (Run.IsCut)
      Made.Remarks.emplace_back(
          "The grid ends at the witness's block. The kernel does not read its "
          "size, so the blocks that are left do what they did.");
    if (threadsOf(Given) > MostThreads)
      Call.refuse("the launch has too many threads to end in time under the sanitizer");
    Reach Runs(F.Kernel);
    if (!Runs.MayHang.empty())
      Call.refuse(Runs.MayHang);
    Made.Reaches = std::move(Runs.Functions);
    return std::move(Made);
  }

private:
  void passArguments() {
    const std::optional<std::string> Name = spell(F.Kernel);
    if (!Name)
      Call.refuse("this instance of the kernel has no name outside the function that launches it");
    Call.Made.Callee = Name.value_or("");
    const FunctionDecl *Named = F.Kernel->getDefinition() ? F.Kernel->getDefinition() : F.Kernel;
    for (auto [Passed, Parameter] : llvm::zip(Run.Given.Arguments, Named->parameters()))
      Call.Made.Arguments.push_back(pass(Passed, nameOf(Parameter), Parameter->getType()));
  }

  void passFunctor() {
    Replay &Made = Call.Made;
    Made.Calls = Replay::Start::Functor;
    Made.Callee = pass(*Run.Given.This, "functor",
                       Values.AST.getCanonicalTagType(cast<CXXMethodDecl>(F.Kernel)->getParent()));
    Made.Arguments = {spell(F.Kernel->getParamDecl(0)->getType().getNonReferenceType(), Values.AST)
                          .value_or("int")};
    Made.FirstItem = Run.Given.FirstItem;
    Made.Items = Run.Given.Items->Same;
  }

  std::string pass(const Setup::Argument &Passed, const std::string &Name, QualType Type) {
    if (!Passed.RecordBytes)
      return Call.addScalar(Name, Type, settingOf(Passed.Value, Name, Type));
    std::vector<Replay::Setting> Members;
    for (auto [Held, Part] : llvm::zip(Passed.Members, Values.leavesOf(Type)))
      Members.push_back(
          Call.inRecord(settingOf(Held.Value, nameOf(Name, Part), Part.Type), Name, Type, Part));
    return Call.addObject(Name, Type, Replay::Variable::Shape::Record, std::move(Members));
  }

  Replay::Setting settingOf(const threads::Datum &Held, const std::string &Name, QualType Type) {
    if (Type->isReferenceType() || Type->isFunctionPointerType() || isTextureOrSurface(Type))
      Call.refuse("'" + Name + "' is of a type for which a witness has no value");
    if (Type->isRealFloatingType())
      return Draft::fraction();
    if (!isAddressType(Type))
      return Draft::number(Held.Same, Type);
    const uint64_t Region = threads::regionOf(Held.Same);
    const uint64_t Index = Region - Setup::FirstBuffer;
    if (Index >= Run.Given.Buffers.size() || Type->isNullPtrType())
      return Draft::code("nullptr");
    auto [Known, IsNew] = Buffers.try_emplace(Index);
    if (IsNew)
      Known->second = {Call.Made.Buffers.size(), addBuffer(Index, Name, Type->getPointeeType())};
    return Draft::address(Call.Made.Buffers[Known->second.first],
                          Known->second.second + Held.Same - threads::startOf(Region));
  }

  int64_t addBuffer(unsigned Index, StringRef Name, QualType Pointee) {
    const Fault &What = F.What;
    const threads::Region &Is = Run.Given.Buffers[Index];
    const threads::Observations::Extent &Used = Run.Seen.Buffers[Index];
    const bool IsAtFault = What.In.Buffer == Index;
    const int64_t Start = Call.addBuffer(
        Name, Pointee, IsAtFault && What.Is == Fault::PastCount ? What.Offset : Is.Bytes, Used);
    Replay::Buffer &Added = Call.Made.Buffers.back();
    if (IsAtFault && What.Is == Fault::Uninitialized)
      Added.UnwrittenFrom = Is.UnwrittenFrom;
    // The first thread to wrap was not run, and lands lower than any that was.
    if (What.Is == Fault::Overflow && Used.Wraps)
      Added.FaultFrom = -(int64_t(1) << 40);
    if (What.Is != Fault::Overflow && What.In.Buffer && !Added.IsMadeUp) {
      Added.FaultFrom = Used.Start - Margin;
      Added.FaultTo = std::max(Used.End, Added.Bytes) + Margin;
    }
    return Start;
  }

  const KernelFault &F;
  const Rehearsal &Run;
  Store &Values;
  Draft Call;
  /// By its number in the setup: a buffer's place in the replay, and the offset of its start.
  llvm::SmallDenseMap<unsigned, std::pair<size_t, int64_t>> Buffers;
};

/// Whether the function that launches the kernel decides on the memory that is at fault, so that a
/// repair may as well be made there.
bool liesWithLauncher(const KernelFault &F) {
  const Fault &What = F.What;
  if (F.RunBy != KernelFault::ByLaunch || F.Stack->Function->isMain() ||
      F.Rehearsed->Host.Threads > (What.Is == Fault::Race ? MostThreadsOfRace : MostThreads))
    return false;
  const Expr *Allocation = F.Buffer.Target ? F.Buffer.Target->Site : nullptr;
  if (What.In.IsDynamic || !Allocation)
    return What.In.IsDynamic;
  bool IsOwn = false;
  forEachStmt(F.Stack->Function, [&](const Stmt *S) { IsOwn |= S == Allocation; });
  return IsOwn && (What.Is == Fault::OutOfBounds || What.Is == Fault::Uninitialized);
}

} // namespace

Replay replayOf(const KernelFault &F, const Path &On) {
  Store &Values = On.store();
  Replay Begun = emptyReplay(Values.AST, whyNotShown(F));
  if (!Begun.Refusal.empty())
    return Begun;
  Begun.Fails = failureOf(F.What);
  Begun.IsThroughNull = F.What.Is == Fault::NoAllocation;
  Begun.Places = placesOf(F);
  if (F.Rehearsed->HasSmallerSizes)
    Begun.Remarks.emplace_back("The sizes are smaller than the witness's, as racecheck is slow. "
                               "cutidy finds the same race on them.");
  const Draft Empty(Values, std::move(Begun),
                    F.What.IsInRangeOfData ? Draft::Data::Extreme
                    : failureOf(F.What) == Failure::Race && F.What.Needs != threads::Guessing::Zero
                        ? Draft::Data::Varied
                        : Draft::Data::Zeros);

  HostCase ByHost{F, On};
  ByHost.Rehearsed = F.Rehearsed.get();
  ByHost.note(F.Made);
  if (F.Buffer.Target && F.Buffer.Target->Bytes.isInteger())
    ByHost.Decisive.push_back(F.Buffer.Target->Bytes.Number);
  if (liesWithLauncher(F))
    if (const Reach Runs(F.Stack->Function); !Runs.NeedsLinking && !Runs.UsesGlobals)
      if (Replay Made = callFrame(ByHost, F.Stack, Empty); Made.Refusal.empty())
        return Made;

  Replay Direct = DirectLaunch(F, Values, Empty).make();
  if (Direct.Refusal.empty() || F.RunBy == KernelFault::ByNothing ||
      F.Rehearsed->Host.Threads > MostThreads)
    return Direct;
  Replay Indirect = callHost(ByHost, Empty);
  return Indirect.Refusal.empty() ? Indirect : Direct;
}

} // namespace cutidy
