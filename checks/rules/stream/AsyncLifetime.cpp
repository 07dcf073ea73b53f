#include "checks/domains/effects/ModelledCall.h"
#include "checks/domains/timeline/Handles.h"
#include "checks/framework/FactCheck.h"
#include "checks/rules/memory/Scopes.h"
#include "checks/rules/stream/CallbackData.h"
#include "checks/rules/stream/Repairs.h"
#include "checks/rules/stream/Shutdown.h"
#include "checks/rules/stream/Touches.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

class AsyncLifetime : public FactCheck<WorkQueued, LibraryCall, Launch, Access, Release> {
public:
  using FactCheck::FactCheck;

private:
  void finish() override {
    for (const Diagnosis &D : findLateDestructors(ast()))
      emit(D);
  }

  /// What the program frees itself is for cuda-bad-free.
  void checkGone(const Fact &F, const Path &P, const Value &Used, StringRef What) {
    const Step *Gone = P.memory(Used).Freed;
    if (!Gone || !Gone->Callee)
      return;
    Diagnosis D{F.Site->getSourceRange(),
                formatv("{0} is used after '{1}' destroyed it", nameOf(Used, What), Gone->Text),
                What == "memory" ? P.history(Used) : std::vector<Remark>()};
    D.Notes.push_back({Gone->Where, "it is destroyed here"});
    report(std::move(D));
  }

  void on(const WorkQueued &F, const Path &P) override {
    for (const Touch &Range : F.Work->Touches) {
      if (const VarDecl *Local = F.Work->Captured ? deadLocalAt(Range.Start, F) : nullptr;
          Local && WorkOnRange{*F.Work, Range}.uses())
        report({F.Site->getSourceRange(),
                formatv("{0} uses '{1}', whose function has returned since the capture",
                        nameOf(*F.Work), Local->getName()),
                {{F.Work->Captured->Where, "the graph keeps the address that is given here"}}});
      const Step *Freed = P.memory(Range.Start).Freed;
      if (!Freed || !WorkOnRange{*F.Work, Range}.uses())
        continue;
      if (Freed->Callee || !F.Work->Captured) {
        checkGone(F, P, Range.Start, "memory");
        continue;
      }
      report({F.Site->getSourceRange(),
              formatv("{0} uses {1}, which was freed after the capture", nameOf(*F.Work),
                      nameOf(Range.Start, "memory")),
              {{F.Work->Captured->Where, "the graph keeps the address that is given here"},
               {Freed->Where, "it is freed here"}}});
    }
  }

  void on(const Launch &F, const Path &P) override {
    checkGone(F, P, F.Stream, "a stream");
    for (const Argument &Each : F.Arguments)
      if (const auto *Alias =
              Each.Parameter ? Each.Parameter->getType()->getAs<TypedefType>() : nullptr;
          Alias && Alias->getDecl()->getName().ends_with("Object_t"))
        checkGone(F, P, P.store().domain<Handles>().objectOf(Each.Is), "a handle");
  }

  void on(const Release &F, const Path &P) override {
    checkGone(F, P, F.Pointer.Is, "memory");
    // Registered memory is given back by the host's own functions, which wait for nothing.
    if (P.space(F.Pointer.Is) != P.spaceForCopies(F.Pointer.Is))
      checkUsers(F, F.Name, F.Pointer.Is, std::nullopt, P);
  }

  void on(const LibraryCall &F, const Path &P) override {
    const ModelledCall Call(F, P);
    const Model &Does = Call.Does;
    checkGone(F, P, Call.streamIn(Does.Stream), "a stream");
    for (const Parameter *Event : {&Does.Event, &Does.Records, &Does.Awaits})
      checkGone(F, P, Call.valueOf(*Event), "an event");
    for (const Argument &Each : F.Arguments)
      if (Each.Type->isPointerType() && Each.Type->getPointeeType()->isRecordType() &&
          Each.Type->getPointeeType()->isIncompleteType())
        checkGone(F, P, Each.Is, "a handle");
    // A handle may be a number, as a plan of cuFFT is.
    for (const Parameter &Named : {Does.Destroys, Parameter{Does.Stream.Names}})
      checkGone(F, P, P.store().domain<Handles>().objectOf(Call.valueOf(Named)), "a handle");
    if (Does.Frees)
      checkFree(Call, P, Call.valueOf(Does.Frees->Pointer));
    if (Does.CallsBack && Does.Stream)
      if (std::optional<Diagnosis> Found = findShortLivedData(Call, ast()))
        report(std::move(*Found));
  }

  /// Only the memory of a pool can be freed without a wait.
  void checkFree(const ModelledCall &Call, const Path &P, const Value &Freed) {
    if (!Call.Does.Stream && !(Call.Call.Of == Library::Cuda && isStreamOrdered(Freed.Target)))
      return;
    std::optional<Clock> Stream = Call.Does.Stream ? std::optional(Call.stream()) : std::nullopt;
    if (Stream && P.store().domain<Timeline>().of(P.state()).Capturing.takes(*Stream) != Order::No)
      return;
    checkUsers(Call.Call, Call.Call.Name, Freed, Stream, P);
  }

  void checkUsers(const Fact &F, StringRef Name, const Value &Freed,
                  const std::optional<Clock> &Stream, const Path &P) {
    std::optional<WorkOnRange> User =
        findUnordered(P, Stream, Freed, [](const WorkOnRange &Each) { return Each.uses(); });
    if (!User)
      return;
    Diagnosis D{F.Site->getSourceRange(),
                formatv("'{0}' frees {1} while queued work may still be using it", Name,
                        nameOf(Freed, "memory")),
                P.history(Freed), waitForWork(*this, User->Work, F, P)};
    D.Notes.push_back(
        {User->Work.Event.Where, formatv("{0} is queued here, and {1}", nameOf(User->Work),
                                         Stream ? "the stream that frees does not wait for it"
                                                : "freeing this memory waits for nothing")});
    report(std::move(D));
  }

  void on(const Access &F, const Path &P) override {
    checkGone(F, P, F.Address, "memory");
    const Space Where = P.spaceForCopies(F.Address);
    if (!F.Writes || (Where != Space::Pinned && Where != Space::Managed) ||
        (isa<Expr>(F.Site) && cast<Expr>(F.Site)->getType().isVolatileQualified()))
      return;
    std::optional<WorkOnRange> Reader =
        findUnordered(P, std::nullopt, F.Address, [&](const WorkOnRange &Each) {
          return (Each.Range.Bytes && Each.covers(F.Address, P)) ||
                 Each.threadTouches(F.Address, F.Bytes.Number, /*OnlyWrites=*/false, P);
        });
    if (!Reader)
      return;
    Diagnosis D{F.Site->getSourceRange(),
                formatv("the host overwrites {0} memory that queued work may not have {1} yet",
                        describe(Where), Reader->writes() ? "written" : "read"),
                P.history(F.Address), waitForWork(*this, Reader->Work, F, P)};
    D.Notes.push_back(
        {Reader->Work.Event.Where,
         formatv("{0} is queued here, and nothing has waited for it", nameOf(Reader->Work))});
    report(std::move(D));
  }
};

} // namespace

CUTIDY_DEFINE_CHECK(AsyncLifetime)

} // namespace cutidy
