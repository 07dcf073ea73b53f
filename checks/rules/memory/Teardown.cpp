#include "checks/rules/memory/Teardown.h"
#include "checks/ast/ProjectCode.h"
#include "checks/domains/allocations/OtherFiles.h"
#include "checks/domains/allocations/Placements.h"
#include "checks/engine/LostCode.h"
#include "checks/rules/memory/PointerFlow.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cutidy {

static constexpr StringRef MayFree = "may free";

static bool isLocalOfMain(const Decl *Place) {
  const auto *Function = dyn_cast<FunctionDecl>(Place->getDeclContext());
  return Function && Function->isMain();
}

/// Whether it outlives the function that sets it.
static bool lasts(const Decl *Place) {
  const auto *Var = dyn_cast<VarDecl>(Place);
  return Var ? Var->isFileVarDecl() : isa<FieldDecl>(Place);
}

static bool names(const Stmt *Code, const ValueDecl *Place) {
  bool Names = false;
  forEachStmt(Code, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    Names |= declaresSameEntity(Place, Name     ? Name->getDecl()
                                       : Member ? Member->getMemberDecl()
                                                : nullptr);
  });
  return Names;
}

void Teardown::note(const Keeping &F) {
  const auto *Place = cast<ValueDecl>(F.Address.PointsAt->getCanonicalDecl());
  if (!lasts(Place) && !isLocalOfMain(Place))
    return;
  auto &Known = Holders[F.Pointer.Target];
  if (any_of(Known, [&](const Holder &Seen) { return Seen.Place == Place; }))
    return;
  Holder Added{Place, F.Site->getBeginLoc(), F.Stack->Function};
  // An allocator of the project's serves many buffers, so its call is the place to point at.
  if (F.Pointer.History && F.Pointer.History->What == Step::Returned)
    Added.Where = F.Pointer.History->Where;
  else if (Known.empty() && !names(F.Site, Place))
    for (const CallStack *Frame = F.Stack; Frame->Caller; Frame = Frame->Caller)
      if (isa<Expr>(Frame->CalledAt) && names(Frame->CalledAt, Place)) {
        Added = {Place, Frame->CalledAt->getBeginLoc(), Frame->Caller->Function};
        break;
      }
  Known.push_back(Added);
}

std::vector<Diagnosis> Teardown::findForgotten(ASTContext &AST) const {
  OtherFiles Others(AST, UnitExchange::Current);
  const SourceManager &SM = AST.getSourceManager();
  const PointerFlow Flow(AST);
  auto IsShared = [&](const Decl *Place) {
    return lasts(Place) && !SM.isInMainFile(Place->getLocation()) &&
           libraryOf(Place) == Library::None;
  };
  for (const auto *Ends : {&Flow.releases(), &Flow.escapes()})
    for (const Decl *Place : Ends->keys())
      if (IsShared(Place))
        Others.tell(MayFree, cast<NamedDecl>(Place), /*IsDefinedHere=*/false, {}, {});
  if (Flow.resetsDevice())
    return {};

  // A buffer's siblings are the members of its class, or those that are set where it is.
  llvm::DenseMap<const Decl *, const Expr *> LastRelease;
  const Expr *AnyRelease = nullptr;
  auto NoteRelease = [&](const Decl *Group, const Expr *At) {
    const Expr *&Last = LastRelease[Group];
    if (!Last || SM.isBeforeInTranslationUnit(Last->getBeginLoc(), At->getBeginLoc()))
      Last = At;
  };
  auto GroupOf = [](const Holder &H) -> const Decl * {
    const auto *Member = dyn_cast<FieldDecl>(H.Place);
    return Member ? Member->getParent() : static_cast<const Decl *>(H.SetIn);
  };
  for (const auto &[Place, At] : Flow.releases())
    if (const FunctionDecl *In = treeOf(AST).function(At); In && In->isMain())
      NoteRelease(In, At);
  for (const auto &Known : Holders.values())
    for (const Holder &H : Known)
      if (const Expr *At = Flow.releases().lookup(H.Place))
        NoteRelease(GroupOf(H), AnyRelease = At);

  std::vector<Diagnosis> Found;
  llvm::DenseSet<SourceLocation> Reported;
  for (const auto &[Made, Known] : Holders) {
    const Holder &Owner = Known.front();
    const Expr *Sibling = LastRelease.lookup(GroupOf(Owner));
    const bool IsOwnClass = isa<FieldDecl>(Owner.Place) && !IsShared(Owner.Place);
    if (!(Sibling || (IsOwnClass && AnyRelease)) ||
        any_of(Known,
               [&](const Holder &H) {
                 return Flow.mayBeReleased(H.Place) || lostCodeSpells(H.Place->getName(), AST) ||
                        (IsShared(H.Place) && !Others.hear(MayFree, H.Place, false).empty());
               }) ||
        !Reported.insert(Owner.Place->getLocation()).second)
      continue;
    Diagnosis &D = Found.emplace_back(
        Diagnosis{Owner.Where, llvm::formatv("the {0} memory of '{1}' is never freed",
                                             describe(Made->Where), Owner.Place->getName())});
    if (const FunctionDecl *In = Sibling ? treeOf(AST).function(Sibling) : nullptr)
      D.Notes.push_back({Sibling->getBeginLoc(),
                         llvm::formatv("'{0}' frees other memory here", In->getNameAsString())});
  }
  return Found;
}

} // namespace cutidy
