// Gives one file its command: the database's, a neighbour's, a Makefile's, or an inferred one.

#pragma once

#include "tool/commands/Database.h"
#include "tool/commands/IncludeGraph.h"
#include "tool/commands/Makefile.h"
#include "tool/commands/Packages.h"
#include "tool/commands/SetupScript.h"
#include "tool/commands/Units.h"
#include "tool/settings/Settings.h"
#include <map>

namespace cutidy {

class UnitMaker {
public:
  struct Made {
    Unit Result;
    CompileFlags Flags;
    bool UsesCuda = true;
    llvm::StringSet<> Headers;        ///< The project's files that it includes.
    llvm::StringSet<> CertainHeaders; ///< Those of them that no #if may hide.
    std::string Includer;             ///< The file whose context it was given, if any.
  };

  /// `ExtraFlags` are relative to `WorkingDirectory`.
  UnitMaker(SourceTree &Tree, Words ExtraFlags, std::string WorkingDirectory,
            const std::string &ConfigFile)
      : Tree(Tree), Graph(Tree), ExtraFlags(std::move(ExtraFlags)),
        WorkingDirectory(std::move(WorkingDirectory)), Configured({.ConfigFile = ConfigFile}) {}

  /// `Commands` may be null. `Named` is the file or folder through which the user named the file.
  /// Fails only for want of a toolkit, or on bad extra flags.
  llvm::Expected<Made> make(const std::string &File, const Database *Commands,
                            const std::string &Named);
  /// The same, except that a file which another includes gets that file's flags, and the headers
  /// that come before it there.
  llvm::Expected<Made> makeInContext(const std::string &File, const Database *Commands,
                                     const std::string &Named);
  /// Takes this text, such as an editor's, for the file's.
  void assumeText(const std::string &File, llvm::StringRef Text) { Graph.assumeText(File, Text); }

private:
  /// Notes in the unit where it looked, and fails on a Makefile that cannot be read.
  llvm::Expected<CompileFlags> guessFlags(Unit &Result, const Database *Commands,
                                          llvm::StringRef Root);
  llvm::Expected<Makefile &> loadMakefile(const std::string &Path);
  llvm::Error addConfiguredFlags(const std::string &File, CompileFlags &Flags);
  const SetupScript &scriptAt(const std::string &Path, bool IsImported);
  /// Adds what the nearest script that builds PyTorch extensions says, where no other flag has.
  /// Returns whether there is such a script.
  bool addScriptFlags(Unit &Result, llvm::StringRef Root, bool MaySetStandard, CompileFlags &Flags);
  /// Completes the flags of a file that no database lists.
  IncludeGraph::Reach infer(Unit &Result, const std::string &Root, CompileFlags &Flags);
  Words possibleIncluders(const std::string &File, const Database *Commands, llvm::StringRef Root);
  llvm::Expected<Toolkit> toolkitFor(const CompileFlags &Flags, const Database *Commands);
  std::optional<Toolkit> toolkitNamedBy(const CompileFlags &Flags);

  SourceTree &Tree;
  IncludeGraph Graph;
  Words ExtraFlags;
  std::string WorkingDirectory;
  SettingsResolver Configured;
  Packages Installed;
  llvm::StringMap<Makefile> Makefiles;
  llvm::StringMap<SetupScript> Scripts, ImportedScripts;
  llvm::StringMap<Made> Includers;
  std::map<std::string, std::optional<Toolkit>> NamedToolkits;
  std::map<const Database *, Toolkit> DefaultToolkits;
};

} // namespace cutidy
