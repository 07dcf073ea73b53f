#include "tool/run/Lint.h"
#include "checks/rules/migrate/removed/RemovedApis.h"
#include "tool/cache/Compact.h"
#include "tool/core/Installation.h"
#include "tool/parse/SharedHeaders.h"
#include "tool/run/Records.h"
#include "tool/run/ResultCache.h"
#include "tool/run/Rounds.h"
#include "tool/run/Workers.h"

using namespace llvm;

namespace cutidy {

static Error runJobs(ArrayRef<LintedUnit *> Units, const LintRequest &Request,
                     unsigned DoneBefore) {
  Expected<std::optional<DiskCache>> Disk =
      Request.UseCache ? DiskCache::fromEnvironment() : std::optional<DiskCache>();
  if (!Disk)
    return Disk.takeError();
  const DiskCache *Cache = *Disk ? &**Disk : nullptr;
  unsigned Done = DoneBefore;
  // A header costs the parent about what it would cost two workers.
  constexpr unsigned FewestHeirs = 4;
  SharedHeaders Shared(Request.Buffers);
  bool HasWorkers = false;
  ResultCache Results(Cache, Request.Memo.get(), Request.Buffers,
                      [&](const Unit &Command, const Dependencies &Inputs) {
                        if (Request.OnInputs)
                          Request.OnInputs(Command, Inputs);
                        if (HasWorkers && Done + FewestHeirs < DoneBefore + Units.size())
                          Shared.learn(Inputs);
                      });
  auto Finish = [&](LintedUnit &Unit, UnitReport Report) {
    Unit.Report = std::move(Report);
    if (Request.OnProgress)
      Request.OnProgress(++Done, DoneBefore + Units.size());
  };

  std::vector<LintedUnit *> Pending;
  for (LintedUnit *Each : Units) {
    const Unit &Command = Each->Job.Command;
    if (!Command.Problem.empty())
      Finish(*Each, UnitReport::failure(Command.File, Command.Problem));
    else if (std::optional<UnitReport> Known = Results.find(Each->Job))
      Finish(*Each, std::move(*Known));
    else
      Pending.push_back(Each);
  }

  HasWorkers = true;
  // A unit that crashes with precompiled headers gets a second try without, so that the cache never
  // decides whether a file can be read.
  for (HeaderCaching Headers{Cache, /*Eager=*/Pending.size() == 1, &Shared}; !Pending.empty();
       Headers = {}) {
    std::vector<LintedUnit *> Again;
    auto Work = [&](size_t Index) {
      return compact::encode(lintUnit(Pending[Index]->Job, Request.Buffers, Headers));
    };
    auto Receive = [&](size_t Index, Expected<std::string> Output) {
      LintedUnit &Unit = *Pending[Index];
      const std::string &File = Unit.Job.Command.File;
      if (Headers.Cache && Output.errorIsA<WorkerCrash>()) {
        trace(File + ": " + toString(Output.takeError()) + "; trying without the cache");
        Again.push_back(&Unit);
      } else if (!Output) {
        Finish(Unit, UnitReport::failure(File, toString(Output.takeError())));
      } else {
        std::optional<UnitReport> Report = Results.add(Unit.Job, *Output);
        Finish(Unit, Report ? std::move(*Report)
                            : UnitReport::failure(File, "its worker ended without a result"));
      }
    };
    WorkerOptions Limits{Request.Jobs, Request.TimeLimitSeconds, Request.MemoryLimitMiB,
                         Request.Cancelled};
    if (Error Cancelled = runInWorkers(Pending.size(), Limits, Work, Receive))
      return Cancelled;
    Pending = std::move(Again);
  }
  return Error::success();
}

Expected<std::vector<UnitJob>> jobsFor(ArrayRef<Unit> Units, const SettingsOverrides &Overrides) {
  SettingsResolver Resolver(Overrides);
  std::vector<UnitJob> Jobs;
  for (const Unit &Command : Units) {
    Expected<Settings> Chosen = Resolver.forFile(Command.File);
    if (!Chosen)
      return Chosen.takeError();
    if (!Chosen->Excluded)
      Jobs.push_back({Command, Chosen->EnabledChecks, Chosen->CheckOptions});
  }
  return Jobs;
}

Expected<std::vector<LintedUnit>> lintSeparately(ArrayRef<Unit> Units, ArrayRef<Unit> Context,
                                                 const LintRequest &Request) {
  if (Error Incomplete = checkInstallation())
    return Incomplete;
  std::vector<LintedUnit> Linted;
  for (bool IsContext : {false, true}) {
    Expected<std::vector<UnitJob>> Jobs = jobsFor(IsContext ? Context : Units, Request.Overrides);
    if (!Jobs)
      return Jobs.takeError();
    for (UnitJob &Job : *Jobs)
      Linted.push_back({std::move(Job), {}, IsContext});
  }
  if (Error Failure = runJobs(to_vector(make_pointer_range(Linted)), Request, 0))
    return Failure;
  BuildFiles Scripts(Request.Buffers);
  for (LintedUnit &Unit : Linted)
    if (!Unit.IsContext && is_contained(Unit.Job.Checks, RemovedApiCheckName))
      Unit.Build =
          Scripts.review(Unit.Job.Command, Unit.Report.Exported.contains(NeedsCpp17Key.str()));
  return Linted;
}

std::vector<Summaries> importsOf(ArrayRef<LintedUnit> Units) {
  std::map<StringRef, std::vector<const LintedUnit *>> Exporters;
  for (const LintedUnit &Unit : Units)
    for (const auto &[Key, Values] : Unit.Report.Exported)
      if (!Values.empty())
        Exporters[Key].push_back(&Unit);

  std::vector<Summaries> Imports;
  for (const LintedUnit &Unit : Units) {
    Summaries &Imported = Imports.emplace_back();
    for (const std::string &Key : Unit.Report.Wanted)
      for (const LintedUnit *Other : Exporters[Key])
        if (Other != &Unit) {
          const std::set<std::string> &Values = Other->Report.Exported.at(Key);
          Imported[Key].insert(Values.begin(), Values.end());
        }
  }
  return Imports;
}

Error exchangeSummaries(std::vector<LintedUnit> &Units, const LintRequest &Request) {
  constexpr unsigned MostRounds = 3;
  unsigned Done = Units.size();
  for (unsigned Round = 1; Round < MostRounds; ++Round) {
    std::vector<LintedUnit *> Outdated;
    for (auto [Unit, Imported] : zip(Units, importsOf(Units))) {
      // What a unit was told stays known, even if knowing it made the unit stop asking.
      Summaries Known = Imported;
      Known.insert(Unit.Job.Imported.begin(), Unit.Job.Imported.end());
      if (Known != Unit.Job.Imported) {
        Unit.Job.Imported = std::move(Known);
        Outdated.push_back(&Unit);
      }
    }
    if (Outdated.empty())
      break;
    if (Error Failure = runJobs(Outdated, Request, Done))
      return Failure;
    Done += Outdated.size();
  }
  return Error::success();
}

Error exportAgain(std::vector<LintedUnit> &Units, const LintRequest &Request) {
  std::vector<LintedUnit *> Involved;
  std::vector<UnitReport> Stored;
  for (LintedUnit &Unit : Units)
    if (!Unit.Report.Exported.empty() || !Unit.Report.Wanted.empty()) {
      Involved.push_back(&Unit);
      Stored.push_back(Unit.Report);
    }
  if (Error Failure = runJobs(Involved, Request, 0))
    return Failure;
  for (auto [Unit, Own] : zip(Involved, Stored))
    if (Unit->Report.Outcome.Read != UnitOutcome::Reading::Failed) {
      Unit->Report.Findings = std::move(Own.Findings);
      Unit->Report.Outcome = std::move(Own.Outcome);
    }
  return Error::success();
}

Expected<LintResult> lint(const LintRequest &Request) {
  Expected<std::vector<LintedUnit>> Units = lintSeparately(Request.Units, Request.Context, Request);
  if (!Units)
    return Units.takeError();
  if (Error Failure = exchangeSummaries(*Units, Request))
    return Failure;
  return combine(std::move(*Units), Request.Overrides);
}

} // namespace cutidy
