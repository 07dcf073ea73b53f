#include "tool/parse/DeviceView.h"
#include "tool/parse/DeviceStretches.h"
#include "tool/parse/LintUnit.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cutidy {
namespace {

/// Tells whether the preprocessor is in a file of the project's, and lists what those include.
class ProjectWatch : public PPCallbacks {
public:
  ProjectWatch(const SourceManager &SM, bool &IsInProject, std::vector<std::string> &Includes)
      : SM(SM), IsInProject(IsInProject), Includes(Includes) {}

  void FileChanged(SourceLocation Now, FileChangeReason, SrcMgr::CharacteristicKind Kind,
                   FileID) override {
    IsInProject = !SrcMgr::isSystem(Kind) && SM.getFileEntryRefForID(SM.getFileID(Now));
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (IsInProject)
      Includes.push_back(Name.str());
  }

protected:
  const SourceManager &SM;
  bool &IsInProject;

private:
  std::vector<std::string> &Includes;
};

StringRef textOf(const Token &Each) {
  if (Each.isLiteral() && Each.getLiteralData())
    return {Each.getLiteralData(), Each.getLength()};
  return Each.getIdentifierInfo() ? Each.getIdentifierInfo()->getName() : "";
}

/// Preprocesses a unit for the host, and compares it with the device's tokens.
class HostComparison : public ASTFrontendAction {
public:
  HostComparison(ArrayRef<Token> Device, ASTContext &Parsed,
                 llvm::function_ref<void(Preprocessor &)> Prepare)
      : Device(Device), DeviceSources(Parsed.getSourceManager()), Stretches(Parsed),
        Prepare(Prepare) {}

  bool IsSame = false;
  std::vector<std::string> Includes;

private:
  // Nothing is parsed, but only an action with an AST can load precompiled headers.
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const SourceManager &SM = PP.getSourceManager();
    Prepare(PP);
    PP.addPPCallbacks(std::make_unique<ProjectWatch>(SM, IsInProject, Includes));
    PP.EnterMainSourceFile();
    std::vector<Token> Host;
    Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next))
      if (IsInProject)
        Host.push_back(Next);
    Host = Stretches.keepForHost(Host, SM);
    const std::vector<Token> Others = Stretches.keepForHost(Device, DeviceSources);
    const auto [Own, Other] =
        std::ranges::mismatch(Host, Others, [](const Token &A, const Token &B) {
          return A.getKind() == B.getKind() && textOf(A) == textOf(B);
        });
    if (Own != Host.end())
      trace(Own->getLocation().printToString(SM) + ": the host's code differs here");
    IsSame = Own == Host.end() && Other == Others.end() && !PP.getDiagnostics().hasErrorOccurred();
  }

  ArrayRef<Token> Device;
  const SourceManager &DeviceSources;
  const DeviceStretches Stretches;
  llvm::function_ref<void(Preprocessor &)> Prepare;
  bool IsInProject = false;
};

} // namespace

class DeviceView::Definer : public ProjectWatch {
public:
  Definer(Preprocessor &PP, DeviceView &View)
      : ProjectWatch(PP.getSourceManager(), View.IsInProject, View.Includes), PP(PP), View(View) {}

private:
  void FileChanged(SourceLocation Now, FileChangeReason Reason, SrcMgr::CharacteristicKind Kind,
                   FileID Left) override {
    ProjectWatch::FileChanged(Now, Reason, Kind, Left);
    // The command line, which names the architectures, is read inside the main file.
    const MacroInfo *List = PP.getMacroInfo(PP.getIdentifierInfo("__CUDA_ARCH_LIST__"));
    const bool IsWanted = List && List->getNumTokens() && IsInProject;
    if (IsWanted == std::exchange(IsDefined, IsWanted))
      return;
    IdentifierInfo *Name = PP.getIdentifierInfo(Macro);
    if (IsWanted) {
      MacroInfo *Newest = PP.AllocateMacroInfo(Now);
      Newest->setTokens(List->tokens().back(), PP.getPreprocessorAllocator());
      Newest->setDefinitionEndLoc(Now);
      PP.appendDefMacroDirective(Name, Newest);
    } else {
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Now));
    }
  }

  void tested(const Token &Name) {
    View.IsTested |= IsDefined && Name.getIdentifierInfo()->isStr(Macro);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    tested(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &, SourceRange) override { tested(Name); }
  void Ifdef(SourceLocation, const Token &Name, const MacroDefinition &) override { tested(Name); }
  void Ifndef(SourceLocation, const Token &Name, const MacroDefinition &) override { tested(Name); }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &Name, const MacroDefinition &) override {
    tested(Name);
  }
  void Elifndef(SourceLocation, const Token &Name, const MacroDefinition &) override {
    tested(Name);
  }
  // The project's own definition reaches the libraries too.
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    View.IsRedefined |=
        Name.getIdentifierInfo()->isStr(Macro) && !SM.isInSystemHeader(Name.getLocation());
  }

  static constexpr llvm::StringLiteral Macro = "__CUDA_ARCH__";
  Preprocessor &PP;
  DeviceView &View;
  bool IsDefined = false;
};

DeviceView::DeviceView(CompilerInstance &Compiler) : Compiler(Compiler) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<Definer>(PP, *this));
}

void DeviceView::note(const Token &Next) {
  if (IsInProject)
    Tokens.push_back(Next);
}

bool DeviceView::holdsHostCode(UnitFiles &Files, llvm::function_ref<void(Preprocessor &)> Prepare) {
  if (IsRedefined)
    return false;
  IgnoringDiagConsumer Quiet;
  std::unique_ptr<CompilerInstance> Host = makeCompiler(Compiler.getInvocation(), Files, Quiet);
  HostComparison Comparison(Tokens, Compiler.getASTContext(), Prepare);
  Host->ExecuteAction(Comparison);
  return Comparison.IsSame && Comparison.Includes == Includes;
}

} // namespace cutidy
