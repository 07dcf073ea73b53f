#include "tool/parse/Respell.h"
#include "checks/ast/RawTokens.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace clang;
using llvm::StringRef;

namespace cutidy {
namespace {

struct Piece {
  tok::TokenKind Kind;
  unsigned Offset;
  StringRef Text;
};

std::vector<Piece> lex(const std::string &Source) {
  std::vector<Piece> Pieces;
  forEachRawToken(Source, [&](const RawToken &Next) {
    Pieces.push_back({Next.Kind, unsigned(Next.Text.data() - Source.data()), Next.Text});
  });
  return Pieces;
}

/// Cheap, and true of every file with a split opening or closing bracket.
bool mayHaveSplitBracket(StringRef Source) {
  auto Follows = [&](StringRef First, StringRef Second) {
    for (size_t At = Source.find(First); At != StringRef::npos; At = Source.find(First, At + 1)) {
      StringRef Rest = Source.substr(At + First.size());
      StringRef Trimmed = Rest.ltrim(" \t\r\n\\");
      if (Trimmed.size() != Rest.size() && Trimmed.starts_with(Second))
        return true;
    }
    return false;
  };
  return Follows("<<", "<") || Follows("<", "<<") || Follows("< <", "<") ||
         (Source.contains("<<<") && (Follows(">>", ">") || Follows(">", ">")));
}

using Bracket = llvm::SmallVector<unsigned, 3>; ///< The offset of each of its characters.

/// The characters of the run of `Single` and `Double` tokens that starts at `At`, which it passes.
Bracket takeRun(llvm::ArrayRef<Piece> Pieces, size_t &At, tok::TokenKind Single,
                tok::TokenKind Double) {
  Bracket Run;
  for (; At < Pieces.size() && llvm::is_contained({Single, Double}, Pieces[At].Kind); ++At)
    for (auto [Index, Character] : llvm::enumerate(Pieces[At].Text))
      if (Character == '<' || Character == '>')
        Run.push_back(Pieces[At].Offset + Index);
  return Run;
}

/// The last three of the first run of `>` outside parentheses that is long enough. A run before
/// the argument list is preferred to one that closes nested templates in the configuration.
Bracket findClosing(llvm::ArrayRef<Piece> Pieces, size_t At) {
  constexpr size_t LongestConfiguration = 2000;
  Bracket Found;
  const size_t End = std::min(Pieces.size(), At + LongestConfiguration);
  for (int Depth = 0; At < End && Depth >= 0;) {
    tok::TokenKind Kind = Pieces[At].Kind;
    if (Depth == 0 && Kind == tok::semi)
      break;
    if (Depth == 0 && (Kind == tok::greater || Kind == tok::greatergreater)) {
      Bracket Run = takeRun(Pieces, At, tok::greater, tok::greatergreater);
      bool BeforeArguments = At < End && Pieces[At].Kind == tok::l_paren;
      if (Run.size() >= 3 && (Found.empty() || BeforeArguments))
        Found.assign(Run.end() - 3, Run.end());
      if (Run.size() >= 3 && BeforeArguments)
        break;
      continue;
    }
    Depth += llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace}, Kind);
    Depth -= llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace}, Kind);
    ++At;
  }
  return Found;
}

/// Gathers the bracket at one of its own characters, where the line has room for all three.
void join(std::string &Text, const Bracket &Characters, bool Opening) {
  if (Characters.size() != 3 || Characters[2] - Characters[0] == 2)
    return;
  const char Symbol = Opening ? '<' : '>';
  for (unsigned Offset : Characters)
    Text[Offset] = ' ';
  for (unsigned Offset : Characters)
    for (unsigned Back = 0; Back <= std::min(2U, Offset); ++Back) {
      unsigned Start = Offset - Back;
      // Clang reads `>>>` greedily, so it must not touch the `>` of a template before it.
      if (StringRef(Text).substr(Start, 3).count(' ') +
                  StringRef(Text).substr(Start, 3).count('\t') ==
              3 &&
          (Start == 0 || Text[Start - 1] != Symbol)) {
        Text.replace(Start, 3, 3, Symbol);
        return;
      }
    }
  for (unsigned Offset : Characters)
    Text[Offset] = Symbol;
}

} // namespace

std::optional<std::string> respellLaunchBrackets(StringRef Source) {
  if (!mayHaveSplitBracket(Source))
    return std::nullopt;
  const std::string Original = Source.str();
  std::string Text = Original;
  std::vector<Piece> Pieces = lex(Original);
  for (size_t At = 0; At < Pieces.size();) {
    bool NamesOperator = At > 0 && Pieces[At - 1].Text == "operator";
    size_t Start = At;
    Bracket Opening = takeRun(Pieces, At, tok::less, tok::lessless);
    if (At == Start)
      ++At;
    if (Opening.size() != 3 || NamesOperator)
      continue;
    join(Text, Opening, /*Opening=*/true);
    join(Text, findClosing(Pieces, At), /*Opening=*/false);
  }
  if (Text == Original)
    return std::nullopt;
  return Text;
}

std::optional<std::string> respellLineEndings(StringRef Source) {
  std::optional<std::string> Text;
  for (size_t At = Source.find('\r'); At != StringRef::npos; At = Source.find('\r', At + 1))
    if (!Source.substr(At + 1).starts_with("\n"))
      (Text ? *Text : Text.emplace(Source))[At] = '\n';
  return Text;
}

} // namespace cutidy
