#include "tool/cache/DiskCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace cutidy {

// The user may name a folder that holds other things, so the cache keeps to a folder of its own
// inside it, and deletes only files with its own endings.
constexpr StringLiteral Layout = "cutidy-1";
constexpr StringLiteral EntryEnding = ".entry", PartEnding = ".part", LockEnding = ".lock";
constexpr size_t ChecksumBytes = 8, LengthBytes = 8;

static std::optional<uint64_t> parseSize(StringRef Text) {
  std::string Upper = Text.upper();
  StringRef Rest = Upper;
  uint64_t Number = 0;
  if (Rest.consumeInteger(10, Number) || Number == 0)
    return std::nullopt;
  if (!Rest.consume_back("IB"))
    Rest.consume_back("B");
  size_t Unit = Rest.size() == 1 ? StringRef("KMGT").find(Rest[0]) : StringRef::npos;
  if (Unit == StringRef::npos)
    return std::nullopt;
  return SaturatingMultiply(Number, uint64_t{1} << (10 * (Unit + 1)));
}

Expected<std::optional<DiskCache>> DiskCache::fromEnvironment() {
  std::string Size = sys::Process::GetEnv("CUTIDY_CACHE_SIZE").value_or("");
  std::optional<uint64_t> MaxBytes = parseSize(Size.empty() ? "2G" : Size);
  if (!MaxBytes)
    return createStringError("CUTIDY_CACHE_SIZE is '" + Size + "'; give a size such as 500M or 4G");

  SmallString<256> Folder(sys::Process::GetEnv("CUTIDY_CACHE_DIR").value_or(""));
  if (Folder.empty()) {
    if (!sys::path::cache_directory(Folder))
      return std::nullopt;
    sys::path::append(Folder, "cutidy");
  }
  sys::path::append(Folder, Layout);
  if (sys::fs::make_absolute(Folder) || sys::fs::create_directories(Folder) ||
      !sys::fs::is_directory(Folder))
    return std::nullopt;
  return DiskCache(Folder.str().str(), *MaxBytes);
}

std::string DiskCache::pathOf(const Key &Where) const {
  return (Folder + "/" + Where.Group + "/" + Where.Name + EntryEnding).str();
}

std::optional<DiskCache::Entry> DiskCache::get(const Key &Where) const {
  std::string Path = pathOf(Where);
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  StringRef All = (*File)->getBuffer(), Bytes = All.substr(ChecksumBytes);
  if (All.size() < ChecksumBytes || support::endian::read64le(All.data()) != xxh3_64bits(Bytes)) {
    remove(Where);
    return std::nullopt;
  }
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0); // Marks it as used.
  return Entry{std::move(*File), Bytes};
}

bool DiskCache::put(const Key &Where, StringRef Bytes) const {
  std::string Path = pathOf(Where);
  SmallString<256> Part;
  int Descriptor = -1;
  if (Bytes.size() > MaxBytes || sys::fs::create_directories(sys::path::parent_path(Path)) ||
      sys::fs::createUniqueFile(Path + "-%%%%%%%%" + PartEnding, Descriptor, Part))
    return false;
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  support::endian::write(Out, xxh3_64bits(Bytes), endianness::little);
  Out << Bytes;
  Out.close();
  bool Stored = !Out.has_error() && !sys::fs::rename(Part, Path);
  Out.clear_error();
  if (!Stored)
    std::ignore = sys::fs::remove(Part);
  return Stored;
}

void DiskCache::remove(const Key &Where) const { std::ignore = sys::fs::remove(pathOf(Where)); }

std::vector<std::string> DiskCache::names(StringRef Group) const {
  std::vector<std::string> Names;
  std::error_code Error;
  for (sys::fs::directory_iterator It(Folder + "/" + Group, Error), End; !Error && It != End;
       It.increment(Error))
    if (StringRef Name = sys::path::filename(It->path()); Name.consume_back(EntryEnding))
      Names.push_back(Name.str());
  sort(Names);
  return Names;
}

void DiskCache::exclusively(const Key &Where, function_ref<void()> Work) const {
  // The kernel drops the lock of a process that is killed. Without a lock, work is only repeated.
  std::string Path = pathOf(Where) + LockEnding.str();
  std::ignore = sys::fs::create_directories(sys::path::parent_path(Path));
  int Lock = open(Path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (Lock >= 0)
    flock(Lock, LOCK_EX);
  Work();
  if (Lock >= 0) {
    unlink(Path.c_str());
    close(Lock);
  }
}

namespace {
struct StoredFile {
  sys::TimePoint<> Used;
  uint64_t Bytes;
  std::string Path;
};
} // namespace

static std::vector<StoredFile> filesIn(StringRef Folder) {
  std::vector<StoredFile> Files;
  std::error_code Error;
  for (sys::fs::recursive_directory_iterator It(Folder, Error, /*follow_symlinks=*/false), End;
       !Error && It != End; It.increment(Error))
    if (is_contained({EntryEnding, PartEnding, LockEnding}, sys::path::extension(It->path())))
      if (ErrorOr<sys::fs::basic_file_status> Status = It->status())
        Files.push_back({Status->getLastModificationTime(), Status->getSize(), It->path()});
  return Files;
}

uint64_t DiskCache::bytesUsed() const {
  uint64_t Total = 0;
  for (const StoredFile &File : filesIn(Folder))
    Total += File.Bytes;
  return Total;
}

void DiskCache::trim() const {
  std::vector<StoredFile> Files = filesIn(Folder);
  sort(Files, [](const StoredFile &A, const StoredFile &B) { return A.Used > B.Used; });
  uint64_t Kept = 0;
  for (const StoredFile &File : Files) {
    bool LeftByKilledRun = !StringRef(File.Path).ends_with(EntryEnding) &&
                           File.Used + minutes(10) < system_clock::now();
    if (LeftByKilledRun || Kept + File.Bytes > MaxBytes)
      std::ignore = sys::fs::remove(File.Path);
    else
      Kept += File.Bytes;
  }
}

std::string pack(StringRef Text) {
  if (!compression::zstd::isAvailable())
    return Text.str();
  SmallVector<uint8_t, 0> Packed;
  compression::zstd::compress(arrayRefFromStringRef(Text), Packed, /*Level=*/1);
  Packed.insert(Packed.begin(), LengthBytes, 0);
  support::endian::write64le(Packed.data(), Text.size());
  return toStringRef(Packed).str();
}

std::string unpack(StringRef Packed) {
  constexpr size_t Longest = size_t{1} << 30;
  if (!compression::zstd::isAvailable())
    return Packed.str();
  size_t Length = Packed.size() < LengthBytes ? 0 : support::endian::read64le(Packed.data());
  if (Length == 0 || Length > Longest)
    return "";
  std::string Text(Length, '\0');
  if (errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Packed.substr(LengthBytes)),
                                                reinterpret_cast<uint8_t *>(Text.data()), Length)))
    return "";
  return Text;
}

std::string digest(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

} // namespace cutidy
