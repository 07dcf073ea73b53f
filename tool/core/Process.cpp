#include "tool/core/Process.h"
#include "tool/core/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cutidy {

Expected<std::string> outputOf(ArrayRef<StringRef> Command, unsigned Seconds) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return failure(Command.front() + " is not on PATH");
  SmallString<128> OutFile, ErrFile;
  for (SmallString<128> *File : {&OutFile, &ErrFile})
    if (std::error_code Code = sys::fs::createTemporaryFile("cutidy", "txt", *File))
      return failure("cannot create a temporary file: " + Code.message());
  FileRemover RemoveOut(OutFile), RemoveErr(ErrFile);

  std::string Complaint;
  if (sys::ExecuteAndWait(*Program, Command, std::nullopt, {"", OutFile.str(), ErrFile.str()},
                          Seconds, /*MemoryLimit=*/0, &Complaint) == 0)
    return readBytes(OutFile);
  for (StringRef File : {ErrFile.str(), OutFile.str()})
    if (Complaint.empty())
      Complaint = expectedToStdOptional(readBytes(File)).value_or("");
  return failure(Command.front() + " failed: " + StringRef(Complaint).split('\n').first);
}

std::string shellQuoted(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char Byte) {
        return isAlnum(Byte) || StringRef("+,-./:=@_%").contains(Byte);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

} // namespace cutidy
