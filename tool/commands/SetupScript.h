// The flags that a Python script which builds PyTorch extensions spells out. It is never run.

#pragma once

#include "tool/commands/Words.h"

namespace cutidy {

class SetupScript {
public:
  /// A module that such a script imports is read even if it does not name the builder itself.
  explicit SetupScript(llvm::StringRef Text, bool IsImported = false);

  /// Whether it builds extensions at all.
  bool buildsExtensions() const { return UsesBuilder; }

  /// The macros and the dialect in the call that lists this source, given by its way from the
  /// script's folder. They follow the dialect that the script names outside such calls.
  Words flagsFor(llvm::StringRef Source) const;

  /// The paths, from its folder, at which the modules that it imports would lie.
  const Words &imports() const { return Imports; }

private:
  struct Extension {
    Words Sources, Flags;
  };
  std::vector<Extension> Extensions;
  Words Anywhere; ///< Outside the calls that list their sources.
  Words Imports;
  bool UsesBuilder;
};

} // namespace cutidy
