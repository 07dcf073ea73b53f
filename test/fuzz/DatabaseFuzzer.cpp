#include "test/fuzz/Fuzzing.h"
#include "tool/commands/Database.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  if (mayLeaveFolder(Input))
    return;
  std::optional<Database> Commands = expectedToOptional(Database::load(write("a", Input)));
  if (!Commands)
    return;
  for (const Database::Entry &Entry : Commands->entries()) {
    require(Entry.File.starts_with("/"), "paths are absolute");
    consumeError(Entry.flags().takeError());
  }
}
