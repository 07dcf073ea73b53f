// What the workers of a run would each read and scan for themselves. Their parent does it once, and
// they inherit it. The header is free of Clang.

#pragma once

#include "tool/cache/Dependencies.h"
#include "tool/core/SourceTexts.h"

namespace cutidy {

struct Skeleton;

class SharedHeaders {
public:
  explicit SharedHeaders(const Overlay &Buffers) : State(Buffers) {}

  struct Header {
    std::unique_ptr<llvm::MemoryBuffer> Bytes;
    llvm::vfs::Status Status;
    FileVersion Version;
    std::shared_ptr<const Skeleton> Scanned;
  };

  /// Takes in what this unit and an earlier one have both asked for. A unit's dependencies name the
  /// version that it was given, so a file that changes during the run is noticed by the next one.
  void learn(const Dependencies &OfUnit);

  const Header *find(llvm::StringRef Path) const;
  bool isAbsent(llvm::StringRef Path) const;

private:
  struct Entry {
    unsigned Askers = 0;
    bool IsAbsent = false;
    std::unique_ptr<Header> Read;
  };
  void load(llvm::StringRef Path, Entry &Into);

  FileState State;
  llvm::StringMap<Entry> Entries;
  size_t Bytes = 0;
};

} // namespace cutidy
