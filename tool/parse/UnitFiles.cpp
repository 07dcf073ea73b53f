#include "tool/parse/UnitFiles.h"
#include "tool/core/Runtime.h"
#include "tool/parse/Respell.h"
#include "tool/parse/Skeleton.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cutidy {
namespace {

class OpenText : public vfs::File {
public:
  OpenText(vfs::Status Status, StringRef Bytes) : Status(std::move(Status)), Bytes(Bytes) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t, bool NeedsNull,
                                                   bool) override {
    return MemoryBuffer::getMemBuffer(Bytes, Name.str(), NeedsNull);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  StringRef Bytes;
};

vfs::Status fileStatus(StringRef Path, sys::fs::UniqueID Identity, size_t Bytes) {
  return {Path, Identity, {}, 0, 0, Bytes, sys::fs::file_type::regular_file, sys::fs::all_read};
}

/// A project's copy of the runtime is a library like the installed one, however it is included. The
/// pragma takes the place of the comment on the first line, so that nothing moves.
std::optional<std::string> asSystemHeader(StringRef Text) {
  constexpr StringLiteral Pragma = "#pragma GCC system_header//";
  if (!Text.starts_with("//") || Text.find_first_of("\r\n") < Pragma.size())
    return std::nullopt;
  return (Pragma + Text.substr(Pragma.size())).str();
}

} // namespace

const Skeleton &UnitFiles::Text::skeleton() const {
  if (!Scanned)
    Scanned = std::make_shared<Skeleton>(forClang());
  return *Scanned;
}

UnitFiles::UnitFiles(StringRef Directory, const Overlay &Buffers, const SharedHeaders *Shared)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Directory(Directory), Shared(Shared),
      State(Buffers) {
  // A build folder that is gone matters only if a relative path is used, which then is not found.
  std::ignore = setCurrentWorkingDirectory(Directory);
}

std::string UnitFiles::absolute(const Twine &Path) const {
  SmallString<256> Full;
  Path.toVector(Full);
  sys::path::make_absolute(Directory, Full);
  sys::path::remove_dots(Full);
  return Full.str().str();
}

void UnitFiles::lookedFor(StringRef Path, bool Found) {
  if (LookedFor.insert(Path).second)
    Inputs.lookedFor(Path, Found);
}

ErrorOr<vfs::Status> UnitFiles::statusOnDisk(const std::string &Path) {
  if (const SharedHeaders::Header *Known = Shared ? Shared->find(Path) : nullptr)
    return Known->Status;
  if (Shared && Shared->isAbsent(Path)) {
    lookedFor(Path, false);
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  if (const std::string *Unsaved = State.buffer(Path))
    return fileStatus(Path, Status ? Status->getUniqueID() : vfs::getNextVirtualUniqueID(),
                      Unsaved->size());
  if (!Status)
    lookedFor(Path, false);
  return Status;
}

ErrorOr<const UnitFiles::Text &> UnitFiles::read(const Twine &Path) {
  std::string Full = absolute(Path);
  if (auto Known = Texts.find(Full); Known != Texts.end())
    return Known->second;
  ErrorOr<vfs::Status> Status = statusOnDisk(Full);
  if (!Status)
    return Status.getError();
  if (Status->isDirectory()) {
    lookedFor(Full, true);
    return std::make_error_code(std::errc::is_a_directory);
  }

  const SharedHeaders::Header *Inherited = Shared ? Shared->find(Full) : nullptr;
  // The stamp is taken first, so that a write during the read cannot hide behind it.
  uint64_t Stamp = Inherited ? Inherited->Version.Stamp : State.stamp(Full);
  Text File;
  if (Inherited) {
    File.Original = Inherited->Bytes->getBuffer();
  } else if (const std::string *Unsaved = State.buffer(Full)) {
    File.Original = *Unsaved;
  } else if (auto Bytes = MemoryBuffer::getFile(Full, false, true, /*IsVolatile=*/true)) {
    File.Storage = std::move(*Bytes);
    File.Original = File.Storage->getBuffer();
  } else {
    Inputs.read(Full, {}); // Never holds, so an unreadable file is tried again.
    return Bytes.getError();
  }
  StringRef Bytes = File.Original;
  File.Hash = Inherited ? Inherited->Version.Content : xxh3_64bits(Bytes);
  if (isCopiedRuntimeHeader(Full)) {
    File.Respelled = asSystemHeader(Bytes);
  } else if (none_of(Libraries,
                     [&](const std::string &Folder) { return Full.starts_with(Folder); })) {
    File.Respelled = respellLineEndings(Bytes);
    if (std::optional<std::string> Joined = respellLaunchBrackets(File.forClang()))
      File.Respelled = std::move(Joined);
  }
  if (Inherited && !File.Respelled)
    File.Scanned = Inherited->Scanned;
  File.Status = vfs::Status::copyWithNewSize(*Status, Bytes.size());
  Inputs.read(Full, {File.Hash, Stamp});
  return Texts.try_emplace(Full, std::move(File)).first->second;
}

void UnitFiles::mount(const std::string &Path, std::unique_ptr<MemoryBuffer> Storage,
                      StringRef Bytes) {
  Texts[Path] = {std::move(Storage),
                 Bytes,
                 std::nullopt,
                 0,
                 fileStatus(Path, vfs::getNextVirtualUniqueID(), Bytes.size()),
                 /*Mounted=*/true};
}

void UnitFiles::mount(const std::string &Path, StringRef Source) {
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Source);
  const StringRef Bytes = Copy->getBuffer();
  mount(Path, std::move(Copy), Bytes);
}

std::set<std::string> UnitFiles::missing(const StringSet<> &Names) const {
  std::set<std::string> Paths;
  Inputs.all([&](const Dependencies::Observation &Seen) {
    if (Seen.What == Dependencies::Kind::Absent && Names.contains(sys::path::filename(Seen.Path)))
      Paths.insert(Seen.Path.str());
    return true;
  });
  return Paths;
}

ErrorOr<vfs::Status> UnitFiles::status(const Twine &Path) {
  std::string Full = absolute(Path);
  if (auto Known = Texts.find(Full); Known != Texts.end())
    return vfs::Status::copyWithNewName(Known->second.Status, Path);
  ErrorOr<vfs::Status> Status = statusOnDisk(Full);
  if (!Status)
    return Status;
  lookedFor(Full, true);
  return vfs::Status::copyWithNewName(*Status, Path);
}

ErrorOr<std::unique_ptr<vfs::File>> UnitFiles::openFileForRead(const Twine &Path) {
  ErrorOr<const Text &> File = read(Path);
  if (!File)
    return File.getError();
  return std::make_unique<OpenText>(vfs::Status::copyWithNewName(File->Status, Path),
                                    File->forClang());
}

vfs::directory_iterator UnitFiles::dir_begin(const Twine &Path, std::error_code &Error) {
  Inputs.listed(absolute(Path));
  return ProxyFileSystem::dir_begin(Path, Error);
}

std::error_code UnitFiles::getRealPath(const Twine &Path, SmallVectorImpl<char> &Real) {
  std::string Full = absolute(Path);
  Inputs.resolved(Full);
  return ProxyFileSystem::getRealPath(Full, Real);
}

} // namespace cutidy
