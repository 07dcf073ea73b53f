#include "checks/ast/DevicePass.h"
#include "checks/domains/threads/Digest.h"
#include "checks/domains/threads/trial/Rehearsal.h"
#include "checks/domains/threads/trial/Trial.h"

namespace cutidy::threads {

// In the steps of `cost`. They count work and never time, so that every machine finds the same.
static constexpr size_t BlockBudget = 4'000'000, SetupBudget = 1'000'000,
                        UnitAllowance = 150'000'000;

bool Bench::isTired() const { return work() > UnitAllowance; }

bool Bench::rehearses(const KernelFault &Found) const {
  return Rehearses && canBeShown(Found.What) && (IsStrict || Found.Tier != Evidence::Possible);
}

static uint64_t digestOf(const Setup &Given, std::vector<int64_t> Key) {
  Key.insert(Key.end(), {Given.FirstItem, Given.IsCooperative});
  auto Add = [&](const Datum &Value) {
    Key.insert(Key.end(), {Value.Same, static_cast<int64_t>(Value.From)});
  };
  auto AddArgument = [&](const Setup::Argument &Passed) {
    Add(Passed.Value);
    Key.push_back(Passed.RecordBytes);
    for (const Setup::Member &Each : Passed.Members) {
      Key.insert(Key.end(), {Each.Offset, Each.Type.Is, Each.Type.Bits});
      Add(Each.Value);
    }
  };
  llvm::for_each(Given.Grid, Add);
  llvm::for_each(Given.Block, Add);
  Add(Given.SharedBytes);
  Add(Given.Items.value_or(Datum()));
  AddArgument(Given.This.value_or(Setup::Argument()));
  llvm::for_each(Given.Arguments, AddArgument);
  for (const Region &Each : Given.Buffers)
    Key.insert(Key.end(), {Each.Bytes.value_or(-1), static_cast<int64_t>(Each.SizeFrom),
                           Each.UnwrittenFrom, Each.StartsAligned, Each.IsReadOnly});
  for (const std::optional<Setup::Rounding> &Count : Given.Count)
    Key.insert(Key.end(), {Count ? Count->Items : -1, Count ? Count->PerBlock : -1,
                           Count && Count->CoversOneMore});
  return digestOf(Key);
}

const Outcome &Bench::run(const Setup &Given, Reach Depth) {
  uint64_t &Code = Digests[Given.Kernel];
  Code = Code ? Code : digestOf(*Given.Kernel, Unit);
  const uint64_t Key =
      digestOf(Given, {static_cast<int64_t>(Code), static_cast<int64_t>(Depth), IsStrict});
  auto [Entry, IsNew] = Done.try_emplace({Given.Kernel, Key});
  Outcome &Result = Entry->second;
  if (!IsNew)
    return Result;

  DevicePass *Memo = DevicePass::Current;
  const CleanRun *Known = nullptr;
  if (Memo)
    for (const CleanRuns *Runs : {&Memo->Earlier, &Memo->Clean})
      Known = Runs->contains(Key) ? &Runs->at(Key) : Known;
  Result =
      Known
          ? Outcome{static_cast<Runner::End>(Known->Ended), {}, Known->CoordinatesRead, Known->Work}
          : runBlocks(Given, Depth);
  // A run that is remembered counts as made, or the cache would change what the budget reaches.
  Work += Result.Work;
  if (Memo && Result.Faults.empty())
    Memo->Clean[Key] = {static_cast<unsigned>(Result.Ended), Result.CoordinatesRead, Result.Work};
  return Result;
}

/// Runs the first block again with other guesses, and adds the faults that only those show.
static void guessAgain(Setup Given, Guessing How, Outcome &Into,
                       llvm::function_ref<bool(const Fault &)> Counts) {
  Given.Guesses = How;
  const int64_t Width = Given.Block[0].Same * Given.Block[1].Same * Given.Block[2].Same;
  for (Setup::Argument &Each : Given.Arguments)
    if (How == Guessing::Ragged && (Each.Value.From & from::Guess) && Each.Value.Same == UsualSize)
      Each.Value.Same = Width + Width / 2 + 3;
  Runner Threads(Given);
  const bool IsRead = Threads.runBlock({}, BlockBudget) == Runner::End::Reached;
  Into.Work += Threads.work();
  for (Fault &Found : IsRead ? Threads.takeFaults() : std::vector<Fault>())
    if (Counts(Found) && llvm::none_of(Into.Faults, [&](const Fault &Known) {
          return Known.Is == Found.Is && Known.At.Site == Found.At.Site;
        })) {
      Found.Needs = How;
      Into.Faults.push_back(std::move(Found));
    }
}

static bool knowsGrid(const Setup &Given) {
  return !Given.Items &&
         llvm::none_of(Given.Grid, [](const Datum &Side) { return Side.From & from::Guess; });
}

/// If one side of the grid is too long, the last block does nothing, and shows no side to be short.
static Outcome runEdges(const Setup &Given) {
  Runner Threads(Given);
  Outcome Result;
  for (unsigned Axis : {0, 1, 2}) {
    Triple Edge{};
    Edge[Axis] = Given.Grid[Axis].Same - 1;
    if (Edge[Axis] && knowsGrid(Given) &&
        Threads.runBlock(Edge, BlockBudget) == Runner::End::Reached)
      Threads.checkCoverage(BlockBudget, Axis);
  }
  llvm::copy_if(Threads.takeFaults(), std::back_inserter(Result.Faults),
                [](const Fault &Found) { return Found.Is == Fault::Uncovered; });
  Result.Work = Threads.work();
  return Result;
}

Outcome Bench::runBlocks(const Setup &Given, Reach Depth) {
  if (Depth == Reach::Edges)
    return runEdges(Given);
  Outcome Result;
  Triple Last;
  for (unsigned Axis : {0, 1, 2})
    Last[Axis] = Given.Grid[Axis].From & from::Guess ? 0 : Given.Grid[Axis].Same - 1;
  std::vector<Triple> Order{{0, 0, 0}};
  for (unsigned Axis : {0, 1, 2}) {
    Triple Next{};
    Next[Axis] = 1;
    if (Last[Axis] && Next != Last && Depth > Reach::Corners)
      Order.push_back(Next);
  }
  if (Depth == Reach::Thorough && Last[0] > 2)
    Order.push_back({Last[0] - 1, Last[1], Last[2]});
  if (Last != Triple{})
    Order.push_back(Last);

  Runner Threads(Given);
  for (const Triple &Index : Order) {
    // A costly kernel gets its corners only.
    if (Threads.work() > SetupBudget && Index != Last)
      continue;
    Result.Ended = Threads.runBlock(Index, BlockBudget);
    if (Result.Ended != Runner::End::Reached)
      break;
  }
  if (Result.Ended == Runner::End::Reached && knowsGrid(Given))
    Threads.checkCoverage(BlockBudget);
  Result.CoordinatesRead = Threads.coordinatesRead();
  // What was not read may be what makes the rest right.
  if (Result.Ended == Runner::End::Reached)
    Result.Faults = Threads.takeFaults();
  llvm::erase_if(Result.Faults, [&](const Fault &Found) {
    if (Found.Is == Fault::Overflow)
      return !IsStrict && !Found.IsExpected && (Found.Values & from::Symbols);
    return Depth == Reach::Extreme && Found.Is != Fault::Uncovered &&
           Found.Is != Fault::ShortBlock && Found.Is != Fault::ReturnInStride;
  });
  Result.Work = Threads.work();
  if (Result.Ended != Runner::End::Reached || Depth == Reach::Extreme)
    return Result;
  if (Threads.testedGuess())
    guessAgain(Given, Guessing::Zero, Result, [](const Fault &Found) {
      return Found.Is == Fault::Race && Found.In.Where == Variable::Shared;
    });
  if (Threads.waitedInDoubt() && IsStrict)
    guessAgain(Given, Guessing::Ragged, Result, [](const Fault &Found) {
      return Found.Is == Fault::DivergentBarrier || Found.Is == Fault::PartialCollective ||
             Found.Is == Fault::MaskNamesAbsent;
    });
  return Result;
}

} // namespace cutidy::threads
