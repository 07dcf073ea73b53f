// The text that findings refer to.

#pragma once

#include "tool/core/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <map>

namespace cutidy {

/// One file's bytes, with conversions between offsets and lines.
class SourceText {
public:
  explicit SourceText(std::string Contents);

  llvm::StringRef bytes() const { return Bytes; }
  unsigned lineCount() const { return LineStarts.size(); }
  /// Without its ending; empty if there is no such line. Lines count from 1.
  llvm::StringRef line(unsigned Number) const;
  unsigned offsetOf(unsigned Line, unsigned Column) const;
  Location locate(llvm::StringRef File, unsigned Begin, unsigned End) const;

private:
  std::string Bytes;
  std::vector<unsigned> LineStarts;
};

/// Reads each file once.
class SourceTexts {
public:
  /// `Buffers`, by absolute path, stand in for what is on disk.
  explicit SourceTexts(std::map<std::string, std::string> Buffers = {})
      : Buffers(std::move(Buffers)) {}

  /// Null if the file cannot be read.
  const SourceText *get(const std::string &File);

private:
  std::map<std::string, std::string> Buffers;
  std::map<std::string, std::optional<SourceText>> Texts;
};

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

} // namespace cutidy
