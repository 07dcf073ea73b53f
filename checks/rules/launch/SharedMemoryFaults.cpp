#include "checks/rules/launch/SharedMemoryFaults.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/threads/KernelSyntax.h"
#include "checks/engine/LostCode.h"
#include "checks/fixes/Origin.h"
#include "checks/models/Lookup.h"
#include "checks/rules/launch/Dimensions.h"
#include "checks/rules/launch/KnownArguments.h"
#include "checks/rules/launch/Limits.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {

SharedMemoryFaults::SharedMemoryFaults(const UnitCheck &Check) : Check(Check) {
  Preprocessor &PP = Check.preprocessor();
  const MacroInfo *List = PP.getMacroInfo(PP.getIdentifierInfo("__CUDA_ARCH_LIST__"));
  // PTX runs on any newer GPU, with that GPU's limit.
  if (List && PP.isMacroDefined("__CUTIDY_NO_PTX__"))
    for (const Token &T : List->tokens())
      if (unsigned Architecture = 0; !StringRef(PP.getSpelling(T)).getAsInteger(10, Architecture))
        LargestOptIn = std::max(LargestOptIn, optInSharedBytes(Architecture));
  if (!LargestOptIn)
    LargestOptIn = LargestSharedBytes;

  const ProjectCode &Code = projectCode(Check.ast());
  const Expr *Launched = nullptr;
  for (const FunctionDecl *F : Code.HostFunctions)
    forEachStmt(F, [&](const Stmt *S) {
      if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(S))
        Launched = withoutCasts(Call->getCallee());
      if (const Model *Does = modelOf(calleeOf(S)); Does && Does->AllowsShared)
        TestsOptIn |= !treeOf(Check.ast()).isStatement(S);
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && Name != Launched && Name->getDecl()->hasAttr<CUDAGlobalAttr>())
        AddressTaken.insert(Name->getDecl()->getCanonicalDecl());
      UnitOptsIn |= Name && isa<EnumConstantDecl>(Name->getDecl()) &&
                    (plainName(Name->getDecl()).ends_with("MaxDynamicSharedMemorySize") ||
                     plainName(Name->getDecl()).ends_with("MAX_DYNAMIC_SHARED_SIZE_BYTES"));
    });
  for (const VarDecl *Global : Code.Globals)
    forEachStmt(Global->getInit(), [&](const Stmt *S) {
      if (const Model *Does = modelOf(calleeOf(S)); Does && Does->AllowsShared)
        UnitOptsIn = OptsInBeforeMain = true;
    });
  UnitOptsIn |=
      lostCodeSpells({"MaxDynamicSharedMemorySize", "MAX_DYNAMIC_SHARED_SIZE_BYTES"}, Check.ast());
}

bool SharedMemoryFaults::mayOptInUnseen(const Launch &L, const Path &P) const {
  if (UnitOptsIn)
    return !P.sawEverything() || OptsInBeforeMain;
  // Another file can only name a kernel that a header declares, or be handed its address.
  return !P.sawEverything() && (AddressTaken.contains(L.Kernel->getCanonicalDecl()) ||
                                any_of(L.Kernel->redecls(), [&](const FunctionDecl *F) {
                                  return !Check.sources().isInMainFile(F->getLocation());
                                }));
}

std::optional<int64_t> SharedMemoryFaults::defaultLimit(const Launch &L, const Path &P) const {
  if (!L.Kernel || UnitOptsIn || mayOptInUnseen(L, P))
    return std::nullopt;
  return DefaultSharedBytes - staticSharedBytes(L.Kernel);
}

/// The kernel as an expression, with the template arguments that the launch deduced.
static std::string kernelName(FixBuilder &Fix, const CUDAKernelCallExpr *Call,
                              const FunctionDecl *Kernel) {
  const auto *Name = dyn_cast<DeclRefExpr>(asWritten(Call->getCallee()));
  const TemplateArgumentList *Arguments = Kernel->getTemplateSpecializationArgs();
  std::string Text = Fix.text(Call->getCallee());
  Fix.require(
      Name &&
      Kernel->getDeclContext()->getRedeclContext()->lookup(Kernel->getDeclName()).isSingleResult());
  if (!Name || !isa<FunctionDecl>(Name->getDecl()) || !Arguments ||
      Name->getNumTemplateArgs() == Arguments->size())
    return Text;
  Text = Name->hasExplicitTemplateArgs() ? StringRef(Text).drop_back().str() : Text + "<";
  for (const TemplateArgument &Deduced :
       Arguments->asArray().drop_front(std::min(Name->getNumTemplateArgs(), Arguments->size()))) {
    Fix.require(Deduced.getKind() == TemplateArgument::Type &&
                !Deduced.getAsType()->hasUnnamedOrLocalType());
    if (!Fix.spoiled())
      Text += (Text.ends_with("<") ? "" : ", ") +
              spellType(Deduced.getAsType(), Call, Fix.check().ast());
  }
  return Text + ">";
}

static std::optional<Repair> optIn(const UnitCheck &Check, const Launch &L) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(L.Site);
  if (!Call || !L.SharedExpr)
    return std::nullopt;
  FixBuilder Fix(Check);
  std::string Kernel = kernelName(Fix, Call, L.Kernel), Bytes = Fix.repeat(L.SharedExpr, Call);
  Fix.insertStatementBefore(
      Call,
      Fix.checkedStatement("cudaFuncSetAttribute(" + Kernel +
                               ", cudaFuncAttributeMaxDynamicSharedMemorySize, " + Bytes + ")",
                           Call));
  return Fix.finish(Safety::Unsafe, "opt in to more shared memory");
}

std::optional<Diagnosis> SharedMemoryFaults::tooMuch(const Launch &L, const Path &P) const {
  const int64_t Dynamic = P.range(L.SharedBytes).Min;
  if (Dynamic <= 0)
    return std::nullopt;
  int64_t Static = L.Kernel ? staticSharedBytes(L.Kernel) : 0;
  std::optional<Value> OptIn = L.Kernel ? sharedMemoryOptIn(P, L.Kernel) : std::nullopt;
  if (!OptIn && Dynamic <= DefaultSharedBytes - Static)
    return std::nullopt;
  Diagnosis D{L.Site->getSourceRange(), formatv("{0} bytes of dynamic shared memory", Dynamic),
              P.history(L.SharedBytes)};
  std::string WithStatic =
      Static ? formatv(" and the kernel's {0} static bytes", Static).str() : "";
  // A program that tests its opt-in has a way for the GPUs that refuse it.
  const int64_t Largest = OptIn && TestsOptIn ? LargestSharedBytes : LargestOptIn;
  if (Dynamic > Largest - Static) {
    if (P.wasTestedAgainstUnknown(Dynamic))
      return std::nullopt;
    D.Message +=
        formatv("{0} exceed the {1} that {2} can give a block", WithStatic, Largest,
                Largest == LargestSharedBytes ? "any GPU" : "the architectures of this build");
  } else if (OptIn) {
    if (!OptIn->isInteger() || P.range(*OptIn).Max >= Dynamic || mayOptInUnseen(L, P))
      return std::nullopt;
    D.Message += formatv(" exceed the {0} that the kernel opted in to", P.range(*OptIn).Max);
    D.Fix = optIn(Check, L);
  } else {
    if (!L.Kernel || mayOptInUnseen(L, P) || P.wasTestedAgainstUnknown(Dynamic))
      return std::nullopt;
    D.Message += formatv("{0} exceed the limit of {1}, and nothing opts the kernel in to more",
                         WithStatic, DefaultSharedBytes);
    D.Fix = optIn(Check, L);
  }
  return D;
}

static std::optional<Repair> giveSize(const UnitCheck &Check, const Launch &L,
                                      const SharedExtent &Extent) {
  FixBuilder Fix(Check);
  Dimensions Block(Fix, L.BlockExpr);
  Fix.require(Extent.IsAll && L.SharedExpr && !Extent.Element->hasUnnamedOrLocalType());
  if (Fix.spoiled())
    return std::nullopt;
  std::string Count = Block[0].Operand;
  if (const Argument *Given = argumentNamedBy(Extent.Count, L)) {
    Count = Fix.repeatOperand(Given->Written, L.Site);
  } else if (Extent.Count) {
    Fix.require(constantOf(Extent.Count, Check.ast()).has_value());
    Count = Fix.repeatOperand(Extent.Count, L.Site);
  }
  std::string Bytes = Count + " * sizeof(" +
                      spellType(Extent.Element.getUnqualifiedType(), L.Site, Check.ast()) + ")";
  if (L.SharedExpr->isDefaultArgument())
    Fix.insertAfter(L.BlockExpr->getSourceRange(), ", " + Bytes);
  else
    Fix.replace(L.SharedExpr->getSourceRange(), Bytes);
  return Fix.finish(Safety::Unsafe, "give the launch the shared memory that the kernel fills");
}

std::optional<Diagnosis> SharedMemoryFaults::tooLittle(const Launch &L, const Path &P) const {
  if (!P.constant(L.SharedBytes) || !L.Kernel || !mayUseDynamicShared(L.Kernel))
    return std::nullopt;
  const int64_t Dynamic = *P.constant(L.SharedBytes);
  ASTContext &AST = Check.ast();
  std::optional<SharedExtent> Extent = dynamicSharedExtent(L.Kernel);
  Diagnosis D{L.Site->getSourceRange()};
  const VarDecl *Array = nullptr;
  if (Dynamic == 0) {
    // A computed zero may go with arguments that leave the array unused.
    if (L.SharedExpr && !L.SharedExpr->isDefaultArgument() &&
        constantOf(definitionOf(L.SharedExpr), AST) != 0)
      return std::nullopt;
    for (const PointerUse &Use : pointerUsesOf(L.Kernel, knownArguments(L, P)))
      if (!Array && Use.To.Root && isSharedVariable(Use.To.Root))
        Array = Use.To.Root;
    D.Message = "the kernel uses dynamic shared memory, but the launch gives it none";
  } else if (Extent && Extent->IsCertain) {
    const Argument *Given = argumentNamedBy(Extent->Count, L);
    int64_t Count = !Extent->Count ? P.range(L.Block[0]).Min
                    : Given        ? P.range(Given->Is).Min
                    : mayDifferOnDevice(Extent->Count, AST)
                        ? 0
                        : constantOf(Extent->Count, AST).value_or(0);
    int64_t Needed = (Interval::only(Count) *
                      Interval::only(AST.getTypeSizeInChars(Extent->Element).getQuantity()))
                         .Min;
    Array = Needed > Dynamic ? Extent->Array : nullptr;
    D.Message =
        formatv("the kernel fills {0} bytes of dynamic shared memory, but the launch gives it {1}",
                Needed, Dynamic);
    D.Notes = P.history(L.SharedBytes);
  }
  if (!Array)
    return std::nullopt;
  D.Notes.push_back({Array->getLocation(),
                     formatv("'{0}' takes its size, in bytes, from the launch's third argument",
                             Array->getName())});
  if (Extent)
    D.Fix = giveSize(Check, L, *Extent);
  return D;
}

} // namespace cutidy
