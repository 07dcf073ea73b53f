#include "tool/core/SourceTexts.h"
#include "tool/core/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cutidy {

SourceText::SourceText(std::string Contents) : Bytes(std::move(Contents)), LineStarts{0} {
  // As in Clang, a carriage return on its own ends a line too.
  for (size_t At = 0; At < Bytes.size(); ++At)
    if (Bytes[At] == '\n' || (Bytes[At] == '\r' && Bytes[At + 1] != '\n'))
      LineStarts.push_back(At + 1);
}

StringRef SourceText::line(unsigned Number) const {
  if (Number == 0 || Number > lineCount())
    return "";
  return bytes().substr(LineStarts[Number - 1]).take_until([](char Byte) {
    return Byte == '\n' || Byte == '\r';
  });
}

unsigned SourceText::offsetOf(unsigned Line, unsigned Column) const {
  if (Line == 0 || Column == 0)
    return 0;
  if (Line > lineCount())
    return Bytes.size();
  return std::min<size_t>(LineStarts[Line - 1] + Column - 1, Bytes.size());
}

Location SourceText::locate(StringRef File, unsigned Begin, unsigned End) const {
  Location Where;
  Where.File = File;
  Where.Line = upper_bound(LineStarts, Begin) - LineStarts.begin();
  Where.Column = Begin - LineStarts[Where.Line - 1] + 1;
  Where.LineText = line(Where.Line);
  Where.EndLine = upper_bound(LineStarts, End) - LineStarts.begin();
  Where.EndColumn = End - LineStarts[Where.EndLine - 1] + 1;
  Where.EndLineText = line(Where.EndLine);
  return Where;
}

const SourceText *SourceTexts::get(const std::string &File) {
  auto [Entry, New] = Texts.try_emplace(File);
  if (New) {
    if (auto Buffer = Buffers.find(File); Buffer != Buffers.end())
      Entry->second.emplace(std::move(Buffer->second));
    else if (std::optional<std::string> Bytes = expectedToStdOptional(readBytes(File)))
      Entry->second.emplace(std::move(*Bytes));
  }
  return Entry->second ? &*Entry->second : nullptr;
}

} // namespace cutidy
