#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cutidy {

/// A folder of named entries that many processes share. An entry is replaced in one step and
/// carries a checksum, so a reader gets all that some writer wrote, or nothing. No failure to read
/// or write is an error: the cache only saves time.
class DiskCache {
public:
  DiskCache(std::string Folder, uint64_t MaxBytes)
      : Folder(std::move(Folder)), MaxBytes(MaxBytes) {}

  /// The cache that CUTIDY_CACHE_DIR and CUTIDY_CACHE_SIZE describe, by default in the user's cache
  /// folder. Nothing if the folder cannot be made; an error if the size makes no sense.
  static llvm::Expected<std::optional<DiskCache>> fromEnvironment();

  /// Entries of one group can be listed cheaply, however many others there are.
  struct Key {
    std::string Group, Name;
  };

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::StringRef Bytes;
  };
  std::optional<Entry> get(const Key &Where) const;
  bool put(const Key &Where, llvm::StringRef Bytes) const;
  void remove(const Key &Where) const;
  std::vector<std::string> names(llvm::StringRef Group) const;

  /// Runs `Work` while no other process holds the same key, so that they do not all do it.
  void exclusively(const Key &Where, llvm::function_ref<void()> Work) const;

  /// Drops the entries that have gone longest unused until the rest fit the cap.
  void trim() const;
  uint64_t bytesUsed() const;
  uint64_t maxBytes() const { return MaxBytes; }
  const std::string &folder() const { return Folder; }

private:
  std::string pathOf(const Key &Where) const;

  std::string Folder;
  uint64_t MaxBytes;
};

/// Lists of paths shrink twentyfold.
std::string pack(llvm::StringRef Text);
/// Empty if the bytes did not come from pack().
std::string unpack(llvm::StringRef Packed);

/// A name for an entry that stands for these bytes.
std::string digest(llvm::StringRef Bytes);

} // namespace cutidy
