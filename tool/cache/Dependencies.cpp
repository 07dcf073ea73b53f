#include "tool/cache/Dependencies.h"
#include "tool/core/Paths.h"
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

static std::string namesIn(StringRef Folder) {
  uint64_t Hash = 0;
  std::error_code Error;
  for (sys::fs::directory_iterator It(Folder, Error), End; !Error && It != End; It.increment(Error))
    Hash += xxh3_64bits(sys::path::filename(It->path()));
  return utohexstr(Hash);
}

void Dependencies::add(const Observation &Seen) {
  Log += static_cast<char>(Seen.What);
  (Log += Seen.Path) += '\0';
  (Log += Seen.Detail) += '\0';
}

void Dependencies::read(StringRef Path, FileVersion Version) {
  add({Kind::Read, Path, utohexstr(Version.Content) + " " + utohexstr(Version.Stamp)});
}

void Dependencies::lookedFor(StringRef Path, bool Found) {
  add({Found ? Kind::Present : Kind::Absent, Path, ""});
}

void Dependencies::listed(StringRef Path) { add({Kind::Listed, Path, namesIn(Path)}); }

void Dependencies::resolved(StringRef Path) { add({Kind::Resolved, Path, realPath(Path)}); }

bool Dependencies::all(function_ref<bool(const Observation &)> Test) const {
  for (StringRef Rest = Log; !Rest.empty();) {
    Observation Seen{static_cast<Kind>(Rest.front())};
    std::tie(Seen.Path, Rest) = Rest.drop_front().split('\0');
    std::tie(Seen.Detail, Rest) = Rest.split('\0');
    if (!Test(Seen))
      return false;
  }
  return true;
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
  return Known.all([&](const Dependencies::Observation &Seen) {
    switch (Seen.What) {
    case Dependencies::Kind::Read: {
      // Most units of a project have read the same version of the same headers.
      std::string &Confirmed = look(Seen.Path).Confirmed;
      if (!Confirmed.empty() && Confirmed == Seen.Detail)
        return true;
      auto [Content, Stamp] = Seen.Detail.split(' ');
      FileVersion Version;
      if (Content.getAsInteger(16, Version.Content) || Stamp.getAsInteger(16, Version.Stamp) ||
          !holds(Seen.Path, Version))
        return false;
      Confirmed = Seen.Detail;
      return true;
    }
    case Dependencies::Kind::Present:
      return exists(Seen.Path);
    case Dependencies::Kind::Absent:
      return !exists(Seen.Path);
    case Dependencies::Kind::Listed: {
      std::string &Names = Listings[Seen.Path];
      if (Names.empty())
        Names = namesIn(Seen.Path);
      return Names == Seen.Detail;
    }
    case Dependencies::Kind::Resolved:
      std::string &Real = RealPaths[Seen.Path];
      if (Real.empty())
        Real = realPath(Seen.Path);
      return Real == Seen.Detail;
    }
    return false;
  });
}

} // namespace cutidy
