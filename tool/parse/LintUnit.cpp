#include "tool/parse/LintUnit.h"
#include "tool/parse/CheckAction.h"

using namespace clang;

namespace cutidy {

static UnitReport readAndCheck(const UnitJob &Job, UnitFiles &Files, const Store *Cache) {
  const std::string &File = Job.Command.File;
  if (auto Text = Files.read(File); !Text)
    return UnitReport::failure(File, Text.getError().message());
  llvm::Expected<CompilerInvocation> Invocation = makeInvocation(Job.Command, Files);
  if (!Invocation)
    return UnitReport::failure(File, toString(Invocation.takeError()));
  return runChecks(Job, *Invocation, Files, &Files).Report;
}

TracedReport lintUnit(const UnitJob &Job, const Overlay &Buffers, const Store *Cache) {
  auto Files = llvm::makeIntrusiveRefCnt<UnitFiles>(Job.Command.Directory, Buffers);
  UnitReport Report = readAndCheck(Job, *Files, Cache);
  return {std::move(Report), std::move(Files->inputs())};
}

} // namespace cutidy
