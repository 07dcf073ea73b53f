#include "checks/domains/threads/Kernels.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/DevicePass.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Tokens.h"
#include "checks/ast/UnitExchange.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cutidy {

using threads::Runner;

/// A launch in a loop, or in a helper with many callers, is tried this often.
static constexpr unsigned MaxTries = 24;
/// The first instance of a template is often its smallest, for which much of the code falls away.
static constexpr unsigned InstancesWhenTired = 3;

static const FunctionDecl *patternOf(const FunctionDecl *Kernel) {
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return (Pattern ? Pattern : Kernel)->getCanonicalDecl();
}

/// The host's parse hides what is under __CUDA_ARCH__, and a kernel is never judged by a part.
bool Kernels::seesDeviceCode() {
  if (SeesDeviceCode)
    return *SeesDeviceCode;
  DevicePass *Pass = DevicePass::Current;
  const SourceManager &SM = Values.AST.getSourceManager();
  constexpr llvm::StringLiteral Macro = "__CUDA_ARCH__";
  SeesDeviceCode = (Pass && Pass->Reads != DevicePass::Host) ||
                   none_of(projectFiles(SM),
                           [&](FileID File) { return SM.getBufferData(File).contains(Macro); }) ||
                   !projectSpells({Macro}, Values.AST);
  if (Pass)
    Pass->IsWanted |= !*SeesDeviceCode;
  return *SeesDeviceCode;
}

bool Kernels::admits(const FunctionDecl *Kernel, const Stmt *Site) {
  if (Kernel->isTemplated() || libraryOf(Kernel) != Library::None || !threads::isInSight(Kernel) ||
      !seesDeviceCode() || ++Tries[{Site, Kernel}] > MaxTries)
    return false;
  if (!Runs.isTired())
    return true;
  if (Readings.contains(Kernel->getCanonicalDecl()) || (Site && Fruitless.lookup(Site) >= MaxTries))
    return false;
  if (InstancesRun.lookup(patternOf(Kernel)) < InstancesWhenTired)
    return true;
  PassedOver.insert(patternOf(Kernel));
  return false;
}

void Kernels::note(const FunctionDecl *Kernel, Runner::End Ended, size_t Work) {
  InstancesRun[patternOf(Kernel)] += !Readings.contains(Kernel->getCanonicalDecl());
  Reading &Known = Readings.try_emplace(Kernel->getCanonicalDecl(), Reading{Ended}).first->second;
  Known.Ended = std::min(Known.Ended, Ended);
  Known.Work += Work;
}

void Kernels::launch(Interpreter &Machine, const State &S, const Stmt *Site, const Launch &Made) {
  if (!Machine.isHeard<KernelFault>() || S.Failed || !Made.Kernel ||
      Machine.stack()->Function->isTemplated() ||
      Made.Arguments.size() != Made.Kernel->getNumParams() ||
      any_of(Made.Arguments, [](const Argument &Each) { return Each.Type->isDependentType(); }) ||
      !admits(Made.Kernel, Site))
    return;
  const size_t Before = Runs.work();
  const Path Here(Values, S);
  threads::Binding Bound(Unit, Here, Made, Site);
  threads::Verdict Result = threads::tryLaunch(Runs, Bound);
  if (Result.Ended && Result.Ended != Runner::End::Refused)
    note(Made.Kernel, *Result.Ended, Runs.work() - Before);
  else
    ++Fruitless[Site];
  for (KernelFault &Found : Result.Faults) {
    Found.Kernel = Made.Kernel;
    Found.Made = Made;
    Found.Made.Site = Site;
    Found.Made.Stack = Machine.stack();
    Machine.post(std::move(Found), Site, S);
  }
}

void Kernels::runFunctor(Interpreter &Machine, const State &S, const Stmt *Site,
                         const threads::FunctorRun &Run) {
  if (!Machine.isHeard<KernelFault>() || S.Failed || !admits(Run.Operator, Site))
    return;
  const Path Here(Values, S);
  threads::Binding Bound(Unit, Here, Run);
  for (KernelFault &Found : threads::tryLaunch(Runs, Bound).Faults) {
    Found.Kernel = Run.Operator;
    Found.RunBy = KernelFault::ByLibrary;
    Machine.post(std::move(Found), Site, S);
  }
}

static void collectKernels(const Decl *D, std::vector<const FunctionDecl *> &Found) {
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    if (Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>() &&
        Template->isThisDeclarationADefinition())
      for (const FunctionDecl *Instance : Template->specializations())
        if (Instance->isUsed() ||
            Instance->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition)
          Found.push_back(Instance);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (Function->hasAttr<CUDAGlobalAttr>() && Function->doesThisDeclarationHaveABody() &&
        !Function->isTemplated())
      Found.push_back(Function);
  } else if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (const Decl *Member : cast<DeclContext>(D)->decls())
      collectKernels(Member, Found);
  }
}

template <typename FactType>
static void tell(ArrayRef<FactListener *> Listeners, Store &Values, FactType Told,
                 const FunctionDecl *Kernel) {
  const FunctionDecl *Definition = deviceDefinition(Kernel, Templates::AsWritten);
  const CallStack Root{Definition};
  Told.Kind = kindOf<FactType>();
  Told.Site = Definition->getBody();
  Told.Stack = &Root;
  const State Start;
  const PathView Alone(Values, Start);
  for (FactListener *Listener : Listeners)
    if (Listener->hears(Told.Kind)) {
      Listener->beginFact(Told, Alone);
      Listener->hear(Told, Alone, 0);
      Listener->endFact();
    }
}

static StringRef troubleOf(Runner::End Ended) {
  switch (Ended) {
  case Runner::End::Reached:
    return "";
  case Runner::End::Refused:
    return "its own assertions refuse every launch that was tried";
  case Runner::End::OverBudget:
    return "it is too large to follow to the end";
  case Runner::End::Unread:
    return "it has an error, or code that cannot be followed";
  }
  llvm_unreachable("every end is handled");
}

void Kernels::runTheRest(ArrayRef<FactListener *> Listeners) {
  if (none_of(Listeners,
              [](const FactListener *Each) { return Each->hears(kindOf<KernelFault>()); }))
    return;
  std::vector<const FunctionDecl *> All;
  for (const Decl *Top : projectCode(Values.AST).TopLevel)
    collectKernels(Top, All);
  for (const FunctionDecl *Kernel : All) {
    if (Readings.contains(Kernel->getCanonicalDecl()) || !admits(Kernel, nullptr))
      continue;
    const size_t Before = Runs.work();
    threads::Verdict Result = threads::tryShapes(Runs, Unit, Kernel);
    note(Kernel, *Result.Ended, Runs.work() - Before);
    for (KernelFault &Found : Result.Faults) {
      Found.Kernel = Kernel;
      Found.RunBy = KernelFault::ByNothing;
      tell(Listeners, Values, std::move(Found), Kernel);
    }
  }
  for (const auto &[Kernel, Read] : Readings) {
    if (Read.Ended != Runner::End::Reached)
      noteUnread(patternOf(Kernel), troubleOf(Read.Ended));
    tell(Listeners, Values, KernelRun{{}, Kernel, troubleOf(Read.Ended), Read.Work}, Kernel);
  }
  for (const FunctionDecl *Pattern : PassedOver) {
    constexpr llvm::StringLiteral Trouble =
        "the file has too many kernels to run every instance of this one";
    noteUnread(Pattern, Trouble);
    tell(Listeners, Values, KernelRun{{}, Pattern, Trouble, 0}, Pattern);
  }
}

} // namespace cutidy
