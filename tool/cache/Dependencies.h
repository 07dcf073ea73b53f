// What a piece of work learned from the file system, and whether all of that still holds.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <optional>
#include <string>

namespace cutidy {

struct FileVersion {
  uint64_t Content = 0; ///< llvm::xxh3_64bits of the bytes.
  /// A hash of the file's size, times and inode, which saves reading it while they stay the same.
  /// 0 if the file was so new that a further write might not have changed them.
  uint64_t Stamp = 0;
};

/// A list of observations about absolute paths. A unit makes thousands, which are stored, passed on
/// and checked on every run, so they are kept as the one string that is stored.
class Dependencies {
public:
  enum class Kind : char {
    Read = 'r',
    Present = 'p', ///< Looked for and found, but not read.
    Absent = 'a',  ///< Creating it may shadow a header.
    Listed = 'l',
    Resolved = 's' ///< Its symbolic links were followed.
  };
  struct Observation {
    Kind What;
    llvm::StringRef Path, Detail;
  };

  void read(llvm::StringRef Path, FileVersion Version);
  void lookedFor(llvm::StringRef Path, bool Found);
  /// These two look at the disk themselves.
  void listed(llvm::StringRef Path);
  void resolved(llvm::StringRef Path);

  void add(const Observation &Seen);
  void add(const Dependencies &Other) { Log += Other.Log; }
  /// Stops at the first observation that fails.
  bool all(llvm::function_ref<bool(const Observation &)> Test) const;

  friend void fields(auto &Visit, Dependencies &Value) { Visit("log", Value.Log); }

private:
  std::string Log;
};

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
    std::string Confirmed; ///< The detail of the last observation of it that held.
  };
  Entry &look(llvm::StringRef Path);

  const std::map<std::string, std::string> &Buffers;
  std::optional<std::map<llvm::sys::fs::UniqueID, const std::string *>> BuffersByIdentity;
  llvm::StringMap<Entry> Entries;
  llvm::StringMap<std::string> RealPaths, Listings;
};

} // namespace cutidy
