#include "checks/fixes/Includes.h"
#include "checks/fixes/Directives.h"
#include "checks/fixes/Source.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cutidy {

/// Below a licence, but above a comment that touches the first declaration.
static size_t topOfCode(StringRef Text, const LangOptions &Language) {
  size_t At = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0, LastEnd = At;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  Raw.SetCommentRetentionState(true);
  Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    size_t End = Raw.getBufferLocation() - Text.begin();
    if (StringRef Gap = Text.slice(LastEnd, End - Next.getLength()); Gap.count('\n') > 1)
      At = LastEnd + Gap.rfind('\n') + 1;
    LastEnd = End;
  } while (Next.is(tok::comment));
  return At;
}

IncludeSite::IncludeSite(SourceLocation NeededAt, ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  NeededAt = SM.getExpansionLoc(NeededAt);
  ArrayRef<Directive> Before = directivesBefore(NeededAt, AST);

  const Directive *Best = nullptr;
  auto Rank = [](const Directive &D) {
    bool Includes = D.Name == "include";
    return std::tuple(D.Conditions.size(), Includes, Includes && D.Argument.starts_with("<"));
  };
  for (const Directive &D : Before) {
    if (ArrayRef(Before.back().Conditions).take_front(D.Conditions.size()) !=
        ArrayRef(D.Conditions))
      continue;
    if (D.Name == "include" && D.Argument.size() > 2)
      Included.push_back(StringRef(D.Argument).drop_front().drop_back());
    if (D.IsOpening && (!Best || Rank(D) >= Rank(*Best)))
      Best = &D;
  }
  FileID File = SM.getFileID(NeededAt);
  StringRef Text = SM.getBufferData(File);
  Where = SM.getComposedLoc(File, Best ? Text.find('\n', Best->End) + 1
                                       : topOfCode(Text, AST.getLangOpts()));
}

bool IncludeSite::has(StringRef Header) const {
  StringRef Name = Header.drop_front().drop_back();
  return any_of(Included, [&](StringRef Written) {
    // <cstdio> serves for <stdio.h>.
    return Written == Name ||
           (Name.ends_with(".h") && Written.consume_front("c") && Written == Name.drop_back(2));
  });
}

} // namespace cutidy
