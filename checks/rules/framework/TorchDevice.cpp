#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Scope.h"
#include "checks/ast/Source.h"
#include "checks/domains/allocations/OtherFiles.h"
#include "checks/domains/effects/ModelledCall.h"
#include "checks/engine/LostCode.h"
#include "checks/fixes/Mentions.h"
#include "checks/framework/FactCheck.h"
#include "checks/models/Frameworks.h"
#include "checks/models/Lookup.h"
#include "checks/rules/framework/Operators.h"
#include "checks/rules/stream/Touches.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cutidy {
namespace {

constexpr llvm::StringLiteral CalledUnderGuard = "guarded";

/// A function that asks for the current device is taken to compare it with the tensor's.
bool seesToDevice(const FunctionDecl *Callee) {
  const Model *Does = modelOf(Callee);
  return Does && (Does->SetsDevice || Does->GetsDevice || Does->Tensor == TensorUse::Guard ||
                  (Does->Tensor == TensorUse::Orders && plainName(Callee).ends_with("Guard")));
}

/// `CUDAGuard(x.device());` is destroyed at its own semicolon.
bool isUnnamedGuard(const Stmt *Site, ASTContext &AST) {
  if (!isa<CXXConstructExpr>(Site))
    return false;
  const Tree &Up = treeOf(AST);
  while (isa_and_nonnull<CastExpr, CXXBindTemporaryExpr, FullExpr>(Up.parent(Site)))
    Site = Up.parent(Site);
  return isa_and_nonnull<CompoundStmt>(Up.parent(Site));
}

class TorchDevice : public FactCheck<LibraryCall, WorkQueued> {
public:
  using FactCheck::FactCheck;

private:
  bool blamesRootOnce() const override { return true; }

  void on(const LibraryCall &F, const Path &) override {
    if (!seesToDevice(F.Callee))
      return;
    if (isUnnamedGuard(F.Site, ast()))
      Unnamed[rootOf(F)] = F.Site;
    else
      Guarded.insert(rootOf(F));
  }

  void on(const WorkQueued &F, const Path &P) override {
    const FunctionDecl *Root = rootOf(F);
    // The runtime's copies find the device from the pointers.
    const Model *Does = modelOf(F.Work->Event.Callee);
    if (Guarded.contains(Root) || (Does && Does->Copies))
      return;
    for (const Touch &Range : F.Work->Touches) {
      const Tensor *Used = P.store().domain<Tensors>().owner(Range.Start);
      const ParmVarDecl *Given = Used ? Used->Options.DeviceOf : nullptr;
      if (!Given || P.range(Used->Options.OnGpu).Max == 0 || !isOperator(Root, *Used, P))
        continue;
      const SourceLocation Here = sources().getFileLoc(F.Site->getBeginLoc());
      // One guard mends all of an operator's launches.
      if (First.try_emplace(Root, Here).first->second == Here && !mayBeGuardedElsewhere(F))
        report(diagnose(F, *Given, P.range(Used->Options.OnGpu).Min == 1));
      return;
    }
  }

  /// By a caller in another file, by a class or a function of the project's that is defined there,
  /// or by a statement that did not parse.
  bool mayBeGuardedElsewhere(const Fact &Launch) {
    const FunctionDecl *Root = rootOf(Launch);
    bool Helped = false;
    for (const CallStack *Frame = Launch.Stack; Frame; Frame = Frame->Caller)
      Helped |= hasLostCode(Frame->Function);
    forEachStmt(Root, [&](const Stmt *S) {
      const FunctionDecl *Callee = calleeOf(S);
      Helped |= Callee && libraryOf(Callee) == Library::None && !Callee->hasBody() &&
                !Callee->hasAttr<CUDAGlobalAttr>() &&
                (Callee->getReturnType()->isVoidType() || isa<CXXConstructorDecl>(Callee)) &&
                Callee->getNumParams() == 1;
    });
    return Helped || !OtherFiles(ast(), UnitExchange::Current)
                          .hear(CalledUnderGuard, Root, /*IsDefinedHere=*/true)
                          .empty();
  }

  Diagnosis diagnose(const WorkQueued &F, const ParmVarDecl &Given, bool IsOnGpu) {
    const FunctionDecl *Root = rootOf(F);
    Diagnosis D{F.Site->getSourceRange(),
                llvm::formatv("{0} runs on the current device, which need not be that of '{1}'",
                              nameOf(*F.Work), Given.getName()),
                {{Given.getLocation(),
                  llvm::formatv("'{0}' may be on any GPU, and '{1}' has no device guard",
                                Given.getName(), Root->getNameAsString())}}};
    const Stmt *Useless = Unnamed.lookup(Root);
    if (Useless)
      D.Notes.push_back({Useless->getBeginLoc(), "this guard has no name, and so ends at once"});
    const auto *Body = dyn_cast<CompoundStmt>(Root->getBody());
    if (!Body || Body->body_empty())
      return D;
    // This guard does nothing for a tensor that is undefined or on the CPU, so it can come first.
    FixBuilder Fix(*this);
    Fix.holdsEverywhere();
    Fix.insertStatementBefore(
        Body->body_front(), llvm::formatv("const at::OptionalDeviceGuard {0}(at::device_of({1}));",
                                          guardName(Root), Given.getName()));
    Fix.include("<ATen/DeviceGuard.h>", Body->getBeginLoc());
    D.Fix = Fix.finish(IsOnGpu ? Safety::Safe : Safety::Unsafe,
                       "make the device of '" + Given.getName() + "' current");
    return D;
  }

  std::string guardName(const FunctionDecl *Root) {
    constexpr llvm::StringLiteral Usual = "device_guard";
    return sourceText(Root->getSourceRange(), ast()).contains(Usual)
               ? freshName(Usual, Root->getLocation(), ast())
               : Usual.str();
  }

  void finish() override {
    OtherFiles Others(ast(), UnitExchange::Current);
    // It grows by the helpers and the lambdas that run under a guard.
    for (size_t Index = 0; Index < Guarded.size(); ++Index)
      forEachStmt(Guarded[Index], [&](const Stmt *S) {
        const FunctionDecl *Callee = calleeOf(S);
        if (Callee && Callee->hasBody() && libraryOf(Callee) == Library::None)
          Guarded.insert(Callee->getDefinition());
        if (Callee && !Callee->hasBody() && libraryOf(Callee) == Library::None &&
            any_of(Callee->parameters(), [](auto *Each) { return isTensor(Each->getType()); }))
          Others.tell(CalledUnderGuard, Callee, /*IsDefinedHere=*/false, {}, S->getBeginLoc());
      });
  }

  llvm::SetVector<const FunctionDecl *> Guarded;
  llvm::DenseMap<const FunctionDecl *, const Stmt *> Unnamed;
  llvm::DenseMap<const FunctionDecl *, SourceLocation> First;
};

} // namespace

CUTIDY_DEFINE_CHECK(TorchDevice)

} // namespace cutidy
