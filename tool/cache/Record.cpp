#include "tool/cache/Record.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy::record {

void write(json::OStream &Out, const std::string &Text) {
  if (json::isUTF8(Text))
    Out.value(StringRef(Text));
  else
    Out.object([&] { Out.attribute("hex", toHex(Text)); });
}

bool read(const json::Value &In, std::string &Text) {
  if (std::optional<StringRef> Plain = In.getAsString()) {
    Text = Plain->str();
    return true;
  }
  const json::Object *Escaped = In.getAsObject();
  std::optional<StringRef> Hex = Escaped ? Escaped->getString("hex") : std::nullopt;
  return Hex && tryGetFromHex(*Hex, Text);
}

} // namespace cutidy::record
