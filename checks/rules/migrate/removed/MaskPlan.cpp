#include "checks/rules/migrate/removed/MaskPlan.h"
#include "checks/ast/Directives.h"
#include "checks/ast/PerUnit.h"
#include "checks/ast/Tree.h"
#include "checks/fixes/Builds.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cutidy {

MaskPlan::MaskPlan(const FixContext &Check) : AST(Check.ast()), Calls(perUnit<DeviceCalls>(AST)) {}

std::string MaskPlan::newName(StringRef Wanted, const FunctionDecl *F) {
  Edited.insert(F);
  std::string Name = freshName(Wanted, F->getLocation(), AST);
  for (unsigned Number = 2; !Names[F].insert(Name).second; ++Number)
    Name = freshName((Wanted + Twine(Number)).str(), F->getLocation(), AST);
  return Name;
}

std::string MaskPlan::onEntry(const FunctionDecl *F) {
  if (F->hasAttr<CUDAGlobalAttr>())
    return WholeWarp.str();
  // A function that calls itself finds no mask here.
  if (auto [Entry, IsNew] = Entries.try_emplace(F); !IsNew)
    return Entry->second;
  std::optional<ArrayRef<DeviceCalls::Site>> Callers = Calls.callersOf(F);
  if (!Callers)
    return "";
  SmallVector<std::string, 4> Masks;
  for (const DeviceCalls::Site &Each : *Callers)
    if (Masks.emplace_back(maskFor(Each)).empty())
      return "";
  if (all_of(Masks, [](StringRef Mask) { return Mask == WholeWarp; })) {
    Doubt = "a full mask is right only if whole warps come here from every other file too";
    return Entries[F] = WholeWarp;
  }
  // Other files may call what a header declares.
  if (F->hasAttr<CUDAHostAttr>() || any_of(F->redecls(), [&](const FunctionDecl *Each) {
        return isInSharedFile(Each->getLocation(), AST.getSourceManager());
      }))
    return "";
  for (auto [Each, Mask] : zip(*Callers, Masks)) {
    if (candidatesOf(Each.Call).size() != 1)
      return "";
    Passed[Each.Call] = Mask;
    Edited.insert(Each.In);
  }
  Extended.insert(F);
  return Entries[F] = newName("mask", F);
}

/// An `if` with no `else`, whose lanes all leave.
static const IfStmt *asExit(const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  const Stmt *Last = If && !If->getElse() ? If->getThen() : nullptr;
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Last))
    Last = Block->body_back();
  return isa_and_nonnull<BreakStmt, ContinueStmt, ReturnStmt>(Last) ? If : nullptr;
}

std::string MaskPlan::branchOf(const IfStmt *If, bool IsThen, const std::string &Mask,
                               const FunctionDecl *F) {
  if (!If || If->getInit() || If->getConditionVariable())
    return "";
  Vote &Taken = Votes.try_emplace(If, Vote{F, Mask}).first->second;
  std::string &Name = IsThen ? Taken.Then : Taken.Else;
  if (Name.empty())
    Name = newName("mask", F);
  return Name;
}

static const Stmt *bodyOf(const Stmt *Loop) {
  if (const auto *For = dyn_cast<ForStmt>(Loop))
    return For->getConditionVariable() ? nullptr : For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Loop))
    return While->getConditionVariable() ? nullptr : While->getBody();
  const auto *Do = dyn_cast<DoStmt>(Loop);
  return Do ? Do->getBody() : nullptr;
}

/// The loop gets a variable, which loses each lane as that leaves.
std::string MaskPlan::inLoop(const Stmt *Loop, const std::string &Mask, const FunctionDecl *F) {
  if (const auto *Known = Votes.find(Loop); Known != Votes.end())
    return Known->second.Then;
  const Divergence &Ways = Calls.in(F);
  std::string Name = newName("mask", F);
  if (const PartingJumps Jumps = Ways.jumpsOutOf(bodyOf(Loop)); Jumps.Breaks || Jumps.Returns) {
    // A lane that has gone on to the next turn would miss the vote of those that leave.
    if (Jumps.Continues || !isa<CompoundStmt>(bodyOf(Loop)))
      return "";
    for (const Stmt *Step : bodyOf(Loop)->children()) {
      if (!Ways.jumpsOutOf(Step).any())
        continue;
      const IfStmt *Exit = asExit(Step);
      if (!Exit || Exit->getInit() || Exit->getConditionVariable())
        return "";
      Votes[Exit] = {F, Name, "", Name};
    }
  }
  Votes[Loop] = {F, Mask, Name};
  return Name;
}

std::string MaskPlan::inside(const Stmt *Outer, const Stmt *Inner, std::string Mask,
                             const FunctionDecl *F) {
  const Divergence &Ways = Calls.in(F);
  if (isa<CompoundStmt>(Outer))
    for (const Stmt *Earlier : Outer->children()) {
      if (Earlier == Inner || Mask.empty())
        break;
      if (Ways.jumpsOutOf(Earlier).any())
        Mask = branchOf(asExit(Earlier), /*IsThen=*/false, Mask, F);
    }
  const bool Parts = Ways.varies(conditionOf(Outer));
  if (isLoop(Outer)) {
    const auto *For = dyn_cast<ForStmt>(Outer);
    const bool IsLeftEarly = any_of(Outer->children(), [&](const Stmt *Part) {
      return Ways.jumpsOutOf(Part).Breaks || Ways.jumpsOutOf(Part).Returns;
    });
    if ((For && Inner == For->getInit()) || !(Parts || IsLeftEarly))
      return Mask;
    // All the lanes that are still in the loop come to its condition, unless it is voted on.
    const bool IsReached = Inner == bodyOf(Outer) || (bodyOf(Outer) && !Parts);
    return IsReached ? inLoop(Outer, Mask, F) : "";
  }
  if (!Parts || Inner == conditionOf(Outer))
    return Mask;
  const auto *If = dyn_cast<IfStmt>(Outer);
  return branchOf(If, If && Inner == If->getThen(), Mask, F);
}

std::string MaskPlan::maskFor(const DeviceCalls::Site &Call) {
  const FunctionDecl *F = Call.In;
  const Divergence &Ways = Calls.in(F);
  SmallVector<const Stmt *, 16> Path;
  for (const Stmt *S = Call.Call; S; S = Ways.Parents.getParent(S))
    Path.push_back(S);
  std::string Mask = Ways.hasGoto() || Path.back() != F->getBody() ? "" : onEntry(F);
  for (size_t Index = Path.size() - 1; Index > 0 && !Mask.empty(); --Index)
    Mask = inside(Path[Index], Path[Index - 1], Mask, F);
  if (Ways.restsOnFlatBlocks())
    Doubt = "the mask is right if the blocks have one dimension, as their kernel suggests";
  if (holdsConditional(F->getBody()->getSourceRange(), AST))
    Doubt = "another build may take another way through the #if in this function";
  return Mask;
}

/// Whether it reads no memory that another thread could change, and changes nothing itself.
static bool canBeAskedTwice(const Stmt *S) {
  if (isa<PseudoObjectExpr, UnaryExprOrTypeTraitExpr>(S))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return !Variable || (!Variable->getType()->isReferenceType() &&
                         (Variable->hasLocalStorage() || Variable->getType().isConstQualified()));
  }
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  return (isa<ParenExpr, CastExpr, IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(S) ||
          (Unary && Unary->isArithmeticOp()) ||
          (Binary && !Binary->isAssignmentOp() && !Binary->isCommaOp())) &&
         all_of(S->children(), canBeAskedTwice);
}

/// A vote takes an int, to which a pointer or a wide number must not be cut down.
static std::string asTruth(FixBuilder &Fix, const Expr *Condition) {
  const Expr *Written = asWritten(Condition);
  const auto *Binary = dyn_cast<BinaryOperator>(Written);
  const auto *Unary = dyn_cast<UnaryOperator>(Written);
  if (Written->getType()->isBooleanType() || (Unary && Unary->getOpcode() == UO_LNot) ||
      (Binary && (Binary->isComparisonOp() || Binary->isLogicalOp())))
    return Fix.text(Condition);
  return Fix.operand(Condition) + " != 0";
}

static std::string ballot(StringRef Mask, const Twine &Truth) {
  return ("__ballot_sync(" + Mask + ", " + Truth + ")").str();
}

std::string MaskPlan::makeRoom(FixBuilder &Fix, const Stmt *Before, const FunctionDecl *F) {
  Fix.require(Before->getBeginLoc().isFileID());
  if (Fix.spoiled())
    return "";
  const SourceManager &SM = AST.getSourceManager();
  if (isa<CompoundStmt>(Calls.in(F).Parents.getParent(Before)))
    return lineBefore(Before->getBeginLoc(), SM).trim().empty()
               ? "\n" + indentationAt(Before->getBeginLoc(), SM).str()
               : " ";
  Fix.insertAt(Before->getBeginLoc(), "{ ");
  Fix.insertAt(statementRange(Before, AST).getEnd(), " }");
  return " ";
}

void MaskPlan::writeBranch(FixBuilder &Fix, const IfStmt *If, const Vote &Taken) {
  const std::string Between = makeRoom(Fix, If, Taken.In);
  const Expr *Condition = If->getCond();
  const bool IsKept = canBeAskedTwice(Condition);
  const std::string Truth = IsKept ? asTruth(Fix, Condition) : newName("taken", Taken.In);
  std::string Text;
  if (!Taken.Then.empty())
    Text += "const unsigned " + Taken.Then + " = " + ballot(Taken.Outer, Truth) + ";" + Between;
  if (!Taken.Else.empty())
    Text += (Taken.Else == Taken.Outer ? "" : "const unsigned ") + Taken.Else + " = " +
            ballot(Taken.Outer, IsKept ? "!(" + Fix.text(Condition) + ")" : "!" + Truth) + ";" +
            Between;
  if (IsKept)
    return Fix.insertAt(If->getIfLoc(), Text);
  // The condition stays where it is, since it may hold other edits.
  const auto *Comma = dyn_cast<BinaryOperator>(Condition->IgnoreImpCasts());
  Fix.require(!Comma || !Comma->isCommaOp());
  Fix.replace(SourceRange(If->getIfLoc(), If->getLParenLoc()), "const bool " + Truth + " = ");
  Fix.replace(SourceRange(If->getRParenLoc()), ";" + Between + Text + "if (" + Truth + ")");
}

void MaskPlan::writeLoop(FixBuilder &Fix, const Stmt *Loop, const Vote &Taken) {
  const Divergence &Ways = Calls.in(Taken.In);
  const Expr *Condition = Ways.varies(conditionOf(Loop)) ? conditionOf(Loop) : nullptr;
  const std::string &Name = Taken.Then;
  SmallVector<std::string, 2> Variables = {"unsigned " + Name + " = " + Taken.Outer + ";"};
  if (Condition && canBeAskedTwice(Condition)) {
    Fix.insertBefore(Condition->getSourceRange(),
                     Name + " = " + ballot(Name, asTruth(Fix, Condition)) + ", ");
  } else if (Condition) {
    const std::string Truth = newName("stays", Taken.In);
    Variables.push_back("bool " + Truth + ";");
    Fix.wrap(Condition->getSourceRange(), Truth + " = (",
             "), " + Name + " = " + ballot(Name, Truth) + ", " + Truth);
  }

  const Stmt *Above = Ways.Parents.getParent(Loop);
  if (!isa<AttributedStmt>(Above)) {
    const std::string Between = makeRoom(Fix, Loop, Taken.In);
    return Fix.insertAt(Loop->getBeginLoc(), join(Variables, Between) + Between);
  }
  // Nothing may come between a `#pragma unroll` and its loop.
  const SourceManager &SM = AST.getSourceManager();
  const SourceLocation Pragma = SM.getExpansionLoc(Above->getBeginLoc());
  Fix.require(isa<CompoundStmt>(Ways.Parents.getParent(Above)) && Loop->getBeginLoc().isFileID() &&
              lineBefore(Pragma, SM).ltrim("# \t").ltrim("pragma").trim().empty());
  if (Fix.spoiled())
    return;
  for (const std::string &Each : Variables)
    Fix.insertAt(Pragma.getLocWithOffset(-static_cast<int>(lineBefore(Pragma, SM).size())),
                 indentationAt(Loop->getBeginLoc(), SM) + Each + "\n");
}

void MaskPlan::write(FixBuilder &Fix) {
  for (const auto &[Where, Taken] : Votes)
    if (const auto *If = dyn_cast<IfStmt>(Where))
      writeBranch(Fix, If, Taken);
    else
      writeLoop(Fix, Where, Taken);
  for (const FunctionDecl *F : Extended)
    for (const FunctionDecl *Each : F->redecls()) {
      const FunctionTypeLoc Type = Each->getFunctionTypeLoc();
      Fix.require(!Type.isNull());
      if (!Fix.spoiled() && Each->param_empty())
        Fix.replace(Type.getParensRange(), "(unsigned " + Entries[F] + ")");
      else if (!Fix.spoiled())
        Fix.insertAfter(Type.getLParenLoc(), "unsigned " + Entries[F] + ", ");
    }
  for (const auto &[Call, Mask] : Passed)
    if (Call->getNumArgs() == 0 || Call->getArg(0)->isDefaultArgument())
      Fix.insertBefore(Call->getRParenLoc(), Mask);
    else
      Fix.insertBefore(Call->getArg(0)->getSourceRange(), Mask + ", ");
  if (!Doubt.empty())
    Fix.doubt({{}, Doubt});
}

} // namespace cutidy
