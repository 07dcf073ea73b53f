#include "tool/core/Json.h"
#include "tool/core/Text.h"

using namespace llvm;

namespace cutidy {

Expected<json::Value> parseJson(StringRef Text) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Byte = Text[At];
    if (Byte == '"')
      InString = !InString;
    else if (InString)
      At += Byte == '\\';
    else if (Byte == ']' || Byte == '}')
      --Depth;
    else if ((Byte == '[' || Byte == '{') && ++Depth > MaxDepth)
      return failure("it nests deeper than the limit of " + Twine(MaxDepth) + " levels");
  }
  return json::parse(Text);
}

Expected<json::Value> parseVersionedJson(StringRef Text, StringRef Kind) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return failure("not a " + Kind + ": " + toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  std::optional<int64_t> Version = Top ? Top->getInteger("version") : std::nullopt;
  if (!Version)
    return failure("not a " + Kind + ": it has no \"version\" number");
  if (*Version != 1)
    return failure("a " + Kind + " of version " + Twine(*Version) +
                   ", and this cutidy reads version 1");
  return Parsed;
}

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace cutidy
