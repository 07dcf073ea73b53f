#include "tool/server/Presenter.h"
#include "tool/apply/RuntimeCopy.h"
#include "tool/core/Json.h"
#include "tool/core/Text.h"
#include "tool/report/CheckPage.h"
#include "tool/server/Fixes.h"

using namespace llvm;

namespace cutidy::server {

lsp::Range Presenter::rangeOf(const Location &Where) const {
  // Most editors take a byte-order mark off when they read a file. One that sends it counts it.
  const Document *Known = Open.find(Where.File);
  const bool SentMark = Known && StringRef(Known->Text).starts_with(ByteOrderMark);
  auto PositionOf = [&](unsigned Line, unsigned Bytes, unsigned Units) {
    return lsp::Position(static_cast<int>(Line - 1),
                         static_cast<int>(Units - 1) + (SentMark && Line == 1 && Bytes > 1));
  };
  lsp::Position Start = PositionOf(Where.Line, Where.Column, utf16Column(Where));
  return {Start,
          std::max(Start, PositionOf(Where.EndLine, Where.EndColumn, utf16EndColumn(Where)))};
}

bool Presenter::touches(const lsp::Range &Selection, const Finding &Each) const {
  lsp::Range Own = rangeOf(Each.Where);
  return Own.start <= Selection.end && Selection.start <= Own.end;
}

static bool addsRuntime(const Fix &Repair) {
  return any_of(Repair.Edits, [](const Edit &Change) { return includesRuntime(Change.Text); });
}

std::string helpFor(const Finding &Each) {
  std::string Help = "**" + Each.Check + "**";
  if (std::optional<CheckPage> Page = expectedToStdOptional(readCheckPage(Each.Check))) {
    StringRef Why = StringRef(Page->Markdown).split("\n## Why\n").second.split("\n## ").first;
    Help += ": " + Page->Summary + "\n\n" + Why.trim().str();
  }
  if (Each.Repair && addsRuntime(*Each.Repair))
    Help += "\n\nThe fix uses cutidy's header-only runtime, and copies it into the project if it "
            "is not on the include path.";
  return validUtf8(Help + "\n\nMore: `cutidy explain " + Each.Check + "`");
}

std::string Presenter::uriOf(const std::string &File) const {
  if (const Document *Known = Open.find(File))
    return Known->Uri;
  std::optional<lsp::URIForFile> Uri = expectedToStdOptional(lsp::URIForFile::fromFile(File));
  return Uri ? Uri->uri().str() : "";
}

static lsp::DiagnosticSeverity severityOf(Severity Level) {
  return Level == Severity::Error     ? lsp::DiagnosticSeverity::Error
         : Level == Severity::Warning ? lsp::DiagnosticSeverity::Warning
                                      : lsp::DiagnosticSeverity::Information;
}

// lsp::Diagnostic has no field for the check's name.
json::Value Presenter::diagnostic(const Finding &Each) const {
  std::string Message = printable(Each.Message);
  json::Array Related;
  for (const Note &Remark : Each.Notes) {
    const Location &Where = Remark.Where;
    if (Where.Line && Client.RelatedInformation)
      Related.push_back(json::Object{
          {"location", json::Object{{"uri", uriOf(Where.File)}, {"range", rangeOf(Where)}}},
          {"message", printable(Remark.Message)}});
    else if (Where.Line)
      Message += "\n" + printable(displayPath(Where.File) + ":" + std::to_string(Where.Line) +
                                  ": " + Remark.Message);
    else
      Message += "\n" + printable(Remark.Message);
  }
  json::Object Made{{"range", rangeOf(Each.Where)},
                    {"severity", static_cast<int>(severityOf(Each.Level))},
                    {"code", Each.Check},
                    {"source", "cutidy"},
                    {"message", Message}};
  if (!Related.empty())
    Made["relatedInformation"] = std::move(Related);
  return Made;
}

json::Value Presenter::workspaceEdit(ArrayRef<Edit> Edits) const {
  SourceTexts Texts(Open.buffers());
  std::map<std::string, json::Array> ByFile;
  for (const Edit &Change : Edits) {
    const SourceText *Text = Texts.get(Change.File);
    if (!Text)
      return json::Object();
    Location Where = Text->locate(Change.File, Change.Offset, Change.Offset + Change.Length);
    ByFile[Change.File].push_back(lsp::TextEdit{rangeOf(Where), validUtf8(Change.Text)});
  }

  json::Object Plain;
  json::Array Versioned;
  for (auto &[File, List] : ByFile) {
    if (!Client.VersionedEdits) {
      Plain[uriOf(File)] = std::move(List);
      continue;
    }
    // The version lets the editor refuse a fix for text that has changed since.
    const Document *Known = Open.find(File);
    json::Object Target{{"uri", uriOf(File)},
                        {"version", Known ? json::Value(Known->Version) : nullptr}};
    Versioned.push_back(
        json::Object{{"textDocument", std::move(Target)}, {"edits", std::move(List)}});
  }
  if (Client.VersionedEdits)
    return json::Object{{"documentChanges", std::move(Versioned)}};
  return json::Object{{"changes", std::move(Plain)}};
}

void Presenter::attach(const EditorFix &Repair, json::Object &Action) const {
  Action["edit"] = workspaceEdit(Repair.Edits);
  if (Repair.NewRuntimes.empty())
    return;
  Proposed.insert(Repair.NewRuntimes.begin(), Repair.NewRuntimes.end());
  json::Array Folders;
  for (const std::string &Folder : Repair.NewRuntimes)
    Folders.push_back(validUtf8(Folder));
  Action["command"] = json::Object{{"title", "Copy cutidy's runtime into the project"},
                                   {"command", copyRuntimeCommand()},
                                   {"arguments", std::move(Folders)}};
}

std::vector<Finding> Presenter::findingsOn(const std::string &File,
                                           const lsp::Range &Selection) const {
  std::vector<Finding> Findings = Open.findingsIn(File);
  llvm::erase_if(Findings, [&](const Finding &Each) {
    lsp::Range Own = rangeOf(Each.Where);
    return Own.end.line < Selection.start.line || Selection.end.line < Own.start.line;
  });
  std::ranges::sort(Findings, {}, [&](const Finding &Each) {
    return std::tuple(!touches(Selection, Each), Each.Where.Line, Each.Where.Column, Each.Check);
  });
  return Findings;
}

json::Object Presenter::quickFix(const Finding &Each, StringRef Title, bool Preferred) const {
  return json::Object{{"title", printable(Title)},
                      {"kind", lsp::CodeAction::kQuickFix},
                      {"diagnostics", json::Array{diagnostic(Each)}},
                      {"isPreferred", Preferred}};
}

json::Object Presenter::repairAction(const Finding &Each) const {
  return quickFix(Each, (Each.Repair->Safe ? "Fix: " : "Unsafe fix: ") + Each.Repair->Title,
                  Each.Repair->Safe);
}

json::Array Presenter::suppressions(const std::string &File, ArrayRef<Finding> Findings) const {
  json::Array Actions;
  const SourceText Text(Open.find(File)->Text);
  std::set<std::pair<unsigned, StringRef>> Offered;
  for (const Finding &Each : Findings)
    if (Each.Check != UnreadFunctionNotice && Offered.emplace(Each.Where.Line, Each.Check).second) {
      json::Object Action = quickFix(Each, "Suppress " + Each.Check + " on this line", false);
      attach({{suppression(Each, Text)}}, Action);
      Actions.push_back(std::move(Action));
    }
  return Actions;
}

} // namespace cutidy::server
