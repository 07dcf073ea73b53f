#include "checks/engine/LostCode.h"
#include "checks/ast/DevicePass.h"
#include "checks/ast/ProjectCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace cutidy {

static StringRef textOf(SourceRange Gap, const SourceManager &SM) {
  const char *First = SM.getCharacterData(Gap.getBegin());
  return {First, static_cast<size_t>(SM.getCharacterData(Gap.getEnd()) - First + 1)};
}

/// Clang keeps such a declaration, but not its initializer.
static bool declaresInvalidly(const Stmt *S) {
  const auto *Declares = dyn_cast<DeclStmt>(S);
  return Declares && any_of(Declares->decls(), [](const Decl *D) { return D->isInvalidDecl(); });
}

static bool isTouchedByErrors(const FunctionDecl *F) {
  if (!F->getBody() || !DevicePass::Current ||
      !F->getASTContext().getDiagnostics().hasErrorOccurred())
    return false;
  bool Touched = DevicePass::Current->HasErrorIn(F->getBody()->getSourceRange());
  forEachStmt(F->getBody(),
              [&](const Stmt *S) { Touched |= declaresInvalidly(S) || isa<RecoveryExpr>(S); });
  return Touched;
}

/// Whether a name lies between two tokens, before any directive. A statement that uses what an
/// earlier error spoiled is left out with no error of its own.
static bool namesAnything(SourceLocation After, SourceLocation Before, const ASTContext &AST) {
  while (const std::optional<Token> Next =
             Lexer::findNextToken(After, AST.getSourceManager(), AST.getLangOpts())) {
    After = Next->getLocation();
    if (After >= Before || Next->isOneOf(tok::hash, tok::eof))
      return false;
    if (Next->is(tok::raw_identifier))
      return true;
  }
  return false;
}

/// From the first token to the last. Code in a macro's argument, as in a dispatch, is placed there.
static SourceRange writtenRange(SourceRange Code, const ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  const CharSourceRange Text =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Code), SM, AST.getLangOpts());
  if (Text.isInvalid())
    return SM.getExpansionRange(Code).getAsRange();
  return {Text.getBegin(),
          Lexer::GetBeginningOfToken(Text.getEnd().getLocWithOffset(-1), SM, AST.getLangOpts())};
}

/// The stretches between the statements of a block that hold code which an error has cost.
static SmallVector<SourceRange, 2> findGaps(const FunctionDecl *F) {
  SmallVector<SourceRange, 2> Gaps;
  if (!isTouchedByErrors(F))
    return Gaps;
  const ASTContext &AST = F->getASTContext();
  const SourceManager &SM = AST.getSourceManager();
  forEachStmt(F->getBody(), [&](const Stmt *S) {
    const auto *Block = dyn_cast<CompoundStmt>(S);
    if (!Block)
      return;
    SourceLocation After = writtenRange(Block->getLBracLoc(), AST).getEnd();
    auto CloseAt = [&](SourceLocation Next) {
      if (After.isInvalid() || Next.isInvalid() || !SM.isWrittenInSameFile(After, Next))
        return;
      if (const SourceRange Gap(After.getLocWithOffset(1), Next.getLocWithOffset(-1));
          Gap.getBegin() < Gap.getEnd() &&
          (DevicePass::Current->HasErrorIn(Gap) || namesAnything(After, Next, AST)))
        Gaps.push_back(Gap);
    };
    for (const Stmt *Each : Block->body()) {
      if (declaresInvalidly(Each))
        continue;
      const SourceRange Written = writtenRange(Each->getSourceRange(), AST);
      CloseAt(Written.getBegin());
      After = Written.getEnd();
    }
    CloseAt(writtenRange(Block->getRBracLoc(), AST).getBegin());
  });
  return Gaps;
}

bool hasLostCode(const FunctionDecl *F) { return !findGaps(F).empty(); }

bool hasLostInitializer(const VarDecl &Var) {
  const ASTContext &AST = Var.getASTContext();
  if (Var.getInit() || !AST.getDiagnostics().hasErrorOccurred())
    return false;
  const std::optional<Token> Next =
      Lexer::findNextToken(Var.getEndLoc(), AST.getSourceManager(), AST.getLangOpts());
  return !Next || Next->isOneOf(tok::equal, tok::l_paren, tok::l_brace);
}

bool hasLostInitializer(const FunctionDecl &Definition) {
  return isa<CXXConstructorDecl>(Definition) && Definition.isUserProvided() &&
         DevicePass::Current &&
         DevicePass::Current->HasErrorIn(
             {Definition.getLocation(), Definition.getBody()->getBeginLoc()});
}

bool lostCodeSpells(ArrayRef<StringRef> AnyOf, ASTContext &AST) {
  for (const FunctionDecl *F : projectCode(AST).HostFunctions)
    for (const SourceRange Gap : findGaps(F))
      for (const StringRef Wanted : AnyOf)
        if (textOf(Gap, AST.getSourceManager()).contains(Wanted))
          return true;
  return false;
}

/// Where the paths through this block first come to code that lies beyond the gap, if they do.
static std::optional<size_t> placePast(SourceRange Gap, const CFGBlock &Block,
                                       const SourceManager &SM) {
  auto IsPast = [&](SourceLocation Where) {
    return Where.isValid() && SM.isBeforeInTranslationUnit(Gap.getEnd(), SM.getFileLoc(Where));
  };
  bool Returns = false;
  for (auto [Index, Element] : llvm::enumerate(Block))
    if (const std::optional<CFGStmt> Own = Element.getAs<CFGStmt>()) {
      if (IsPast(Own->getStmt()->getBeginLoc()))
        return Index;
      Returns |= isa<ReturnStmt>(Own->getStmt());
    }
  const Stmt *Repeated = Block.getLoopTarget();
  const bool FallsOffTheEnd =
      !Returns && llvm::is_contained(Block.succs(), &Block.getParent()->getExit());
  if (FallsOffTheEnd || (Repeated && IsPast(Repeated->getEndLoc())))
    return Block.size();
  return std::nullopt;
}

LostCode findLostCode(const FunctionDecl *F, const CFG &Graph) {
  LostCode Lost;
  const SourceManager &SM = F->getASTContext().getSourceManager();
  for (const SourceRange Gap : findGaps(F)) {
    const StringRef Text = textOf(Gap, SM);
    llvm::BitVector Seen(Graph.getNumBlockIDs());
    for (SmallVector<const CFGBlock *, 16> Open{&Graph.getEntry()}; !Open.empty();) {
      const CFGBlock *Block = Open.pop_back_val();
      if (!Block || Seen.test(Block->getBlockID()))
        continue;
      Seen.set(Block->getBlockID());
      if (const std::optional<size_t> Place = placePast(Gap, *Block, SM))
        Lost.insert({{Block->getBlockID(), *Place}, Text});
      else
        llvm::append_range(Open, Block->succs());
    }
  }
  return Lost;
}

} // namespace cutidy
