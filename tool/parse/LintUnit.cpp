#include "tool/parse/LintUnit.h"
#include "tool/cache/DiskCache.h"
#include "tool/core/Installation.h"
#include "tool/parse/DeviceParse.h"
#include "tool/parse/headers/HeaderCache.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Process.h"
#include <ctime>

using namespace clang;

namespace cutidy {

static UnitReport readAndCheck(const UnitJob &Job, UnitFiles &Files, HeaderCaching Headers) {
  const std::string &File = Job.Command.File;
  if (auto Text = Files.read(File); !Text)
    return UnitReport::failure(File, Text.getError().message());
  llvm::Expected<CompilerInvocation> Invocation = makeInvocation(Job.Command, Files);
  if (!Invocation)
    return UnitReport::failure(File, toString(Invocation.takeError()));
  if (Headers.Cache)
    return runChecksWithCachedHeaders(Job, *Invocation, Files, *Headers.Cache, Headers.Eager);
  return runChecks(Job, *Invocation, Files).Report;
}

/// Older code is read as C++17, where `using namespace std` also brings in `byte`, `size`, `data`
/// and other names that it may have declared for itself.
static UnitReport readInFittingStandard(const UnitJob &Job, UnitFiles &Files,
                                        HeaderCaching Headers) {
  UnitReport Report = readAndCheck(Job, Files, Headers);
  const std::vector<std::string> &Args = Job.Command.ClangArgs;
  auto Standard = llvm::find_if(Args, [](StringRef Arg) { return Arg.starts_with("-std="); });
  if (!Report.HasAmbiguousName || Job.Command.NamesModernStandard || Standard == Args.end() ||
      !Standard->ends_with("++17"))
    return Report;
  trace(Job.Command.File + ": trying C++14");
  UnitJob Older = Job;
  Older.Command.ClangArgs[Standard - Args.begin()].back() = '4';
  UnitReport Second = readAndCheck(Older, Files, Headers);
  const bool AddsError = llvm::any_of(Second.Outcome.Problems, [&](const Note &Problem) {
    return !llvm::is_contained(Report.Outcome.Problems, Problem);
  });
  return !AddsError && Second.Outcome.ErrorCount < Report.Outcome.ErrorCount ? Second : Report;
}

/// The standard header that a problem shows to be missing, of those that some releases of the C++
/// library include through others. Null if there is none.
static const char *missingStandardHeader(StringRef Problem) {
  static constexpr std::pair<const char *, const char *> Names[] = {
      {"tuple", "tuple"}, {"make_tuple", "tuple"},      {"function", "functional"},
      {"array", "array"}, {"numeric_limits", "limits"}, {"runtime_error", "stdexcept"}};
  for (auto [Name, Header] : Names)
    if (Problem.contains("named '" + std::string(Name) + "' in namespace 'std'") ||
        Problem.contains("undefined template 'std::" + std::string(Name) + "<"))
      return Header;
  return nullptr;
}

/// Code that builds with one release of GCC may lack an #include that another needs.
static UnitReport readWithUsualHeaders(const UnitJob &Job, UnitFiles &Files,
                                       HeaderCaching Headers) {
  UnitReport Report = readInFittingStandard(Job, Files, Headers);
  // Only a whole reading replaces this one, and a header that is absent rules that out.
  if (llvm::any_of(Report.Outcome.Problems, [](const Note &Problem) {
        return StringRef(Problem.Message).ends_with("' file not found");
      }))
    return Report;
  UnitJob Helped = Job;
  for (const Note &Problem : Report.Outcome.Problems)
    if (const char *Header = missingStandardHeader(Problem.Message);
        Header && !llvm::is_contained(Helped.Command.ClangArgs, Header))
      llvm::append_values(Helped.Command.ClangArgs, "-include", Header);
  if (Helped.Command.ClangArgs == Job.Command.ClangArgs)
    return Report;
  trace(Job.Command.File + ": trying with the standard headers that it lacks");
  UnitReport Second = readInFittingStandard(Helped, Files, Headers);
  if (Second.Outcome.Read != UnitOutcome::Reading::Whole)
    return Report;
  // A fix that brings such an error must still be taken back.
  Second.Outcome.ErrorCount = Report.Outcome.ErrorCount;
  return Second;
}

void trace(const Twine &Message) {
  if (llvm::sys::Process::GetEnv("CUTIDY_TRACE"))
    llvm::errs() << llvm::formatv("cutidy: trace: {0,5} ms: {1}\n",
                                  std::clock() / (CLOCKS_PER_SEC / 1000), Message.str())
                        .str();
}

std::string clangIdentity() { return getClangFullVersion(); }

/// The linker's digest, if it left one, spares every run the reading of the whole program.
static std::string digestOfProgram(llvm::MemoryBufferRef Program) {
  const auto Linked = expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(Program));
  const llvm::object::BuildIDRef Id =
      Linked ? llvm::object::getBuildID(Linked->get()) : llvm::object::BuildIDRef();
  return Id.empty() ? digest(Program.getBuffer())
                    : llvm::toHex(Id) + llvm::utostr(Program.getBufferSize());
}

const std::string &toolIdentity() {
  static const std::string Identity = [] {
    auto Program = llvm::MemoryBuffer::getFile("/proc/self/exe", false, false);
    if (!Program)
      Program = llvm::MemoryBuffer::getFile(executablePath(), false, false);
    return (Program ? digestOfProgram(**Program) : version().str()) + clangIdentity();
  }();
  return Identity;
}

std::string driverEnvironment() {
  std::string Environment = executablePath();
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Environment += '\n' + llvm::sys::Process::GetEnv(Name).value_or("");
  return Environment;
}

TracedReport lintUnit(const UnitJob &Job, const Overlay &Buffers, HeaderCaching Headers) {
  auto Files = llvm::makeIntrusiveRefCnt<UnitFiles>(Job.Command.Directory, Buffers, Headers.Shared);
  UnitReport Report = readForBothSides(Job, Headers.Cache, [&](const UnitJob &Side) {
    return readWithUsualHeaders(Side, *Files, Headers);
  });
  trace(Job.Command.File + ": done");
  return {std::move(Report), std::move(Files->inputs())};
}

} // namespace cutidy
