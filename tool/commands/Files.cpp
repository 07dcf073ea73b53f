#include "tool/commands/Files.h"
#include "tool/core/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cutidy {

std::string absoluteFrom(StringRef Directory, StringRef Path) {
  SmallString<256> Whole(Path);
  sys::path::make_absolute(Directory, Whole);
  SmallString<256> Short(Whole), Real;
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  // After a link to a folder, ".." does not lead where its spelling suggests.
  if (Whole.str().contains("..") && !sys::fs::equivalent(Whole, Short) &&
      !sys::fs::real_path(Whole, Real))
    return Real.str().str();
  return Short.str().str();
}

std::string preIncludeFrom(StringRef Directory, StringRef Name) {
  std::string Path = absoluteFrom(Directory, Name);
  return sys::fs::exists(Path) ? Path : Name.str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && (Path.empty() || Path.starts_with("/"));
}

bool isRepositoryRoot(StringRef Folder) {
  return sys::fs::exists(Folder + "/.git") || sys::fs::exists(Folder + "/.hg");
}

Expected<std::string> readSource(StringRef Path, uint64_t MaxBytes) {
  Expected<std::string> Text = readText(Path, MaxBytes);
  if (Text && StringRef(*Text).take_front(8192).contains('\0'))
    return failure("cannot read " + displayPath(Path) + ": it is a binary file");
  return Text;
}

} // namespace cutidy
