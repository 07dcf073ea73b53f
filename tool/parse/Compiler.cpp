#include "tool/parse/Compiler.h"
#include "tool/cache/DiskCache.h"
#include "tool/core/Installation.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cutidy {

static void configureForLinting(CompilerInvocation &Invocation) {
  Invocation.getFrontendOpts().SkipFunctionBodies = true; // Each AST consumer says which.
  // A guess at a misspelled name would be analysed as if it had been written.
  Invocation.getLangOpts().SpellChecking = false;
  Invocation.getFrontendOpts().DisableFree = false;
  Invocation.getDependencyOutputOpts() = DependencyOutputOptions();

  DiagnosticOptions &Diagnostics = Invocation.getDiagnosticOpts();
  Diagnostics.ErrorLimit = 0;
  Diagnostics.ShowCarets = false;     // Or Clang prints a count of errors.
  Diagnostics.IgnoreWarnings = false; // -w would silence the checks too.
  Diagnostics.Warnings = {"no-everything"};
  Diagnostics.DiagnosticLogFile.clear();
  Diagnostics.DiagnosticSerializationFile.clear();
}

/// Clang's CUDA wrapper includes "cuda.h", which nvcc's implicit headers do not, and a project may
/// have its own by that name. The wrapper looks beside itself first.
static void showWrapperTheToolkit(const Toolkit &Cuda, UnitFiles &Files) {
  if (!Cuda.IncludeDir.empty())
    Files.mount(Files.absolute(clangResourceDir() + "/include/cuda.h"),
                "#include \"" + Cuda.IncludeDir + "/cuda.h\"\n");
}

/// The headers that stand in for nvcc's implicit ones use more plain names, such as N, T and Width,
/// than nvcc's do, so the build's macros of that kind are set aside while they are read. A macro
/// that configures them has an underscore in its name.
static void hidePlainMacrosFromForcedHeaders(PreprocessorOptions &Options, UnitFiles &Files) {
  std::string Hide, Restore;
  for (StringRef Definition : llvm::make_first_range(Options.Macros))
    if (StringRef Name = Definition.take_until([](char C) { return C == '=' || C == '('; });
        isValidAsciiIdentifier(Name) && !Name.contains('_') && Name != "NDEBUG") {
      Hide += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", Name);
      Restore += llvm::formatv("#pragma pop_macro(\"{0}\")\n", Name);
    }
  if (Hide.empty())
    return;
  auto Insert = [&](auto Position, const std::string &Source) {
    const std::string Path = "/cutidy-macros-" + digest(Source) + ".h";
    Files.mount(Path, Source);
    Options.Includes.insert(Position, Path);
  };
  auto IsOurs = [](StringRef Header) { return isWithin(Header, compatDir()); };
  Insert(llvm::find_if(llvm::reverse(Options.Includes), IsOurs).base(), Restore);
  Insert(Options.Includes.begin(), Hide);
}

llvm::Expected<CompilerInvocation> makeInvocation(const Unit &Command, UnitFiles &Files) {
  // The driver reads the toolkit's version from a header of a megabyte.
  if (!Command.Cuda.IncludeDir.empty())
    Files.addLibrary(Command.Cuda.IncludeDir);
  // The driver looks for GCC beside the program that it is told it is.
  std::string Program = executablePath();
  std::string Resources = "-resource-dir=" + clangResourceDir();
  std::vector<const char *> Arguments = {Program.c_str(), "--driver-mode=g++", Resources.c_str()};
  for (const std::string &Argument : Command.ClangArgs)
    Arguments.push_back(Argument.c_str());
  Arguments.insert(Arguments.end(), {"-Wno-everything", "-fsyntax-only", Command.File.c_str()});

  DiagnosticOptions Options;
  Options.IgnoreWarnings = true;
  TextDiagnosticBuffer Messages;
  CreateInvocationOptions Setup;
  Setup.VFS = &Files;
  Setup.Diags = CompilerInstance::createDiagnostics(Files, Options, &Messages, false);
  std::unique_ptr<CompilerInvocation> Invocation = createInvocation(Arguments, Setup);
  if (Messages.err_begin() != Messages.err_end())
    return llvm::createStringError(Messages.err_begin()->second);
  if (!Invocation)
    return llvm::createStringError("its command does not compile one file");
  configureForLinting(*Invocation);
  if (Invocation->getLangOpts().CUDA) {
    showWrapperTheToolkit(Command.Cuda, Files);
    hidePlainMacrosFromForcedHeaders(Invocation->getPreprocessorOpts(), Files);
  }
  for (const HeaderSearchOptions::Entry &Folder : Invocation->getHeaderSearchOpts().UserEntries)
    if (Folder.Group == frontend::System || Folder.Group == frontend::ExternCSystem)
      if (!llvm::is_contained(Command.ClangArgs, Folder.Path)) // The driver added it.
        Files.addLibrary(Folder.Path);
  return *Invocation;
}

std::unique_ptr<CompilerInstance> makeCompiler(const CompilerInvocation &Invocation,
                                               UnitFiles &Files, DiagnosticConsumer &Diagnostics) {
  auto Compiler =
      std::make_unique<CompilerInstance>(std::make_shared<CompilerInvocation>(Invocation));
  Compiler->setVirtualFileSystem(&Files);
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  Compiler->getDiagnostics().setFatalsAsError(true);
  return Compiler;
}

bool isInSystemHeader(const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  return SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

} // namespace cutidy
