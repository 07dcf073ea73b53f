// Just enough of C++'s lexical structure to find where a statement starts. It works on a version
// of a file that may exist only on the GPU machine, where there is no Clang.

#pragma once

#include <string_view>
#include <vector>

namespace cutidy::verify {

inline constexpr size_t NoToken = -1;

struct Token {
  std::string_view Text;
  size_t Offset = 0;
  size_t Parent = NoToken;  ///< The bracket around it. For a closing bracket, its partner.
  size_t Partner = NoToken; ///< For a bracket, the one that matches it.

  bool isWord() const;
};

struct TokenList {
  std::vector<Token> Code;
  std::vector<Token> Directives; ///< Each whole directive is one token.
};

TokenList tokenize(std::string_view Text);

} // namespace cutidy::verify
