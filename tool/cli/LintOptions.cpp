#include "tool/cli/LintOptions.h"
#include "tool/core/Text.h"
#include "tool/settings/SettingsFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cutidy {

void LintOptions::addTo(CommandLine &Line) {
  Line.text("-p", "BUILD_DIR", "read compile_commands.json from this folder", BuildDir);
  addRunOptionsTo(Line);
  Line.choice("--fix-style", "runtime|native", "fix with cutidy's runtime (default) or CUDA alone",
              Overrides.FixStyle);
}

void LintOptions::addRunOptionsTo(CommandLine &Line) {
  Line.value("--checks", "GLOBS", "switch checks on or off, as in '-*,cuda-cub-*'",
             [this](StringRef Globs) {
               Overrides.Checks += (Overrides.Checks.empty() ? "" : ",") + Globs.str();
               return parseCheckGlobs(Globs).takeError();
             });
  Line.text("--config", "FILE", "use these settings, and no .cutidy.yaml", Overrides.ConfigFile);
  Line.number("-j, --jobs", "lint N files at once (default: all cores)", Jobs);
  Line.number("--time-limit", "give up on a file after N seconds (0: never)", TimeLimitSeconds);
  Line.number("--memory-limit", "give up on a file that needs N MiB (0: never)", MemoryLimitMiB);
  Line.flag("--no-cache", "neither read nor write the cache", NoCache);
  Line.flag("--allow-partial", "do not exit with 2 for a partly read file", AllowPartial);
}

static void drawProgress(unsigned Done, unsigned Total) {
  // The last call leaves the line blank for whatever is printed next.
  errs() << "\r\x1B[K";
  if (Done < Total)
    errs() << "Checked " << Done << " of " << counted(Total, "file") << "\r";
}

Expected<LintRequest> LintOptions::request(const Operands &Given) const {
  Expected<std::vector<Unit>> Units = findUnits({Given.Words, BuildDir, Given.AfterDashes});
  if (!Units)
    return Units.takeError();

  LintRequest Request = emptyRequest();
  SettingsResolver Resolver(Overrides);
  for (Unit &Each : *Units) {
    Expected<Settings> Chosen = Resolver.forFile(Each.File);
    if (!Chosen)
      return Chosen.takeError();
    if (!Chosen->Excluded)
      Request.Units.push_back(std::move(Each));
  }
  // A commit hook names the files that changed, and these may well all be excluded.
  bool NamedFiles = !Given.Words.empty() && none_of(Given.Words, [](const std::string &Path) {
    return sys::fs::is_directory(Path);
  });
  if (Request.Units.empty() && !NamedFiles)
    return failure("the settings exclude every file that was found");
  return Request;
}

LintRequest LintOptions::emptyRequest() const {
  LintRequest Request;
  Request.TimeLimitSeconds = TimeLimitSeconds;
  Request.MemoryLimitMiB = MemoryLimitMiB;
  Request.Overrides = Overrides;
  Request.Memo = makeLintMemo();
  Request.Jobs = Jobs;
  Request.UseCache = !NoCache;
  if (errs().is_displayed() && errs().has_colors())
    Request.OnProgress = drawProgress;
  return Request;
}

} // namespace cutidy
