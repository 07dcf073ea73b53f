#include "Tokens.h"
#include "Strings.h"
#include <cctype>

namespace cutidy::verify {

static bool isWordCharacter(unsigned char C) {
  return std::isalnum(C) || C == '_' || C == '$' || C >= 0x80;
}

bool Token::isWord() const { return !Text.empty() && isWordCharacter(Text[0]); }

static size_t lengthThrough(std::string_view Text, std::string_view End, size_t From) {
  size_t At = Text.find(End, From);
  return At == std::string_view::npos ? Text.size() : At + End.size();
}

static size_t spliceLength(std::string_view Text) {
  return beginsWith(Text, "\\\n") ? 2 : beginsWith(Text, "\\\r\n") ? 3 : 0;
}

/// Of the white space, comment or spliced line ending that the text starts with.
static size_t blankLength(std::string_view Text) {
  if (beginsWith(Text, "/*"))
    return lengthThrough(Text, "*/", 2);
  if (beginsWith(Text, "//")) {
    size_t End = 2;
    while (End < Text.size() && Text[End] != '\n')
      End += std::max<size_t>(1, spliceLength(Text.substr(End)));
    return End;
  }
  if (beginsWith(Text, "\xEF\xBB\xBF"))
    return 3;
  return std::isspace(static_cast<unsigned char>(Text[0])) ? 1 : spliceLength(Text);
}

static size_t tokenLength(std::string_view Text) {
  size_t End = 1;
  if (Text[0] == '"' || Text[0] == '\'') {
    // A lone quote, as in prose under "#if 0", ends with its line.
    while (End < Text.size() && Text[End] != Text[0] && Text[End] != '\n')
      End += Text[End] == '\\' ? std::max<size_t>(2, spliceLength(Text.substr(End))) : 1;
    return std::min(Text.size(), End < Text.size() && Text[End] == '\n' ? End : End + 1);
  }
  if (!isWordCharacter(Text[0]))
    return isOneOf(Text.substr(0, 2), {"::", "->", "&&", "||", "==", "!=", "<=", ">="}) ? 2 : 1;
  bool Number = std::isdigit(static_cast<unsigned char>(Text[0]));
  while (End < Text.size() && (isWordCharacter(Text[End]) || (Number && Text[End] == '\'')))
    ++End;
  if (isOneOf(Text.substr(0, End), {"R", "LR", "uR", "UR", "u8R"}) &&
      beginsWith(Text.substr(End), "\"")) {
    size_t Body = lengthThrough(Text, "(", End);
    return lengthThrough(Text, ")" + std::string(Text.substr(End + 1, Body - End - 2)) + "\"",
                         Body);
  }
  return End;
}

static void matchBrackets(std::vector<Token> &Code) {
  std::vector<size_t> Open;
  for (size_t I = 0; I < Code.size(); ++I) {
    Code[I].Parent = Open.empty() ? NoToken : Open.back();
    if (isOneOf(Code[I].Text, {"(", "[", "{"})) {
      Open.push_back(I);
    } else if (isOneOf(Code[I].Text, {")", "]", "}"}) && !Open.empty()) {
      Code[I].Partner = Open.back();
      Code[Open.back()].Partner = I;
      Open.pop_back();
    }
  }
}

TokenList tokenize(std::string_view Text) {
  TokenList List;
  size_t Directive = NoToken;
  for (size_t At = 0; At <= Text.size();) {
    if (Directive != NoToken && (At == Text.size() || Text[At] == '\n')) {
      List.Directives.push_back({Text.substr(Directive, At - Directive), Directive});
      Directive = NoToken;
    }
    if (At == Text.size())
      break;
    if (size_t Blank = blankLength(Text.substr(At))) {
      At += Blank;
      continue;
    }
    size_t Length = tokenLength(Text.substr(At));
    if (Directive == NoToken && Text[At] == '#')
      Directive = At;
    if (Directive == NoToken)
      List.Code.push_back({Text.substr(At, Length), At});
    At += Length;
  }
  matchBrackets(List.Code);
  return List;
}

} // namespace cutidy::verify
