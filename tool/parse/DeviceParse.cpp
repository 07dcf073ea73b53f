#include "tool/parse/DeviceParse.h"
#include "checks/ast/DevicePass.h"
#include "checks/framework/Catalog.h"
#include "checks/rules/migrate/removed/RemovedApis.h"
#include "tool/cache/DiskCache.h"
#include "tool/cache/Record.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace cutidy {

static bool readsKernels(StringRef Name) {
  return findCheck(Name) && findCheck(Name)->ReadsKernels;
}
static bool isInKernel(const Finding &Each) { return readsKernels(Each.Check); }
static bool hidesAssertions(StringRef Flag) { return Flag.split('=').first == "-DNDEBUG"; }

/// The check for removed names reads both sides, and knows which it is given.
static bool readsDevice(StringRef Check) {
  return readsKernels(Check) || Check == RemovedApiCheckName;
}

static UnitReport readAsOftenAsNeeded(const UnitJob &Job, DevicePass &Pass,
                                      llvm::function_ref<UnitReport(const UnitJob &)> Read) {
  auto ReadFor = [&](DevicePass::Side Wanted, const UnitJob &Part) {
    Pass.Asked = Wanted;
    return Read(Part);
  };
  UnitReport Report = ReadFor(DevicePass::Both, Job);
  std::optional<UnitReport> ForDevice;
  if (Report.IsForDeviceAlone || Pass.IsWanted) {
    trace(Job.Command.File + ": reading it again for the host");
    if (Report.IsForDeviceAlone)
      ForDevice = std::move(Report);
    Pass.IsWanted = false;
    Report = ReadFor(DevicePass::Host, Job);
  }
  // An assertion says which sizes never occur, also in a build that leaves it out. Other flags need
  // precompiled headers of their own, so that is only looked into where there is a finding.
  auto NeedsAssertions = [&](const UnitReport &Of) {
    return llvm::any_of(Of.Findings, isInKernel) &&
           llvm::any_of(Job.Command.ClangArgs, hidesAssertions);
  };
  if (!Pass.IsWanted && !NeedsAssertions(Report))
    return Report;

  UnitJob Kernels = Job;
  llvm::erase_if(Kernels.Checks, std::not_fn(readsDevice));
  auto ReadKernels = [&] {
    trace(Job.Command.File + ": reading it again for its kernels");
    return ReadFor(DevicePass::Device, Kernels);
  };
  UnitReport Device = !Pass.IsWanted ? Report : ForDevice ? std::move(*ForDevice) : ReadKernels();
  if (NeedsAssertions(Device)) {
    llvm::erase_if(Kernels.Command.ClangArgs, hidesAssertions);
    Device = ReadKernels();
  }
  llvm::erase_if(Device.Findings, [](const Finding &Each) { return !readsDevice(Each.Check); });
  llvm::erase_if(Report.Findings, isInKernel);
  if (Device.Outcome.Read == UnitOutcome::Reading::Failed)
    return Device;
  llvm::append_range(Report.Findings, Device.Findings);
  Report.Outcome.Sources.merge(Device.Outcome.Sources);
  for (const Note &Unread : Device.Outcome.UnreadFunctions)
    if (!llvm::is_contained(Report.Outcome.UnreadFunctions, Unread))
      Report.Outcome.UnreadFunctions.push_back(Unread);
  Report.Outcome.FunctionsOverBudget = Report.Outcome.UnreadFunctions.size();
  return Report;
}

void fields(auto &Visit, CleanRun &Value) {
  Visit("e", Value.Ended);
  Visit("c", Value.CoordinatesRead);
  Visit("w", Value.Work);
}

UnitReport readForBothSides(const UnitJob &Job, const DiskCache *Cache,
                            llvm::function_ref<UnitReport(const UnitJob &)> Read) {
  DevicePass Pass;
  const llvm::SaveAndRestore Publish(DevicePass::Current, &Pass);
  if (!Cache)
    return readAsOftenAsNeeded(Job, Pass, Read);
  const DiskCache::Key Key{"kernels", digest(toolIdentity() + Job.Command.File)};
  if (std::optional<DiskCache::Entry> Stored = Cache->get(Key))
    Pass.Earlier = record::decode<CleanRuns>(Stored->Bytes).value_or(CleanRuns());
  UnitReport Report = readAsOftenAsNeeded(Job, Pass, Read);
  // While an edit is half typed, the kernels may not be run at all.
  if (Pass.Clean != Pass.Earlier && Report.Outcome.Read == UnitOutcome::Reading::Whole)
    Cache->put(Key, record::encode(Pass.Clean));
  return Report;
}

} // namespace cutidy
