#include "tool/parse/headers/IncludeScan.h"
#include "checks/rules/migrate/removed/Uses.h"
#include "tool/parse/Skeleton.h"
#include "tool/parse/headers/Outline.h"
#include "tool/parse/headers/RootTracker.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cutidy {
namespace {

uint64_t hashOf(const Twine &Text) {
  SmallString<256> Storage;
  return llvm::xxh3_64bits(Text.toStringRef(Storage));
}

class Recorder : public RootTracker {
public:
  Recorder(Preprocessor &PP, UnitFiles &Files, IncludeScan &Scan)
      : PP(PP), SM(PP.getSourceManager()), Files(Files), Scan(Scan) {}

  void finish() {
    for (auto [Entry, Index] : IndexOf) {
      SystemFile &File = Scan.Files[Index];
      const Notes &Seen = FileNotes[Index];
      File.Guarded |= PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(Seen.Entry) ||
                      (Seen.Guard && PP.isMacroDefined(Seen.Guard));
      File.Movable &= !ProjectEntries.contains(Entry);
    }
    // What a header with no guard tests is its includer's test too. Otherwise the includer's
    // signature would depend on whether something else had read that header first.
    for (auto [File, Includer] : FirstReads)
      if (!Scan.Files[File].Guarded)
        llvm::set_union(FileNotes[Includer].Tested, FileNotes[File].Tested);
    for (auto [File, Seen] : llvm::zip(Scan.Files, FileNotes))
      File.Signature = hashOf(File.Path + "\n" + Twine(Seen.Content) + llvm::join(Seen.Tested, ""));
    for (const Root &Each : Scan.Roots)
      if (!Scan.Files[Each.File].Guarded)
        Scan.Files[Each.File].Guarded = onlyForwards(Each.File);
    for (auto [Each, Macros] : llvm::zip(Scan.Roots, MacrosAtRoot))
      if (!Each.Recipe.empty())
        for (auto [Name, Definition] : Macros)
          if (EverTested.contains(Name))
            wrapInMacro(Each, *Name, Definition);
  }

private:
  struct Notes {
    FileEntryRef Entry;
    uint64_t Content = 0;
    bool Entered = false, HasDefined = false;
    const IdentifierInfo *LastMissing = nullptr, *Guard = nullptr;
    std::set<std::string> Tested; ///< The project's macros, as directives.
  };
  struct Frame {
    unsigned File;
    unsigned Owner; ///< The innermost file that is being read for the first time.
  };
  struct Touch {
    const MacroInfo *Before;
    unsigned File;
  };

  unsigned indexOf(FileEntryRef Entry) {
    auto [Known, IsNew] = IndexOf.try_emplace(&Entry.getFileEntry(), Scan.Files.size());
    if (IsNew) {
      SmallString<256> Path(Files.absolute(Entry.getName()));
      llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
      auto Text = Files.read(Entry.getName());
      Scan.Files.push_back({Path.str().str(), 0, static_cast<size_t>(Entry.getSize())});
      FileNotes.push_back({Entry, Text ? Text->Hash : 0});
    }
    return Known->second;
  }

  /// A header that does nothing but include guarded ones needs no guard of its own.
  bool onlyForwards(unsigned File) {
    auto Text = Files.read(FileNotes[File].Entry.getName());
    return Text && !FileNotes[File].HasDefined && !outline(Text->Original).HasCode &&
           llvm::all_of(Scan.Files[File].Includes,
                        [&](unsigned I) { return Scan.Files[I].Guarded; });
  }

  void searched(StringRef Name, bool SameFromAnywhere, OptionalFileEntryRef Found) {
    StringRef From = SameFromAnywhere ? "" : StringRef(Scan.Files[Stack.back().File].Path);
    uint64_t Search = hashOf(From + "\n" + Name);
    if (!Scan.Searches.contains(Search))
      Scan.Searches[Search] = Found ? hashOf(Files.absolute(Found->getName())) : 0;
  }

  void included(const Inclusion &Directive, bool IsRoot) override {
    if (insideRoot()) {
      searched(Directive.Name, Directive.Angled && !Directive.Next, Directive.File);
      if (Directive.File) {
        unsigned Included = indexOf(*Directive.File);
        Scan.Files[Stack.back().File].Includes.push_back(Included);
      }
      return;
    }
    auto [Includer, Offset] = SM.getDecomposedLoc(Directive.Hash);
    InBraces = FilesInBraces.contains(Includer) || NestedDirectives[Includer].contains(Offset);
    if (!IsRoot)
      return;
    Root &Added = Scan.Roots.emplace_back();
    Added.FilesBefore = Scan.Files.size();
    Added.File = indexOf(*Directive.File);
    Added.Forced = Includer == PP.getPredefinesFileID();
    bool FoundBesideIncluder = !Directive.Angled && SM.isInSystemHeader(Directive.Hash);
    // A fix includes a copy of the runtime by its way from the fixed file.
    const std::string &Path = Scan.Files[Added.File].Path;
    StringRef Name = isCopiedRuntimeHeader(Path) ? StringRef(Path) : Directive.Name;
    if (!InBraces && !Directive.Next && !FoundBesideIncluder)
      Added.Recipe = ("#include <" + Name + ">\n").str();
    auto &Macros = MacrosAtRoot.emplace_back();
    PlainMacros.clear();
    for (const IdentifierInfo *Name : ProjectNames) {
      const MacroInfo *Definition = PP.getMacroInfo(Name);
      if (!isProjects(Name, Definition))
        continue;
      Macros.emplace_back(Name, Definition);
      if (Definition && !Name->getName().starts_with("__"))
        PlainMacros[Name->getName()] = Name;
    }
  }

  void entered(FileID File) override {
    OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
    if (insideRoot()) {
      unsigned Index = indexOf(*Entry);
      bool First = !std::exchange(FileNotes[Index].Entered, true);
      if (First && InBraces)
        Scan.Files[Index].Movable = false;
      // A root that is read again is read in its place in every pass, so it owns nothing.
      Stack.push_back({Index, First ? Index : Stack.empty() ? NoOwner : Stack.back().Owner});
      if (First)
        noteMacrosInCode(*Entry);
    } else if (Entry) {
      ProjectEntries.insert(&Entry->getFileEntry());
      if (auto Text = Files.read(Entry->getName())) {
        Outline Shape = outline(Text->forClang());
        Scan.ProjectFiles[Files.absolute(Entry->getName())] = Shape.Directives;
        NestedDirectives[File] = std::move(Shape.Nested);
      }
      if (InBraces)
        FilesInBraces.insert(File);
    }
  }

  // Comparing before with after also covers pop_macro, for which there is no callback.
  void leftSystemFile() override {
    const Frame Left = Stack.back();
    Stack.pop_back();
    if (insideRoot()) {
      if (Left.Owner != Stack.back().Owner && Stack.back().Owner != NoOwner)
        FirstReads.emplace_back(Left.File, Stack.back().Owner);
      return;
    }
    for (auto [Name, Last] : Touched.takeVector()) {
      const MacroInfo *After = PP.getMacroInfo(Name);
      if (After == Last.Before)
        continue;
      UndefinedByProject.erase(Name);
      MacroChange Change{Name->getName().str(), Last.File};
      if (After) {
        auto [File, Offset] = SM.getDecomposedLoc(After->getDefinitionLoc());
        OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
        if (!Entry || ProjectDefinitions.contains(After))
          continue;
        Change.File = indexOf(*Entry);
        Change.Offset = Offset;
      }
      Scan.Roots.back().Changes.push_back(std::move(Change));
    }
  }

  bool isProjects(const IdentifierInfo *Name, const MacroInfo *Definition) const {
    return Definition ? ProjectDefinitions.contains(Definition) : UndefinedByProject.contains(Name);
  }

  std::string directiveFor(const IdentifierInfo &Name, const MacroInfo *Definition) const {
    std::string Text = ("#undef " + Name.getName() + "\n").str();
    if (!Definition)
      return Text;
    auto Range = CharSourceRange::getTokenRange(Definition->getDefinitionLoc(),
                                                Definition->getDefinitionEndLoc());
    return (Text + "#define " + Lexer::getSourceText(Range, SM, PP.getLangOpts()) + "\n").str();
  }

  void wrapInMacro(Root &Each, const IdentifierInfo &Name, const MacroInfo *Definition) const {
    Each.Recipe.insert(0, directiveFor(Name, Definition));
    if (llvm::any_of(Each.Changes, [&](const MacroChange &C) { return C.Name == Name.getName(); }))
      return;
    std::string Argument = ("_macro(\"" + Name.getName() + "\")\n").str();
    Each.Recipe = "#pragma push" + Argument + Each.Recipe + "#pragma pop" + Argument;
  }

  void tested(const Token &Name, const MacroInfo *Definition) {
    tested(Name.getIdentifierInfo(), Definition);
  }

  void tested(const IdentifierInfo *Identifier, const MacroInfo *Definition) {
    if (!insideRoot() || !isProjects(Identifier, Definition) || Stack.back().Owner == NoOwner)
      return;
    EverTested.insert(Identifier);
    FileNotes[Stack.back().Owner].Tested.insert(directiveFor(*Identifier, Definition));
  }

  /// The scan reads only directives, but a macro of the project's also changes code that names it.
  void noteMacrosInCode(FileEntryRef File) {
    auto Text = Files.read(File.getName());
    if (!Text || PlainMacros.empty())
      return;
    Text->skeleton().forEachWord([&](StringRef Word) {
      if (const IdentifierInfo *Name = PlainMacros.lookup(Word)) {
        const MacroInfo *Definition = PP.getMacroInfo(Name);
        tested(Name, Definition);
        // The checks must see where it is expanded.
        if (Definition && mayClashWithCccl(*Name, *Definition, File.getName()))
          Scan.Files[Stack.back().File].Movable = false;
      }
    });
  }

  void testedAsGuard(const Token &Name, const MacroDefinition &Macro) {
    tested(Name, Macro.getMacroInfo());
    if (insideRoot() && !Macro)
      FileNotes[Stack.back().File].LastMissing = Name.getIdentifierInfo();
  }

  void changed(const Token &Name, const MacroInfo *Before, const MacroInfo *After) {
    const IdentifierInfo *Identifier = Name.getIdentifierInfo();
    if (insideRoot()) {
      tested(Name, Before);
      Touched.try_emplace(Identifier, Touch{Before, 0}).first->second.File = Stack.back().File;
    } else if (!SM.isWrittenInBuiltinFile(Name.getLocation())) {
      ProjectNames.insert(Identifier);
      if (After)
        ProjectDefinitions.insert(After);
      if (Before && !ProjectDefinitions.contains(Before))
        UndefinedByProject.insert(Identifier);
    }
  }

  void MacroDefined(const Token &Name, const MacroDirective *Directive) override {
    const MacroDirective *Previous = Directive->getPrevious();
    changed(Name, Previous && Previous->isDefined() ? Previous->getMacroInfo() : nullptr,
            Directive->getMacroInfo());
    if (!insideRoot())
      return;
    // Clang sees no guard in headers such as <cmath>, which have directives before theirs.
    Notes &File = FileNotes[Stack.back().File];
    if (!std::exchange(File.HasDefined, true) && File.LastMissing == Name.getIdentifierInfo())
      File.Guard = File.LastMissing;
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Macro,
                      const MacroDirective *) override {
    changed(Name, Macro.getMacroInfo(), nullptr);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    tested(Name, Macro.getMacroInfo());
  }
  void Defined(const Token &Name, const MacroDefinition &Macro, SourceRange) override {
    testedAsGuard(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    testedAsGuard(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    tested(Name, Macro.getMacroInfo());
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    tested(Name, Macro.getMacroInfo());
  }
  void Elifndef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    tested(Name, Macro.getMacroInfo());
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    if (insideRoot())
      searched(Name, /*SameFromAnywhere=*/false, File);
  }

  static constexpr unsigned NoOwner = -1;

  Preprocessor &PP;
  const SourceManager &SM;
  UnitFiles &Files;
  IncludeScan &Scan;

  llvm::DenseMap<const FileEntry *, unsigned> IndexOf;
  std::vector<Notes> FileNotes;
  std::vector<Frame> Stack;
  /// Each file with the owner of its first #include, inner ones first.
  std::vector<std::pair<unsigned, unsigned>> FirstReads;

  llvm::DenseSet<const FileEntry *> ProjectEntries;
  llvm::DenseMap<FileID, llvm::DenseSet<unsigned>> NestedDirectives;
  llvm::DenseSet<FileID> FilesInBraces;
  bool InBraces = false; ///< Of the project's latest #include.

  llvm::SetVector<const IdentifierInfo *> ProjectNames;
  llvm::DenseSet<const MacroInfo *> ProjectDefinitions;
  /// Those in force at the current root, but for the compiler's, which libraries test as well.
  llvm::DenseMap<StringRef, const IdentifierInfo *> PlainMacros;
  llvm::DenseSet<const IdentifierInfo *> UndefinedByProject, EverTested;
  std::vector<std::vector<std::pair<const IdentifierInfo *, const MacroInfo *>>> MacrosAtRoot;
  llvm::MapVector<const IdentifierInfo *, Touch> Touched; ///< In the current root.
};

class ScanAction : public PreprocessorFrontendAction {
public:
  ScanAction(UnitFiles &Files, DependencyDirectivesGetter &Directives, IncludeScan &Scan)
      : Files(Files), Directives(Directives), Scan(Scan) {}

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    auto Owned = std::make_unique<Recorder>(PP, Files, Scan);
    Recorder &Record = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.setDependencyDirectivesGetter(Directives);
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    PP.LexTokensUntilEOF();
    Record.finish();
  }

private:
  UnitFiles &Files;
  DependencyDirectivesGetter &Directives;
  IncludeScan &Scan;
};

} // namespace

std::unique_ptr<DependencyDirectivesGetter> IncludeScanner::cloneFor(FileManager &) {
  return nullptr; // Only modules ask.
}

std::optional<ArrayRef<dependency_directives_scan::Directive>>
IncludeScanner::operator()(FileEntryRef File) {
  auto Text = Files.read(File.getName());
  return Text ? Text->skeleton().directives() : std::nullopt;
}

IncludeScan IncludeScanner::scan(const CompilerInvocation &Invocation) {
  IncludeScan Scan;
  IgnoringDiagConsumer Quiet;
  std::unique_ptr<CompilerInstance> Compiler = makeCompiler(Invocation, Files, Quiet);
  ScanAction Action(Files, *this, Scan);
  Compiler->ExecuteAction(Action);
  return Scan;
}

} // namespace cutidy
