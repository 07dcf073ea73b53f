#include "tool/server/Inputs.h"
#include "tool/core/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cutidy::server {

void Inputs::add(const std::string &File) {
  if (!sys::fs::exists(File))
    Known.Absent.insert(File);
  else if (sys::fs::is_regular_file(File))
    if (std::optional<std::string> Bytes = expectedToStdOptional(readBytes(File)))
      add(File, xxh3_64bits(*Bytes));
}

bool Inputs::areUnchanged(FileState &Files) {
  if (!Files.holds(Known))
    return false;
  // From now on a look at a file's times will do.
  for (auto &[File, Version] : Known.Read)
    Version.Stamp = Files.stamp(File);
  return true;
}

} // namespace cutidy::server
