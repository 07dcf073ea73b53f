#include "checks/domains/Blame.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cutidy {

static bool liesIn(SourceRange Range, SourceLocation Place, const SourceManager &SM) {
  return Range.isValid() && Place.isValid() &&
         SM.isPointWithin(SM.getExpansionLoc(Place), SM.getExpansionLoc(Range.getBegin()),
                          SM.getExpansionRange(Range.getEnd()).getEnd());
}

static std::string nameOf(const FunctionDecl *Function) {
  return isLambdaCallOperator(Function) ? "a lambda" : "'" + Function->getNameAsString() + "'";
}

const FunctionDecl *rootOf(const Fact &F) {
  const CallStack *Outermost = F.Stack;
  while (Outermost->Caller)
    Outermost = Outermost->Caller;
  return Outermost->Function;
}

SourceCall sourceCall(const CallStack *Frame, const Stmt *Site, const FunctionDecl *Callee) {
  const SourceManager &SM = Callee->getASTContext().getSourceManager();
  const SourceLocation Where = SM.getFileLoc(Site->getBeginLoc());
  SmallString<256> File(SM.getFilename(Where));
  SM.getFileManager().makeAbsolutePath(File);
  return {File.str().str(), SM.getSpellingLineNumber(Where), SM.getSpellingColumnNumber(Where),
          nameOf(Frame->Function) + " calls " + nameOf(Callee) + " here"};
}

/// A template's argument leaves no history, but it is the caller's choice all the same.
static bool usesTemplateArgument(const Stmt *Code, SourceRange Within, const SourceManager &SM) {
  if (!Code)
    return false;
  if (isa<SubstNonTypeTemplateParmExpr>(Code))
    return liesIn(Within, Code->getBeginLoc(), SM);
  // A block of statements that does not hold the place cannot hold a part of it.
  if (!isa<Expr>(Code) && !liesIn(Code->getSourceRange(), Within.getBegin(), SM))
    return false;
  return any_of(Code->children(),
                [&](const Stmt *Part) { return usesTemplateArgument(Part, Within, SM); });
}

bool Blame::holds(const CallStack *Frame, SourceLocation Place) const {
  return liesIn(Frame->Function->getSourceRange(), Place, SM);
}

Blame::Blame(const CallStack *Stack, SourceRange Where, ArrayRef<Remark> Evidence,
             const SourceManager &SM)
    : SM(SM) {
  const UnitExchange *Exchange = UnitExchange::Current;
  const bool MayStartElsewhere = Exchange && !Exchange->CallersOfRoot.empty();
  if (!Stack || (!Stack->Caller && !MayStartElsewhere))
    return;
  auto AnyAt = [&](auto Test) {
    return any_of(Evidence, [&](const Remark &Note) { return Test(Note.Where); });
  };
  SmallVector<const CallStack *, 4> Passed;
  const CallStack *Frame = Stack;
  for (; Frame->Caller && Frame->CalledAt && Frame->CalledAt->getBeginLoc().isValid();
       Frame = Frame->Caller) {
    // What a lambda captures is the doing of the code around it, not of each call.
    if (isLambdaCallOperator(Frame->Function) && !AnyAt([&](SourceLocation At) {
          return liesIn(Frame->CalledAt->getSourceRange(), At, SM);
        }))
      break;
    Passed.insert(Passed.begin(), Frame);
    const bool ChoseArgument = Frame == Stack && Frame->Function->isTemplateInstantiation() &&
                               usesTemplateArgument(Frame->Function->getBody(), Where, SM);
    if (ChoseArgument ||
        AnyAt([&](SourceLocation At) { return holds(Frame->Caller, At) && !holds(Frame, At); }))
      Entered = Passed;
  }
  // The history of an argument from another unit starts at its parameter.
  StartsInOtherUnits =
      MayStartElsewhere && !Frame->Caller &&
      any_of(Frame->Function->parameters(), [&](const ParmVarDecl *Parameter) {
        return AnyAt([&](SourceLocation At) { return At == Parameter->getLocation(); });
      });
  if (StartsInOtherUnits)
    Entered = Passed;
}

std::vector<CallChain> Blame::chains() const {
  std::vector<CallChain> Chains =
      StartsInOtherUnits ? UnitExchange::Current->CallersOfRoot : std::vector<CallChain>(1);
  for (const CallStack *Frame : Entered) {
    const SourceCall Call = sourceCall(Frame->Caller, Frame->CalledAt, Frame->Function);
    for (CallChain &Chain : Chains)
      Chain.Calls.push_back(Call);
  }
  return Chains;
}

void Blame::addNotesTo(std::vector<Remark> &Notes) const {
  auto LineOf = [&](SourceLocation Place) {
    Place = SM.getFileLoc(Place);
    return std::pair(SM.getFileID(Place), SM.getSpellingLineNumber(Place));
  };
  for (auto [Index, Frame] : enumerate(Entered)) {
    const SourceLocation Site = Frame->CalledAt->getBeginLoc();
    if (llvm::any_of(Notes, [&](const Remark &Note) {
          return Note.Where.isValid() && LineOf(Note.Where) == LineOf(Site);
        }))
      continue;
    // It goes before what happens in the functions that it leads to, and before any advice.
    auto Later =
        llvm::find_if(Notes, [&, Inner = ArrayRef(Entered).drop_front(Index)](const Remark &Note) {
          return Note.Where.isInvalid() ||
                 any_of(Inner, [&](const CallStack *Each) { return holds(Each, Note.Where); });
        });
    Notes.insert(Later,
                 {Site, sourceCall(Frame->Caller, Frame->CalledAt, Frame->Function).Description});
  }
}

} // namespace cutidy
