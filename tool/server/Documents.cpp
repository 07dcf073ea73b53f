#include "tool/server/Documents.h"
#include "tool/apply/Diff.h"
#include "tool/apply/Finish.h"
#include "tool/apply/Includers.h"
#include "tool/commands/Packages.h"
#include "tool/commands/SourceTree.h"
#include "tool/core/Paths.h"
#include "tool/server/Fixes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using std::chrono::steady_clock;

namespace cutidy::server {

using Reading = UnitOutcome::Reading;

static std::string includeLines(StringRef Text) {
  std::string Lines;
  SmallVector<StringRef> All;
  SplitString(Text, All, "\r\n");
  for (StringRef Line : All)
    if (Line = Line.ltrim(); Line.consume_front("#") && Line.ltrim().starts_with("include"))
      Lines += Line;
  return Lines;
}

static Finding notice(const std::string &File, const Twine &Message, Severity Level) {
  return {UnreadFile.str(), Message.str(), Level, {File, 1, 1, 1, 1}};
}

static Review refusal(const std::string &File, const Twine &Reason) {
  return {.Notice = notice(File, "this file was not checked: " + Reason, Severity::Error)};
}

/// The C++ language server next to this one has the errors themselves, so this is one quiet note.
static Finding partialNotice(const std::string &File, ArrayRef<Note> Problems) {
  Finding Notice =
      notice(File, "this file was only partly read, so findings may be missing", Severity::Note);
  Notice.Notes = Problems.take_front(3);
  if (!Problems.empty()) {
    Notice.Message += ": " + Problems.front().Message;
    if (const std::string Advice = adviceForProblems(Problems); !Advice.empty())
      Notice.Message += ". " + Advice;
    if (Problems.front().Where.File == File && Problems.front().Where.Line)
      Notice.Where = Problems.front().Where;
  }
  return Notice;
}

static auto identity(const Finding &Each) {
  return std::apply([](const auto &...Part) { return std::tuple(Part...); }, Each.identity());
}

void Documents::open(const std::string &File, std::string Uri, std::string Text, int64_t Version) {
  const std::string RealPath = realPath(File);
  // Those that read it under another name must now give its findings under this one.
  for (Document &Other : make_second_range(Open))
    Other.Outdated |= any_of(make_first_range(Other.Last.Sources), [&](const std::string &Name) {
      return Name != File && realPath(Name) == RealPath;
    });
  Open[File] = {std::move(Uri), RealPath};
  edit(File, std::move(Text), Version);
}

void Documents::edit(const std::string &File, std::string Text, int64_t Version) {
  Document &Edited = Open.at(File);
  if (std::string Includes = includeLines(Text); Includes != Edited.Includes) {
    Edited.Includes = std::move(Includes);
    Edited.HeadersAreCached = false;
    Edited.How.reset();
  }
  Edited.Text = std::move(Text);
  Edited.Version = Version;
  Edited.Revision = ++Revisions;
  Edited.Outdated = true;
}

void Documents::forgetPlan(const std::string &File) {
  Document &Saved = Open.at(File);
  Saved.RealPath = realPath(File);
  Saved.How.reset();
  Saved.Outdated = true;
}

void Documents::forgetPlans() {
  for (const std::string &File : make_first_range(Open))
    forgetPlan(File);
}

void Documents::close(const std::string &File) {
  Open.erase(File);
  if (Open.empty())
    Memo = makeLintMemo();
}

const Document *Documents::find(const std::string &File) const {
  auto Known = Open.find(File);
  return Known == Open.end() ? nullptr : &Known->second;
}

Overlay Documents::buffers() const {
  Overlay Buffers;
  for (const auto &[File, Each] : Open)
    Buffers[File] = Each.Text;
  return Buffers;
}

std::string Documents::editorName(const std::string &File) const {
  if (Open.contains(File))
    return File;
  const std::string RealPath = realPath(File);
  for (const auto &[Name, Each] : Open)
    if (Each.RealPath == RealPath)
      return Name;
  return File;
}

void Documents::lookForChanges() {
  const Overlay Buffers = buffers(), None;
  FileState Edited(Buffers), Disk(None);
  for (auto &[File, Each] : Open) {
    if (Each.How && !Plans.isCurrent(*Each.How, File, Disk)) {
      forgetPlan(File);
      Each.HeadersAreCached = false;
    }
    // A header's own #include lines, and where it lies, decide which folders are inferred.
    if (!Each.Outdated && (!Each.Last.Read.areUnchanged(Edited) ||
                           (Each.Last.Retry && *Each.Last.Retry <= steady_clock::now())))
      forgetPlan(File);
  }
}

std::optional<std::string> Documents::mostUrgent(const std::string &Concerning) const {
  std::optional<std::string> Urgent;
  for (const auto &[File, Each] : Open)
    if (Each.Outdated &&
        (Concerning.empty() || Concerning == File || Each.Last.Sources.contains(Concerning)) &&
        (!Urgent || Each.Revision > Open.at(*Urgent).Revision))
      Urgent = File;
  return Urgent;
}

LintRequest Documents::emptyRequest() const {
  LintRequest Request = Options.Request;
  Request.Buffers = buffers();
  Request.Memo = Memo;
  return Request;
}

Review Documents::digest(LintResult Result, const std::string &File, const Plan &How,
                         const Overlay &Buffers) const {
  Review Made;
  if (Result.Units.empty())
    return Made;
  SourceTexts Texts(Buffers);
  if (How.Accepted)
    How.Accepted->removeKnown(Result.Findings, Texts);

  auto Rename = [&](std::string &Name) { Name = editorName(Name); };
  for (Finding &Each : Result.Findings)
    Each.renameFiles(Rename);
  fitToFiles(Result.Findings, Texts);

  UnitOutcome &Outcome = Result.Units.front();
  for (Note &Problem : Outcome.Problems) {
    Rename(Problem.Where.File);
    if (StringRef(Problem.Message).contains("not found"))
      Made.Retry = steady_clock::now() + std::chrono::seconds(3);
  }
  if (Outcome.Read == Reading::Failed)
    return refusal(File, Outcome.Problems.empty() ? "" : Outcome.Problems.front().Message);
  if (Outcome.Read == Reading::Partial && !Options.AllowPartial)
    Made.Notice = partialNotice(File, Outcome.Problems);
  for (const auto &[Name, Hash] : Outcome.Sources) {
    Made.Sources[editorName(Name)] = Hash;
    Made.Read.add(Name, Hash);
    Made.Read.addSettingsAbove(Name);
  }
  for (const std::string &Name : Outcome.Missing)
    Made.Read.addAbsent(Name);
  Made.Findings = std::move(Result.Findings);
  for (Finding &Unread : Result.UnreadFunctions)
    Made.Findings.emplace_back(std::move(Unread)).renameFiles(Rename);
  return Made;
}

bool Documents::review(const std::string &File) {
  LintRequest Request = emptyRequest();
  if (Document &Unplanned = Open.at(File); !Unplanned.How)
    Unplanned.How = std::make_shared<Plan>(Plans.planFor(File, Request.Buffers));
  const std::shared_ptr<const Plan> How = Open.at(File).How;
  const uint64_t Revision = Open.at(File).Revision, Start = Revisions;

  // A run that precompiles headers goes on through edits that keep those headers. Stopped at each
  // keystroke, it would never leave anything for the next.
  bool Stopped = false;
  Request.Cancelled = [&] {
    const Document *Now = Attend() ? find(File) : nullptr;
    return Stopped = !Now || (Revisions != Start && (Now->HeadersAreCached || Now->How != How));
  };

  Review Made = How->Problem.empty() ? Review() : refusal(File, How->Problem);
  for (const Unit &Candidate : How->Candidates) {
    Request.Units = {Candidate};
    Expected<LintResult> Result = lint(Request);
    Made = Result ? digest(std::move(*Result), File, *How, Request.Buffers)
                  : refusal(File, toString(Result.takeError()));
    if (Stopped)
      return false;
    Made.Linted = Candidate;
    if (Made.Sources.contains(File))
      break;
  }

  Document &Now = Open.at(File);
  Now.HeadersAreCached |= Now.How == How;
  if (Now.Revision != Revision)
    return false;
  Now.Last = std::move(Made);
  Now.Outdated = Now.How != How;
  return true;
}

std::vector<Finding> Documents::findingsIn(const std::string &File) const {
  const Document *Own = find(File);
  const uint64_t Hash = Own ? xxh3_64bits(Own->Text) : 0;
  std::map<decltype(identity({})), Finding> Unique;
  for (const Document &Reader : make_second_range(Open)) {
    auto Read = Reader.Last.Sources.find(File);
    if (Read == Reader.Last.Sources.end() || (Own && Read->second != Hash))
      continue;
    for (const Finding &Each : Reader.Last.Findings) {
      if (Each.Where.File != File)
        continue;
      // As on the command line, a fix stands only if all that read the file agree on it.
      Finding &Kept = Unique.try_emplace(identity(Each), Each).first->second;
      if (Reader.Outdated || Kept.Repair != Each.Repair)
        Kept.Repair.reset();
    }
  }
  std::vector<Finding> Findings;
  append_range(Findings, make_second_range(Unique));
  return Findings;
}

std::set<std::string> Documents::filesToReport() const {
  std::set<std::string> Files;
  for (const auto &[File, Each] : Open) {
    Files.insert(File);
    for (const Finding &Found : Each.Last.Findings)
      Files.insert(Found.Where.File);
  }
  return Files;
}

Expected<FixOutcome> Documents::fixInBuffers(const std::string &File, FixPolicy Policy,
                                             bool ReachesHeader) {
  LintRequest Request = emptyRequest();
  std::set<std::string> Added;
  for (const Document &Reader : make_second_range(Open))
    if (Reader.Last.Sources.contains(File) && Added.insert(Reader.Last.Linted->File).second)
      Request.Units.push_back(*Reader.Last.Linted);
  Request.Cancelled = [this, Start = Revisions] { return !Attend() || Revisions != Start; };
  const std::shared_ptr<const Plan> How = Open.at(File).How;
  Expected<LintResult> First = lint(Request);
  if (!First)
    return First.takeError();

  std::set<decltype(identity({}))> InBaseline;
  if (How->Accepted) {
    SourceTexts Texts(Request.Buffers);
    std::vector<bool> Known = How->Accepted->compare(First->Findings, Texts).Known;
    for (auto [Index, Each] : enumerate(First->Findings))
      if (Known[Index])
        InBaseline.insert(identity(Each));
  }
  Policy.Accept = [&, IsWanted = std::move(Policy.Accept)](const Finding &Each) {
    return editorName(Each.Where.File) == File && !InBaseline.contains(identity(Each)) &&
           IsWanted(Each);
  };
  // A save must not wait for a search of the project, unless other files are at stake.
  Includers Readers = Includers::forGuard({{}, Options.BuildDir, Options.ExtraFlags});
  if (ReachesHeader)
    Policy.FindReaders = [&](ArrayRef<std::string> Files) { return Readers.of(Files); };
  return fixInMemory(Request, Policy, *First);
}

EditorFix Documents::editsOf(const FixOutcome &Outcome) const {
  EditorFix Made{{}, newRuntimeFolders(Outcome)};
  // A file may have been read under several names.
  std::set<std::string> Edited;
  for (const auto &[File, Before] : Outcome.Before)
    if (const std::string Name = editorName(File); Edited.insert(Name).second)
      append_range(Made.Edits, editsBetween(Name, Before, Outcome.After.at(File)));
  return Made;
}

Expected<EditorFix> Documents::fixOf(const std::string &File, const Finding &Chosen) {
  const FixPolicy Policy{.Unsafe = !Chosen.Repair->Safe, .Accept = [&](const Finding &Each) {
                           return nameInFile(Each) == nameInFile(Chosen);
                         }};
  Expected<FixOutcome> Outcome = fixInBuffers(
      File, Policy, any_of(Chosen.Repair->Edits, [](const Edit &In) { return isHeader(In.File); }));
  if (!Outcome)
    return Outcome.takeError();
  if (!Outcome->TakenBack.empty())
    return createStringError("the fix was taken back: " + Outcome->TakenBack.front().Why);
  if (Outcome->Applied.empty())
    return createStringError("the fix edits a file that must be left alone, or that has changed");
  EditorFix Made = editsOf(*Outcome);
  // An edit is sent as UTF-8, which would change any other bytes that it copies from a file.
  if (!all_of(Made.Edits, [](const Edit &Change) { return json::isUTF8(Change.Text); }))
    return createStringError("the fix copies text that is not UTF-8");
  return Made;
}

Expected<EditorFix> Documents::safeFixes(const std::string &File) {
  // A save must not wait for rounds of linting that can change nothing.
  if (none_of(findingsIn(File), hasSafeFix))
    return EditorFix();
  const FixPolicy Policy{.Accept = [&](const Finding &Each) {
    return all_of(Each.Repair->Edits,
                  [&](const Edit &Change) { return editorName(Change.File) == File; });
  }};
  Expected<FixOutcome> Outcome = fixInBuffers(File, Policy, isHeader(File));
  if (!Outcome)
    return Outcome.takeError();
  return editsOf(*Outcome);
}

} // namespace cutidy::server
