#include "Sifting.h"
#include "Version.h"

namespace cutidy::verify {

/// Adds the fixes to the reference one by one, in thought, and finds the first that does the harm.
/// The suspects come last, so one trial clears all the others.
static std::pair<unsigned, Rejection> bisect(const Plan &P, Evidence &Facts, const FixSet &Version,
                                             Harm Known) {
  FixSet Unsuspected = Facts.reference();
  for (unsigned Fix : Version)
    if (!Known.Suspects.count(Fix))
      Unsuspected.insert(Fix);
  Unsuspected = withoutOrphans(P, Unsuspected);
  std::vector<unsigned> Order;
  for (unsigned Fix : Unsuspected)
    if (!Facts.reference().count(Fix))
      Order.push_back(Fix);
  size_t FirstSuspect = Order.size();
  for (unsigned Fix : Version)
    if (!Unsuspected.count(Fix))
      Order.push_back(Fix);

  Rejection Smallest{std::move(Known), Version};
  for (size_t Good = 0, Bad = Order.size();;) {
    if (Bad - Good == 1)
      return {Order[Good], Smallest};
    size_t Count = Good < FirstSuspect && FirstSuspect < Bad ? FirstSuspect : (Good + Bad) / 2;
    FixSet Trial = Facts.reference();
    Trial.insert(Order.begin(), Order.begin() + Count);
    if (std::optional<Harm> Found = Facts.harmLike(Smallest.Done, Trial)) {
      Smallest = {*Found, Trial};
      Bad = Count;
    } else {
      Good = Count;
    }
  }
}

Sifted sift(const Plan &P, Evidence &Facts, const FixSet &All) {
  Sifted Outcome{All, {}};
  auto AllButRejected = [&](std::optional<unsigned> Pardoned) {
    FixSet Version = All;
    for (const auto &Entry : Outcome.Rejected)
      if (Entry.first != Pardoned)
        Version.erase(Entry.first);
    return withoutOrphans(P, Version);
  };
  while (std::optional<Harm> Found = Facts.harmOf(Outcome.Kept)) {
    auto [Fix, Why] = bisect(P, Facts, Outcome.Kept, *Found);
    if (Why.Done.What == Harm::BreaksBuild && Facts.buildsWithoutProbe(Why.Version, Fix))
      continue;
    Outcome.Rejected.emplace(Fix, std::move(Why));
    Outcome.Kept = AllButRejected(std::nullopt);
  }

  // Bisection can part a fix from one that completes it, such as a status check from the repair
  // of the error that it would report. So each is tried again among all that were kept.
  for (auto It = Outcome.Rejected.begin(); It != Outcome.Rejected.end();) {
    FixSet Trial = AllButRejected(It->first);
    if (Trial == Outcome.Kept || Facts.harmLike(It->second.Done, Trial) || Facts.harmOf(Trial)) {
      ++It;
    } else {
      Outcome.Kept = Trial;
      Outcome.Rejected.erase(It);
      It = Outcome.Rejected.begin();
    }
  }
  return Outcome;
}

} // namespace cutidy::verify
