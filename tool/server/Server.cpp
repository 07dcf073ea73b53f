// The language server's loop and handlers.
//
// There is one thread, because lint() forks. While it waits for a worker it polls for cancellation,
// and messages are handled there. So a handler never lints: it changes a document, answers from
// what is known, or queues a question for the loop.

#include "tool/server/Server.h"
#include "tool/apply/RuntimeCopy.h"
#include "tool/core/Installation.h"
#include "tool/core/Text.h"
#include "tool/server/Connection.h"
#include "tool/server/Fixes.h"
#include "tool/server/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <list>

using namespace llvm;
using namespace std::chrono;

namespace cutidy::server {
namespace {

constexpr StringLiteral FixAllKind = "source.fixAll.cutidy";
constexpr milliseconds LookInterval(1000);
/// An edit is linted at once. If another overtakes it the user is typing, and a pause must come.
constexpr milliseconds TypingPause(100);

using Reply = lsp::Callback<json::Value>;

std::string fileOf(const lsp::URIForFile &Uri) { return absolutePath(Uri.file()); }

Error protocolError(lsp::ErrorCode Code, StringRef Message) {
  return make_error<lsp::LSPError>(printable(Message), Code);
}

class Server {
public:
  explicit Server(const ServerOptions &Options)
      : Open(Options, [this] { return attend(); }), Show(Open, Client) {
    lsp::MessageHandler &On = Link.handlers();
    On.method("initialize", this, &Server::onInitialize);
    On.method("shutdown", this, &Server::onShutdown);
    On.method("textDocument/hover", this, &Server::onHover);
    On.method("textDocument/codeAction", this, &Server::onCodeAction);
    On.method("codeAction/resolve", this, &Server::onResolve);
    On.method("workspace/executeCommand", this, &Server::onCommand);
    On.notification("textDocument/didOpen", this, &Server::onOpen);
    On.notification("textDocument/didChange", this, &Server::onChange);
    On.notification("textDocument/didSave", this, &Server::onSave);
    On.notification("textDocument/didClose", this, &Server::onClose);
    On.notification("workspace/didChangeWatchedFiles", this, &Server::onFilesChanged);
    On.notification("$/cancelRequest", this, &Server::onCancel);
  }

  /// Returns the exit code that the protocol asks for.
  int run() {
    while (Link.isOpen())
      Link.receive(Link.wasShutDown() ? LookInterval : work());
    return Link.wasShutDown() ? 0 : 1;
  }

private:
  /// A request whose answer needs its document to be linted.
  struct Question {
    json::Value Id;
    std::string File;
    uint64_t Revision;
    unique_function<Expected<json::Value>()> Answer;
    Reply Send;
  };

  /// Does the most pressing job, and says how long there is until the next.
  milliseconds work() {
    if (!Questions.empty()) {
      answerFirstQuestion();
      return {};
    }
    auto Until = [](steady_clock::time_point Due) {
      return std::max(ceil<milliseconds>(Due - steady_clock::now()), milliseconds());
    };
    if (std::optional<std::string> File = Open.mostUrgent()) {
      if (Typing && Until(LastEdit + TypingPause).count())
        return Until(LastEdit + TypingPause);
      review(*File);
      return {};
    }
    if (Until(NextLook).count())
      return Until(NextLook);
    Open.lookForChanges();
    NextLook = steady_clock::now() + LookInterval;
    return {};
  }

  bool attend() {
    Link.receive({});
    return Link.isOpen() && !Link.wasShutDown() && !AnswerCancelled;
  }

  void review(const std::string &File) {
    Typing = !Open.review(File);
    if (!Typing)
      publish();
  }

  /// Sends what has changed since the last time.
  void publish() {
    std::set<std::string> Files = Open.filesToReport();
    for (const std::string &File : make_first_range(Published))
      Files.insert(File);
    for (const std::string &File : Files) {
      const Document *Known = Open.find(File);
      if (Known && Known->Outdated)
        continue;
      json::Array Diagnostics;
      if (Known && Known->Last.Notice)
        Diagnostics.push_back(Show.diagnostic(*Known->Last.Notice));
      for (const Finding &Each : Open.findingsIn(File))
        Diagnostics.push_back(Show.diagnostic(Each));

      const bool Forget = !Known && Diagnostics.empty();
      json::Object &Last = Published[File];
      // A file that was just closed is cleared under the editor's own spelling of its name.
      std::string Uri = Known ? Known->Uri : Last.getString("uri").value_or(Show.uriOf(File)).str();
      json::Object Params{{"uri", Uri}, {"diagnostics", std::move(Diagnostics)}};
      if (Known)
        Params["version"] = Known->Version;
      if (Params != Last)
        Link.notify("textDocument/publishDiagnostics", json::Object(Last = Params));
      if (Forget)
        Published.erase(File);
    }
  }

  void ask(const std::string &File, Reply Send, unique_function<Expected<json::Value>()> Answer) {
    const Document *Known = Open.find(File);
    Questions.push_back(
        {Link.requestId(), File, Known ? Known->Revision : 0, std::move(Answer), std::move(Send)});
    // Edits must not be computed from a header that has changed since the last look.
    Open.lookForChanges();
  }

  void answerFirstQuestion() {
    auto IsCurrent = [&](const Question &Asked) { return isAt(Asked.File, Asked.Revision); };
    if (IsCurrent(Questions.front()))
      if (std::optional<std::string> File = Open.mostUrgent(Questions.front().File))
        return review(*File);

    Question Asked = std::move(Questions.front());
    Questions.pop_front();
    Answering = Asked.Id;
    Expected<json::Value> Result = IsCurrent(Asked) ? Asked.Answer() : nullptr;
    Answering.reset();
    std::string Failure = Result ? "" : toString(Result.takeError());
    if (std::exchange(AnswerCancelled, false))
      Asked.Send(protocolError(lsp::ErrorCode::RequestCancelled, "cancelled"));
    else if (!IsCurrent(Asked))
      Asked.Send(protocolError(lsp::ErrorCode::ContentModified, "the file has changed"));
    else if (!Failure.empty())
      Asked.Send(protocolError(lsp::ErrorCode::RequestFailed, Failure));
    else
      Asked.Send(std::move(*Result));
  }

  void onCancel(const CancelParams &Params) {
    AnswerCancelled |= Answering && *Answering == Params.Id;
    cancelQuestions([&](const Question &Asked) { return Asked.Id == Params.Id; });
  }

  void cancelQuestions(function_ref<bool(const Question &)> Unwanted) {
    for (Question &Asked : make_filter_range(Questions, Unwanted))
      Asked.Send(protocolError(lsp::ErrorCode::RequestCancelled, "cancelled"));
    Questions.remove_if(Unwanted);
  }

  void onInitialize(const InitializeParams &Params, Reply Send) {
    Client = Params.Client;
    // Relative paths in the options start where they would in the project's own terminal.
    if (!Params.Root.empty())
      if (std::error_code Failure = sys::fs::set_current_path(Params.Root))
        lsp::Logger::error("cannot enter {0}: {1}", Params.Root, Failure.message());
    json::Object Sync{{"openClose", true},
                      {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
                      {"save", true}};
    json::Object Actions{{"codeActionKinds", json::Array{lsp::CodeAction::kQuickFix, FixAllKind}},
                         {"resolveProvider", true}};
    json::Object Offers{{"positionEncoding", "utf-16"},
                        {"textDocumentSync", std::move(Sync)},
                        {"hoverProvider", true},
                        {"codeActionProvider", std::move(Actions)}};
    if (!Client.ActionLiterals)
      Offers["codeActionProvider"] = true;
    const std::string Command = Client.ActionLiterals ? copyRuntimeCommand() : ApplyCommand.str();
    Offers["executeCommandProvider"] = json::Object{{"commands", json::Array{Command}}};
    Send(json::Object{{"serverInfo", json::Object{{"name", "cutidy"}, {"version", version()}}},
                      {"capabilities", std::move(Offers)}});
  }

  void onShutdown(const lsp::NoParams &, Reply Send) {
    cancelQuestions([](const Question &) { return true; });
    Send(nullptr);
  }

  void onOpen(const lsp::DidOpenTextDocumentParams &Params) {
    const lsp::TextDocumentItem &Item = Params.textDocument;
    Open.open(fileOf(Item.uri), Item.uri.uri().str(), Item.text, Item.version);
    NextLook = {};
  }

  void onChange(const lsp::DidChangeTextDocumentParams &Params) {
    const std::string File = fileOf(Params.textDocument.uri);
    if (!Open.find(File) || Params.contentChanges.empty())
      return;
    if (Params.contentChanges.back().range) {
      // Fixes for text that is out of date would damage the file.
      lsp::Logger::error("{0} is no longer checked: a change did not hold its whole text", File);
      return close(File);
    }
    Open.edit(File, Params.contentChanges.back().text, Params.textDocument.version);
    LastEdit = steady_clock::now();
    NextLook = {};
  }

  void onSave(const DocumentParams &Params) {
    if (const std::string File = fileOf(Params.Target.uri); Open.find(File))
      Open.forgetPlan(File);
    NextLook = {};
  }

  void onClose(const DocumentParams &Params) { close(fileOf(Params.Target.uri)); }

  void close(const std::string &File) {
    Open.close(File);
    publish();
    NextLook = {};
  }

  void onFilesChanged(const lsp::NoParams &) { Open.forgetPlans(); }

  void onHover(const lsp::TextDocumentPositionParams &Params, Reply Send) {
    const std::string File = fileOf(Params.textDocument.uri);
    std::optional<lsp::Hover> Hover;
    std::set<std::string> Explained;
    for (const Finding &Each : Open.findingsIn(File)) {
      if (Each.Check == UnreadFunctionNotice || !Show.touches(Params.position, Each) ||
          !Explained.insert(Each.Check).second)
        continue;
      if (Hover)
        Hover->contents.value += "\n\n---\n\n";
      else
        Hover.emplace(Show.rangeOf(Each.Where));
      Hover->contents.value += helpFor(Each);
    }
    if (Hover && !Client.MarkdownHover)
      Hover->contents = {lsp::MarkupKind::PlainText, join(split(Hover->contents.value, "**"), "")};
    Send(Hover ? json::Value(*Hover) : nullptr);
  }

  void onCodeAction(const CodeActionParams &Params, Reply Send) {
    const std::string File = fileOf(Params.Target.uri);
    const Document *Known = Open.find(File);
    // An editor waits for all its servers before it shows a light bulb, and asks again when
    // diagnostics arrive.
    if (!Known || (Known->Outdated && Params.Automatic && !Params.Only))
      return Send(json::Array());
    ask(File, std::move(Send), [this, File, Params] {
      Expected<json::Value> Offered = actions(File, Params);
      if (Offered && !Client.ActionLiterals)
        for (json::Value &Action : *Offered->getAsArray()) {
          json::Object Fields = std::move(*Action.getAsObject());
          json::Array Arguments{Fields["edit"]};
          if (const json::Object *Own = Fields.getObject("command"))
            append_range(Arguments, *Own->getArray("arguments"));
          Action = json::Object{{"title", Fields["title"]},
                                {"command", ApplyCommand},
                                {"arguments", std::move(Arguments)}};
        }
      return Offered;
    });
  }

  bool isAt(const std::string &File, uint64_t Revision) const {
    return Open.find(File) && Open.find(File)->Revision == Revision;
  }

  /// A fix is tried before it is given. For a light bulb that waits until it is chosen.
  json::Array quickFixes(const std::string &File, const CodeActionParams &Params) {
    const uint64_t Revision = Open.find(File)->Revision;
    const std::vector<Finding> Selected = Show.findingsOn(File, Params.Selection);
    json::Array Actions, Suppressions = Show.suppressions(File, Selected);
    for (const Finding &Each : Selected) {
      if (!Each.Repair || !isAt(File, Revision))
        continue;
      json::Object Action = Show.repairAction(Each);
      if (Params.Automatic && Client.ResolvesEdits && Client.ActionLiterals)
        Action["data"] = json::Object{{"uri", Params.Target.uri}, {"finding", nameInFile(Each)}};
      else if (errorToBool(addEdits(File, nameInFile(Each), Action)))
        continue;
      Actions.push_back(std::move(Action));
    }
    append_range(Actions, Suppressions);
    return Actions;
  }

  Expected<json::Value> actions(const std::string &File, const CodeActionParams &Params) {
    json::Array Actions;
    if (Params.wants(lsp::CodeAction::kQuickFix))
      Actions = quickFixes(File, Params);
    if (!Open.find(File) || !Params.wants(FixAllKind) || (!Params.Only && Actions.empty()) ||
        none_of(Open.findingsIn(File), hasSafeFix))
      return Actions;

    json::Object FixAll{{"title", "Apply all of cutidy's safe fixes"}, {"kind", FixAllKind}};
    // It takes rounds of linting, so as one entry of a menu it waits until it is chosen.
    if (!Params.Only && Client.ResolvesEdits && Client.ActionLiterals)
      FixAll["data"] = Params.Target;
    else if (Error Problem = addEdits(File, std::nullopt, FixAll))
      return Problem;
    Actions.push_back(std::move(FixAll));
    return Actions;
  }

  void onResolve(const ResolveParams &Params, Reply Send) {
    if (Params.Action.get("edit"))
      return Send(json::Object(Params.Action));
    const std::string File = fileOf(Params.Target.uri);
    ask(File, std::move(Send),
        [this, File, Chosen = Params.Finding,
         Action = Params.Action]() mutable -> Expected<json::Value> {
          if (Error Problem = addEdits(File, Chosen, Action))
            return Problem;
          return std::move(Action);
        });
  }

  void onCommand(const CommandParams &Params, Reply Send) {
    const bool Applies = Params.Command == ApplyCommand && !Params.Arguments.empty();
    if (Applies)
      Link.call("workspace/applyEdit", json::Object{{"edit", Params.Arguments.front()}});
    for (const json::Value &Argument : drop_begin(Params.Arguments, Applies)) {
      const std::string Folder = Argument.getAsString().value_or("").str();
      if ((!Applies && Params.Command != copyRuntimeCommand()) || !Show.hasProposed(Folder))
        return Send(protocolError(lsp::ErrorCode::InvalidParams, "no fix has this command"));
      Expected<size_t> Copied = copyRuntimeTo(Folder);
      if (!Copied)
        return Send(protocolError(lsp::ErrorCode::RequestFailed, toString(Copied.takeError())));
      constexpr int Information = 3;
      if (*Copied > 0)
        Link.notify("window/showMessage",
                    json::Object{{"type", Information},
                                 {"message", "cutidy's runtime was copied to " +
                                                 printable(displayPath(Folder + "/cutidy")) +
                                                 ". Commit it with the fix."}});
    }
    NextLook = {};
    Send(nullptr);
  }

  /// Those of the finding with that name, or else of all the safe fixes.
  Error addEdits(const std::string &File, const std::optional<std::string> &Name,
                 json::Object &Action) {
    const uint64_t Revision = Open.find(File)->Revision;
    const std::vector<Finding> All = Open.findingsIn(File);
    const auto Chosen =
        find_if(All, [&](const Finding &Each) { return Each.Repair && nameInFile(Each) == Name; });
    if (Name && Chosen == All.end())
      return createStringError("the file has changed since the fix was offered");
    Expected<EditorFix> Edits = Name ? Open.fixOf(File, *Chosen) : Open.safeFixes(File);
    if (!Edits)
      return Edits.takeError();
    if (isAt(File, Revision))
      Show.attach(*Edits, Action);
    return Error::success();
  }

  Connection Link;
  ClientAbilities Client;
  Documents Open;
  Presenter Show;
  std::map<std::string, json::Object> Published;

  std::list<Question> Questions;
  std::optional<json::Value> Answering;
  bool AnswerCancelled = false;

  bool Typing = false;
  steady_clock::time_point LastEdit, NextLook;
};

} // namespace

int serve(const ServerOptions &Options) { return Server(Options).run(); }

} // namespace cutidy::server
