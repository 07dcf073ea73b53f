#include "tool/commands/SetupScript.h"
#include "tool/commands/SourceTree.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy {
namespace {

struct Token {
  enum Kind { End, Name, String, Mark };
  Kind Is;
  StringRef Text; ///< A string's is what stands between its quotes.
};

Token takeToken(StringRef &Rest) {
  while ((Rest = Rest.ltrim()).starts_with("#"))
    Rest = Rest.split('\n').second;
  if (Rest.empty())
    return {Token::End};
  const StringRef Word = Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
  if (!Word.empty() || (Rest[0] != '"' && Rest[0] != '\'')) {
    const StringRef Text = Word.empty() ? Rest.take_front() : Word;
    Rest = Rest.drop_front(Text.size());
    return {Word.empty() ? Token::Mark : Token::Name, Text};
  }
  const StringRef Quote = Rest.take_front(Rest.starts_with(std::string(3, Rest[0])) ? 3 : 1);
  size_t End = Quote.size();
  while (End < Rest.size() && !Rest.substr(End).starts_with(Quote))
    End += Rest[End] == '\\' ? 2 : 1;
  const StringRef Text = Rest.slice(Quote.size(), End);
  Rest = Rest.substr(End + Quote.size());
  return {Token::String, Text};
}

/// Such as WITH_CUDA. A script sets it under the same condition as it compiles CUDA files at all.
bool switchesCudaOn(StringRef Macro) {
  return Macro.ends_with("WITH_CUDA") || Macro.ends_with("USE_CUDA");
}

/// Flags that say how the code is written, and so hold under whatever condition they are given.
bool isDialect(StringRef Flag) {
  return Flag.starts_with("-std=c++") || Flag.starts_with("-U__CUDA_NO_") ||
         (Flag.starts_with("-D") && switchesCudaOn(Flag)) || Flag == "--extended-lambda" ||
         Flag == "--expt-extended-lambda";
}

/// Not one that the script still has to fill in.
bool isLiteral(StringRef Text) { return Text.find_first_of("{%\\ ") == StringRef::npos; }

bool isMacro(StringRef Flag) {
  return Flag.size() > 2 && (Flag.starts_with("-D") || Flag.starts_with("-U")) &&
         !Flag.ends_with("=");
}

/// "tools/flags" for the text " tools.flags import *".
std::string modulePath(StringRef Rest) {
  const StringRef Dotted =
      Rest.ltrim(" .").take_while([](char C) { return isAlnum(C) || C == '_' || C == '.'; });
  return join(split(Dotted, '.'), "/");
}

} // namespace

SetupScript::SetupScript(StringRef Text, bool IsImported)
    : UsesBuilder(IsImported || Text.contains("cpp_extension")) {
  std::string From;
  unsigned Depth = 0; // Of brackets, inside the call that is open.
  Extension Open;
  StringRef Keyword;
  std::array<Token, 4> Last{}; // The latest first.
  while (UsesBuilder) {
    const Token Next = takeToken(Text);
    if (Next.Is == Token::End)
      break;
    const bool Opens = Next.Is == Token::Mark && StringRef("([{").contains(Next.Text);
    if (Next.Is == Token::String && isLiteral(Next.Text)) {
      if (Depth && languageOf(Next.Text) != Language::Unknown)
        Open.Sources.push_back(Next.Text.str());
      else if (switchesCudaOn(Next.Text) && Last[0].Text == "(" && Last[1].Is == Token::Mark &&
               Text.ltrim(", ").starts_with("None"))
        Anywhere.push_back(("-D" + Next.Text).str());
      else if (isDialect(Next.Text) || (Depth && isMacro(Next.Text)))
        (Depth ? Open.Flags : Anywhere).push_back(Next.Text.str());
    } else if (Next.Is == Token::Name && Next.Text == "from") {
      From = modulePath(Text);
      Imports.push_back(From + ".py");
    } else if (Next.Is == Token::Name && Next.Text == "import") {
      Imports.push_back((From.empty() ? "" : std::exchange(From, {}) + "/") + modulePath(Text) +
                        ".py");
    } else if (!Depth) {
      Depth = Opens && is_contained({"CUDAExtension", "CppExtension", "load"}, Last[0].Text);
    } else if (Next.Is == Token::Mark && StringRef(")]}").contains(Next.Text)) {
      // ("NAME", None) or ("NAME", "value").
      if (Keyword == "define_macros" && Last[3].Text == "(" && Last[2].Is == Token::String &&
          isLiteral(Last[2].Text) && isLiteral(Last[0].Text) &&
          (Last[0].Is == Token::String || Last[0].Text == "None"))
        Open.Flags.push_back(("-D" + Last[2].Text).str() +
                             (Last[0].Is == Token::String ? "=" + Last[0].Text.str() : ""));
      if (--Depth == 0) {
        if (Open.Sources.empty())
          copy_if(Open.Flags, std::back_inserter(Anywhere), isDialect);
        Extensions.push_back(std::exchange(Open, {}));
      }
    } else if (Depth == 1 && Next.Is == Token::Mark && Next.Text == "=") {
      Keyword = Last[0].Text;
    } else {
      Depth += Opens;
    }
    Last = {Next, Last[0], Last[1], Last[2]};
  }
}

Words SetupScript::flagsFor(StringRef Source) const {
  Words Flags = Anywhere;
  // Where it chooses among standards, the newest reads the code for all of them.
  sort(Flags);
  for (const Extension &Each : Extensions)
    if (any_of(Each.Sources, [&](StringRef Listed) {
          Listed.consume_front("./");
          return Source == Listed || Source.ends_with(("/" + Listed.ltrim('/')).str());
        })) {
      append_range(Flags, Each.Flags);
      break;
    }
  return Flags;
}

} // namespace cutidy
