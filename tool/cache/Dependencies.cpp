#include "tool/cache/Dependencies.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace cutidy {

void Dependencies::add(Dependencies Other) {
  Read.merge(Other.Read);
  Present.merge(Other.Present);
  Absent.merge(Other.Absent);
  Listed.merge(Other.Listed);
  RealPaths.merge(Other.RealPaths);
}

// LLVM's file status has no change time, the one time that `cp -p` and `touch` cannot set back.
static uint64_t stampOf(const struct stat &Status) {
  constexpr time_t CoarsestClockSeconds = 2;
  if (std::max(Status.st_ctime, Status.st_mtime) + CoarsestClockSeconds >= std::time(nullptr))
    return 0;
  const int64_t Fields[] = {Status.st_size,        static_cast<int64_t>(Status.st_ino),
                            Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec,
                            Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec};
  return xxh3_64bits(StringRef(reinterpret_cast<const char *>(Fields), sizeof(Fields)));
}

FileState::Entry &FileState::look(StringRef Path) {
  auto [It, IsNew] = Entries.try_emplace(Path);
  Entry &File = It->second;
  if (!IsNew)
    return File;
  if (!BuffersByIdentity) {
    BuffersByIdentity.emplace();
    for (const auto &[Name, Text] : Buffers)
      if (sys::fs::UniqueID Identity; !sys::fs::getUniqueID(Name, Identity))
        BuffersByIdentity->emplace(Identity, &Text);
  }
  struct stat Status;
  if (::stat(It->getKeyData(), &Status) == 0) {
    File.Exists = true;
    auto Unsaved = BuffersByIdentity->find({Status.st_dev, Status.st_ino});
    if (Unsaved != BuffersByIdentity->end())
      File.Buffer = Unsaved->second;
    else
      File.Stamp = stampOf(Status);
  } else if (!Buffers.empty()) {
    SmallString<256> Plain(Path);
    sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
    if (auto Unsaved = Buffers.find(Plain.str().str()); Unsaved != Buffers.end()) {
      File.Exists = true;
      File.Buffer = &Unsaved->second;
    }
  }
  return File;
}

const std::string *FileState::buffer(StringRef Path) {
  return Buffers.empty() ? nullptr : look(Path).Buffer;
}

bool FileState::holds(StringRef Path, const FileVersion &Known) {
  Entry &File = look(Path);
  if (Known.Stamp != 0 && Known.Stamp == File.Stamp)
    return true;
  if (!File.Content) {
    if (File.Buffer)
      File.Content = xxh3_64bits(*File.Buffer);
    else if (!sys::fs::is_regular_file(Path))
      return false;
    else if (auto Bytes = MemoryBuffer::getFile(Path, false, false, /*IsVolatile=*/true))
      File.Content = xxh3_64bits((*Bytes)->getBuffer());
  }
  return File.Content == Known.Content;
}

bool FileState::holds(const Dependencies &Known) {
  auto Exists = [&](const std::string &Path) { return exists(Path); };
  return all_of(Known.Read, [&](const auto &File) { return holds(File.first, File.second); }) &&
         none_of(Known.Absent, Exists) && all_of(Known.Present, Exists) &&
         all_of(
             Known.Listed,
             [](const auto &Folder) { return hashFolderListing(Folder.first) == Folder.second; }) &&
         all_of(Known.RealPaths,
                [](const auto &Link) { return resolveLinks(Link.first) == Link.second; });
}

uint64_t hashFolderListing(StringRef Path) {
  uint64_t Hash = 0;
  std::error_code Error;
  for (sys::fs::directory_iterator It(Path, Error), End; !Error && It != End; It.increment(Error))
    Hash += xxh3_64bits(sys::path::filename(It->path()));
  return Hash;
}

std::string resolveLinks(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? "" : Real.str().str();
}

} // namespace cutidy
