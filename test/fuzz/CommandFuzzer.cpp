// The input is a command line, then the options files "a" and "b", with '|' between them.

#include "test/fuzz/Fuzzing.h"
#include "tool/commands/Translate.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  if (mayLeaveFolder(Input))
    return;
  auto [Line, Files] = Input.split('|');
  write("a", Files.split('|').first);
  write("b", Files.split('|').second);
  std::optional<Words> Args = expectedToOptional(splitShellWords(Line));
  if (!Args)
    return;
  for (const char *Compiler : {"nvcc", "g++", "ccache"}) {
    Words Command = {Compiler};
    llvm::append_range(Command, *Args);
    std::optional<CompileFlags> Flags = expectedToOptional(readCommand(Command, folder()));
    if (!Flags)
      continue;
    CompileFlags Again;
    require(!errorToBool(addNvccFlags(nvccFlags(*Flags), folder(), Again)), "our flags are valid");
    require(Again.Macros == Flags->Macros, "macros survive being written and read");
    Flags->Lang = Language::Cuda;
    require(clangArgs(*Flags, {}).at(1) == "cuda", "the language comes first");
  }
}
