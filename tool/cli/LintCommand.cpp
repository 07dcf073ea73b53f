#include "tool/apply/OutputFiles.h"
#include "tool/baseline/ChangedFiles.h"
#include "tool/baseline/Narrowing.h"
#include "tool/cli/Commands.h"
#include "tool/cli/FixRun.h"
#include "tool/cli/LintOptions.h"
#include "tool/cli/Reporter.h"
#include "tool/core/Installation.h"
#include "tool/core/Process.h"
#include "tool/core/Text.h"
#include "tool/run/Shards.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cutidy {
namespace {

constexpr StringLiteral Introduction = R"(
cutidy finds faults in CUDA kernels and in the code that runs them, and fixes them.

Usage: cutidy [OPTIONS] [PATH...] [-p BUILD_DIR] [-- NVCC_OR_CLANG_FLAGS]
       cutidy COMMAND [--help]

  cutidy src                  lint a folder; no compile database is needed
  cutidy -p build --diff      show the safe fixes for every file of a build
  cutidy a.cu -- -Iinc -DN=4  lint one file with these flags

Exit code: 0 clean or all fixed, 1 findings remain, 2 the job was not done.

Commands:
)";

class LintCommand {
public:
  void addTo(CommandLine &Line) {
    Line.heading("Files and checks");
    Lint.addTo(Line);
    Line.text("--changed-since", "REV", "lint only files that changes since REV can reach", Since);
    Line.flag("--staged", "the paths are a commit's files; fix no others", Lint.Staged);
    Line.value("--shard", "K/N", "lint part K of N, for 'cutidy merge'",
               [this](StringRef Text) { return parseShard(Text).moveInto(Part); });
    Line.heading("Fixes");
    Line.flag("--fix", "apply the safe fixes", Fix);
    Line.flag("--unsafe-fixes", "also use the fixes that need a review", Unsafe);
    Line.flag("--diff", "print the fixes as a patch, and change nothing", Diff);
    Reports.addTo(Line);
    Line.heading("Information");
    Line.flag("--list-checks", "list the checks, and which are on", ListChecks);
    Line.flag("--print-runtime-dir", "print the runtime's include folder", PrintRuntimeDir);
    Line.flag("--print-clang-args", "print each file's Clang arguments", PrintClangArgs);
    Line.flag("--version", "print the version", PrintVersion);
  }

  Expected<int> run(const Operands &Given) {
    if (PrintVersion || PrintRuntimeDir) {
      outs() << (PrintVersion ? "cutidy " + version().str() : runtimeIncludeDir()) << "\n";
      return ExitClean;
    }
    if (ListChecks) {
      if (Error Problem = listChecks(Lint.Overrides, Given.Words.empty() ? "." : Given.Words[0]))
        return Problem;
      return ExitClean;
    }
    if (Error Problem = checkCombination())
      return Problem;
    if (Error Problem = Lint.request(Given).moveInto(Request))
      return Problem;
    if (PrintClangArgs)
      return printClangArgs();

    std::vector<std::string> Files;
    append_range(Files, map_range(Request.Units, [](const Unit &Each) { return Each.File; }));
    Reports.Inputs = {Lint.BuildDir};
    if (Error Problem = Reporter::prepare(Reports, Lint.Overrides, Files).moveInto(Output))
      return Problem;
    warnIfNoCheckIsOn(Files);
    Facts = {Lint.Overrides, Lint.AllowPartial, Unsafe, Lint.query(Given)};
    if (Error Problem = narrow())
      return Problem;

    if (Part)
      return runShard();
    if (Fix || Diff) {
      Facts.Mode = Diff ? Fixing::Shown : Fixing::Written;
      return FixRun(Lint, Given, Request).fixAndReport(Output, Facts);
    }
    Expected<LintResult> Result = Request.Units.empty() ? LintResult() : lint(Request);
    if (!Result)
      return Result.takeError();
    return Output.finish(std::move(*Result), Facts);
  }

private:
  Error checkCombination() const {
    using Use = std::pair<bool, StringRef>;
    const Use Shard{Part.has_value(), "--shard"}, Patch{Diff, "--diff"};
    const Use Export{!Reports.ExportFixes.empty(), "--export-fixes"};
    const Use Write{!Reports.Baselines.output().empty(),
                    Reports.Baselines.Write.empty() ? "--prune-baseline" : "--write-baseline"};
    const std::string Format = "--format=" + Reports.Format;
    const std::pair<Use, Use> Clashes[] = {
        {Shard, {Fix, "--fix"}},
        {Shard, Patch},
        {Shard, Export},
        {Shard, Write},
        {Shard, {Reports.UnusedSuppressions, "--unused-suppressions"}},
        {Shard, {Reports.Format != "text" && Reports.Format != "json", Format}},
        {Patch, Export},
        {Patch, Write},
        {Patch, {Reports.Format != "text", Format}}};
    for (const auto &[One, Other] : Clashes)
      if (One.first && Other.first)
        return failure(One.second + " cannot be used with " + Other.second);
    return Error::success();
  }

  void warnIfNoCheckIsOn(ArrayRef<std::string> Files) const {
    SettingsResolver Resolver(Lint.Overrides);
    if (!Files.empty() && all_of(Files, [&](StringRef File) {
          std::optional<Settings> Chosen = expectedToStdOptional(Resolver.forFile(File));
          return Chosen && Chosen->EnabledChecks.empty();
        }))
      errs() << "cutidy: warning: no check is switched on, so the files are only read\n";
  }

  int printClangArgs() const {
    int Code = ExitClean;
    for (const Unit &Each : Request.Units) {
      if (!Each.Problem.empty()) {
        Code = fail(failure(displayPath(Each.File) + ": " + Each.Problem));
        continue;
      }
      for (const std::string &Arg : Each.ClangArgs)
        outs() << shellQuoted(Arg) << " ";
      outs() << shellQuoted(Each.File) << "\n";
    }
    return Code;
  }

  /// Applies --changed-since.
  Error narrow() {
    if (Request.Units.empty() && !Lint.Staged)
      errs() << "The settings exclude every file that was named.\n";
    if (Since.empty())
      return Error::success();
    Expected<Changes> Changed = changesSince(Since);
    if (!Changed)
      return Changed.takeError();
    Expected<std::vector<bool>> Affected =
        directlyAffected(Request.Units, *Changed, Lint.Overrides, Reports.Baselines.Read);
    if (!Affected)
      return Affected.takeError();
    if (Error Problem = narrowTo(*Affected, Request))
      return Problem;
    errs() << "Changes since " << printable(Since) << " reach " << Request.Units.size() << " of "
           << counted(Affected->size(), "file") << ".\n";
    return Error::success();
  }

  Expected<int> runShard() {
    Expected<ShardRun> Run = lintShard(Request, Facts.Query, *Part);
    if (!Run)
      return Run.takeError();
    if (Error Problem = Output.checkOutputs(Run->Result))
      return Problem;
    if (Error Problem = writeOutputFile(Reports.Output, Run->Report))
      return Problem;
    Output.textOnly(/*Silent=*/Reports.Output.empty() || Reports.Output == "-");
    return Output.finish(std::move(Run->Result), Facts);
  }

  LintOptions Lint;
  ReportOptions Reports;
  std::string Since;
  std::optional<Shard> Part;
  bool Fix = false, Unsafe = false, Diff = false;
  bool ListChecks = false, PrintRuntimeDir = false, PrintClangArgs = false, PrintVersion = false;

  LintRequest Request;
  Reporter Output;
  RunFacts Facts;
};

} // namespace

int runLint(ArrayRef<std::string> Args, StringRef CommandList) {
  LintCommand Command;
  CommandLine Line((Introduction + CommandList).str());
  Command.addTo(Line);
  return Line.run(Args,
                  [&](const Operands &Given) { return Command.run(withSourcesAsPaths(Given)); });
}

} // namespace cutidy
