#include "tool/commands/Words.h"
#include "tool/commands/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy {

// LLVM's GNU tokenizer differs from a shell where builds depend on it: it drops empty words, and
// the backslash of a quoted "\,".
Expected<Words> splitShellWords(StringRef Text) {
  Words Result;
  bool InWord = false;
  char Quote = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Character = Text[At];
    StringRef Rest = Text.substr(At + 1);
    if (Character == '\\' && Quote != '\'' &&
        (Rest.starts_with("\n") || Rest.starts_with("\r\n"))) {
      At += Rest.find('\n') + 1;
      continue;
    }
    if (!Quote && isSpace(Character)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (Quote ? Character == Quote : Character == '"' || Character == '\'')
      Quote = Quote ? '\0' : Character;
    else if (Character == '\\' && !Rest.empty() &&
             (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Rest[0]))))
      Result.back() += Text[++At];
    else
      Result.back() += Character;
  }
  if (Quote)
    return createStringError("a " + Twine(Quote) + " is never closed");
  return Result;
}

/// nvcc takes quotes out of a word a second time, so it needs three backslashes to keep one.
static std::string withoutBareQuotes(StringRef Word) {
  std::string Kept;
  bool Escaped = false;
  for (char Character : Word) {
    if (Character != '"' || Escaped)
      Kept += Character;
    Escaped = !Escaped && Character == '\\';
  }
  return Kept;
}

Expected<Words> splitNvccFile(StringRef Text) {
  Words Result(1);
  bool Quoted = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '\\' && At + 1 < Text.size())
      Result.back() += Text[++At];
    else if (Text[At] == '"')
      Quoted = !Quoted;
    else if (Quoted || !isSpace(Text[At]))
      Result.back() += Text[At];
    else if (!Result.back().empty())
      Result.emplace_back();
  }
  if (Quoted)
    return createStringError("a \" is never closed");
  erase(Result, "");
  transform(Result, Result.begin(), withoutBareQuotes);
  return Result;
}

Words splitCommaList(StringRef Text) {
  Words Result(1);
  bool Quoted = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '\\' && At + 1 < Text.size()) {
      Result.back() += Text[++At];
    } else if (Text[At] == ',' && !Quoted) {
      Result.emplace_back();
    } else {
      Quoted ^= Text[At] == '"';
      Result.back() += Text[At];
    }
  }
  erase(Result, "");
  return Result;
}

Error OptionsFiles::read(const std::string &Path, Expected<Words> (*Split)(StringRef),
                         function_ref<Error(const Words &)> Use) {
  if (is_contained(Open, Path))
    return createStringError("options file " + Path + " includes itself" +
                             (Open.back() == Path ? "" : " through " + Open.back()));
  if (Open.size() == MaxDepth)
    return createStringError("options files nest more than " + Twine(MaxDepth) + " deep at " +
                             Path);
  if (++Reads > MaxReads)
    return createStringError("a command names more than " + Twine(MaxReads) + " options files");
  Expected<std::string> Text = readSource(Path, MaxTotalBytes);
  if (!Text)
    return Text.takeError();
  TotalBytes += Text->size();
  if (TotalBytes > MaxTotalBytes)
    return createStringError("a command's options files hold more than " +
                             Twine(MaxTotalBytes >> 20) + " MiB");
  Expected<Words> Content = Split(*Text);
  if (!Content)
    return createStringError("options file " + Path + ": " + toString(Content.takeError()));
  Open.push_back(Path);
  Error Result = Use(*Content);
  Open.pop_back();
  return Result;
}

} // namespace cutidy
