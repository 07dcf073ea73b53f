#include "test/fuzz/Fuzzing.h"
#include "tool/commands/Makefile.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  if (mayLeaveFolder(Input))
    return;
  if (std::optional<CompileFlags> Flags = Makefile(Input).flagsFor("a.cu", folder()))
    for (llvm::StringRef Macro : Flags->Macros)
      require(!Macro.contains('\x01'), "nothing unknown becomes a macro");
}
