#include "tool/parse/Respell.h"
#include <gtest/gtest.h>
#include <random>

namespace cutidy {
namespace {

std::string respelled(llvm::StringRef Source) {
  return respellLaunchBrackets(Source).value_or("unchanged");
}

TEST(Respell, JoinsSplitBrackets) {
  EXPECT_EQ(respelled("k << <1, 2 >> > (a);"), "k <<< 1, 2 >>>  (a);");
  EXPECT_EQ(respelled("k< < <1, 2> > >(a);"), "k<<<  1, 2>>>  (a);");
  EXPECT_EQ(respelled("k<<<1, 2>> >(a);"), "k<<<1, 2>>> (a);");
  EXPECT_EQ(respelled("k<<\n<1, 2>>\n>(a);  "), "unchanged") << "no line has room for three";
  EXPECT_EQ(respelled("k<<\n   <1, 2 >>\n>(a);"), "k  \n <<<1, 2>>>\n (a);");
}

TEST(Respell, KeepsShiftsAndTemplatesInTheConfiguration) {
  EXPECT_EQ(respelled("k<int> << <1 << 2, 8 >> 1 >> >(a);"), "k<int> <<< 1 << 2, 8 >> 1 >>> (a);");
  EXPECT_EQ(respelled("k<< <f(a<b<c<d> > >()), n<int> >> >(a);"),
            "k<<< f(a<b<c<d> > >()), n<int> >>> (a);");
  EXPECT_EQ(respelled("k<<<a<b<c<d> > >::n, 1>>>(a);"), "unchanged");
}

TEST(Respell, WorksInMacros) {
  EXPECT_EQ(respelled("#define GO(k) k << <1, \\\n 2 >> >\nint a;"),
            "#define GO(k) k <<< 1, \\\n 2 >>> \nint a;");
}

TEST(Respell, LeavesOtherCodeAlone) {
  for (const char *Source :
       {"friend O &operator<< <T>(O &, A<B<T> > >);", "// k << <1, 1>> >()", "f(\"<< < >> >\");",
        "f(R\"(\" << < >> >)\");", "A<B<C<int> > > x; k<<<1, 1>>>();"})
    EXPECT_EQ(respelled(Source), "unchanged") << Source;
}

TEST(Respell, MovesNothingButBrackets) {
  const char *Pieces[] = {"<", "<<", ">", ">>", " ",  "\n", "\\\n",
                          "k", "(",  ")", ";",  "\"", "/*", "*/"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  unsigned Changed = 0;
  for (unsigned Round = 0; Round < 20000; ++Round) {
    std::string Source;
    for (unsigned Count = 0; Count < 20; ++Count)
      Source += Pieces[Random() % std::size(Pieces)];
    std::string Result = respellLaunchBrackets(Source).value_or(Source);
    Changed += Result != Source;
    ASSERT_EQ(Result.size(), Source.size());
    for (size_t At = 0; At < Source.size(); ++At)
      ASSERT_TRUE(Result[At] == Source[At] || llvm::StringRef("<> ").contains(Source[At]))
          << Source;
  }
  EXPECT_GT(Changed, 50U);
}

} // namespace
} // namespace cutidy
