#include "tool/server/Fixes.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>
#include <set>

using namespace llvm;

namespace cutidy::server {

Edit suppression(const Finding &Each, const SourceText &Text) {
  const Location &Where = Each.Where;
  const unsigned Start = Text.offsetOf(Where.Line, 1);
  const StringRef Line = Text.line(Where.Line).rtrim();
  auto Insert = [&](size_t Column, const Twine &Words) {
    return Edit{Where.File, static_cast<unsigned>(Start + Column), 0, Words.str()};
  };

  constexpr StringLiteral List = "// NOLINT(";
  if (size_t At = Line.rfind(List); At != StringRef::npos && !Line.substr(At).contains('"'))
    return Insert(At + List.size(), Each.Check + ", ");
  // The line may end inside a macro, a comment or a raw string. The finding starts at a token.
  StringRef Tail = Line.substr(Where.Column - 1);
  if (Tail.ends_with("\\") || Tail.contains("/*") || Tail.contains("R\""))
    return Insert(Where.Column - 1, "/* NOLINT(" + Each.Check + ") */ ");
  return Insert(Line.size(), " " + List + Each.Check + ")");
}

std::vector<Edit> netEdits(const FixOutcome &Outcome, const std::string &File) {
  if (Outcome.After.empty())
    return {};
  const std::string &Before = Outcome.Before.begin()->second,
                    &After = Outcome.After.begin()->second;

  // For each byte of the text, its offset in the original.
  constexpr unsigned Inserted = ~0U;
  std::vector<unsigned> Origins(Before.size());
  std::iota(Origins.begin(), Origins.end(), 0);
  std::map<unsigned, std::set<std::tuple<unsigned, unsigned, std::string>>> Rounds;
  for (const AppliedFix &Applied : Outcome.Applied)
    for (const Edit &Change : Applied.Fixed.Repair->Edits)
      Rounds[Applied.Round].emplace(Change.Offset, Change.Length, Change.Text);
  for (const auto &Round : make_second_range(Rounds))
    for (const auto &[Offset, Length, Text] : reverse(Round)) {
      auto At = Origins.erase(Origins.begin() + Offset, Origins.begin() + Offset + Length);
      Origins.insert(At, Text.size(), Inserted);
    }
  Origins.push_back(Before.size());

  std::vector<Edit> Edits;
  Edit Gap{File};
  for (auto [Index, Origin] : enumerate(Origins)) {
    if (Origin == Inserted) {
      Gap.Text += After[Index];
      continue;
    }
    Gap.Length = Origin - Gap.Offset;
    if (Gap.Length || !Gap.Text.empty())
      Edits.push_back(Gap);
    Gap = {File, Origin + 1};
  }
  return Edits;
}

} // namespace cutidy::server
