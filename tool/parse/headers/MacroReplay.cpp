#include "tool/parse/headers/MacroReplay.h"
#include "tool/parse/headers/RootTracker.h"

using namespace clang;

namespace cutidy {
namespace {

class Replay : public RootTracker {
public:
  Replay(Preprocessor &PP, const MacroScript &Script, const llvm::DenseSet<StringRef> &ProjectNames)
      : PP(PP), SM(PP.getSourceManager()), Steps(Script.Roots.size()) {
    llvm::MapVector<IdentifierInfo *, MacroInfo *> AtStart;
    for (auto [Lines, StepsOfRoot] : llvm::zip(Script.Roots, Steps))
      for (StringRef Line : llvm::split(Lines, '\n')) {
        auto [Name, Place] = Line.split(' ');
        if (!ProjectNames.contains(Name))
          continue;
        IdentifierInfo *Macro = PP.getIdentifierInfo(Name);
        if (Macro->isOutOfDate())
          PP.getExternalSource()->updateOutOfDateIdentifier(*Macro);
        AtStart.try_emplace(Macro, predefinition(Macro));
        StepsOfRoot.emplace_back(Macro, Place.empty() ? nullptr : find(Macro, Place, Script));
      }
    for (auto [Macro, Definition] : AtStart)
      set(Macro, Definition, SM.getLocForStartOfFile(SM.getMainFileID()));
  }

private:
  /// Latest first.
  SmallVector<MacroInfo *> definitionsOf(const IdentifierInfo *Macro) const {
    SmallVector<MacroInfo *> All;
    for (MacroDirective *D = PP.getLocalMacroDirectiveHistory(Macro); D; D = D->getPrevious())
      if (auto *Definition = dyn_cast<DefMacroDirective>(D))
        All.push_back(Definition->getInfo());
    return All;
  }

  MacroInfo *predefinition(const IdentifierInfo *Macro) const {
    for (MacroInfo *Definition : definitionsOf(Macro))
      if (Definition->isBuiltinMacro() || SM.isWrittenInBuiltinFile(Definition->getDefinitionLoc()))
        return Definition;
    return nullptr;
  }

  /// The definition at `Place`. Where headers compete to define a macro, another order may have let
  /// another of them win, and then that one serves.
  MacroInfo *find(const IdentifierInfo *Macro, StringRef Place, const MacroScript &Script) const {
    SmallVector<MacroInfo *> All = definitionsOf(Macro);
    auto [PathText, OffsetText] = Place.split(' ');
    unsigned Path = 0, Offset = 0;
    if (All.size() > 1 && to_integer(PathText, Path) && to_integer(OffsetText, Offset))
      for (MacroInfo *Definition : All) {
        SourceLocation Where = Definition->getDefinitionLoc();
        if (Where.isValid() && SM.getFileOffset(Where) == Offset &&
            llvm::sys::fs::equivalent(SM.getFilename(Where), Script.Paths[Path]))
          return Definition;
      }
    return All.empty() ? nullptr : All.front();
  }

  void set(IdentifierInfo *Macro, MacroInfo *Definition, SourceLocation Where) {
    if (PP.getMacroInfo(Macro) == Definition)
      return;
    if (Definition)
      PP.appendDefMacroDirective(Macro, Definition, Where);
    else
      PP.appendMacroDirective(Macro,
                              new (PP.getPreprocessorAllocator()) UndefMacroDirective(Where));
  }

  void included(const Inclusion &Directive, bool IsRoot) override {
    if (IsRoot && NextRoot < Steps.size())
      for (auto [Macro, Definition] : Steps[NextRoot++])
        set(Macro, Definition, Directive.Hash);
  }

  Preprocessor &PP;
  const SourceManager &SM;
  std::vector<std::vector<std::pair<IdentifierInfo *, MacroInfo *>>> Steps;
  size_t NextRoot = 0;
};

} // namespace

MacroScript scriptMacros(const IncludeScan &Scan, const llvm::BitVector &Precompiled) {
  MacroScript Script;
  for (const SystemFile &File : Scan.Files)
    Script.Paths.push_back(File.Path);
  for (const Root &Each : Scan.Roots) {
    llvm::raw_string_ostream Lines(Script.Roots.emplace_back());
    for (const MacroChange &Change : Each.Changes) {
      if (!Precompiled[Change.File])
        continue;
      Lines << Change.Name;
      if (Change.Offset)
        Lines << ' ' << Change.File << ' ' << *Change.Offset;
      Lines << '\n';
    }
  }
  return Script;
}

void replayMacros(Preprocessor &PP, const MacroScript &Script,
                  const llvm::DenseSet<StringRef> &ProjectNames) {
  PP.addPPCallbacks(std::make_unique<Replay>(PP, Script, ProjectNames));
}

} // namespace cutidy
