// Words, commands, options files and Makefiles: examples, then seeded properties.

#include "test/unit/core/ScratchFolder.h"
#include "tool/commands/Makefile.h"
#include "tool/commands/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace llvm;

namespace cutidy {
namespace {

Expected<CompileFlags> tryRead(StringRef Command, StringRef Directory) {
  return readCommand(cantFail(splitShellWords(Command)), Directory);
}
CompileFlags read(StringRef Command, StringRef Directory = "/p") {
  return cantFail(tryRead(Command, Directory));
}
std::string errorOf(StringRef Command, StringRef Directory = "/p") {
  return toString(tryRead(Command, Directory).takeError());
}

TEST(ShellWords, FollowTheShell) {
  EXPECT_EQ(cantFail(splitShellWords(R"(a\ b "c\,d\"" 'e\f' '' g"h i"j)"
                                     "\\\r\nk\r\n")),
            (Words{"a b", "c\\,d\"", "e\\f", "", "gh ijk"}));
  EXPECT_EQ(toString(splitShellWords("a 'b").takeError()), "a ' is never closed");
}

TEST(NvccCommand, ReadsEverySpellingOfAValue) {
  CompileFlags Flags = read(R"(nvcc -Ia -I b -I=c --include-path=d,/e -isystem=s -DA=1,B -U C )"
                            R"('-DS="x,y"' '-DF=f(1\,2)' --std c++20 -x=cu)");
  EXPECT_EQ(Flags.IncludeDirs, (Words{"/p/a", "/p/b", "/p/c", "/p/d", "/e"}));
  EXPECT_EQ(Flags.SystemDirs, Words{"/p/s"});
  EXPECT_EQ(Flags.Macros, (Words{"-DA=1", "-DB", "-UC", "-DS=\"x,y\"", "-DF=f(1,2)"}));
  EXPECT_EQ(Flags.Standard, "c++20");
  EXPECT_EQ(Flags.Lang, Language::Cuda);
}

TEST(NvccCommand, DoesNotTakeAValueForAnOption) {
  CompileFlags Flags = read("nvcc -Xptxas -Iptx -Xcudafe -DFE -o -Dout -lineinfo -O -DKEPT");
  EXPECT_EQ(Flags.Macros, Words{"-DKEPT"});
  EXPECT_TRUE(Flags.IncludeDirs.empty());
  EXPECT_EQ(Flags.OnlyForNvcc, Words{"--ptxas-options=-Iptx"});
  EXPECT_EQ(errorOf("nvcc a.cu -I"), "the option -I has no value");
}

TEST(NvccCommand, KeepsAnEmptyValueFromTakingTheNextWord) {
  EXPECT_EQ(read("nvcc -O= -DKEPT").OnlyForNvcc, Words{"--optimize="});
}

TEST(NvccCommand, ReadsHostOptionsFirst) {
  CompileFlags Flags = read("nvcc -DOWN -Xcompiler '-DA -Werror,-fopenmp' -fno-exceptions -Wall");
  EXPECT_EQ(Flags.Macros, (Words{"-DA", "-DOWN"}));
  EXPECT_EQ(Flags.Dialect, Words{"-fno-exceptions"});
  EXPECT_TRUE(Flags.OpenMp);
}

TEST(NvccCommand, KnowsOnlyNamedArchitectures) {
  EXPECT_EQ(read("nvcc -arch sm_90a -gencode=arch=compute_120f,code=[sm_120,sm_121] "
                 "-gencode code=sm_86,arch=compute_80")
                .Architectures,
            (std::set<unsigned>{800, 900, 1200}));
  EXPECT_TRUE(read("nvcc -arch=native").Architectures.empty());
}

TEST(Command, SkipsLaunchers) {
  for (const char *Before : {"ccache", "env A=/b sccache", "cd sub && /x/logged", ""}) {
    CompileFlags Flags = read(Before + std::string(" /opt/k/bin/nvcc -dc -DA && touch -DB"));
    EXPECT_EQ(Flags.Nvcc, "/opt/k/bin/nvcc") << Before;
    EXPECT_EQ(Flags.Macros, Words{"-DA"}) << Before;
    EXPECT_TRUE(Flags.RelocatableDeviceCode) << Before;
  }
  EXPECT_EQ(errorOf("ccache"), "the command names no compiler");
}

TEST(HostCommand, KeepsWhatChangesTheMeaning) {
  CompileFlags Flags =
      read("clang++ -xcuda --cuda-gpu-arch=sm_86 --cuda-path=k -Wp,-DA -MT -DNO "
           "-isystemsys -iquote q -fgcc-only -march=imaginary -Xclang -include-pch "
           "-Xclang a.pch -Xclang -include -Xclang a.h");
  EXPECT_EQ(Flags.Lang, Language::Cuda);
  EXPECT_EQ(Flags.Architectures, std::set<unsigned>{860});
  EXPECT_EQ(Flags.CudaPath, "/p/k");
  EXPECT_EQ(Flags.Macros, Words{"-DA"});
  EXPECT_EQ(Flags.SystemDirs, Words{"/p/sys"});
  EXPECT_EQ(Flags.QuoteDirs, Words{"/p/q"});
  EXPECT_EQ(Flags.PreIncludes, Words{"a.h"});
  EXPECT_TRUE(Flags.Dialect.empty());
  EXPECT_FALSE(Flags.ExtendedLambda);
}

TEST(Command, DropsAMacroWithNoName) {
  EXPECT_EQ(read("g++ -D=1 -DA").Macros, Words{"-DA"});
  EXPECT_EQ(read("nvcc -D==1 -DA").Macros, Words{"-DA"});
}

TEST(OptionsFile, MayNotIncludeItself) {
  ScratchFolder Project;
  std::string First = Project.write("a", "-optf b"),
              Second = Project.write("b", "--options-file a");
  EXPECT_EQ(errorOf("nvcc -optf a", Project.root()),
            "options file " + First + " includes itself through " + Second);
  std::string Own = Project.write("c", "@c");
  EXPECT_EQ(errorOf("g++ @c", Project.root()), "options file " + Own + " includes itself");
}

TEST(OptionsFile, HasLimits) {
  ScratchFolder Project;
  for (unsigned Level = 0; Level < 20; ++Level)
    Project.write(utostr(Level), "-optf " + utostr(Level + 1) + "," + utostr(Level + 1));
  Project.write("20", "-DLEAF");
  EXPECT_EQ(read("nvcc -optf 18", Project.root()).Macros.size(), 4U);
  EXPECT_EQ(errorOf("nvcc -optf 8", Project.root()),
            "a command names more than 1000 options files");
  EXPECT_EQ(errorOf("nvcc -optf 0", Project.root()),
            "options files nest more than 16 deep at " + Project.path("16"));
}

TEST(NvccFlags, OnlyABuildWithNoPtxIsMarkedSo) {
  const std::pair<StringRef, bool> Cases[] = {
      {"", false},
      {"-arch=sm_86", false},
      {"-arch=compute_80 -code=sm_80,compute_80", false},
      {"--generate-code=arch=compute_86,code=[compute_86,sm_86]", false},
      {"-gencode arch=compute_80,code=sm_80 -gencode arch=compute_80,code=compute_80", false},
      {"-gencode arch=compute_80,code=sm_80 -arch=sm_86", false},
      {"-arch=compute_80 -code=sm_80", true},
      {"-gencode code=sm_80,arch=compute_80", true},
      {"-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_86,code=[sm_86]", true}};
  for (auto [Args, HasNone] : Cases)
    EXPECT_EQ(is_contained(clangArgs(read("nvcc -x cu " + Args.str()), {}), "-D__CUTIDY_NO_PTX__"),
              HasNone)
        << Args.str();
}

CompileFlags fromMakefile(StringRef Text, StringRef File = "a.cu") {
  return Makefile(Text, "/p").flagsFor(File).value_or(CompileFlags{.Standard = "none"});
}

TEST(Makefile, ExpandsVariablesAndConditionals) {
  CompileFlags Flags = fromMakefile("CC = nvcc\nTILE ?= 32 # wide\nTILE ?= 8\nFAST = yes\n"
                                    "FLAGS := -DTILE=$(TILE) \\\r\n  -arch=sm_60 $(UNSET)\n"
                                    "ifeq ($(FAST),no)\nFLAGS += -DSLOW\n"
                                    "else ifdef FAST\nFLAGS += -DFAST\nelse\nFLAGS += -DNO\nendif\n"
                                    "%.o: %.cu\n\t@$(CC) ${FLAGS} -c $< -o $@\n");
  EXPECT_EQ(Flags.Macros, (Words{"-DTILE=32", "-DFAST"}));
  EXPECT_TRUE(Flags.Architectures.empty());
}

TEST(Makefile, LeavesOutWhatOnlyMakeKnows) {
  EXPECT_EQ(fromMakefile("NVCC := $(shell which nvcc)\nLOOP = $(LOOP)$(LOOP)\n"
                         "ifeq ($(shell uname),Linux)\nF = -DYES\nelse\nF = -DNO\nendif\n"
                         "a: a.cu\n\t$(NVCC) $(F) -DV=$(shell date) -DSURE -D$(LOOP)\n")
                .Macros,
            Words{"-DSURE"});
  EXPECT_EQ(fromMakefile("a: a.c\n\tcc -DHOST a.c\n").Standard, "none");
}

TEST(Makefile, PrefersTheRecipeThatNamesTheFile) {
  const char *Text = "all: a.o\n\tnvcc -DLINK $^\n%.o: %.cu\n\tnvcc -DANY -c $<\n"
                     "b.o: src/b.cu\n\tnvcc -DB -c $<\n";
  EXPECT_EQ(fromMakefile(Text, "a.cu").Macros, Words{"-DANY"});
  EXPECT_EQ(fromMakefile(Text, "b.cu").Macros, Words{"-DB"});
}

class Property : public testing::TestWithParam<unsigned> {
protected:
  static constexpr unsigned Rounds = 200;

  size_t below(size_t Bound) { return Random() % Bound; }

  std::string text(StringRef Alphabet, size_t Longest) {
    std::string Text(below(Longest + 1), ' ');
    for (char &Character : Text)
      Character = Alphabet[below(Alphabet.size())];
    return Text;
  }

  /// One of the three ways to quote for a shell.
  std::string quoted(StringRef Word) {
    size_t Style = Word.empty() ? below(2) : below(3);
    std::string Quote = Style == 0 ? "'" : Style == 1 ? "\"" : "", Text = Quote;
    for (char Character : Word) {
      if (Style == 0 && Character == '\'')
        Text += "'\\'";
      else if (Style == 1 ? StringRef("\"\\$").contains(Character) : Style == 2)
        Text += '\\';
      Text += Character;
    }
    return Text + Quote;
  }

  std::string joined(ArrayRef<std::string> Args) {
    std::string Text;
    for (const std::string &Arg : Args)
      Text += quoted(Arg) + (below(2) ? " " : "\r\n\t");
    return Text;
  }

  std::string asNvccFile(ArrayRef<std::string> Args) {
    std::string Text;
    for (const std::string &Arg : Args) {
      const char *Quote = below(2) ? "\"" : "";
      Text += Quote;
      for (char Character : Arg) {
        if (Character == '"' || Character == '\\' || (Character == ' ' && !*Quote))
          Text += '\\';
        Text += Character;
      }
      Text.append(Quote).append(below(2) ? " " : "\r\n");
    }
    return Text;
  }

  CompileFlags someFlags() {
    CompileFlags Flags;
    for (size_t Left = below(5); Left > 0; --Left) {
      Flags.Macros.push_back(below(4) ? "-DM=" + text(Awkward, 8) : "-UM");
      (below(2) ? Flags.IncludeDirs : Flags.SystemDirs).push_back("/d" + text("a ,='", 6));
    }
    for (bool *Switch : {&Flags.RelocatableDeviceCode, &Flags.ExtendedLambda, &Flags.OpenMp,
                         &Flags.RelaxedConstexpr, &Flags.PerThreadStream, &Flags.DeviceDebug})
      *Switch = below(2);
    return Flags;
  }

  static constexpr StringRef Awkward = "ab ,='\"\\$-";
  std::mt19937 Random{GetParam()};
};

TEST_P(Property, QuotedWordsComeBack) {
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    Words Args(below(6));
    for (std::string &Arg : Args)
      Arg = text(Awkward, 8);
    std::string Text = joined(Args);
    ASSERT_EQ(cantFail(splitShellWords(Text)), Args) << Text;
  }
}

TEST_P(Property, WrittenFlagsComeBack) {
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    CompileFlags Flags = someFlags();
    std::string Command = "nvcc " + joined(nvccFlags(Flags));
    ASSERT_TRUE(read(Command) == Flags) << Command;
  }
}

TEST_P(Property, OptionsFilesChangeNothing) {
  ScratchFolder Project;
  for (unsigned Round = 0; Round < Rounds / 4; ++Round) {
    CompileFlags Flags = someFlags();
    Words Args = nvccFlags(Flags);
    for (unsigned Level = 0; Level < 3; ++Level) {
      size_t Cut = below(Args.size() + 1);
      Cut -= Cut > 0 && (Args[Cut - 1] == "-isystem" || Args[Cut - 1] == "-optf");
      Project.write(utostr(Level), asNvccFile(ArrayRef(Args).drop_front(Cut)));
      Args.resize(Cut);
      Args.insert(Args.end(), {"-optf", utostr(Level)});
    }
    CompileFlags Read = read("nvcc " + joined(Args), Project.root());
    EXPECT_EQ(std::exchange(Read.ReadFrom, {}).size(), 3U);
    ASSERT_TRUE(Read == Flags) << joined(nvccFlags(Flags));
  }
}

TEST_P(Property, IgnoredOptionsChangeNothing) {
  const Words Ignored = {"-Werror all-warnings", "-o -DX",  "--threads=4", "-Xcompiler -Wall,-O2",
                         "-MD -MT -Ia -MF a.d",  "-c a.cu", "-new-option", "--diag-suppress 1,2"};
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    CompileFlags Flags = someFlags();
    std::string Command = "nvcc ";
    for (const std::string &Arg : nvccFlags(Flags))
      Command +=
          quoted(Arg) + " " + (Arg == "-isystem" ? "" : Ignored[below(Ignored.size())] + " ");
    ASSERT_TRUE(read(Command) == Flags) << Command;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Property, testing::Values(1, 2, 3));

} // namespace
} // namespace cutidy
