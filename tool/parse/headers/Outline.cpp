#include "tool/parse/headers/Outline.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cutidy {

Outline outline(StringRef Text, llvm::DenseSet<StringRef> *Names) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.Digraphs = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());

  Outline Result;
  std::string Directives;
  bool InDirective = false;
  unsigned Braces = 0;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    StringRef Spelling(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
    if (Next.isAtStartOfLine()) {
      InDirective = Next.is(tok::hash);
      if (InDirective)
        Directives += '\n';
      if (InDirective && Braces > 0)
        Result.Nested.insert(Spelling.data() - Text.data());
    }
    if (Names && Next.is(tok::raw_identifier))
      Names->insert(Spelling);
    Result.HasCode |= !InDirective;
    if (InDirective) {
      Directives += Next.hasLeadingSpace() ? " " : "";
      Directives += Spelling;
      if (Braces > 0 && Spelling.starts_with("include"))
        Directives += '{';
    } else if (Next.is(tok::l_brace)) {
      ++Braces;
    } else if (Next.is(tok::r_brace) && Braces > 0) {
      --Braces;
    }
  }
  Result.Directives = llvm::xxh3_64bits(Directives);
  return Result;
}

} // namespace cutidy
