// Calls whose form is gone, though their function's name may not be. On a toolkit that lacks the
// form, all that Clang keeps of such a call is a RecoveryExpr of its callee and its arguments.

#include "checks/ast/ExecutionSpace.h"
#include "checks/ast/Library.h"
#include "checks/ast/Ranges.h"
#include "checks/rules/migrate/removed/Uses.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

using Kind = RemovedApi::Kind;

namespace {

struct WrittenCall {
  const Expr *Callee = nullptr;
  SmallVector<const FunctionDecl *, 2> Candidates;
  SmallVector<const Expr *, 8> Arguments;
  bool Failed = false;

  explicit WrittenCall(const Expr *E) : Failed(isa<RecoveryExpr>(E)) {
    if (const auto *Call = dyn_cast<CallExpr>(E)) {
      Callee = Call->getCallee();
      for (const Expr *Argument : Call->arguments())
        if (!Argument->isDefaultArgument())
          Arguments.push_back(Argument);
    } else if (ArrayRef<const Expr *> Parts = cast<RecoveryExpr>(E)->subExpressions();
               !Parts.empty()) {
      Callee = Parts.front();
      append_range(Arguments, Parts.drop_front());
    }
    Callee = Callee ? Callee->IgnoreParenImpCasts() : nullptr;
    if (const auto *Overloads = dyn_cast_or_null<OverloadExpr>(Callee)) {
      for (const NamedDecl *D : Overloads->decls())
        add(D->getUnderlyingDecl());
    } else if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Callee)) {
      add(Name->getDecl());
    }
  }

  void add(const NamedDecl *D) {
    if (const FunctionDecl *F = D->getAsFunction())
      Candidates.push_back(F);
  }

  /// Null if there is no such argument, or its type is not known.
  QualType typeOf(size_t Index) const {
    QualType Type =
        Index < Arguments.size() ? Arguments[Index]->IgnoreImplicit()->getType() : QualType();
    return Type.isNull() || Type->isDependentType() ? QualType() : Type;
  }
};

/// The toolkit's macros add a version and a kind of stream to some names.
StringRef baseName(const FunctionDecl *F) {
  StringRef Name = plainName(F);
  return Name.starts_with("cu") ? Name.split('_').first : Name;
}

StringRef pointeeName(QualType Type) {
  while (!Type.isNull() && Type->isPointerType())
    Type = Type->getPointeeType();
  return className(Type);
}

bool isNewParameter(QualType Type) {
  StringRef Name = pointeeName(Type);
  return Name.contains("raphEdgeData") || Name.starts_with("CUctxCreateParams");
}

bool lacksNewArgument(const WrittenCall &Call, const RemovedApi &Api) {
  const FunctionDecl *F = Call.Candidates.front();
  bool ToolkitHasIt =
      any_of(F->parameters(), [](const ParmVarDecl *P) { return isNewParameter(P->getType()); });
  QualType Given = Call.typeOf(Api.Position);
  if (Given.isNull() || isNewParameter(Given))
    return false;
  return !ToolkitHasIt || (Call.Failed && Call.Arguments.size() < F->getNumParams());
}

bool passesDebugFlag(const WrittenCall &Call) {
  size_t Count = Call.Arguments.size();
  if (!Call.Failed) {
    const FunctionDecl *F = Call.Candidates.front();
    return Call.Candidates.size() == 1 && Count && Count == F->getNumParams() &&
           plainName(F->parameters().back()) == "debug_synchronous";
  }
  QualType Flag = Call.typeOf(Count - 1), Stream = Call.typeOf(Count - 2);
  if (Count < 4 || Flag.isNull() || Stream.isNull() || !Flag->isBooleanType())
    return false;
  const auto *Zero = dyn_cast<IntegerLiteral>(Call.Arguments[Count - 2]->IgnoreParenImpCasts());
  return isStream(Stream) || Stream->isNullPtrType() || (Zero && Zero->getValue().isZero()) ||
         isa<GNUNullExpr>(Call.Arguments[Count - 2]->IgnoreParenImpCasts());
}

bool isTextureReference(const Expr *Argument) {
  QualType Type = Argument->IgnoreImplicit()->getType();
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Class && is_contained({"texture", "surface"}, plainName(Class)) &&
         isStandIn(Class->getLocation(), Class->getASTContext().getSourceManager());
}

const RemovedApi *apiOf(const WrittenCall &Call, const FunctionDecl *In) {
  const FunctionDecl *F = Call.Candidates.front();
  StringRef Name = baseName(F);
  if (libraryOf(F) == Library::Cub && isa<CXXMethodDecl>(F) &&
      plainName(cast<CXXMethodDecl>(F)->getParent()).starts_with("Device"))
    return passesDebugFlag(Call) ? findRemovedApi(Kind::Argument, "debug_synchronous") : nullptr;
  if ((Name.starts_with("tex") || Name.starts_with("surf")) &&
      any_of(Call.Arguments, isTextureReference))
    return findRemovedApi(Kind::Fetch, Name.starts_with("tex") ? "tex*" : "surf*");
  if (const RemovedApi *Api = findRemovedApi(Kind::Signature, Name))
    return lacksNewArgument(Call, *Api) ? Api : nullptr;
  if (const RemovedApi *Api = findRemovedApi(Kind::Overload, Name)) {
    QualType Device = Call.typeOf(Api->Position);
    return !Device.isNull() && Device->isIntegralOrEnumerationType() ? Api : nullptr;
  }
  return In && isDeviceOnly(In) ? findRemovedApi(Kind::OnDevice, Name) : nullptr;
}

} // namespace

std::optional<RemovedUse> asRemovedCall(const Expr *E, const FunctionDecl *In, ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  WrittenCall Call(E);
  // An implicit one stands in for a name that is gone, and is reported as such.
  if (Call.Candidates.empty() || Call.Candidates.front()->isImplicit())
    return std::nullopt;
  const RemovedApi *Api = apiOf(Call, In);
  if (!Api ||
      any_of(Call.Candidates, [](const FunctionDecl *F) { return libraryOf(F) == Library::None; }))
    return std::nullopt;
  // A project that defines the old form itself needs no repair.
  const FunctionDecl *F = Call.Candidates.front();
  if (!SM.isInSystemHeader(F->getMostRecentDecl()->getLocation()) && Api->Is != Kind::Argument)
    return std::nullopt;

  SourceRange Name = Call.Callee->getSourceRange();
  // Out of the toolkit's own macros, which rename the function.
  for (SourceLocation At = Name.getEnd(); At.isMacroID(); At = Name.getEnd()) {
    SourceLocation Spelled = SM.getSpellingLoc(At);
    if (!SM.isInSystemHeader(Spelled) && !SM.isWrittenInScratchSpace(Spelled))
      break;
    Name = SM.isMacroArgExpansion(At) ? SM.getImmediateSpellingLoc(At)
                                      : SM.getImmediateExpansionRange(At).getBegin();
  }
  RemovedUse Use{Api, Name, Name};
  Use.IsGone = Call.Failed || isStandIn(F->getLocation(), SM) || Api->Is == Kind::Fetch;
  Use.Expression = E;
  Use.Callee = baseName(F);
  Use.Given.assign(Call.Arguments.begin(), Call.Arguments.end());
  return Use;
}

} // namespace cutidy
