#include "tool/verify/Verify.h"
#include "tool/cli/LintOptions.h"
#include "tool/cli/Summary.h"
#include "tool/core/Installation.h"
#include "tool/core/Text.h"
#include "tool/verify/Bundle.h"
#include "tool/verify/Planning.h"
#include "tool/verify/Reports.h"
#include "tool/verify/Sources.h"
#include "tool/verify/driver/Driver.h"
#include "tool/verify/driver/Machine.h"
#include "tool/verify/driver/Outputs.h"
#include "tool/verify/driver/Table.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cutidy::verify {
namespace {

class VerifyCommand {
public:
  int run(ArrayRef<std::string> Args) {
    CommandLine Line(
        "Usage: cutidy verify [OPTIONS] [PATH...] [-- NVCC_FLAGS]\n\n"
        "Builds and runs a scratch copy of the project on the GPU, before and after its fixes, "
        "and\n"
        "gives each fix a verdict. This runs the project's own build and test commands.\n");
    describeOptions(Line);
    return Line.run(Args, [&](const Operands &Given) -> Expected<int> {
      if (Error Problem = checkUsage(Given))
        return Problem;
      return ResultPath.empty() ? planAndRun(Given) : readBack();
    });
  }

private:
  void describeOptions(CommandLine &Line) {
    auto AppendTo = [](std::vector<std::string> &List) {
      return [&List](StringRef Value) {
        List.push_back(Value.str());
        return Error::success();
      };
    };
    Recipe &Commands = Hints.Commands;
    Commands.RunSeconds = 300;
    Commands.BuildSeconds = 3600;
    Line.heading("Building and running");
    Line.text("--build", "CMD", "build with this command (default: nvcc or CMake)", Commands.Build);
    Line.value("--run", "CMD", "run this as a test; may be repeated (default: CTest)",
               AppendTo(Commands.Runs));
    Line.text("--root", "DIR", "the folder to copy (default: this one)", Hints.Root);
    Line.value("--compare", "FILE", "also compare this file, which a test writes",
               AppendTo(Commands.OutputFiles));
    Line.value("--ignore-output", "REGEX", "do not compare lines that match",
               AppendTo(Commands.IgnoredOutput));
    Line.number("--timeout", "end a test after N seconds (default: 300)", Commands.RunSeconds);
    Line.number("--build-timeout", "end a build after N seconds (default: 3600)",
                Commands.BuildSeconds);
    Line.flag("--no-sanitizer", "do not use compute-sanitizer", NoSanitizer);
    Line.flag("--keep-scratch", "keep the copies and the logs", KeepScratch);
    Line.heading("Fixes");
    Line.flag("--fix", "write the repaired and preserved fixes", Fix);
    Line.flag("--unsafe-fixes", "no effect: verify always tries these too", Unsafe);
    Line.text("--fixes", "REPORT", "verify the fixes in this JSON report instead", Report);
    Lint.addTo(Line);
    Line.heading("Results");
    Line.text("--bundle", "DIR", "run nothing; write a folder to run on a GPU machine", Bundle);
    Line.text("--result", "PATH", "read back the result of a bundle", ResultPath);
    Line.choice("--format", "text|json|junit", "the form of the report", Format);
    Line.text("-o", "FILE", "write the report to this file", Output);
  }

  Error checkUsage(const Operands &Given) const {
    const Recipe &Commands = Hints.Commands;
    if (Commands.RunSeconds == 0 || Commands.BuildSeconds == 0)
      return failure("a time limit must be at least 1 second");
    for (const std::string &Expression : Commands.IgnoredOutput)
      if (!Pattern(Expression).isValid())
        return failure("--ignore-output: '" + Expression + "' is not a regular expression");
    // Found out now, and not after an hour's work.
    if (!Output.empty() && !sys::fs::is_directory(sys::path::parent_path(absolutePath(Output))))
      return failure("cannot write " + Output + ": its folder does not exist");
    if (!Bundle.empty() && (Fix || !ResultPath.empty() || !Output.empty() || Format != "text"))
      return failure("--bundle runs nothing; give --fix, --format and -o later, with --result");
    if (!ResultPath.empty() && (!Given.Words.empty() || !Commands.Build.empty() ||
                                !Commands.Runs.empty() || !Report.empty()))
      return failure("--result reads a finished run; it takes no paths, commands or fixes");
    return Bundle.empty() ? Error::success() : checkBundleFolder(Bundle);
  }

  /// The tests can reach any part of the project, whichever paths were named.
  LintRequest wholeProject(const Project &Where, LintRequest Request, const Operands &Given) const {
    if (Where.isOneFile() || Given.Words.empty())
      return Request;
    Expected<std::vector<Unit>> All =
        findUnits({{Where.Files.Root}, Lint.BuildDir, Given.AfterDashes});
    if (!All) {
      consumeError(All.takeError());
      return Request;
    }
    std::set<std::string> Named;
    for (const Unit &Each : Request.Units)
      Named.insert(Each.File);
    copy_if(*All, std::back_inserter(Request.Units),
            [&](const Unit &Each) { return !Named.contains(Each.File); });
    return Request;
  }

  Expected<Plan> plan(const LintRequest &Request, const Operands &Given, Project &Where) {
    Expected<LintResult> Linted = lint(Request);
    if (!Linted)
      return Linted.takeError();
    Hints.Paths = Given.Words;
    Hints.Commands.Sanitize = !NoSanitizer;
    if (Error Problem = findProject(Hints, Request, *Linted).moveInto(Where))
      return Problem;
    Expected<FixOutcome> Fixes =
        Report.empty() ? ownFixes(Where, Request, *Linted) : fixesInReport(Where, Report);
    if (!Fixes)
      return Fixes.takeError();
    Expected<Plan> P = makePlan(Where, *Fixes, *Linted);
    if (!P)
      return P;
    if (!printUnreadFiles(errs(), Report.empty() ? Fixes->Remaining : *Linted, Lint.AllowPartial)) {
      P->Incomplete = true;
      P->Notes.emplace_back("Some files were not read in full, so fixes may be missing.");
    }
    if (Error Problem = markHangGuards(*P, Where, wholeProject(Where, Request, Given)))
      return Problem;
    return P;
  }

  Expected<int> planAndRun(const Operands &Given) {
    Expected<LintRequest> Request = Lint.request(Given);
    if (!Request)
      return Request.takeError();
    std::optional<Machine> Host;
    if (Bundle.empty()) {
      Host = findMachine(
          Request->Units.empty() ? "" : sys::path::parent_path(Request->Units[0].Cuda.Nvcc).str());
      if (!Host)
        return failure(Twine(NoGpu) + "; --bundle DIR writes a folder to run on a GPU machine");
    }
    Project Where;
    Expected<Plan> P = plan(*Request, Given, Where);
    if (!P)
      return P.takeError();
    if (Host)
      return conclude(
          *P, carryOut(*P, *Host, {Where.Files, runtimeIncludeDir(), Lint.Jobs, KeepScratch}),
          P->Root);

    if (Error Problem = writeBundle(*P, Where.Files, Bundle))
      return Problem;
    errs() << "Wrote a bundle of " << counted(P->Fixes.size(), "fix", "fixes")
           << ". On a GPU machine, run: sh " << Bundle << "/run.sh\n";
    return P->Incomplete ? ExitNotDone : ExitClean;
  }

  Expected<int> readBack() {
    Plan P;
    Result R;
    if (Error Problem = readResult(ResultPath, P, R))
      return Problem;
    // In CI, the job that reads a result has a checkout of its own.
    bool IsHere = !P.Files.empty() && sys::fs::exists(P.Files[0].Path);
    std::string Root = absolutePath(!Hints.Root.empty() ? Hints.Root : IsHere ? "." : P.Root);
    if (Error Problem = checkSources(P, Root))
      return Problem;
    return conclude(P, R, Root);
  }

  Expected<int> conclude(const Plan &P, const Result &R, StringRef Root) {
    if (R.Fixes.size() != P.Fixes.size())
      return failure(R.Problem);
    std::string Text;
    raw_string_ostream Out(Text);
    if (Format == "json")
      writeJsonReport(Out, P, R);
    else if (Format == "junit")
      writeJUnitReport(Out, P, R);
    else
      Out << formatTable(P, R);
    outs() << (Output.empty() ? Text : formatTable(P, R));
    outs().flush();
    if (!Output.empty())
      if (Error Problem = writeAtomically(Output, Text))
        return Problem;
    if (!R.Problem.empty())
      return failure(R.Problem);

    size_t Kept = count_if(R.Fixes, [](const FixResult &Each) { return Each.Keep; });
    if (Kept > 0 && !Fix)
      errs() << "--fix would write " << counted(Kept, "fix", "fixes") << ".\n";
    if (Kept > 0 && Fix)
      if (Error Problem = writeKeptFixes(P, R, Root))
        return Problem;
    return exitStatus(P, R);
  }

  LintOptions Lint;
  ProjectHints Hints;
  std::string Report, Bundle, ResultPath, Output, Format = "text";
  bool Fix = false, Unsafe = false, NoSanitizer = false, KeepScratch = false;
};

} // namespace
} // namespace cutidy::verify

int cutidy::runVerify(ArrayRef<std::string> Args) { return verify::VerifyCommand().run(Args); }
