#include "tool/commands/SourceScan.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cutidy {

static bool isApiName(StringRef Name) {
  return (Name.consume_front("cuda") || Name.consume_front("cudpp")) && !Name.empty() &&
         llvm::isUpper(Name[0]);
}

SourceScan scanSource(const std::string &Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = Language.CUDA = true;
  Language.LineComment = Language.RawStringLiterals = true;
  const char *Start = Text.c_str();
  Lexer Raw(SourceLocation(), Language, Start, Start, Start + Text.size());

  SourceScan Scan;
  int Depth = 0;
  bool AtFirstDirective = true, InDirective = false, AfterHash = false;
  StringRef Previous;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    StringRef Word = Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (AfterHash && Word == "include") {
      StringRef Rest = StringRef(Raw.getBufferLocation()).ltrim(" \t");
      if (bool Angled = Rest.starts_with("<"); Angled || Rest.starts_with("\""))
        Scan.Includes.push_back(
            {Rest.slice(1, Rest.find_first_of(">\"\n", 1)).str(), Angled, Depth > 0});
    } else if (AfterHash && Word.starts_with("if")) {
      Depth += !(AtFirstDirective && Word == "ifndef");
    } else if (AfterHash && Word == "endif") {
      Depth = std::max(0, Depth - 1);
    }
    AtFirstDirective &= !AfterHash || Word == "pragma";
    AfterHash = Next.isAtStartOfLine() && Next.is(tok::hash);

    bool IsLaunch = Next.is(tok::lesslessless) && Previous != "operator";
    Scan.HasCudaSyntax |= Depth == 0 && !InDirective && (IsLaunch || Word == "__global__");
    Scan.CallsCudaApi |= (Next.is(tok::l_paren) && isApiName(Previous)) ||
                         (Next.is(tok::coloncolon) && (Previous == "thrust" || Previous == "cub"));
    Previous = Word;
  }
  return Scan;
}

} // namespace cutidy
