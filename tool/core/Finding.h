// A finding as plain data, free of Clang: what workers produce, caches store and reports print.

#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cutidy {

/// A stretch of a file. Lines and columns count from 1; columns and offsets are bytes.
struct Location {
  std::string File; ///< Absolute, with no "." or "..".
  unsigned Line = 0, Column = 0;
  unsigned EndLine = 0, EndColumn = 0; ///< One past the last byte.
  std::string LineText;                ///< The bytes of the first line, without its ending.
  std::string EndLineText;             ///< The same for the last line.

  bool operator==(const Location &) const = default;
};

struct Edit {
  std::string File;
  unsigned Offset = 0, Length = 0;
  std::string Text;

  bool operator==(const Edit &) const = default;
};

/// Applied whole or not at all. Fixes may share identical edits, such as an added include, which
/// are then applied once.
struct Fix {
  std::string Title;
  bool Safe = false;
  std::vector<Edit> Edits;

  bool operator==(const Fix &) const = default;
};

struct Note {
  Location Where;
  std::string Message;

  bool operator==(const Note &) const = default;
};

enum class Severity { Note, Warning, Error };

struct Finding {
  std::string Check;
  std::string Message;
  Severity Level = Severity::Warning;
  Location Where;
  std::vector<Note> Notes; ///< The history of the pointer or number, oldest first, then advice.
  std::optional<Fix> Repair;

  bool operator==(const Finding &) const = default;
};

} // namespace cutidy
