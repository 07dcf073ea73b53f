// Works out what to copy, and how to build and run it.

#pragma once

#include "tool/run/Lint.h"
#include "tool/verify/driver/Files.h"
#include "tool/verify/driver/Plan.h"

namespace cutidy::verify {

struct Project {
  Tree Files;
  Recipe Commands;
  std::set<std::string> Copied; ///< filesOf(Files).

  bool isOneFile() const { return !Files.Only.empty(); }
  /// A file's path in the copy, or nothing if the copy will not hold it.
  std::optional<std::string> pathOf(llvm::StringRef AbsolutePath) const;
};

/// What the user said. Commands.Build and Root may be empty.
struct ProjectHints {
  std::string Root;
  std::vector<std::string> Paths;
  Recipe Commands;
};

/// One file with a main function is built with nvcc, a folder with a CMakeLists.txt with CMake,
/// and anything else with the user's command.
llvm::Expected<Project> findProject(const ProjectHints &Hints, const LintRequest &Request,
                                    const LintResult &Linted);

} // namespace cutidy::verify
