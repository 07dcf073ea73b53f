#include "test/unit/core/ScratchFolder.h"
#include "tool/run/Records.h"
#include "tool/run/Rounds.h"
#include "tool/run/Workers.h"
#include "llvm/Support/xxhash.h"
#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace cutidy {
namespace {

class LintTest : public testing::Test {
protected:
  void SetUp() override {
    Folder.write("own.h", "int Known;\n");
    Request.Units = {{Folder.write("a.cpp", "#include \"own.h\"\nint Copy = Known;\n"),
                      Folder.root(),
                      {"-x", "c++"}}};
    Request.UseCache = false;
  }
  UnitOutcome outcome() const { return cantFail(lint(Request)).Units.at(0); }

  ScratchFolder Folder;
  LintRequest Request;
};

TEST_F(LintTest, ReadsBuffersInPlaceOfFiles) {
  EXPECT_EQ(outcome().Read, UnitOutcome::Reading::Whole);
  Request.Buffers[Folder.path("own.h")] = "int Renamed;\n";
  UnitOutcome Edited = outcome();
  EXPECT_EQ(Edited.Read, UnitOutcome::Reading::Partial);
  EXPECT_EQ(Edited.Sources.at(Folder.path("own.h")), xxh3_64bits("int Renamed;\n"));
}

TEST_F(LintTest, ReadsBuffersThatAreNotOnDisk) {
  Request.Buffers[Folder.path("own.h")] = "#include \"new.h\"\n";
  Request.Buffers[Folder.path("new.h")] = "int Known;\n";
  EXPECT_EQ(outcome().Read, UnitOutcome::Reading::Whole);
}

TEST_F(LintTest, MemoFollowsBuffers) {
  Request.Memo = makeLintMemo();
  EXPECT_FALSE(outcome().FromCache);
  EXPECT_TRUE(outcome().FromCache);
  Request.Buffers[Folder.path("own.h")] = "int Renamed;\n";
  EXPECT_FALSE(outcome().FromCache);
  EXPECT_TRUE(outcome().FromCache);
  Request.Buffers.clear();
  EXPECT_EQ(outcome().Read, UnitOutcome::Reading::Whole);
}

TEST_F(LintTest, ServesSeveralThreads) {
  std::vector<std::jthread> Threads(4);
  for (std::jthread &Each : Threads)
    Each = std::jthread([&] { EXPECT_EQ(outcome().Read, UnitOutcome::Reading::Whole); });
}

TEST(WorkersTest, CancellingLeavesNoChild) {
  unsigned Polls = 0;
  WorkerOptions Options{2, 0, 0, [&] { return ++Polls > 2; }};
  Error Result = runInWorkers(
      5, Options, [](size_t) { return std::to_string(pause()); },
      [](size_t, Expected<std::string> Output) { FAIL() << toString(Output.takeError()); });
  EXPECT_EQ(toString(std::move(Result)), "cancelled");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(WorkersTest, OneCrashSparesTheRest) {
  std::vector<std::string> Outputs(3);
  const std::string Large(1 << 20, 'x');
  cantFail(runInWorkers(
      3, {2}, [&](size_t Task) { return Task == 1 ? std::to_string(raise(SIGSEGV)) : Large; },
      [&](size_t Task, Expected<std::string> Output) {
        Outputs[Task] = Output ? *Output : toString(Output.takeError());
      }));
  EXPECT_TRUE(Outputs[0] == Large && Outputs[2] == Large);
  EXPECT_EQ(Outputs[1], "its worker crashed (Segmentation fault)");
}

TEST(RoundsTest, AUnitImportsOnlyWhatItWantsFromOthers) {
  std::vector<LintedUnit> Units(3);
  Units[0].Report.Exported = {{"shared", {"own"}}};
  Units[0].Report.Wanted = {"shared", "nowhere"};
  Units[1].Report.Exported = {{"shared", {"one"}}, {"unwanted", {"x"}}};
  Units[2].Report.Exported = {{"shared", {"two"}}};
  EXPECT_EQ(importsOf(Units), (std::vector<Summaries>{{{"shared", {"one", "two"}}}, {}, {}}));
}

TEST(RoundsTest, AHeadersFixStaysOnlyIfAllUnitsAgree) {
  ScratchFolder Folder;
  std::string Header = Folder.write("own.h", "");
  Finding Found{"cuda-x", "fault", Severity::Warning, {Header, 1, 1}};
  Found.Repair = Fix{"mend", true, {{Header, 0, 0, "a"}}};
  std::vector<LintedUnit> Units(3);
  for (LintedUnit &Each : Units)
    Each.Report.Findings = {Found};
  EXPECT_EQ(cantFail(combine(Units, {})).Findings, std::vector{Found});

  Units[1].Report.Findings[0].Repair->Edits[0].Text = "b";
  Found.Repair.reset();
  EXPECT_EQ(cantFail(combine(Units, {})).Findings, std::vector{Found});
}

TEST(RecordsTest, KeepsEveryByte) {
  UnitReport Report;
  Finding Found{"cuda-x", std::string("nul\0 caf\xe9", 9), Severity::Error, {"/\xff.cu", 1, 2}};
  Found.Repair = Fix{"mend", true, {{"/a.cu", 3, 4, "\r\n\"\\"}}};
  Report.Findings = {Found, {}};
  Report.Outcome.Sources["/a.cu"] = UINT64_MAX;
  std::string Text = record::encode(Report);
  std::optional<UnitReport> Back = record::decode<UnitReport>(Text);
  ASSERT_TRUE(Back);
  EXPECT_EQ(Back->Findings, Report.Findings);
  EXPECT_EQ(Back->Outcome.Sources, Report.Outcome.Sources);
  EXPECT_FALSE(record::decode<UnitReport>(Text.substr(0, Text.size() / 2)));
  EXPECT_FALSE(record::decode<UnitReport>("{}"));
}

} // namespace
} // namespace cutidy
