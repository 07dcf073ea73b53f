// Gives one file its command: the database's, a neighbour's, or one inferred from the tree.

#pragma once

#include "tool/commands/Database.h"
#include "tool/commands/IncludeGraph.h"
#include "tool/commands/Units.h"
#include <map>

namespace cutidy {

class UnitMaker {
public:
  struct Made {
    Unit Result;
    bool UsesCuda = true;
    llvm::StringSet<> Headers; ///< The project's files that it includes.
  };

  /// `ExtraFlags` are relative to `WorkingDirectory`, and known to be readable.
  UnitMaker(SourceTree &Tree, Words ExtraFlags, std::string WorkingDirectory)
      : Graph(Tree), ExtraFlags(std::move(ExtraFlags)),
        WorkingDirectory(std::move(WorkingDirectory)) {}

  /// `Commands` may be null. `Named` is the file or folder through which the user named the file.
  /// Fails only for want of a toolkit.
  llvm::Expected<Made> make(const std::string &File, const Database *Commands,
                            const std::string &Named);

private:
  const Database::Entry *neighbourOf(const std::string &File, const Database &Commands);
  llvm::Expected<Toolkit> toolkitFor(const CompileFlags &Flags, const Database *Commands);
  std::optional<Toolkit> toolkitNamedBy(const CompileFlags &Flags);
  std::string projectRoot(llvm::StringRef File, llvm::StringRef Named) const;

  IncludeGraph Graph;
  Words ExtraFlags;
  std::string WorkingDirectory;
  std::map<std::string, std::optional<Toolkit>> NamedToolkits;
  std::map<const Database *, Toolkit> DefaultToolkits;
};

} // namespace cutidy
