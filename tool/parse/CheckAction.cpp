#include "tool/parse/CheckAction.h"
#include "checks/ast/DevicePass.h"
#include "checks/ast/ExecutionSpace.h"
#include "checks/models/Lookup.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/core/Runtime.h"
#include "tool/parse/DeviceView.h"
#include "tool/parse/DiagnosticCollector.h"
#include "tool/parse/LinkedNames.h"
#include "tool/parse/RuntimeCalls.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy {
namespace {

/// What the parts of one run share.
struct Session {
  const UnitJob &Job;
  UnitFiles &Files;
  UnitReport &Report;
  tidy::ClangTidyContext &Tidy;
  DiagnosticCollector &Collector;
  UnitExchange &Exchange;
  ParseObserver &Observer;
  /// They outlive the AST consumer, since the preprocessor calls them last.
  std::vector<std::unique_ptr<tidy::ClangTidyCheck>> Checks;
  std::optional<RuntimeCalls> Runtime; ///< Only if they are to be instantiated.
  std::optional<DeviceView> Device;    ///< Unless the unit is read for the host alone.
  bool Finished = false;
  bool MissedHeader = false;
  llvm::StringSet<> IncludedNames; ///< Each part of each name that the project's files ask for.
};

class SourceRecorder : public PPCallbacks {
public:
  SourceRecorder(Session &Run, const SourceManager &SM) : Run(Run), SM(SM) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind Kind,
                        FileID, SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(Kind))
      return;
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
        Entry && !isCopiedRuntimeHeader(Entry->getName()))
      if (auto Text = Run.Files.read(Entry->getName()); Text && !Text->Mounted)
        Run.Report.Outcome.Sources[Run.Files.reportedName(Entry->getName())] = Text->Hash;
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name, bool, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    Run.MissedHeader |= !File;
    noteSearch(Hash, Name);
    // Where its links lead decides whether it is a file that was read before, and what a fix edits.
    if (File && !SrcMgr::isSystem(Kind))
      Run.Files.inputs().resolved(Run.Files.absolute(File->getName()));
  }

  void HasInclude(SourceLocation Where, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    noteSearch(Where, Name);
  }

private:
  void noteSearch(SourceLocation From, StringRef Name) {
    if (!SM.isInSystemHeader(From))
      Run.IncludedNames.insert_range(llvm::split(Name, '/'));
  }

  Session &Run;
  const SourceManager &SM;
};

class CheckConsumer : public SemaConsumer {
public:
  CheckConsumer(Session &Run, CompilerInstance &Compiler) : Run(Run) {
    Run.Tidy.setSourceManager(&Compiler.getSourceManager());
    Run.Tidy.setCurrentFile(Run.Job.Command.File);
    Run.Tidy.setASTContext(&Compiler.getASTContext());
    Run.Tidy.setCurrentBuildDirectory(Run.Job.Command.Directory);
    tidy::ClangTidyCheckFactories Factories;
    for (const auto &Module : tidy::ClangTidyModuleRegistry::entries())
      Module.instantiate()->addCheckFactories(Factories);
    Run.Checks = Factories.createChecksForLanguage(&Run.Tidy);
    Preprocessor &PP = Compiler.getPreprocessor();
    for (const auto &Check : Run.Checks) {
      Check->registerMatchers(&Finder);
      Check->registerPPCallbacks(Compiler.getSourceManager(), &PP, &PP);
    }
  }

  void InitializeSema(Sema &S) override { Actions = &S; }

  void HandleTagDeclDefinition(TagDecl *Class) override {
    Run.Collector.errors().spoilGuessedValues(*Class);
    Run.Observer.defined(*Class);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return isInSystemHeader(*D) && !(Run.Runtime && Run.Runtime->holds(D->getLocation()));
  }

  // Sema has just queued the function. Device code is most of a template-heavy file's cost, and
  // the checks ask for the few bodies that they need.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    if (Run.Runtime && Run.Runtime->noteInstantiation(*Function))
      return;
    auto &Queue = Actions->PendingInstantiations;
    if (isMarkedDeviceOnly(Function) && !Queue.empty() && Queue.back().first == Function) {
      Queue.pop_back();
      Function->setInstantiationIsPending(false);
    }
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    trace(Run.Job.Command.File + ": parsed");
    std::vector<Decl *> ProjectDecls;
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (D->getLocation().isValid() && !D->isFromASTFile() && !isInSystemHeader(*D))
        ProjectDecls.push_back(D);
    Context.setTraversalScope(ProjectDecls);
    Run.Observer.parsed(Context, Run.Collector.judgeErrors(Context));
    if (DevicePass::Current)
      settleSide(*DevicePass::Current);

    // Sema has let go of the unit's scope, in which an instantiation may have to declare a builtin.
    Actions->TUScope = Actions->getCurScope();
    Run.Exchange.InstantiateBody = [this](const FunctionDecl *Function) {
      if (Function->isImplicitlyInstantiable() && !Function->hasBody())
        Actions->InstantiateFunctionDefinition(Function->getPointOfInstantiation(),
                                               const_cast<FunctionDecl *>(Function));
    };
    // Every check matches the unit and walks it itself, so the finder's own walk is left out.
    for (const auto &Check : Run.Checks)
      Check->onStartOfTranslationUnit();
    Finder.match(*Context.getTranslationUnitDecl(), Context);
    for (const auto &Check : Run.Checks)
      Check->onEndOfTranslationUnit();
    for (const UnreadFunction &Each : Run.Exchange.Unread)
      Run.Collector.addUnread(
          Each.Where, "'" + Each.Name + "' was not checked in full: " + Each.Reason, Context);
    Run.Report.Outcome.Names = linkedNames(ProjectDecls, Run.Exchange);
    noteModels(Context);
    Run.Finished = true;
  }

private:
  void settleSide(DevicePass &Pass) {
    Pass.Reads = Pass.Asked;
    if (Pass.Asked != DevicePass::Both || !Run.Device || !Run.Device->matters())
      return;
    // Only the host's parse can say whether an error is the host's too.
    Run.Report.IsForDeviceAlone =
        Run.Report.Outcome.ErrorCount ||
        !Run.Device->holdsHostCode(Run.Files, [&](Preprocessor &PP) { Run.Observer.prepare(PP); });
    if (Run.Report.IsForDeviceAlone)
      Pass.Reads = DevicePass::Device;
  }

  /// The checks read the user's models through the unit's files, so the cache depends on them too.
  void noteModels(ASTContext &Context) {
    UnitOutcome &Outcome = Run.Report.Outcome;
    if (auto Paths = Run.Job.CheckOptions.find(ModelsOption.str());
        Paths != Run.Job.CheckOptions.end())
      for (StringRef Path : llvm::split(Paths->second, ';'))
        if (auto Text = Run.Files.read(Path))
          Outcome.Sources[Run.Files.reportedName(Path)] = Text->Hash;
    std::vector<ModelMistake> Mistakes = takeModelMistakes(Context);
    for (const ModelMistake &Each : llvm::reverse(Mistakes)) {
      Outcome.Read = UnitOutcome::Reading::Failed;
      Outcome.Problems.insert(Outcome.Problems.begin(),
                              {Location{Each.File, Each.Line, Each.Column}, Each.Message});
    }
  }

  Session &Run;
  Sema *Actions = nullptr;
  ast_matchers::MatchFinder Finder;
};

class CheckAction : public ASTFrontendAction {
public:
  explicit CheckAction(Session &Run) : Run(Run) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    if (llvm::is_contained(Run.Job.Command.ClangArgs, InstantiateRuntimeFlag))
      Run.Runtime.emplace(Compiler);
    Run.Collector.errors().attach(Compiler, Run.Runtime ? &*Run.Runtime : nullptr);
    Compiler.getPreprocessor().addCommentHandler(&Run.Collector.suppressions());
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<SourceRecorder>(Run, Compiler.getSourceManager()));
    if (DevicePass::Current && DevicePass::Current->Asked != DevicePass::Host &&
        Compiler.getLangOpts().CUDA)
      Run.Device.emplace(Compiler);
    return std::make_unique<CheckConsumer>(Run, Compiler);
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    Run.Observer.prepare(PP);
    Run.Observer.starting(getCompilerInstance());
    PP.setTokenWatcher([this](const Token &Next) {
      Run.Observer.read(Next);
      if (Run.Device)
        Run.Device->note(Next);
    });
    ASTFrontendAction::ExecuteAction();
  }

private:
  Session &Run;
};

std::unique_ptr<tidy::ClangTidyOptionsProvider> tidyOptions(const UnitJob &Job) {
  tidy::ClangTidyOptions Options = tidy::ClangTidyOptions::getDefaults();
  Options.Checks = "-*," + llvm::join(Job.Checks, ",");
  for (const auto &[Name, Value] : Job.CheckOptions)
    Options.CheckOptions[Name] = StringRef(Value);
  return std::make_unique<tidy::DefaultOptionsProvider>(tidy::ClangTidyGlobalOptions(), Options);
}

} // namespace

CheckRun runChecks(const UnitJob &Job, const CompilerInvocation &Invocation, UnitFiles &Files,
                   ParseObserver &Observer) {
  UnitReport Report;
  Report.Outcome.File = Job.Command.File;
  UnitExchange Exchange;
  Exchange.Imported = Job.Imported;
  llvm::SaveAndRestore Publish(UnitExchange::Current, &Exchange);

  tidy::ClangTidyContext Tidy(tidyOptions(Job));
  Tidy.setSelfContainedDiags(true);
  DiagnosticCollector Collector(Tidy, Files, Report);
  Exchange.AttachCalls = [&](const CallChain &Chain) { Collector.attachCalls(Chain); };
  if (DevicePass::Current)
    DevicePass::Current->HasErrorIn = [&](SourceRange Code) {
      return Collector.errors().hasAnyIn(Code);
    };
  std::unique_ptr<CompilerInstance> Compiler = makeCompiler(Invocation, Files, Collector);
  Compiler->getFrontendOpts().DisableFree = true;
  Tidy.setDiagnosticsEngine(nullptr, &Compiler->getDiagnostics());

  Session Run{Job, Files, Report, Tidy, Collector, Exchange, Observer};
  // A folder that is not there is dropped from the search at once.
  for (const HeaderSearchOptions::Entry &Folder : Invocation.getHeaderSearchOpts().UserEntries)
    if (Folder.Group == frontend::Quoted || Folder.Group == frontend::Angled)
      Run.IncludedNames.insert(llvm::sys::path::filename(Folder.Path));
  Files.inputs().resolved(Job.Command.File);
  CheckAction Action(Run);
  Compiler->ExecuteAction(Action);
  if (!Run.Finished) {
    std::vector<ParseError> Errors = Collector.errors().harmful(nullptr);
    return {UnitReport::failure(Job.Command.File,
                                Errors.empty() ? "Clang could not start" : Errors[0].Message)};
  }

  Report.Outcome.Missing = Files.missing(Run.IncludedNames);
  Report.Outcome.Suppressions = std::move(Collector.suppressions().All);
  Report.Exported = std::move(Exchange.Exported);
  Report.Wanted = std::move(Exchange.Wanted);
  Report.Outcome.FunctionsOverBudget = Exchange.FunctionsOverBudget;
  return {std::move(Report), Run.MissedHeader};
}

CheckRun runChecks(const UnitJob &Job, const CompilerInvocation &Invocation, UnitFiles &Files) {
  ParseObserver Nobody;
  return runChecks(Job, Invocation, Files, Nobody);
}

} // namespace cutidy
