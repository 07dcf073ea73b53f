// Learns which system headers a unit reads, and under which of its macros, from directives alone.

#pragma once

#include "tool/parse/Compiler.h"
#include "clang/Lex/DependencyDirectivesScanner.h"

namespace cutidy {

struct SystemFile {
  std::string Path;
  /// Stands for the path, the content, and each of the project's macros that the file tests. Where
  /// two units agree on it, the file means the same in both.
  uint64_t Signature = 0;
  size_t Bytes = 0;
  std::vector<unsigned> Includes;
  /// False if it was read inside braces or leans on a project file, and so must stay in its place.
  bool Movable = true;
  bool Guarded = false; ///< Including it twice is as including it once.
};

/// How a root left a macro.
struct MacroChange {
  std::string Name;
  unsigned File = 0;
  std::optional<unsigned> Offset; ///< Of the definition. None if it was undefined.
};

/// See RootTracker.
struct Root {
  unsigned File = 0;
  unsigned FilesBefore = 0; ///< Files are numbered as they are met.
  bool Forced = false;      ///< By the command line.
  /// Source text that includes the header under the same macros, and leaves none of them behind.
  /// Empty if the directive means something else in another place.
  std::string Recipe;
  std::vector<MacroChange> Changes;
};

struct IncludeScan {
  std::vector<SystemFile> Files;
  std::vector<Root> Roots;
  /// From a hash of each search that a system header made, to a hash of what it found.
  std::map<uint64_t, uint64_t> Searches;
  /// Each with its Outline::Directives.
  std::map<std::string, uint64_t> ProjectFiles;
};

class IncludeScanner : private clang::DependencyDirectivesGetter {
public:
  explicit IncludeScanner(UnitFiles &Files) : Files(Files) {}

  IncludeScan scan(const clang::CompilerInvocation &Invocation);

private:
  std::unique_ptr<DependencyDirectivesGetter> cloneFor(clang::FileManager &) override;
  std::optional<llvm::ArrayRef<clang::dependency_directives_scan::Directive>>
  operator()(clang::FileEntryRef File) override;

  UnitFiles &Files;
};

} // namespace cutidy
