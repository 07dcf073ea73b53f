// cuda-library-call

#include "checks/ast/ProjectCode.h"
#include "checks/domains/effects/ModelEffects.h"
#include "checks/engine/LostCode.h"
#include "checks/fixes/FixBuilder.h"
#include "checks/fixes/Origin.h"
#include "checks/framework/FactCheck.h"
#include "checks/models/ModelSet.h"
#include "checks/rules/library/Overlap.h"
#include "checks/rules/memory/Sizes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

class LibraryCallCheck : public FactCheck<LibraryCall, Launch> {
public:
  using FactCheck::FactCheck;

private:
  void on(const LibraryCall &F, const Path &P) override {
    const ModelledCall Call(F, P);
    for (const Argument &Given : F.Arguments)
      if (F.Of == Library::Cuda && Given.Is.Is == Value::Unset && isHandle(Given))
        return reportNeverCreated(F, "'" + withoutVersion(F.Name).str() + "'", Given.Is);
    for (const Model::Precondition &Needed : Call.Does.Requires)
      if (Call.holds(Needed.Condition) == false)
        return report(diagnose(Call, Needed, P));
    checkRecorded(Call);
    checkSymbol(Call, P);
    checkScalars(Call, P);
    checkFill(Call, P);
    checkCopy(Call, P);
    checkCallback(Call);
    checkPlannedLengths(Call, P);
    // Thrust's and CUB's ranges have checks of their own.
    if (F.Of == Library::Cub || F.Of == Library::Thrust ||
        Call.Does.MayOverlap == Model::Overlap::Allowed || Call.isSizeQuery())
      return;
    SmallVector<GivenRange, 4> Ranges = Call.ranges();
    for (Clash Found : clashesAmong(Ranges, Call.Does, P))
      report({F.Site->getSourceRange(), describeClash(F, Found), P.history(Found.Second->Start)},
             Paths::One);
  }

  void on(const Launch &F, const Path &) override {
    if (F.Stream.Is == Value::Unset)
      reportNeverCreated(F, "this launch", F.Stream);
  }

  void reportNeverCreated(const Fact &F, StringRef User, const Value &Handle) {
    if (FirstUses.try_emplace(Handle.Place, F.Site).first->second != F.Site && Handle.Place)
      return;
    report({F.Site->getSourceRange(), formatv("{0} is given {1}, which was never created", User,
                                              nameOf(Handle, "a handle"))});
  }

  static Diagnosis diagnose(const ModelledCall &Call, const Model::Precondition &Needed,
                            const Path &P) {
    Diagnosis D{
        Call.Call.Site->getSourceRange(),
        formatv("'{0}' requires {1}{2}{3}", withoutVersion(modelledName(Call.Call.Callee)).str(),
                Needed.Condition.text(), Needed.Because.empty() ? "" : ": ", Needed.Because)};
    llvm::StringSet<> Told;
    for (const Parameter &Named : Needed.Condition.parameters()) {
      Value Given = Call.valueOf(Named);
      std::string Name = Named.Names.front() + (Named.Member.empty() ? "" : "." + Named.Member);
      if (!Told.insert(Name).second)
        continue;
      llvm::append_range(D.Notes, P.history(Given));
      if (std::optional<int64_t> Number = P.constant(Given))
        D.Notes.push_back({{}, formatv("{0} is {1}", Name, *Number)});
    }
    return D;
  }

  void checkRecorded(const ModelledCall &Call) {
    if (!Call.Does.NeedsDone)
      return;
    for (const Argument &Given : Call.Call.Arguments)
      if (const VarDecl *Event =
              Given.Written ? namedVariable(withoutCasts(Given.Written)) : nullptr;
          Event && isHandle(Given) && isNeverRecorded(Event))
        return report({Call.Call.Site->getSourceRange(),
                       formatv("'{0}' is given '{1}', which is never recorded and so has no time",
                               withoutVersion(Call.Call.Name), Event->getName())});
  }

  /// A copy of an event, a graph's node or a launch's attribute can record it too. So every use of
  /// the variable must be known not to.
  bool isNeverRecorded(const VarDecl *Event) const {
    const auto *In = dyn_cast<FunctionDecl>(Event->getDeclContext());
    if (!In || !Event->hasLocalStorage() || isa<ParmVarDecl>(Event) ||
        Event->getType()->isReferenceType() || hasLostCode(In))
      return false;
    int Unknown = 0;
    bool IsCreated = false;
    forEachStmt(In, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      Unknown += (Name && Name->getDecl() == Event) || isa<RecoveryExpr>(S);
      // In a template, a lambda does not yet list all that it captures.
      Unknown += isa<LambdaExpr>(S) && In->isTemplated();
      const Model *Does = isa<CallExpr>(S) ? modelOf(calleeOf(S)) : nullptr;
      if (!Does || !(Does->CreatesEvent || Does->Event || Does->NeedsDone || Does->Destroys))
        return;
      for (const Expr *Each : cast<CallExpr>(S)->arguments())
        if (const Expr *Pointee = operandOfAddress(Each);
            namedVariable(withoutCasts(Pointee ? Pointee : Each)) == Event) {
          --Unknown;
          IsCreated |= bool(Does->CreatesEvent);
        }
    });
    return IsCreated && !Unknown;
  }

  void checkScalars(const ModelledCall &Call, const Path &P) {
    std::optional<bool> OnDevice =
        Call.Does.Scalars ? Call.holds(Call.Does.Scalars->OnDevice) : std::nullopt;
    if (!OnDevice)
      return;
    for (const Parameter &Named : Call.Does.Scalars->Pointers) {
      const Value Pointer = Call.valueOf(Named);
      const Memory Is = P.memory(Pointer);
      if (*OnDevice ? Is.Where == Space::Pageable && !Is.Escaped : Is.Where == Space::Device)
        return report({Call.Call.Site->getSourceRange(),
                       formatv("'{0}' is given {1} in {2} memory, but its handle's pointer mode "
                               "says that scalars are on the {3}",
                               withoutVersion(Call.Call.Name), Named.Names.front(),
                               describe(Is.Where), *OnDevice ? "device" : "host"),
                       P.history(Pointer)});
    }
  }

  void checkFill(const ModelledCall &Call, const Path &P) {
    std::optional<Argument> Byte =
        Call.Does.Copies ? Call.argument(Call.Does.Copies->Byte) : std::nullopt;
    if (!Byte || !Byte->Written)
      return;
    const LibraryCall &F = Call.Call;
    const Expr *Written = originOf(Byte->Written, F.Stack).Written->IgnoreParenImpCasts();
    llvm::APFloat Fraction(0.0);
    const bool IsFloat = Written->getType()->isRealFloatingType() && !Written->isValueDependent() &&
                         Written->EvaluateAsFloat(Fraction, ast()) && !Fraction.isZero();
    const std::optional<Argument> Bytes = Call.argument(Call.Does.Copies->Bytes);
    const std::optional<int64_t> Number = P.constant(Byte->Is);
    if (Bytes && Byte->Is.SizeOf && !Bytes->Is.SizeOf &&
        Interval{-1, UINT8_MAX}.contains(P.range(Bytes->Is))) {
      FixBuilder Fix(*this);
      Fix.require(isFreeOfEffects(Byte->Written, ast()) && isFreeOfEffects(Bytes->Written, ast()));
      Fix.replace(Byte->Written->getSourceRange(), Fix.text(Bytes->Written));
      Fix.replace(Bytes->Written->getSourceRange(), Fix.text(Byte->Written));
      report({F.Site->getSourceRange(),
              formatv("'{0}' takes the value first, and then the number of bytes", F.Name),
              {},
              Fix.finish(Safety::Unsafe, "swap the two")});
    } else if (IsFloat || (Number && !repeatsOneByte(*Number))) {
      report({F.Site->getSourceRange(),
              formatv("'{0}' repeats one byte, so it cannot fill memory with {1}", F.Name,
                      IsFloat ? "this floating-point value" : std::to_string(*Number)),
              {{{}, "use a kernel, or thrust::fill"}}});
    }
  }

  /// Such as -1, 0x3f or 0x3f3f3f3f.
  static bool repeatsOneByte(int64_t Number) {
    const uint32_t Bits = Number, Low = Bits & UINT8_MAX;
    return Interval{INT8_MIN, UINT8_MAX}.contains(Number) || Bits == Low * 0x0101U ||
           Bits == Low * 0x01010101U;
  }

  void checkCopy(const ModelledCall &Call, const Path &P) {
    if (!Call.Does.Copies || Call.Does.Symbol)
      return;
    const Value To = Call.valueOf(Call.Does.Copies->To),
                From = Call.valueOf(Call.Does.Copies->From),
                Bytes = Call.valueOf(Call.Does.Copies->Bytes);
    if (!To.isPointer() || To.Target != From.Target || !Bytes.isInteger())
      return;
    const Term *Gap = P.terms().subtract(To.Number, From.Number);
    Gap = P.range(Gap).Max < 0 ? P.terms().scale(Gap, -1) : Gap;
    if (P.range(Gap).Min > 0 && P.exceeds(Bytes.Number, Gap))
      report({Call.Call.Site->getSourceRange(),
              formatv("'{0}' does not allow its source to overlap its destination",
                      withoutVersion(Call.Call.Name)),
              P.history(To)});
  }

  void checkCallback(const ModelledCall &Call) {
    const FunctionDecl *Callback =
        Call.Does.CallsBack ? Call.valueOf(Call.Does.CallsBack->Function).Callee : nullptr;
    llvm::SmallSetVector<const FunctionDecl *, 8> Reached;
    if (Callback && Callback->getDefinition())
      Reached.insert(Callback->getDefinition());
    constexpr size_t MostFunctions = 16;
    for (size_t Index = 0; Index < std::min(Reached.size(), MostFunctions); ++Index)
      forEachStmt(Reached[Index], [&](const Stmt *S) {
        const FunctionDecl *Callee = calleeOf(S);
        const Model *Does = modelOf(Callee);
        if (!Callee || !isAlwaysReached(S, Reached[Index]))
          return;
        if (isa<CUDAKernelCallExpr>(S) ||
            (Does && (Does->Stream || Does->Allocates || Does->Frees || Does->Destroys ||
                      Does->onlyWaits())))
          report({S->getSourceRange(),
                  "a function that a stream runs must make no CUDA call",
                  {{Call.Call.Site->getBeginLoc(),
                    formatv("'{0}' is put on the stream here", plainName(Callback))}}});
        else if (libraryOf(Callee) == Library::None && Callee->getDefinition())
          Reached.insert(Callee->getDefinition());
      });
  }

  /// A helper that tests a status often cleans up after a failure.
  bool isAlwaysReached(const Stmt *Call, const FunctionDecl *In) const {
    const Tree &Code = treeOf(ast());
    for (const Stmt *Inner = Call; Code.parent(Inner); Inner = Code.parent(Inner))
      if (const auto *If = dyn_cast<IfStmt>(Code.parent(Inner)); If && Inner != If->getCond())
        return false;
    bool MayLeave = false;
    forEachStmt(In, [&](const Stmt *S) {
      MayLeave |= isa<ReturnStmt>(S) &&
                  sources().isBeforeInTranslationUnit(S->getEndLoc(), Call->getBeginLoc());
    });
    return !MayLeave;
  }

  void checkPlannedLengths(const ModelledCall &Call, const Path &P) {
    if (!Call.Does.worksOnRanges())
      return;
    for (const GivenRange &Each : Call.ranges())
      if (Call.isSizedByHandle(Each) && overruns(P, Each.Start, Each.Bytes))
        return report({Call.Call.Site->getSourceRange(),
                       formatv("'{0}' runs past the end of {1}: '{2}' was made for {3}",
                               Call.Call.Name, nameOf(Each.Start, "its memory"),
                               Each.Says->Length.parameters().front().Names.front(),
                               bytesText(P, Each.Bytes, "more")),
                       P.history(Each.Start)});
  }

  void checkSymbol(const ModelledCall &Call, const Path &P) {
    const Value Symbol = Call.symbol();
    if (!Symbol.isPointer() || Symbol.Target->Where != Space::Pageable)
      return;
    // Without nvcc, a variable that is defined for the device elsewhere is declared like any other.
    const VarDecl *Variable = Symbol.Target->Variable;
    if (Symbol.Target->MadeBy == Allocator::Static &&
        !(Variable && Variable->hasDefinition() && ast().getLangOpts().CUDA))
      return;
    const Value Held = Call.valueOf(Call.Does.Symbol);
    const bool IsAddress = Held.isPointer() && Held.Target->Where == Space::Symbol;
    FixBuilder Fix(*this);
    const Expr *Written = Call.argument(Call.Does.Symbol)->Written;
    const Expr *Named = IsAddress ? operandOfAddress(Written) : nullptr;
    Fix.require(Named && namedVariable(Named) == Held.Target->Variable);
    Fix.holdsEverywhere();
    if (!Fix.spoiled())
      Fix.replace(Written->getSourceRange(), Fix.text(Named));
    report({Call.Call.Site->getSourceRange(),
            formatv("'{0}' takes a __device__ or __constant__ variable itself, but is given {1}",
                    Call.Call.Name, IsAddress ? "its address" : "something of the host's"),
            {{{},
              IsAddress ? "pass the variable, with no '&'"
                        : "for memory that was allocated, use cudaMemcpy"}},
            Fix.finish(Safety::Safe, "pass the variable itself")});
  }

  llvm::DenseMap<const ValueDecl *, const Stmt *> FirstUses;
};

} // namespace

CUTIDY_DEFINE_CHECK(LibraryCallCheck)

} // namespace cutidy
