#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/effects/ModelledCall.h"
#include "checks/domains/timeline/Handles.h"
#include "checks/engine/LostCode.h"
#include "checks/fixes/FixBuilder.h"
#include "checks/framework/FactCheck.h"
#include "checks/models/ModelSet.h"
#include "checks/rules/stream/DeviceLoops.h"
#include "checks/rules/stream/Touches.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

bool differ(const Term *A, const Term *B, const Path &P) {
  return A && B && !P.range(P.terms().subtract(A, B)).contains(0);
}

Remark madeOn(const Object &Made, const Path &P) {
  std::optional<int64_t> Device = P.range(P.store().domain<Handles>().deviceOf(&Made)).constant();
  return {Made.Origin->Where, Device ? formatv("it is made here, on device {0}", *Device).str()
                                     : "it is made here, with another device current"};
}

/// A copy reaches any device's memory. So do NCCL's calls, which choose the device themselves.
bool runsKernels(const Model &Does) {
  return Does.worksOnRanges() && !Does.Transfers &&
         (Does.Scratch || Does.Runs == Model::Side::Dispatched || !Does.Stream.Member.empty());
}

class WrongDevice : public FactCheck<Launch, WorkQueued, LibraryCall> {
public:
  using FactCheck::FactCheck;

private:
  void finish() override {
    for (const Diagnosis &D : findLoopsOnOneDevice(ast()))
      if (!Failing.contains(D.Where.getBegin()))
        emit(D);
  }

  void on(const Launch &F, const Path &P) override {
    Handles &Known = P.store().domain<Handles>();
    if (!differ(Known.deviceOf(F.Stream.Target), Known.currentDevice(P.state()), P))
      return;
    Failing.insert(F.Site->getBeginLoc());
    report(
        {F.Site->getSourceRange(),
         formatv("{0} belongs to another device than the current one, so this launch fails",
                 nameOf(F.Stream, "the stream")),
         {madeOn(*F.Stream.Target, P)},
         any_of(F.Arguments,
                [&](const Argument &A) {
                  return A.Is.isPointer() && P.space(A.Is) == Space::Device &&
                         Known.deviceOf(A.Is.Target) != Known.deviceOf(F.Stream.Target);
                })
             ? std::nullopt
             : onDevice(F.Site, Known.deviceOf(F.Stream.Target), Known.currentDevice(P.state()))});
  }

  /// Makes a device current for one statement. Only main is certain of the one to go back to.
  std::optional<Repair> onDevice(const Stmt *Site, const Term *Wanted, const Term *Current) {
    const Tree &Code = treeOf(ast());
    const FunctionDecl *In = Code.function(Site);
    if (!Wanted->isConstant() || !Current->isConstant() || !In || !In->isMain())
      return std::nullopt;
    FixBuilder Fix(*this);
    for (const Stmt *Around = Site; Around; Around = Code.parent(Around))
      Fix.require(!isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Around) ||
                  Around->getBeginLoc().isMacroID());
    const Stmt *Statement = Code.statement(Site);
    Fix.require(Statement && (isa<Expr>(Statement) || Statement->getBeginLoc().isMacroID()));
    if (Fix.spoiled())
      return std::nullopt;
    auto Select = [&](const Term *Device) {
      return Fix.checkedStatement("cudaSetDevice(" + Twine(Device->Constant) + ")", Statement);
    };
    Fix.insertStatementBefore(Statement, Select(Wanted));
    Fix.insertStatementAfter(Statement, Select(Current));
    return Fix.finish(Safety::Unsafe, "do it with device " + Twine(Wanted->Constant) + " current");
  }

  void on(const WorkQueued &F, const Path &P) override {
    Handles &Known = P.store().domain<Handles>();
    // Unseen code may have enabled peer access, and a graph chooses its own device.
    const Model *Does = modelOf(F.Work->Event.Callee);
    if (!(F.Work->Kernel || (Does && runsKernels(*Does))) || F.Work->Captured || !P.sawEverything())
      return;
    if (differ(Known.deviceOf(F.Work->Stream.Handle), Known.currentDevice(P.state()), P))
      return;
    for (const Touch &Range : F.Work->Touches)
      if (const Object *Used = Range.Start.Target;
          Used->Where == Space::Device && !isStreamOrdered(Used) &&
          differ(Known.deviceOf(Used), Known.currentDevice(P.state()), P) &&
          WorkOnRange{*F.Work, Range}.uses() && !enablesPeers())
        return report(
            {F.Site->getSourceRange(),
             formatv("{0} uses {1}, which is on another device, and nothing enables peer access",
                     nameOf(*F.Work), nameOf(Range.Start, "memory")),
             {madeOn(*Used, P)}});
  }

  void on(const LibraryCall &F, const Path &P) override {
    const ModelledCall Call(F, P);
    Handles &Known = P.store().domain<Handles>();
    if (runsKernels(Call.Does) && Call.runsOnDevice() && !Call.isSizeQuery()) {
      const bool HasHandle = !Call.Does.Stream.Member.empty();
      const Object *Used =
          HasHandle ? Call.valueOf({Call.Does.Stream.Names}).Target : Call.stream().Handle;
      if (differ(Known.deviceOf(Used), Known.currentDevice(P.state()), P))
        report({F.Site->getSourceRange(),
                formatv("'{0}' is given a {1} that belongs to another device than the current one",
                        withoutVersion(F.Name), HasHandle ? "handle" : "stream"),
                {madeOn(*Used, P)}});
    }
    if (!Call.Does.Records)
      return;
    const Value Event = Call.valueOf(Call.Does.Records);
    const Clock Stream = Call.stream();
    const Term *Device = Stream.Handle      ? Known.deviceOf(Stream.Handle)
                         : Stream.isKnown() ? Known.currentDevice(P.state())
                                            : nullptr;
    if (differ(Known.deviceOf(Event.Target), Device, P))
      report({F.Site->getSourceRange(),
              formatv("{0} belongs to another device than the stream that it is recorded on",
                      nameOf(Event, "the event")),
              {madeOn(*Event.Target, P)},
              createOnDevice(*Event.Target, Device, F, P)});
  }

  /// An event that is recorded in one place only may as well be made on that stream's device.
  std::optional<Repair> createOnDevice(const Object &Event, const Term *Device, const Fact &Record,
                                       const Path &P) {
    const Stmt *Creation = nullptr;
    unsigned Records = 0;
    for (const FunctionDecl *Each : projectCode(ast()).HostFunctions)
      forEachStmt(Each, [&](const Stmt *S) {
        const Model *Does = modelOf(calleeOf(S));
        Records += Does && Does->Records;
        Creation = Does && S->getBeginLoc() == Event.Origin->Where ? S : Creation;
      });
    return Creation && Records == 1 && !Record.Stack->Caller
               ? onDevice(Creation, Device, P.store().domain<Handles>().deviceOf(&Event))
               : std::nullopt;
  }

  bool enablesPeers() {
    if (!Enables) {
      Enables = lostCodeSpells({"EnablePeerAccess"}, ast());
      for (const FunctionDecl *Each : projectCode(ast()).HostFunctions)
        forEachStmt(Each, [&](const Stmt *S) {
          const Model *Does = modelOf(calleeOf(S));
          *Enables |= Does && Does->EnablesPeer;
        });
    }
    return *Enables;
  }

  std::optional<bool> Enables;
  llvm::DenseSet<SourceLocation> Failing; ///< The launches that a path has shown to fail.
};

} // namespace

CUTIDY_DEFINE_CHECK(WrongDevice)

} // namespace cutidy
