#include "tool/verify/Weave.h"
#include "tool/verify/driver/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy::verify {

static bool isVisible(const Piece &Part) { return Part.RemovedBy.empty(); }

static bool isAddedInclude(const Piece &Part) {
  return !Part.AddedBy.empty() && StringRef(Part.Text).contains("#include") &&
         all_of(split(Part.Text, '\n'), [](StringRef Line) {
           return Line.trim().empty() || Line.trim().starts_with("#include");
         });
}

/// Makes a piece start at an offset of the latest text, and returns its index. Removed text at that
/// offset comes before it, as it belongs with the text that replaced it.
static size_t splitAt(std::vector<Piece> &Pieces, size_t Offset) {
  for (size_t I = 0; I < Pieces.size(); ++I) {
    if (!isVisible(Pieces[I]))
      continue;
    if (Offset == 0)
      return I;
    if (Offset < Pieces[I].Text.size()) {
      Piece Rest = Pieces[I];
      Rest.Text.erase(0, Offset);
      Pieces[I].Text.resize(Offset);
      Pieces.insert(Pieces.begin() + I + 1, std::move(Rest));
      return I + 1;
    }
    Offset -= Pieces[I].Text.size();
  }
  return Pieces.size();
}

static void weaveEdit(Plan &P, std::vector<Piece> &Pieces, const Edit &Change,
                      const FixSet &Owners) {
  auto Need = [&](const FixSet &AnyOf) {
    for (unsigned Owner : Owners)
      if (*AnyOf.begin() < Owner && !AnyOf.contains(Owner))
        P.Fixes[Owner].Needs.insert(*AnyOf.begin());
  };
  size_t Begin = splitAt(Pieces, Change.Offset);
  splitAt(Pieces, Change.Offset + Change.Length);
  size_t End = Begin;
  for (size_t Left = Change.Length; Left > 0 && End < Pieces.size(); ++End) {
    Piece &Part = Pieces[End];
    if (!isVisible(Part)) {
      Need(Part.RemovedBy);
      continue;
    }
    if (!Part.AddedBy.empty())
      Need(Part.AddedBy);
    Left -= Part.Text.size();
    Part.RemovedBy = Owners;
  }
  if (Change.Length == 0 && Begin > 0 && Begin < Pieces.size()) {
    const Piece &Left = Pieces[Begin - 1];
    if (intersects(Left.AddedBy, Pieces[Begin].AddedBy) && !isAddedInclude(Left))
      Need(Left.AddedBy);
  }
  if (!Change.Text.empty())
    Pieces.insert(Pieces.begin() + Begin, {Change.Text, Owners, {}});
}

/// Whether new code may rely on these #include lines, judged by the namespaces that it names.
static bool mayRelyOn(StringRef Code, StringRef Includes) {
  return any_of(split(Includes, '\n'), [&](StringRef Line) {
    StringRef Header = Line.trim().substr(strlen("#include")).trim(" <>\"");
    if (Header.empty())
      return false;
    if (Header.contains('/'))
      return Code.contains((Header.split('/').first + "::").str());
    // A C header has no namespace to judge by.
    return Header.contains('.') || Code.contains("std::");
  });
}

void weave(Plan &P, const Round &Edits) {
  for (WovenFile &File : P.Files) {
    std::map<std::pair<unsigned, unsigned>, std::pair<const Edit *, FixSet>> ByPlace;
    for (const auto &[Fix, Changes] : Edits)
      for (const Edit &Change : Changes) {
        if (Change.File != File.Path)
          continue;
        auto &[Shared, Owners] = ByPlace[{Change.Offset, Change.Length}];
        Shared = &Change;
        Owners.insert(Fix);
        // A fix leaves out an #include that an earlier round has added. It takes a share in that
        // line, so that it does not fall with the fix that came first.
        for (Piece &Part : File.Pieces)
          if (isAddedInclude(Part) && mayRelyOn(Change.Text, Part.Text))
            Part.AddedBy.insert(Fix);
      }
    for (const auto &[Change, Owners] : reverse(make_second_range(ByPlace)))
      weaveEdit(P, File.Pieces, *Change, Owners);
  }
}

} // namespace cutidy::verify
