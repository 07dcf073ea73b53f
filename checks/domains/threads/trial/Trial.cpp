#include "checks/domains/threads/trial/Trial.h"
#include "checks/domains/threads/trial/Case.h"
#include "checks/domains/threads/trial/Rehearsal.h"

namespace cutidy::threads {
namespace {

struct Trial {
  Sizes Style;
  Valuation Chosen;
  Setup Given;
  const Outcome *Came;
};

bool shows(const Trial &Run, const Fault &Found) {
  return llvm::any_of(Run.Came->Faults, [&](const Fault &Each) {
    return Each.Is == Found.Is && Each.At.Site == Found.At.Site;
  });
}

bool showsOverflow(const Trial &Run) {
  return llvm::any_of(Run.Came->Faults,
                      [](const Fault &Each) { return Each.Is == Fault::Overflow; });
}

/// Faults that one check tells of are one finding if they have one cause.
bool haveOneCause(const Fault &A, const Fault &B) {
  auto Family = [](Fault::Kind Is) {
    return Is <= Fault::PastCount || Is == Fault::Misaligned ? Fault::OutOfBounds
           : Is == Fault::ShuffleFromAbsent                  ? Fault::MaskNamesAbsent
                                                             : Is;
  };
  return Family(A.Is) == Family(B.Is) &&
         (A.At.Site == B.At.Site || (A.Cause == B.Cause && A.In.Where == B.In.Where) ||
          (Family(A.Is) == Fault::OutOfBounds && A.Cause == B.Cause) ||
          (A.Is == Fault::MaskOmitsCaller && A.Limit == B.Limit));
}

} // namespace

Verdict tryLaunch(Bench &On, Binding &Bound) {
  WitnessSearch Search = Bound.search();
  Verdict Result;
  std::vector<Trial> Trials;
  for (Sizes Style :
       {Sizes::Round, Sizes::Ragged, Sizes::RaggedFalling, Sizes::SmallBlock, Sizes::FlagsOff,
        Sizes::OddBlock, Sizes::Limit, Sizes::Oblong, Sizes::Huge, Sizes::Vast}) {
    if (!isWorthTrying(Bound, Style) || (On.isTired() && !isTypical(Style)) ||
        (needsStrict(Style) && !On.IsStrict))
      continue;
    // What wraps an int is the cause of what wraps an unsigned.
    if (Style == Sizes::Vast && llvm::any_of(Trials, showsOverflow))
      break;
    std::optional<Valuation> Chosen =
        Search.find([&](unsigned Index) { return wish(Bound, Style, Index); });
    std::optional<Setup> Given = Chosen ? Bound.setup(*Chosen) : std::nullopt;
    if (Search.ranOut() && Trials.empty())
      break;
    if (!Given)
      continue;
    const Outcome &Came =
        On.run(*Given, Style == Sizes::Ragged || Bound.Symbols.empty() ? Bench::Reach::Thorough
                       : isTypical(Style)                              ? Bench::Reach::Neighbours
                       : Style == Sizes::Oblong                        ? Bench::Reach::Edges
                       : Style >= Sizes::Huge                          ? Bench::Reach::Extreme
                                                                       : Bench::Reach::Corners);
    if (Style != Sizes::Oblong && (!Result.Ended || Came.Ended == Runner::End::Reached))
      Result.Ended = Came.Ended;
    if (Came.Ended == Runner::End::Reached)
      Trials.push_back({Style, std::move(*Chosen), std::move(*Given), &Came});
    else if (Came.Ended != Runner::End::Refused)
      break;
  }

  On.charge(Search.work());
  Basis Doubtful = 0;
  for (auto [Index, Symbol] : llvm::enumerate(Bound.Symbols))
    Doubtful |= Search.isInDoubt(Symbol) ? Basis(1) << Index : 0;
  for (const Trial &Run : Trials)
    for (const Fault &Found : Run.Came->Faults) {
      const bool IsAlways = isTypical(Run.Style) && llvm::all_of(Trials, [&](const Trial &Other) {
                              return !isTypical(Other.Style) || shows(Other, Found);
                            });
      const Case Weighed(Bound, Found, Run.Style, IsAlways, Doubtful);
      const std::optional<Evidence> Tier = Weighed.weigh();
      if (!Tier)
        continue;
      KernelFault Made{
          .What = Found, .Tier = *Tier, .Shown = Bound.witness(Run.Given, Weighed.matters())};
      if (Found.In.Buffer)
        Made.Buffer = Bound.pointerTo(*Found.In.Buffer);
      auto Known = llvm::find_if(
          Result.Faults, [&](const KernelFault &Each) { return haveOneCause(Each.What, Found); });
      const bool IsNew = Known == Result.Faults.end();
      if (!IsNew && (Known->Tier != Evidence::Possible || *Tier == Evidence::Possible))
        continue;
      if (On.rehearses(Made))
        Made.Rehearsed =
            std::make_shared<Rehearsal>(rehearse(On.unit(), Bound, Search, Run.Chosen, Found));
      (IsNew ? Result.Faults.emplace_back() : *Known) = std::move(Made);
    }
  return Result;
}

} // namespace cutidy::threads
