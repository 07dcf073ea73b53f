#include "checks/fixes/Includes.h"
#include "checks/fixes/Source.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace cutidy {
namespace {

struct Directive {
  StringRef Name;
  std::string Argument; ///< Without blanks.
  size_t End = 0;       ///< Of its last token or comment.
  bool IsOpening;       ///< No code comes before it.
  /// The open #if branches after it, by their text, so that a repeated condition compares equal.
  std::vector<std::string> Conditions;
};

struct Directives {
  std::vector<Directive> All;
  size_t FirstToken = StringRef::npos;
};

Directives readDirectives(StringRef Text) {
  Directives Read;
  bool InDirective = false, SawCode = false, AtLineStart = true;
  forEachToken(Text, [&](const Token &T, StringRef Spelling) {
    size_t Offset = Spelling.data() - Text.data();
    if (T.isAtStartOfLine())
      InDirective = false, AtLineStart = true;
    if (InDirective)
      Read.All.back().End = Offset + Spelling.size();
    if (T.is(tok::comment))
      return;
    Read.FirstToken = std::min(Read.FirstToken, Offset);
    if (std::exchange(AtLineStart, false) && T.is(tok::hash)) {
      Read.All.push_back({"", "", Offset + 1, !SawCode, {}});
      InDirective = true;
    } else if (!InDirective) {
      SawCode = true;
    } else if (Read.All.back().Name.empty()) {
      Read.All.back().Name = Spelling;
    } else {
      Read.All.back().Argument += Spelling;
    }
  });

  std::vector<std::string> Open;
  for (Directive &D : Read.All) {
    if (D.Name.starts_with("if"))
      Open.push_back(D.Name.str() + D.Argument);
    else if (D.Name.starts_with("el") && !Open.empty())
      Open.back() += D.Name.str() + D.Argument;
    else if (D.Name == "endif" && !Open.empty())
      Open.pop_back();
    D.Conditions = Open;
  }
  return Read;
}

} // namespace

IncludeSite::IncludeSite(SourceLocation NeededAt, const SourceManager &SM) {
  auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(NeededAt));
  StringRef Text = SM.getBufferData(File);
  Directives Read = readDirectives(Text.take_front(Offset));

  const Directive *Best = nullptr;
  auto Rank = [](const Directive &D) {
    bool Includes = D.Name == "include";
    return std::tuple(D.Conditions.size(), Includes, Includes && D.Argument.starts_with("<"));
  };
  for (const Directive &D : Read.All) {
    ArrayRef<std::string> Needed = Read.All.back().Conditions;
    if (Needed.take_front(D.Conditions.size()) != ArrayRef(D.Conditions))
      continue;
    if (D.Name == "include")
      Included.push_back(D.Argument);
    if (D.IsOpening && (!Best || Rank(D) >= Rank(*Best)))
      Best = &D;
  }

  size_t At = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  if (Best) {
    At = Text.find('\n', Best->End) + 1;
  } else {
    // Below a licence, but above a comment that touches the first declaration.
    StringRef Comments = Text.take_front(std::min<size_t>(Read.FirstToken, Offset));
    size_t LastEnd = At;
    auto NoteGap = [&](size_t Next) {
      StringRef Gap = Text.slice(LastEnd, Next);
      if (Gap.count('\n') > 1)
        At = LastEnd + Gap.rfind('\n') + 1;
    };
    forEachToken(Comments, [&](const Token &, StringRef Comment) {
      NoteGap(Comment.data() - Text.data());
      LastEnd = Comment.end() - Text.data();
    });
    NoteGap(Comments.size());
  }
  Where = SM.getComposedLoc(File, At);
}

bool IncludeSite::has(StringRef Header) const {
  StringRef Name = Header.drop_front().drop_back();
  return any_of(Included, [&](StringRef Written) {
    Written = Written.drop_front().slice(0, Written.size() - 2);
    // <cstdio> serves for <stdio.h>.
    return Written == Name ||
           (Name.ends_with(".h") && Written.consume_front("c") && Written == Name.drop_back(2));
  });
}

} // namespace cutidy
