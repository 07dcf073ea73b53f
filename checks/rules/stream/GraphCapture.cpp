#include "checks/domains/effects/ModelledCall.h"
#include "checks/domains/timeline/Handles.h"
#include "checks/framework/FactCheck.h"
#include "checks/rules/stream/Repairs.h"
#include "checks/rules/stream/Touches.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

/// Null unless a capture is certainly under way.
const Capture *captureOn(const Path &P) {
  const Capture &Now = P.store().domain<Timeline>().of(P.state()).Capturing;
  return Now.Open && !Now.IsDoubtful ? &Now : nullptr;
}

bool sharesMemory(const QueuedWork &Captured, const QueuedWork &Other) {
  for (const Touch &Inside : Captured.Touches)
    for (const Touch &Outside : Other.Touches)
      if (WorkOnRange A{Captured, Inside}, B{Other, Outside};
          Inside.Start.sameAs(Outside.Start) && A.uses() && B.uses() && (A.writes() || B.writes()))
        return true;
  return false;
}

/// A copy on a stream of its own may well be meant to bring the graph its input.
bool mayBeMeantForGraph(const QueuedWork &Work) {
  return Work.Stream.isDefault() || (Work.Stream.isKnown() && Work.Kernel && !Work.Captured);
}

class GraphCapture : public FactCheck<WorkQueued, WorkCaptured, LibraryCall> {
public:
  using FactCheck::FactCheck;

private:
  void reportDuring(const Capture &Now, const Fact &F, std::string Message) {
    report({F.Site->getSourceRange(),
            std::move(Message),
            {{Now.Begun->Where, "the capture begins here"}}});
  }

  /// Only work that the capture does not take is queued.
  void on(const WorkQueued &F, const Path &P) override {
    const Capture *Now = captureOn(P);
    if (!Now || !mayBeMeantForGraph(*F.Work))
      return;
    if (Now->Members.front().reaches(F.Work->Stream) == Order::Yes)
      reportEscape(*Now, *F.Work, F, P,
                   "uses the legacy default stream while a blocking stream is being captured, "
                   "which ends the capture with an error");
    else if (any_of(Now->Works,
                    [&](const PendingWork &Each) { return sharesMemory(*Each.Work, *F.Work); }))
      reportMissing(*Now, *F.Work, F, P);
  }

  /// What escapes may be the first step of all.
  void on(const WorkCaptured &F, const Path &P) override {
    const Capture *Now = captureOn(P);
    if (!Now)
      return;
    for (const PendingWork &Each : P.store().domain<Timeline>().of(P.state()).Pending)
      if (const QueuedWork &Ran = *Each.Work; Ran.Moment > Now->Since && Ran.Kernel &&
                                              mayBeMeantForGraph(Ran) && sharesMemory(*F.Work, Ran))
        reportMissing(*Now, Ran, F, P);
  }

  void reportMissing(const Capture &Now, const QueuedWork &Work, const Fact &F, const Path &P) {
    reportEscape(Now, Work, F, P,
                 formatv("is on {0}, so it runs now and is missing from the graph that uses the "
                         "same memory",
                         Work.Stream.isDefault() ? "the default stream"
                                                 : "a stream that has not joined the capture")
                     .str());
  }

  void reportEscape(const Capture &Now, const QueuedWork &Work, const Fact &F, const Path &P,
                    StringRef Does) {
    if (FirstSeenAt.try_emplace(Work.Site, F.Site).first->second == F.Site)
      report({Work.Site->getSourceRange(),
              nameOf(Work) + " " + Does.str(),
              {{Now.Begun->Where, "the capture begins here"}},
              moveToStream(*this, Work, Now.Members.front(), F, P)});
  }

  void on(const LibraryCall &F, const Path &P) override {
    const ModelledCall Call(F, P);
    const Model &Does = Call.Does;
    if (Does.BeginsCapture && Call.stream().Is == Clock::Legacy)
      return report({F.Site->getSourceRange(),
                     "the legacy default stream cannot be captured",
                     {{{}, "capture a stream of your own, or cudaStreamPerThread"}}});
    const Capture *Now = captureOn(P);
    if (!Now)
      return;
    if (waitsForCapture(Call, *Now, P))
      reportDuring(*Now, F,
                   formatv("'{0}' waits for work that is being captured, which ends the "
                           "capture with an error",
                           F.Name));
    else if (Does.BeginsCapture && Now->takes(Call.stream()) == Order::Yes)
      reportDuring(*Now, F, "this stream is already being captured");
    else if (awaitsOutsideWork(Call, *Now, P))
      reportDuring(*Now, F,
                   "a stream that is being captured waits for an event that was recorded outside "
                   "the capture, which ends the capture with an error");
    else if (Does.UnsafeInCapture && !Now->MayBeRelaxed &&
             !(Does.Frees && Call.valueOf(Does.Frees->Pointer).isNull()))
      reportDuring(*Now, F, formatv("'{0}' is not allowed during a capture", F.Name));
    else if (Does.EndsCapture && Now->Members.front().sameAs(Call.stream()) == Order::No)
      reportDuring(*Now, F, "a capture must end on the stream on which it began");
    else if (Does.EndsCapture)
      checkForks(*Now, F, P);
    else if (!Now->MayBeRelaxed && isa<CXXConstructorDecl>(F.Callee) &&
             F.Class == "device_vector" &&
             libraryOf(typeArguments(F.This.Type).back()) == Library::Thrust &&
             !F.Arguments.empty() && F.Arguments[0].Is.isInteger() &&
             P.constant(F.Arguments[0].Is) != 0)
      reportDuring(*Now, F, "a device_vector allocates, which is not allowed during a capture");
  }

  void checkForks(const Capture &Now, const LibraryCall &F, const Path &P) {
    const auto Loose = P.store().domain<Timeline>().unordered(P.state(), Now.Members.front());
    if (!Loose.empty())
      report({F.Site->getSourceRange(),
              "the capture ends with an error, since a stream that joined it was not waited for",
              {{Loose.front()->Event.Where,
                nameOf(*Loose.front()) + " is captured on that stream here"},
               {{}, "record an event after it, and have the first stream wait for that event"}}});
  }

  /// A flag, which is the last argument, makes the wait a node of the graph.
  static bool awaitsOutsideWork(const ModelledCall &Call, const Capture &Now, const Path &P) {
    if (!Call.Does.Awaits || P.constant(Call.Call.Arguments.back().Is) != 0)
      return false;
    const Clock Event = P.store().domain<Handles>().event(Call.valueOf(Call.Does.Awaits));
    return Now.takes(Call.stream()) == Order::Yes && Now.takes(Event) == Order::No &&
           any_of(P.store().domain<Timeline>().of(P.state()).Pending, [&](const PendingWork &Each) {
             return !Each.MayBeDone && is_contained(Each.Passed, PassedBy{Event, Order::Yes});
           });
  }

  static bool waitsForCapture(const ModelledCall &Call, const Capture &Now, const Path &P) {
    // An algorithm that gives the host a number cannot leave its wait out.
    if (Call.Does.Runs == Model::Side::Dispatched)
      return (!Call.skipsOptionalWait() || Call.Call.Callee->getReturnType()->isArithmeticType()) &&
             Call.runsOnDevice() && Now.takes(Call.stream()) == Order::Yes;
    switch (Call.Does.Waits) {
    case Model::Wait::Policy:
    case Model::Wait::Stream:
      return Now.takes(Call.stream()) == Order::Yes;
    case Model::Wait::Event:
      return Now.takes(P.store().domain<Handles>().event(Call.valueOf(Call.Does.Event))) ==
             Order::Yes;
    case Model::Wait::Device:
      return true;
    case Model::Wait::Unknown:
      // It waits to bring its result to the host.
      return Call.Does.Scalars && Call.holds(Call.Does.Scalars->OnDevice) == false &&
             Now.takes(Call.stream()) == Order::Yes;
    default:
      return false;
    }
  }

  /// For work that escapes, the fact that showed it, so that it is reported once.
  llvm::DenseMap<const Stmt *, const Stmt *> FirstSeenAt;
};

} // namespace

CUTIDY_DEFINE_CHECK(GraphCapture)

} // namespace cutidy
