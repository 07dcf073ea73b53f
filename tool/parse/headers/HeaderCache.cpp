#include "tool/parse/headers/HeaderCache.h"
#include "tool/cache/Record.h"
#include "tool/parse/headers/Instances.h"
#include "tool/parse/headers/Layers.h"
#include "tool/parse/headers/MacroReplay.h"
#include "tool/parse/headers/OrderWatch.h"
#include "tool/parse/headers/Outline.h"
#include "tool/parse/headers/Precompile.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cutidy {
namespace {

constexpr size_t MostClasses = 32;

/// How to parse one unit. It lasts until a system file or one of the project's directives changes,
/// so an edit to ordinary code needs no scan.
struct Plan {
  Dependencies SystemInputs;
  std::map<std::string, uint64_t> ProjectFiles;
  std::vector<std::string> Headers;
  Instances Classes;
  std::string OfClasses; ///< The layer that holds those, on top of the headers. May be empty.
  MacroScript Macros;
  FirstRoots Order;
  bool Complete = false;
  /// A parse with these headers has been seen to add no error.
  bool Trusted = false;
  /// The errors above these headers' includes that a plain parse has been seen to give too.
  std::string TrueErrors;
};

void fields(auto &Visit, Plan &Value) {
  Visit("system_inputs", Value.SystemInputs);
  Visit("project_files", Value.ProjectFiles);
  Visit("headers", Value.Headers);
  Visit("classes", Value.Classes);
  Visit("of_classes", Value.OfClasses);
  Visit("macros", Value.Macros);
  Visit("order", Value.Order);
  Visit("complete", Value.Complete);
  Visit("trusted", Value.Trusted);
  Visit("true_errors", Value.TrueErrors);
}

/// Gathers the identifiers in the plan's project files. False if their directives have changed.
bool readProjectFiles(const Plan &Known, UnitFiles &Files, llvm::DenseSet<StringRef> &Names) {
  bool Same = true;
  for (const auto &[Path, Directives] : Known.ProjectFiles) {
    auto Text = Files.read(Path);
    Same &= Text && outline(Text->forClang(), &Names).Directives == Directives;
  }
  return Same;
}

std::optional<Plan> storedPlan(const DiskCache::Key &Key, UnitFiles &Files, const DiskCache &Cache,
                               llvm::DenseSet<StringRef> &Names) {
  std::optional<DiskCache::Entry> Stored = Cache.get(Key);
  std::optional<Plan> Known = Stored ? record::decode<Plan>(unpack(Stored->Bytes)) : std::nullopt;
  if (Known && readProjectFiles(*Known, Files, Names) && Files.state().holds(Known->SystemInputs) &&
      llvm::all_of(Known->Headers,
                   [&](const std::string &Header) { return mountLayer(Header, Files, Cache); }))
    return Known;
  return std::nullopt;
}

Plan makePlan(const CompilerInvocation &Invocation, UnitFiles &Files, const DiskCache &Cache,
              bool Eager) {
  IncludeScanner Scanner(Files);
  IncludeScan Scan = Scanner.scan(Invocation);
  Plan Made{{}, Scan.ProjectFiles};
  Files.inputs().all([&](const Dependencies::Observation &Seen) {
    if (!Scan.ProjectFiles.contains(Seen.Path.str()))
      Made.SystemInputs.add(Seen);
    return true;
  });
  LayerStack Stack = stackLayers(Scan, Invocation, Scanner, Files, Cache, Eager);
  Made.Headers = std::move(Stack.Headers);
  Made.Macros = scriptMacros(Scan, Stack.Precompiled);
  Made.Order = firstRoots(Scan, Stack.Precompiled);
  Made.Complete = Stack.Complete;
  return Made;
}

/// Makes a parse from precompiled headers like a plain one, and notes where that fails.
class LayeredParse : public ParseObserver {
public:
  LayeredParse(const Plan &Chosen, const llvm::DenseSet<StringRef> &ProjectNames)
      : Order(Chosen.Order), Chosen(Chosen), ProjectNames(ProjectNames) {}

  void prepare(Preprocessor &PP) override { replayMacros(PP, Chosen.Macros, ProjectNames); }
  void starting(CompilerInstance &Compiler) override { Order.attach(Compiler); }
  void read(const Token &Next) override { Order.note(Next); }
  void defined(const TagDecl &Class) override { Classes.note(Class); }
  void parsed(ASTContext &Context, ArrayRef<ParseError> Harmful) override {
    ExtendsLibrary = extendsLibrary(Context, Harmful);
    if (std::string Listed = Order.earlyErrors(Context.getSourceManager(), Harmful);
        !Listed.empty())
      EarlyErrors = digest(Listed);
    if (Order.foundMisplacedHeader())
      Doubt = "a header means something else where it is included";
    else if (!EarlyErrors.empty() && EarlyErrors != Chosen.TrueErrors)
      Doubt = "an error lies above a precompiled header's #include";
    else if (const NamedDecl *Name = Order.earlyUse(Context))
      Doubt = "'" + Name->getNameAsString() + "' is used above its #include";
  }

  OrderWatch Order;
  std::string Doubt, EarlyErrors;
  InstanceWatch Classes;
  bool ExtendsLibrary = false;

private:
  const Plan &Chosen;
  const llvm::DenseSet<StringRef> &ProjectNames;
};

} // namespace

UnitReport runChecksWithCachedHeaders(const UnitJob &Job, const CompilerInvocation &Invocation,
                                      UnitFiles &Files, const DiskCache &Cache, bool Eager) {
  const DiskCache::Key Key{"plans", digest(HeaderCacheVersion.str() + clangIdentity() +
                                           Job.Command.Directory +
                                           llvm::join(Invocation.getCC1CommandLine(), "\n"))};
  llvm::DenseSet<StringRef> ProjectNames;
  std::optional<Plan> Chosen = storedPlan(Key, Files, Cache, ProjectNames);
  bool Changed = !Chosen || (Eager && !Chosen->Complete);
  if (Changed) {
    Chosen = makePlan(Invocation, Files, Cache, Eager);
    readProjectFiles(*Chosen, Files, ProjectNames);
    // Now, since a language server may cancel the parse.
    Cache.put(Key, pack(record::encode(*Chosen)));
  }
  trace(Job.Command.File + ": " + (Changed ? "scanned, " : "") + Twine(Chosen->Headers.size()) +
        " precompiled layers");
  if (Chosen->Headers.empty())
    return runChecks(Job, Invocation, Files).Report;

  const bool HasClasses = !Chosen->OfClasses.empty() && mountLayer(Chosen->OfClasses, Files, Cache);
  std::optional<LayeredParse> Watch;
  auto ParseFrom = [&](const std::string &Top) {
    CompilerInvocation Fast(Invocation);
    startFrom(Top, Fast);
    return runChecks(Job, Fast, Files, Watch.emplace(*Chosen, ProjectNames));
  };
  CheckRun Run = ParseFrom(HasClasses ? Chosen->OfClasses : Chosen->Headers.back());
  bool ClassesChanged = false;
  if (HasClasses && Watch->ExtendsLibrary) {
    trace(Job.Command.File + ": it adds to a library; reading it again without its instances");
    Run = ParseFrom(Chosen->Headers.back());
    ClassesChanged = true;
  }
  if (!HasClasses || ClassesChanged) {
    Chosen->Classes.clear();
    Chosen->OfClasses.clear();
  }
  const LayeredParse &Parse = *Watch;
  if (!Parse.Doubt.empty())
    trace(Job.Command.File + ": " + Parse.Doubt + "; reading it again");

  // Declarations cannot be hidden as macros are, so one that comes too early may clash with the
  // project's. Where that may have happened, and the first time that a plan meets any error, a
  // plain parse decides.
  const UnitOutcome &Outcome = Run.Report.Outcome;
  bool Suspect =
      !Parse.Doubt.empty() || Outcome.Read == UnitOutcome::Reading::Failed ||
      (Outcome.Read == UnitOutcome::Reading::Partial && !Run.MissedHeader && !Chosen->Trusted);
  if (Suspect) {
    UnitReport Plain = runChecks(Job, Invocation, Files).Report;
    Chosen->Trusted = Plain.Outcome.Problems == Outcome.Problems;
    if (Chosen->Trusted && Plain.Outcome.ErrorCount == Outcome.ErrorCount)
      Chosen->TrueErrors = Parse.EarlyErrors;
    if (Plain.Outcome.ErrorCount < Outcome.ErrorCount || Plain.Outcome.Read < Outcome.Read ||
        Parse.Order.foundMisplacedHeader()) {
      trace(Job.Command.File + ": precompiled headers change the parse, and will not be used");
      Chosen->Headers.clear();
      Chosen->Complete = true;
    }
    Run.Report = std::move(Plain);
  }
  if (Eager && !Suspect && !Parse.ExtendsLibrary && Outcome.ErrorCount == 0 &&
      Chosen->Classes.size() < MostClasses &&
      llvm::set_union(Chosen->Classes, Parse.Classes.costly())) {
    Chosen->OfClasses =
        layerOfInstances(Chosen->Classes, Chosen->Headers.back(), Invocation, Files, Cache);
    ClassesChanged = true;
  }
  bool NewlyTrusted = Outcome.ErrorCount == 0 && !std::exchange(Chosen->Trusted, true);
  if (Suspect || NewlyTrusted || ClassesChanged)
    Cache.put(Key, pack(record::encode(*Chosen)));
  if (!Changed)
    Files.inputs().add(Chosen->SystemInputs);
  return std::move(Run.Report);
}

} // namespace cutidy
