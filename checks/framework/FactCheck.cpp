#include "checks/framework/FactCheck.h"
#include "checks/domains/Analysis.h"
#include "checks/domains/Blame.h"
#include "checks/domains/replay/Replay.h"
#include "checks/fixes/Premises.h"
#include "checks/framework/Catalog.h"
#include "checks/framework/OffloadRegions.h"
#include "checks/framework/Reported.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cutidy {

/// The checks that clang-tidy has made for the unit on this thread. The first of them to be run
/// starts the analysis for all.
static thread_local std::vector<FactCheckBase *> Enabled;

struct FactCheckBase::Causes {
  /// By the place of the chain's first call. The function's own fault has none, and so comes first.
  std::map<std::tuple<std::string, unsigned, unsigned>, std::pair<Diagnosis, CallChain>> ByCaller;
  ReliedCalls Calls;
  llvm::SmallPtrSet<const FunctionDecl *, 2> Roots;
};

FactCheckBase::FactCheckBase(StringRef Name, tidy::ClangTidyContext *Tidy) : UnitCheck(Name, Tidy) {
  Enabled.push_back(this);
}

FactCheckBase::~FactCheckBase() { llvm::erase(Enabled, this); }

static AnalysisOptions optionsOf(const UnitCheck &Check) {
  AnalysisOptions Options;
  Options.IsStrict = Check.sharedOption(StrictOption) == "true";
  Options.WantsReplays = Check.sharedOption(ReplayOption) == "true";
  for (auto [Key, Where] : {std::pair("cuda.DeviceAllocators", Space::Device),
                            std::pair("cuda.DeviceAccessors", Space::Device),
                            std::pair("cuda.PinnedAllocators", Space::Pinned),
                            std::pair("cuda.ManagedAllocators", Space::Managed)})
    for (StringRef Name : llvm::split(Check.sharedOption(Key), ';'))
      if (!Name.trim().empty())
        Options.PointerSources[Name.trim().ltrim(':')] = Where;
  return Options;
}

void FactCheckBase::checkUnit() {
  if (!Values) {
    auto Shared = std::make_shared<Store>(ast());
    SmallVector<FactListener *, 24> Listeners;
    for (FactCheckBase *Check : Enabled)
      if (Check->Tidy == Tidy && !Check->Values) {
        Check->Values = Shared;
        Check->bind(ast());
        Listeners.push_back(Check);
      }
    analyzeUnit(*Shared, optionsOf(*this), Listeners);
  }
  finish();
  for (auto &[Site, Found] : Held)
    if (!Dismissed.contains(Site))
      emitEach(Found);
  for (auto &[Where, Found] : Findings) {
    if (Found.Fix && Unfixable.contains(Found.Site))
      Found.Fix->lower(Safety::Withheld, {{}, "another use of this code needs it as it is"});
    if (Found.Fix && Faultless.contains({Found.Site, Found.Kind}))
      Found.Fix->lower(Safety::Unsafe, {{}, "this code is also used without the fault"});
    emitEach(Found);
  }
}

void FactCheckBase::emitEach(Finding &Found) {
  if (Found.Fix && Found.Fix->Level == Safety::Safe)
    if (std::optional<Remark> Why = findOtherCallers(Found.Says->Calls, ast()))
      Found.Fix->lower(Safety::Unsafe, *Why);
  const UnitExchange *Exchange = UnitExchange::Current;
  for (auto &[Says, Chain] : llvm::make_second_range(Found.Says->ByCaller)) {
    Says.Fix = Found.Fix;
    emit(Says);
    // Code that is wrong in itself is no caller's fault, and stock clang-tidy shows a place once.
    if (Chain.Calls.empty() || !Exchange || !Exchange->AttachCalls)
      return;
    Exchange->AttachCalls(Chain);
  }
}

void FactCheckBase::beginFact(const Fact &F, ArrayRef<PathView> Paths) {
  Current = &F;
  CurrentPaths = Paths;
  Abstaining.clear();
}

void FactCheckBase::report(Diagnosis D, Paths Needed) {
  // No fix can be known to suit a template's instantiations, if none is in sight.
  if (Current->Stack->Function->isTemplated())
    D.Fix.reset();
  Reports.push_back({std::move(D), Needed, CurrentPath});
}

void FactCheckBase::forbidFix() { Unfixable.insert(Current->Site->getBeginLoc()); }

void FactCheckBase::hold(Diagnosis D) {
  if (!isInOffloadRegion(*Current))
    add(std::move(D), Held[Current->Site]);
}

void FactCheckBase::accept(Diagnosis D) {
  perUnit<Reported>(ast()).Places.emplace(getID(), D.Where.getBegin());
  Finding &Found = Findings[sources().getFileLoc(D.Where.getBegin())];
  add(std::move(D), Found);
}

void FactCheckBase::add(Diagnosis D, Finding &To) {
  if (!To.Says)
    To = {std::make_unique<Causes>(), D.Fix, Current->Site->getBeginLoc(), Current->Kind};
  if (D.Fix && To.Fix) {
    testPremises(*D.Fix, *Current, To.Says->Calls, ast());
    To.Fix->lower(D.Fix->Level, D.Fix->Why);
  }
  if (To.Fix && !sameEdits(To.Fix, D.Fix))
    To.Fix->lower(Safety::Withheld, {{}, "the uses of this code need different repairs"});

  if (blamesRootOnce() && !To.Says->Roots.insert(rootOf(*Current)).second)
    return;

  D.Fix.reset();
  const SourceRange Numbers = findCheck(getID())->IgnoresNumbers ? SourceRange() : D.Where;
  const Blame Callers(Current->Stack, Numbers, D.Notes, sources());
  Callers.addNotesTo(D.Notes);
  for (CallChain &Chain : Callers.chains()) {
    const SourceCall First = Chain.Calls.empty() ? SourceCall() : Chain.Calls.front();
    To.Says->ByCaller.try_emplace({First.File, First.Line, First.Column}, D, std::move(Chain));
  }
}

void FactCheckBase::endFact() {
  if (!Reports.empty() && isInOffloadRegion(*Current)) {
    Reports.clear();
    forbidFix();
  }
  bool EveryPathIsFaulty = false;
  for (auto First = Reports.begin(); First != Reports.end();) {
    SourceLocation Where = First->Says.Where.getBegin();
    auto Last = std::partition(First, Reports.end(),
                               [&](const Report &R) { return R.Says.Where.getBegin() == Where; });
    auto Same = llvm::make_range(First, Last);
    bool OnAll = all_of(llvm::seq(CurrentPaths.size()), [&](size_t Index) {
      return CurrentPaths[Index].afterFailure() || is_contained(Abstaining, Index) ||
             any_of(Same, [&](const Report &R) { return R.OnPath == Index; });
    });
    EveryPathIsFaulty |= OnAll;
    // Two faults that one path has at one place are one finding.
    llvm::SmallDenseSet<unsigned, 4> Heard;
    for (Report &R : Same)
      if ((OnAll ||
           (R.Needed == Paths::One && CurrentPaths[R.OnPath].standsApartFrom(CurrentPaths))) &&
          Heard.insert(R.OnPath).second)
        accept(std::move(R.Says));
    First = Last;
  }
  Reports.clear();
  if (!EveryPathIsFaulty)
    Faultless.insert({Current->Site->getBeginLoc(), Current->Kind});
}

} // namespace cutidy
