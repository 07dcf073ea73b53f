// The two readers of source text that run before Clang does.

#include "test/fuzz/Fuzzing.h"
#include "tool/commands/SourceScan.h"
#include "tool/parse/Respell.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  for (const SourceScan::Include &Line : scanSource(Input.str()).Includes)
    require(Input.contains(Line.Name), "an included name is in the text");
  std::string Result = respellLaunchBrackets(Input).value_or(Input.str());
  require(Result.size() == Input.size(), "the length is kept");
  for (size_t At = 0; At < Input.size(); ++At)
    require(Result[At] == Input[At] || llvm::StringRef("<> \t").contains(Input[At]),
            "only brackets and blanks move");
}
