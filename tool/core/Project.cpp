#include "tool/core/Project.h"
#include "tool/core/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cutidy {

std::optional<std::string> checkoutRoot(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return std::nullopt;
}

std::string projectRoot() {
  std::string Here = absolutePath(".");
  return checkoutRoot(Here).value_or(Here);
}

std::string relativePath(StringRef Folder, StringRef Path) {
  std::string Up;
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder), Up += "../") {
    if (Folder == Path)
      return Up.empty() ? "." : Up.substr(0, Up.size() - 1);
    if (std::optional<std::string> Down = pathUnder(Folder, Path))
      return Up + *Down;
  }
  return Path.str();
}

} // namespace cutidy
