#include "tool/server/Fixes.h"
#include "tool/core/Json.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cutidy::server {

Edit suppression(const Finding &Each, const SourceText &Text) {
  const Location &Where = Each.Where;
  const unsigned Start = Text.offsetOf(Where.Line, 1);
  const StringRef Line = Text.line(Where.Line).rtrim();
  auto Insert = [&](size_t Column, const Twine &Words) {
    return Edit{Where.File, static_cast<unsigned>(Start + Column), 0, Words.str()};
  };

  constexpr StringLiteral List = "// NOLINT(";
  if (size_t At = Line.rfind(List); At != StringRef::npos && !Line.substr(At).contains('"'))
    return Insert(At + List.size(), Each.Check + ", ");
  // The line may end inside a macro, a comment or a raw string. The finding starts at a token.
  StringRef Tail = Line.substr(Where.Column - 1);
  if (Tail.ends_with("\\") || Tail.contains("/*") || Tail.contains("R\""))
    return Insert(Where.Column - 1, "/* NOLINT(" + Each.Check + ") */ ");
  return Insert(Line.size(), " " + List + Each.Check + ")");
}

std::string nameInFile(const Finding &Each) {
  return validUtf8(
      formatv("{0}:{1}: {2} [{3}]", Each.Where.Line, Each.Where.Column, Each.Message, Each.Check)
          .str());
}

std::string copyRuntimeCommand() {
  return "cutidy.copyRuntime." + std::to_string(sys::Process::getProcessId());
}

} // namespace cutidy::server
