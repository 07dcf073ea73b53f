#include "Version.h"
#include <algorithm>

namespace cutidy::verify {

bool intersects(const FixSet &A, const FixSet &B) {
  return std::any_of(A.begin(), A.end(), [&](unsigned Fix) { return B.count(Fix) != 0; });
}

bool isPresent(const Piece &Part, const FixSet &Applied) {
  return (Part.AddedBy.empty() || intersects(Part.AddedBy, Applied)) &&
         !intersects(Part.RemovedBy, Applied);
}

FileVersion versionOf(const Plan &P, const WovenFile &File, const FixSet &Applied) {
  FileVersion Version;
  std::string &Text = Version.Text;
  size_t OriginalOffset = 0;
  unsigned Line = 1;
  // Where each fix's text begins since the last original text. New text precedes what it replaces.
  std::map<unsigned, size_t> Replacements;
  for (const Piece &Part : File.Pieces) {
    bool Present = isPresent(Part, Applied);
    if (Part.AddedBy.empty()) {
      size_t Replacement = Text.size();
      for (const auto &[Fix, Start] : Replacements)
        if (Part.RemovedBy.count(Fix))
          Replacement = std::min(Replacement, Start);
      for (unsigned Fix : Applied) {
        size_t Site = P.Fixes[Fix].Offset;
        if (P.Fixes[Fix].File == File.Path && Site >= OriginalOffset &&
            Site < OriginalOffset + Part.Text.size())
          Version.Sites[Fix] = Present ? Text.size() + (Site - OriginalOffset) : Replacement;
      }
      OriginalOffset += Part.Text.size();
      if (Present)
        Replacements.clear();
    }
    if (!Present)
      continue;
    unsigned LastLine = Line + std::count(Part.Text.begin(), Part.Text.end(), '\n');
    for (unsigned Fix : Part.AddedBy) {
      if (!Applied.count(Fix))
        continue;
      Replacements.emplace(Fix, Text.size());
      for (unsigned Covered = Line; Covered <= LastLine; ++Covered)
        Version.Lines[Fix].insert(Covered);
    }
    Text += Part.Text;
    Line = LastLine;
  }
  for (const auto &[Fix, Site] : Version.Sites)
    Version.Lines[Fix].insert(1 + std::count(Text.begin(), Text.begin() + Site, '\n'));
  return Version;
}

FixSet withPrerequisites(const Plan &P, FixSet Set) {
  for (size_t Fix = P.Fixes.size(); Fix-- > 0;)
    if (Set.count(Fix))
      Set.insert(P.Fixes[Fix].Needs.begin(), P.Fixes[Fix].Needs.end());
  return Set;
}

FixSet withoutOrphans(const Plan &P, FixSet Set) {
  for (unsigned Fix = 0; Fix < P.Fixes.size(); ++Fix) {
    const FixSet &Needs = P.Fixes[Fix].Needs;
    if (!std::includes(Set.begin(), Set.end(), Needs.begin(), Needs.end()))
      Set.erase(Fix);
  }
  return Set;
}

} // namespace cutidy::verify
