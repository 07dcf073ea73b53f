// What the fuzz targets share.

#pragma once

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace cutidy::fuzzing {

/// Each target defines this.
void tryInput(llvm::StringRef Input);

inline void require(bool Holds, const char *Property) {
  if (!Holds)
    llvm::report_fatal_error(Property);
}

/// A folder that lasts as long as the process.
inline const std::string &folder() {
  struct Folder {
    Folder() {
      llvm::SmallString<128> Made;
      require(!llvm::sys::fs::createUniqueDirectory("cutidy-fuzz", Made), "a folder can be made");
      Path = Made.str();
    }
    ~Folder() { require(!llvm::sys::fs::remove_directories(Path), "the folder can be removed"); }
    std::string Path;
  };
  static const Folder Only;
  return Only.Path;
}

inline std::string write(const char *Name, llvm::StringRef Text) {
  std::string Path = folder() + "/" + Name;
  std::error_code Failure;
  llvm::raw_fd_ostream(Path, Failure) << Text;
  return Path;
}

/// Whether the text could name a file outside the folder.
inline bool mayLeaveFolder(llvm::StringRef Text) {
  return Text.contains('/') || Text.contains_insensitive("\\u002f");
}

} // namespace cutidy::fuzzing

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  cutidy::fuzzing::tryInput({Data, Size});
  return 0;
}
