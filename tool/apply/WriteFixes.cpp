#include "tool/apply/FixRounds.h"
#include "tool/core/Text.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;

namespace cutidy {

bool isReadOnly(StringRef File) {
  // The mode is looked at too, because nothing is read-only to root.
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(File);
  if (!Mode || !sys::fs::is_regular_file(File))
    return false;
  // Replacing a file in one step needs its folder too.
  SmallString<256> Real;
  return !(*Mode & sys::fs::all_write) || !sys::fs::can_write(File) ||
         (!sys::fs::real_path(File, Real) && !sys::fs::can_write(sys::path::parent_path(Real)));
}

static Error checkUnchanged(const std::string &File, StringRef Before) {
  if (isReadOnly(File))
    return failure(displayPath(File) + " is read-only, and was left alone");
  Expected<std::string> Now = readBytes(File);
  if (!Now)
    return Now.takeError();
  if (*Now != Before)
    return failure(displayPath(File) + " changed after it was read, and was left alone");
  return Error::success();
}

/// Writes all of the files or none.
static Error writeTogether(ArrayRef<std::string> Files, const FixOutcome &Outcome) {
  for (const std::string &File : Files)
    if (Error Problem = checkUnchanged(File, Outcome.Before.at(File)))
      return Problem;
  for (auto [Index, File] : enumerate(Files)) {
    Error Problem = writeAtomically(File, Outcome.After.at(File));
    if (!Problem)
      continue;
    for (const std::string &Written : Files.take_front(Index))
      Problem =
          joinErrors(std::move(Problem), writeAtomically(Written, Outcome.Before.at(Written)));
    return Problem;
  }
  return Error::success();
}

Error writeFixes(const FixOutcome &Outcome) {
  EquivalenceClasses<StringRef> Linked;
  for (const AppliedFix &Applied : Outcome.Applied)
    for (const Edit &Span : Applied.FinalSpans)
      Linked.unionSets(Applied.FinalSpans.front().File, Span.File);
  std::map<StringRef, std::vector<std::string>> Groups;
  for (const std::string &File : make_first_range(Outcome.After))
    Groups[Linked.getOrInsertLeaderValue(File)].push_back(File);

  // Ctrl-C between two files would leave half a fix, so it waits.
  sigset_t Interrupts, Previous;
  sigemptyset(&Interrupts);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Interrupts, Signal);
  pthread_sigmask(SIG_BLOCK, &Interrupts, &Previous);
  Error Problems = Error::success();
  for (const std::vector<std::string> &Files : make_second_range(Groups))
    Problems = joinErrors(std::move(Problems), writeTogether(Files, Outcome));
  pthread_sigmask(SIG_SETMASK, &Previous, nullptr);
  return Problems;
}

} // namespace cutidy
