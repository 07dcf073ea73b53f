#include "test/fuzz/Fuzzing.h"
#include "tool/baseline/Baseline.h"

void cutidy::fuzzing::tryInput(llvm::StringRef Input) {
  auto Parse = [](llvm::StringRef Text) {
    return expectedToOptional(Baseline::parse(Text, folder() + "/baseline", folder()));
  };
  std::optional<Baseline> First = Parse(Input);
  if (!First)
    return;
  std::optional<Baseline> Second = Parse(First->text());
  require(Second.has_value(), "what is written can be read");
  require(Second->entries() == First->entries(), "entries survive being written and read");
}
