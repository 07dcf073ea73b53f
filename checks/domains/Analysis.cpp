#include "checks/domains/Analysis.h"
#include "checks/ast/DevicePass.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/Host.h"
#include "checks/domains/Survey.h"
#include "checks/domains/threads/Kernels.h"
#include "checks/domains/threads/trial/Choices.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy {
namespace {

class UnitAnalysis {
public:
  UnitAnalysis(Store &Values, const AnalysisOptions &Options)
      : Values(Values), Unit(Values.AST),
        Known(Values, Options.PointerSources, UnitExchange::Current) {
    Known.IsStrict = Options.IsStrict;
    Values.domain<CallerSizes>().connect(Known.Others, Unit.hasMain());
    Known.ThrowEndsProgram = Unit.hasMain() && !Unit.hasTry();
    Known.UsesManaged = Unit.usesManagedMemory();
    Known.WrittenGlobals = Unit.WrittenGlobals;
    Known.TabledGlobals = Unit.TabledGlobals;
    UsesCuda = Unit.withCallers([&](const Survey::Function &F) {
      return F.CallsCuda || count_if(F.Callees, [&](const FunctionDecl *Callee) {
               return Known.Sources.summaryOf(Callee);
             });
    });
    for (const Survey::Function *F : Unit.topDown())
      if (!UsesCuda.contains(F) && takesAndGivesNumbers(F->Definition))
        Known.Calculations.insert(F->Definition);
  }

  void run(ArrayRef<FactListener *> Listeners) {
    Host Quiet(Values, Known);
    learnPlaces(Quiet);
    // The pass for the device only runs kernels, and what it exports is not kept.
    if (Known.Others.exist() &&
        !(DevicePass::Current && DevicePass::Current->Reads == DevicePass::Device))
      exportSummaries(Quiet);

    Host Machine(Values, Known);
    Known.NotesCallers = true;
    auto Analyze = [&](const FunctionDecl *F, ArrayRef<Value> Arguments) {
      Machine.analyze({F, Listeners, Arguments, F->isMain() && !Unit.runsCodeBeforeMain()});
    };
    Survey::FunctionSet Relevant = Unit.withCallers([&](const Survey::Function &F) {
      return UsesCuda.contains(&F) + count_if(F.Names, [&](const ValueDecl *Place) {
               return Known.Places.about(Place).has_value();
             });
    });
    auto Matters = [&](const Stmt *S) {
      const FunctionDecl *Callee = calleeOf(S);
      return Survey::isCudaWork(S) || (Callee && Relevant.contains(Unit.find(Callee)));
    };
    for (const Survey::Function *F : Unit.topDown()) {
      // A function that its callers here have taken through all that matters needs no run of its
      // own.
      const FunctionPlan *Plan = Machine.planIfEntered(F->Definition);
      if (Relevant.contains(F) && (!Plan || Plan->anyUnvisited(Matters)))
        Analyze(F->Definition, {});
    }
    for (const Survey::Function *F : Unit.topDown())
      for (const auto &Call : Known.Calls.callsTo(F->Definition, UsesCuda.contains(F))) {
        llvm::SaveAndRestore Publish(UnitExchange::Current->CallersOfRoot, Call.Callers);
        Analyze(F->Definition, Call.Arguments);
      }

    Known.Calls.exportCalls();
    if (Known.IsStrict && Known.Others.exist()) {
      // A `main` with no CUDA in its file still chooses the sizes for those that have it.
      for (const Survey::Function *F : Unit.topDown())
        if (F->Definition->isMain() && !Relevant.contains(F))
          Quiet.analyze({F->Definition});
      Machine.Callers.exportCalls();
    }
    for (auto [Function, Reason] : Machine.Unread)
      noteUnread(Function, Reason);
  }

private:
  bool takesAndGivesNumbers(const FunctionDecl *F) const {
    auto IsNumbers = [&](QualType Type) {
      return !Type->isVoidType() && Type.isTriviallyCopyableType(Values.AST) &&
             none_of(Values.leavesOf(Type),
                     [](const Store::Leaf &Part) { return isAddressType(Part.Type); });
    };
    return !F->isCXXInstanceMember() && IsNumbers(F->getReturnType()) &&
           all_of(F->parameters(), [&](const ParmVarDecl *P) { return IsNumbers(P->getType()); });
  }

  /// A class must be wholly in sight, or a method elsewhere could store anything in its member.
  static bool ownsItsMembers(const RecordDecl *Record) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    return Class && !Class->isAggregate() &&
           all_of(Class->methods(), [](const CXXMethodDecl *Method) {
             return Method->isDefined() || Method->isImplicit() || Method->isDefaulted() ||
                    Method->isPureVirtual() || isa<CXXDestructorDecl>(Method) ||
                    Method->isConst() ||
                    (Method->getTemplateInstantiationPattern() &&
                     Method->getTemplateInstantiationPattern()->isDefined());
           });
  }

  /// No other file can name a member of a plain struct that a source file defines.
  bool isPrivateToUnit(const FieldDecl *Field) const {
    const SourceManager &SM = Values.AST.getSourceManager();
    const StringRef Extension =
        llvm::sys::path::extension(SM.getFilename(SM.getExpansionLoc(Field->getLocation())));
    const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
    return SM.isInMainFile(Field->getLocation()) && !Extension.contains('h') &&
           !Field->getParent()->isUnion() && (!Class || Class->isAggregate()) &&
           !Unit.SetStatically.contains(Field) &&
           (!Field->getInClassInitializer() || isNull(Field->getInClassInitializer()));
  }

  /// Finds the members and globals into which the unit only ever stores one kind of CUDA memory.
  void learnPlaces(Host &Quiet) {
    llvm::DenseSet<const ValueDecl *> Candidates;
    for (const Survey::Function *F : Unit.topDown())
      for (const ValueDecl *Place : F->MayWrite) {
        const auto *Field = dyn_cast<FieldDecl>(Place);
        const auto *Method = dyn_cast<CXXMethodDecl>(F->Definition);
        if (!UsesCuda.contains(F))
          continue;
        if (Field ? (Method && Method->getParent() == Field->getParent() &&
                     ownsItsMembers(Field->getParent())) ||
                        isPrivateToUnit(Field)
                  : startsNull(cast<VarDecl>(Place)))
          Candidates.insert(Place);
      }
    for (const Survey::Function *F : Unit.topDown())
      for (const ValueDecl *Place : F->MayWrite)
        Candidates.contains(Place) ? Known.Places.watch(Place) : Known.Places.distrust(Place);
    for (const Survey::Function *F : Unit.topDown())
      if (any_of(F->MayWrite, [&](const ValueDecl *Place) { return Candidates.contains(Place); }) &&
          Quiet.analyze({F->Definition}).OverBudget)
        for (const ValueDecl *Place : F->MayWrite)
          Known.Places.distrust(Place);
    Known.Places.settle();
  }

  bool isNull(const Expr *E) const {
    return E->IgnoreParenImpCasts()->isNullPointerConstant(Values.AST,
                                                           Expr::NPC_ValueDependentIsNotNull);
  }

  bool startsNull(const VarDecl *Global) const {
    return !Global->getAnyInitializer() || isNull(Global->getAnyInitializer());
  }

  /// Tells other files what the functions that they can call do with CUDA memory.
  void exportSummaries(Host &Quiet) {
    const Survey::FunctionSet Manages =
        Unit.withCallers([](const Survey::Function &F) { return F.AllocatesOrFrees; });
    llvm::DenseSet<const DeclContext *> Owners;
    for (const Survey::Function *F : Manages)
      if (F->Definition->isCXXInstanceMember())
        Owners.insert(F->Definition->getParent());
    for (const Survey::Function *Each : Unit.topDown()) {
      const FunctionDecl *F = Each->Definition;
      const bool IsOwners = Owners.contains(F->getParent());
      if (!F->isExternallyVisible() || F->isInlined() || F->isTemplateInstantiation() ||
          F->isTemplated() || F->isMain() ||
          !(IsOwners || Manages.contains(Each) ||
            (UsesCuda.contains(Each) && PointerSources::mayGivePointer(F))))
        continue;
      // Each summary makes the files that call the function be read again.
      const std::vector<PointerEffect> Effects = Quiet.summarize(F);
      if (llvm::any_of(Effects, [&](const PointerEffect &Does) {
            return IsOwners || Does.What != PointerEffect::Keeps;
          }))
        Known.Sources.exportSummary(F, Effects);
    }
  }

  Store &Values;
  Survey Unit;
  Knowledge Known;
  Survey::FunctionSet UsesCuda;
};

} // namespace

void analyzeUnit(Store &Values, const AnalysisOptions &Options,
                 ArrayRef<FactListener *> Listeners) {
  // It must see every join, and so cannot wait for its first use.
  Values.domain<Choices>();
  if (Options.IsStrict)
    Values.domain<Kernels>().beStrict();
  if (Options.WantsReplays)
    Values.domain<Kernels>().rehearseFaults();
  UnitAnalysis(Values, Options).run(Listeners);
  Values.domain<Kernels>().runTheRest(Listeners);
}

} // namespace cutidy
