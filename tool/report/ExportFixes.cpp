#include "tool/apply/Edits.h"
#include "tool/core/Json.h"
#include "tool/report/Report.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include <set>

using namespace llvm;
namespace tooling = clang::tooling;

namespace cutidy {

static tooling::DiagnosticMessage messageAt(const Report &Run, const Location &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Message(validUtf8(Text));
  Message.FilePath = validUtf8(Where.File);
  if (const SourceText *Source = Run.Texts.get(Where.File))
    Message.FileOffset = Source->offsetOf(Where.Line, Where.Column);
  return Message;
}

/// YAML would change any other bytes.
static bool isUtf8(const Fix &Repair) {
  return all_of(Repair.Edits, [](const Edit &Change) {
    return json::isUTF8(Change.Text) && json::isUTF8(Change.File);
  });
}

size_t exportFixes(raw_ostream &Out, const Report &Run, bool Unsafe) {
  tooling::TranslationUnitDiagnostics All;
  if (!Run.Result.Units.empty())
    All.MainSourceFile = validUtf8(Run.Result.Units.front().File);

  FixBatch Batch;
  // clang-apply-replacements would insert a shared edit once for each fix that lists it.
  std::set<std::tuple<StringRef, unsigned, unsigned>> Listed;
  size_t LeftOut = 0;
  for (const Finding &Each : Run.Result.Findings) {
    tooling::Diagnostic &Exported = All.Diagnostics.emplace_back(
        Each.Check,
        Each.Level == Severity::Error     ? tooling::Diagnostic::Error
        : Each.Level == Severity::Warning ? tooling::Diagnostic::Warning
                                          : tooling::Diagnostic::Remark,
        validUtf8(Run.Root));
    Exported.Message = messageAt(Run, Each.Where, Each.Message);
    for (const Note &Remark : Each.Notes)
      Exported.Notes.push_back(messageAt(Run, Remark.Where, Remark.Message));
    if (!Each.Repair || !(Each.Repair->Safe || Unsafe))
      continue;
    if (!isUtf8(*Each.Repair) || !Batch.add(Each)) {
      ++LeftOut;
      continue;
    }
    for (const Edit &Change : Each.Repair->Edits)
      if (Listed.emplace(Change.File, Change.Offset, Change.Length).second)
        cantFail(Exported.Message.Fix[Change.File].add(
            {Change.File, Change.Offset, Change.Length, Change.Text}));
  }
  yaml::Output Yaml(Out);
  Yaml << All;
  return LeftOut;
}

} // namespace cutidy
