#include "checks/domains/threads/Summaries.h"
#include "checks/ast/DeviceCode.h"
#include "checks/ast/DevicePass.h"
#include "checks/ast/Library.h"
#include "checks/domains/threads/KernelSyntax.h"
#include "checks/domains/threads/lower/Lowering.h"
#include "checks/domains/threads/run/Lanes.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cutidy::threads {

bool hasErrors(const FunctionDecl *Definition) {
  const DevicePass *Parser = DevicePass::Current;
  return Parser ? Parser->HasErrorIn(Definition->getSourceRange())
                : Definition->getASTContext().getDiagnostics().hasErrorOccurred();
}

int64_t mostThreadsOf(const FunctionDecl *Kernel) {
  return std::min<int64_t>(statedLaunchBound(Kernel).value_or(MaxThreads), MaxThreads);
}

bool isInSight(const FunctionDecl *F) {
  // Of a library, only what is constexpr keeps its body however the file is parsed.
  if (libraryOf(F) != Library::None)
    return F->isConstexpr() && F->getBody();
  return deviceDefinition(F, Templates::AsWritten) || F->isDefaulted();
}

Routine &Summaries::routineOf(const FunctionDecl *F) {
  F = F->getCanonicalDecl();
  return Routines.try_emplace(F, Routine{.Declared = F, .IsLibrary = libraryOf(F) != Library::None})
      .first->second;
}

void Summaries::lower(Routine &Wanted) {
  const FunctionDecl *Definition = Wanted.IsLibrary
                                       ? Wanted.Declared->getDefinition()
                                       : deviceDefinition(Wanted.Declared, Templates::Instantiate);
  Lowering Builder(*this, Wanted);
  Definition && Definition->getBody() ? Builder.lower(Definition) : Builder.lowerUnseen();
}

const Variable &Summaries::variableOf(const VarDecl *Global) {
  const VarDecl *Latest = Global->getMostRecentDecl();
  const bool IsShared = isSharedVariable(Latest);
  const bool IsConstant =
      Latest->hasAttr<CUDAConstantAttr>() || Latest->getType().isConstant(Types.AST);
  const bool IsDynamic = IsShared && Latest->hasExternalStorage();
  return Variables
      .try_emplace(Global->getCanonicalDecl(),
                   Variable{IsShared     ? Variable::Shared
                            : IsConstant ? Variable::Constant
                                         : Variable::Global,
                            IsDynamic ? 0 : Types.sizeOf(Latest->getType()), Latest, IsDynamic})
      .first->second;
}

Scalar Summaries::scalarOf(QualType Type) const {
  if (Type.isNull() || isAggregateType(Type))
    return Scalar::record();
  if (isAddressType(Type))
    return Scalar::address();
  if (Type->isBooleanType())
    return Scalar::truth();
  const auto Bits = static_cast<uint8_t>(8 * std::min<int64_t>(Types.sizeOf(Type), 16));
  if (Type->isIntegralOrEnumerationType() && Bits && Bits <= 64)
    return {Type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned, Bits};
  return Type->isRealFloatingType() ? Scalar{Scalar::Float, Bits} : Scalar::record();
}

} // namespace cutidy::threads
