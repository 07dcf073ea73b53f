#pragma once

#include "tool/cache/Dependencies.h"
#include "tool/core/Paths.h"
#include "tool/core/SourceTexts.h"
#include "tool/parse/SharedHeaders.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

namespace cutidy {

/// The files as Clang is to see them for one unit: unsaved buffers over the disk, with launch
/// brackets and line endings respelled. Each file is read once, so all passes see the same text,
/// and every question that Clang asks is recorded.
class UnitFiles : public llvm::vfs::ProxyFileSystem {
public:
  UnitFiles(llvm::StringRef Directory, const Overlay &Buffers, const SharedHeaders *Shared);

  struct Text {
    std::unique_ptr<llvm::MemoryBuffer> Storage;
    llvm::StringRef Original;
    std::optional<std::string> Respelled;
    uint64_t Hash = 0; ///< Of the original.
    llvm::vfs::Status Status;
    bool Mounted = false;
    mutable std::shared_ptr<const Skeleton> Scanned;

    llvm::StringRef forClang() const { return Respelled ? *Respelled : Original; }
    const Skeleton &skeleton() const;
  };
  llvm::ErrorOr<const Text &> read(const llvm::Twine &Path);

  /// Adds a file that is not on disk, and on which no result depends.
  void mount(const std::string &Path, std::unique_ptr<llvm::MemoryBuffer> Storage,
             llvm::StringRef Bytes);
  void mount(const std::string &Path, llvm::StringRef Source);
  bool isMounted(llvm::StringRef Path) const { return Texts.contains(Path); }

  /// The name that reports use: absolute, with no "." or "..".
  std::string reportedName(llvm::StringRef Path) const { return absoluteFrom(Directory, Path); }
  std::string absolute(const llvm::Twine &Path) const;

  /// Spares the files under a folder of the toolkit's or the compiler's the search for brackets.
  void addLibrary(llvm::StringRef Folder) { Libraries.push_back(absolute(Folder) + "/"); }

  /// The paths that were looked for in vain, and that end in one of these names.
  std::set<std::string> missing(const llvm::StringSet<> &Names) const;

  FileState &state() { return State; }
  Dependencies &inputs() { return Inputs; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return status(Path).operator bool(); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Path, std::error_code &Error) override;
  std::error_code getRealPath(const llvm::Twine &Path, llvm::SmallVectorImpl<char> &Real) override;

private:
  void lookedFor(llvm::StringRef Path, bool Found);
  llvm::ErrorOr<llvm::vfs::Status> statusOnDisk(const std::string &Path);

  std::string Directory;
  const SharedHeaders *Shared; ///< May be null.
  FileState State;
  Dependencies Inputs;
  llvm::StringSet<> LookedFor;
  llvm::StringMap<Text> Texts;
  std::vector<std::string> Libraries;
};

} // namespace cutidy
