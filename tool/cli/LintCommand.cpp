#include "tool/apply/Diff.h"
#include "tool/cli/Commands.h"
#include "tool/cli/LintOptions.h"
#include "tool/cli/Summary.h"
#include "tool/core/Installation.h"
#include "tool/report/TextReport.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cutidy {

int runLint(ArrayRef<std::string> Args, StringRef CommandList) {
  LintOptions Options;
  bool Fix = false, Unsafe = false, Diff = false, RuntimeDir = false, ClangArgs = false;
  bool Version = false;
  CommandLine Line("Usage: cutidy [OPTIONS] [PATH...] [-p BUILD_DIR] [-- NVCC_OR_CLANG_FLAGS]\n" +
                   CommandList.str());
  Options.addTo(Line);
  Line.flag("--fix", "apply the safe fixes", Fix);
  Line.flag("--unsafe-fixes", "also use fixes that need a review", Unsafe);
  Line.flag("--diff", "print the fixes as a patch, and change nothing", Diff);
  Line.flag("--print-runtime-dir", "print the runtime's include folder", RuntimeDir);
  Line.flag("--print-clang-args", "print the Clang arguments of each file", ClangArgs);
  Line.flag("--version", "print the version", Version);
  return Line.run(Args, [&](const Operands &Given) -> Expected<int> {
    if (Version || RuntimeDir) {
      outs() << (Version ? "cutidy " + version().str() : runtimeIncludeDir()) << "\n";
      return ExitClean;
    }
    Expected<LintRequest> Request = Options.request(Given);
    if (!Request)
      return Request.takeError();
    if (ClangArgs) {
      for (const Unit &Each : Request->Units) {
        for (const std::string &Arg : Each.ClangArgs) {
          sys::printArg(outs(), Arg, false);
          outs() << " ";
        }
        outs() << Each.File << "\n";
      }
      return ExitClean;
    }
    Expected<LintResult> Result = lint(*Request);
    if (!Result)
      return Result.takeError();
    FixOutcome Outcome;
    if (Fix || Diff) {
      if (Error Problem = fixInMemory(*Request, {Unsafe}, std::move(*Result)).moveInto(Outcome))
        return Problem;
      *Result = Outcome.Remaining;
    }
    if (Diff)
      outs() << unifiedDiff(Outcome);
    else if (Error Problem = writeFixes(Outcome))
      return Problem;
    else
      for (const Finding &Each : Result->Findings)
        printFinding(outs(), Each);
    outs().flush();
    bool Done = printUnreadFiles(errs(), *Result, Options.AllowPartial);
    printFixTotals(errs(), Outcome, !Diff);
    printTotals(errs(), *Result, 0, !Fix && !Diff, !Unsafe);
    if (Fix && !Diff)
      printMigration(errs(), Outcome, Result->Findings, Unsafe);
    if (!Done)
      return ExitNotDone;
    return Result->Findings.empty() && (!Diff || Outcome.After.empty()) ? ExitClean : ExitFindings;
  });
}

} // namespace cutidy
