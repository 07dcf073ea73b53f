#include "tool/server/Messages.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy::server {

/// The value at a path such as "a.b.c", or JSON's null.
static const json::Value &at(const json::Value &Root, StringRef Keys) {
  static const json::Value Null = nullptr;
  const json::Value *Value = &Root;
  for (StringRef Key : split(Keys, '.')) {
    const json::Object *Fields = Value->getAsObject();
    Value = Fields ? Fields->get(Key) : nullptr;
    if (!Value)
      return Null;
  }
  return *Value;
}

bool CodeActionParams::wants(StringRef Kind) const {
  return !Only || any_of(*Only, [&](const std::string &Wanted) {
    return Kind == Wanted || Kind.starts_with(Wanted + ".");
  });
}

bool fromJSON(const json::Value &Raw, InitializeParams &Params, json::Path) {
  const json::Value &Able = at(Raw, "capabilities");
  const json::Array *Resolved =
      at(Able, "textDocument.codeAction.resolveSupport.properties").getAsArray();
  const json::Array *Formats = at(Able, "textDocument.hover.contentFormat").getAsArray();
  Params.Client = {at(Able, "textDocument.publishDiagnostics.relatedInformation") == true,
                   at(Able, "workspace.workspaceEdit.documentChanges") == true,
                   Resolved && is_contained(*Resolved, json::Value("edit")),
                   at(Able, "textDocument.codeAction.codeActionLiteralSupport") != nullptr,
                   Formats && is_contained(*Formats, json::Value("markdown"))};
  std::optional<StringRef> Uri = at(Raw, "rootUri").getAsString();
  if (const json::Array *Folders = at(Raw, "workspaceFolders").getAsArray();
      !Uri && Folders && !Folders->empty())
    Uri = at(Folders->front(), "uri").getAsString();
  if (Uri)
    if (auto Root = expectedToStdOptional(lsp::URIForFile::fromURI(*Uri)))
      Params.Root = Root->file();
  return true;
}

bool fromJSON(const json::Value &Raw, DocumentParams &Params, json::Path Path) {
  json::ObjectMapper Fields(Raw, Path);
  return Fields && Fields.map("textDocument", Params.Target);
}

bool fromJSON(const json::Value &Raw, CodeActionParams &Params, json::Path Path) {
  json::ObjectMapper Fields(Raw, Path);
  Params.Automatic = at(Raw, "context.triggerKind") == 2;
  return Fields && Fields.map("textDocument", Params.Target) &&
         Fields.map("range", Params.Selection) &&
         fromJSON(at(Raw, "context.only"), Params.Only, Path.field("context"));
}

bool fromJSON(const json::Value &Raw, ResolveParams &Params, json::Path Path) {
  json::ObjectMapper Fields(Raw, Path);
  if (!Fields)
    return false;
  Params.Action = *Raw.getAsObject();
  if (const std::optional<StringRef> Name = at(Raw, "data.finding").getAsString())
    Params.Finding = Name->str();
  return Params.Action.get("edit") || Fields.map("data", Params.Target);
}

bool fromJSON(const json::Value &Raw, CommandParams &Params, json::Path Path) {
  json::ObjectMapper Fields(Raw, Path);
  if (const json::Array *Arguments = at(Raw, "arguments").getAsArray())
    Params.Arguments = *Arguments;
  return Fields && Fields.map("command", Params.Command);
}

bool fromJSON(const json::Value &Raw, CancelParams &Params, json::Path) {
  Params.Id = at(Raw, "id");
  return true;
}

} // namespace cutidy::server
