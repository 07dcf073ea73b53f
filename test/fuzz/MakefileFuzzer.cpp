#include "test/fuzz/Fuzzing.h"
#include "tool/commands/Makefile.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  if (mayLeaveFolder(Input))
    return;
  write("a", Input);
  if (std::optional<CompileFlags> Flags = Makefile(Input, folder()).flagsFor("a.cu"))
    for (llvm::StringRef Macro : Flags->Macros)
      require(!Macro.contains('\x01'), "nothing unknown becomes a macro");
}
