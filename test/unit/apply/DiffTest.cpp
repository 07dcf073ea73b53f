#include "tool/apply/Diff.h"
#include "test/unit/core/ScratchFolder.h"
#include "tool/core/Process.h"
#include <random>

using namespace cutidy;
using namespace llvm;

TEST(Diff, ShowsThreeLinesAround) {
  EXPECT_EQ(unifiedDiff("f", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6"),
            "--- a/f\n+++ b/f\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n"
            "\\ No newline at end of file\n");
  EXPECT_EQ(unifiedDiff("f", "same\n", "same\n"), "");
}

TEST(Diff, GitAppliesRandomChanges) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  const StringRef Lines[] = {"a\n", "b\n", "c\r\n", "\n", "-- x\n", "\xE9\n", "\td \n", "end"};
  const StringRef Names[] = {"plain", "with space", "quote\"", "line\nbreak", "\xC3\xA9", "a\\b"};
  ScratchFolder Dir;
  std::string Patch;
  std::map<std::string, std::string> Wanted;
  for (unsigned Case = 0; Case < 200; ++Case) {
    std::string Before, After;
    for (unsigned Count = Random() % 40; Count > 0; --Count) {
      StringRef Line = Lines[Random() % std::size(Lines)];
      unsigned Choice = Random() % 12;
      Before += Choice == 0 ? "" : Line;
      After += Choice == 1 ? "" : Line;
    }
    std::string Name = Names[Case % std::size(Names)].str() + std::to_string(Case);
    Dir.write(Name, Before);
    Patch += unifiedDiff(Name, Before, After);
    Wanted[Name] = After;
  }
  ASSERT_EQ(toString(outputOf({"git", "-C", Dir.root(), "-c", "core.autocrlf=false", "apply",
                               "--whitespace=nowarn", Dir.write("patch", Patch)})
                         .takeError()),
            "");
  for (const auto &[Name, After] : Wanted)
    EXPECT_EQ(Dir.read(Name), After) << Name;
}
