#include "tool/parse/SharedHeaders.h"
#include "tool/parse/Skeleton.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cutidy {

/// Each worker's memory counts them, and each fork copies their page tables.
static constexpr size_t MostBytes = 48 << 20;

void SharedHeaders::learn(const Dependencies &OfUnit) {
  StringSet<> Counted;
  OfUnit.all([&](const Dependencies::Observation &Seen) {
    if (Seen.What != Dependencies::Kind::Read && Seen.What != Dependencies::Kind::Absent)
      return true;
    Entry &Known = Entries[Seen.Path];
    if (Known.Askers == 2 || !Counted.insert(Seen.Path).second)
      return true;
    if (++Known.Askers == 2)
      load(Seen.Path, Known);
    return true;
  });
}

void SharedHeaders::load(StringRef Path, Entry &Into) {
  if (State.buffer(Path) || Bytes > MostBytes)
    return;
  // The stamp is taken first, so that a write during the read cannot hide behind it.
  const uint64_t Stamp = State.stamp(Path);
  const ErrorOr<vfs::Status> Status = vfs::getRealFileSystem()->status(Path);
  Into.IsAbsent = Status.getError() == std::errc::no_such_file_or_directory;
  if (!Status || !Status->isRegularFile())
    return;
  auto Text = MemoryBuffer::getFile(Path, false, true, /*IsVolatile=*/true);
  if (!Text)
    return;
  const StringRef Source = (*Text)->getBuffer();
  Bytes += Source.size();
  auto Scanned = std::make_shared<Skeleton>(Source);
  Scanned->listWords();
  Into.Read = std::make_unique<Header>(
      Header{std::move(*Text), *Status, {xxh3_64bits(Source), Stamp}, std::move(Scanned)});
}

const SharedHeaders::Header *SharedHeaders::find(StringRef Path) const {
  const auto Known = Entries.find(Path);
  return Known == Entries.end() ? nullptr : Known->second.Read.get();
}

bool SharedHeaders::isAbsent(StringRef Path) const {
  const auto Known = Entries.find(Path);
  return Known != Entries.end() && Known->second.IsAbsent;
}

} // namespace cutidy
