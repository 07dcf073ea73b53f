// What a piece of work learned from the file system, and whether all of that still holds.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <optional>
#include <set>
#include <string>

namespace cutidy {

struct FileVersion {
  uint64_t Content = 0; ///< llvm::xxh3_64bits of the bytes.
  /// A hash of the file's size, times and inode, which saves reading it while they stay the same.
  /// 0 if the file was so new that a further write might not have changed them.
  uint64_t Stamp = 0;
};

/// All paths are absolute.
struct Dependencies {
  std::map<std::string, FileVersion> Read;
  std::set<std::string> Present;                ///< Looked for and found, but not read.
  std::set<std::string> Absent;                 ///< Creating one of these may shadow a header.
  std::map<std::string, uint64_t> Listed;       ///< Folders, each with a hash of its names.
  std::map<std::string, std::string> RealPaths; ///< Where symbolic links led.

  /// Where both know a path, this one's knowledge stands.
  void add(Dependencies Other);
};

void fields(auto &Visit, FileVersion &Value) {
  Visit("content", Value.Content);
  Visit("stamp", Value.Stamp);
}

void fields(auto &Visit, Dependencies &Value) {
  Visit("read", Value.Read);
  Visit("present", Value.Present);
  Visit("absent", Value.Absent);
  Visit("listed", Value.Listed);
  Visit("real_paths", Value.RealPaths);
}

/// The disk as seen through an editor's unsaved buffers. Looks at each path once.
class FileState {
public:
  explicit FileState(const std::map<std::string, std::string> &Buffers) : Buffers(Buffers) {}

  bool holds(const Dependencies &Known);
  bool holds(llvm::StringRef Path, const FileVersion &Known);
  /// The unsaved text that stands in for a file, under whatever name the file is reached.
  const std::string *buffer(llvm::StringRef Path);
  uint64_t stamp(llvm::StringRef Path) { return look(Path).Stamp; }
  bool exists(llvm::StringRef Path) { return look(Path).Exists; }

private:
  struct Entry {
    bool Exists = false;
    uint64_t Stamp = 0;
    const std::string *Buffer = nullptr;
    std::optional<uint64_t> Content;
  };
  Entry &look(llvm::StringRef Path);

  const std::map<std::string, std::string> &Buffers;
  std::optional<std::map<llvm::sys::fs::UniqueID, const std::string *>> BuffersByIdentity;
  llvm::StringMap<Entry> Entries;
};

uint64_t hashFolderListing(llvm::StringRef Path);
/// Empty if the path leads nowhere.
std::string resolveLinks(llvm::StringRef Path);

} // namespace cutidy
