#include "tool/run/Shards.h"
#include "tool/cache/DiskCache.h"
#include "tool/core/Installation.h"
#include "tool/core/Json.h"
#include "tool/core/Text.h"
#include "tool/run/Records.h"
#include "tool/run/Rounds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cutidy {

constexpr unsigned FormatVersion = 1;

void fields(auto &Visit, SettingsOverrides &Value) {
  Visit("checks", Value.Checks);
  Visit("config_file", Value.ConfigFile);
  Visit("fix_style", Value.FixStyle);
}

void fields(auto &Visit, LintedUnit &Value) {
  Visit("job", Value.Job);
  Visit("report", Value.Report);
}

namespace {

struct ShardReport {
  unsigned Version = FormatVersion;
  std::string Tool;
  Shard Part;
  std::string AllFiles; ///< A digest of the names of the whole run's files.
  SettingsOverrides Overrides;
  std::vector<LintedUnit> Units;
};

void fields(auto &Visit, ShardReport &Value) {
  Visit("version", Value.Version);
  Visit("cutidy", Value.Tool);
  Visit("shard", Value.Part.Index);
  Visit("shards", Value.Part.Count);
  Visit("all_files", Value.AllFiles);
  Visit("options", Value.Overrides);
  Visit("units", Value.Units);
}

Expected<ShardReport> readReport(const std::string &Path) {
  Expected<std::string> Text = readBytes(Path);
  if (!Text)
    return Text.takeError();
  std::optional<json::Value> Parsed = expectedToOptional(parseJson(*Text));
  ShardReport Report;
  bool Whole = Parsed && record::read(*Parsed, Report);
  if (Report.Version != FormatVersion)
    return failure(formatv("{0} has format version {1}; this cutidy reads version {2}", Path,
                           Report.Version, FormatVersion));
  if (!Whole || Report.Part.Index < 1 || Report.Part.Index > Report.Part.Count)
    return failure(Path + " is not a whole shard report; write one with --shard=K/N -o FILE");
  if (Report.Tool != version())
    return failure(
        formatv("{0} is from cutidy {1}, and this is {2}", Path, Report.Tool, version()));
  return Report;
}

Error checkSameRun(const ShardReport &A, StringRef PathA, const ShardReport &B, StringRef PathB) {
  const char *Difference = nullptr;
  if (A.Part.Count != B.Part.Count)
    Difference = "the number of shards";
  else if (A.AllFiles != B.AllFiles)
    Difference = "the files to lint, or in where they lie";
  else if (record::encode(A.Overrides) != record::encode(B.Overrides))
    Difference = "their options";
  if (!Difference)
    return Error::success();
  return failure(
      formatv("{0} and {1} are not from one run: they differ in {2}", PathA, PathB, Difference));
}

Error checkComplete(const std::map<unsigned, std::string> &PathByIndex, unsigned Count) {
  constexpr size_t MostNamed = 10;
  std::vector<std::string> Missing;
  for (unsigned Index = 0; Index < Count && Missing.size() <= MostNamed; ++Index)
    if (!PathByIndex.contains(Index + 1))
      Missing.push_back(Missing.size() < MostNamed ? formatv("{0}/{1}", Index + 1, Count).str()
                                                   : "...");
  if (Missing.empty())
    return Error::success();
  return failure(
      formatv("missing shard{0} {1}", Missing.size() > 1 ? "s" : "", join(Missing, ", ")));
}

/// All shards must have seen the same text, and so must this process where it lints a file again.
Error checkSameSources(ArrayRef<LintedUnit> Units, const Overlay &Buffers) {
  FileState Here(Buffers);
  StringMap<uint64_t> Seen;
  for (auto [Unit, Imported] : zip(Units, importsOf(Units)))
    for (const auto &[File, Hash] : Unit.Report.Outcome.Sources) {
      if (Seen.try_emplace(File, Hash).first->second != Hash)
        return failure(formatv("the shards read different versions of {0}", File));
      if (!Imported.empty() && !Here.holds(File, {Hash}))
        return failure(File +
                       " is missing or has changed since its shard was linted; merging needs "
                       "the same sources at the same path");
    }
  return Error::success();
}

} // namespace

Expected<Shard> parseShard(StringRef Text) {
  auto [Index, Count] = Text.split('/');
  Shard Part;
  if (Index.getAsInteger(10, Part.Index) || Count.getAsInteger(10, Part.Count) || Part.Index < 1 ||
      Part.Index > Part.Count)
    return failure(formatv("--shard takes K/N with K from 1 to N, not '{0}'", Text));
  return Part;
}

Expected<ShardRun> lintShard(const LintRequest &Request, Shard Part) {
  // Dealing the sorted files out in turn spreads a folder of heavy ones over all shards.
  std::vector<Unit> Own;
  std::vector<std::string> Names;
  for (auto [Position, Each] : enumerate(Request.Units)) {
    Names.push_back(Each.File);
    if (Position % Part.Count == Part.Index - 1)
      Own.push_back(Each);
  }
  Expected<std::vector<LintedUnit>> Units = lintSeparately(Own, Request);
  if (!Units)
    return Units.takeError();
  Expected<LintResult> Result = combine(*Units, Request.Overrides);
  if (!Result)
    return Result.takeError();
  ShardReport Report{FormatVersion,     version().str(),  Part, digest(record::encode(Names)),
                     Request.Overrides, std::move(*Units)};
  return ShardRun{std::move(*Result), record::encode(Report) + "\n"};
}

Expected<LintResult> mergeShards(ArrayRef<std::string> ReportPaths, const LintRequest &Request) {
  if (ReportPaths.empty())
    return failure("merge needs the report of every shard");
  std::optional<ShardReport> First;
  std::map<unsigned, std::string> PathByIndex;
  std::multimap<std::pair<std::string, unsigned>, LintedUnit> Sorted;
  for (const std::string &Path : ReportPaths) {
    Expected<ShardReport> Report = readReport(Path);
    if (!Report)
      return Report.takeError();
    if (First)
      if (Error Mismatch = checkSameRun(*First, ReportPaths[0], *Report, Path))
        return Mismatch;
    if (auto [Known, IsNew] = PathByIndex.try_emplace(Report->Part.Index, Path); !IsNew)
      return failure(formatv("{0} and {1} are both shard {2}/{3}", Known->second, Path,
                             Report->Part.Index, Report->Part.Count));
    for (LintedUnit &Unit : Report->Units)
      Sorted.emplace(std::pair(Unit.Job.Command.File, Report->Part.Index), Unit);
    if (!First)
      First = std::move(*Report);
  }
  if (Error Missing = checkComplete(PathByIndex, First->Part.Count))
    return Missing;

  std::vector<LintedUnit> Units;
  for (LintedUnit &Unit : make_second_range(Sorted))
    Units.push_back(std::move(Unit));
  if (Error Changed = checkSameSources(Units, Request.Buffers))
    return Changed;
  if (Error Failure = exchangeSummaries(Units, Request))
    return Failure;
  return combine(Units, First->Overrides);
}

} // namespace cutidy
