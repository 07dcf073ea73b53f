#include "checks/rules/stream/DeviceLoops.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/ProjectCode.h"
#include "checks/ast/Source.h"
#include "checks/ast/Tree.h"
#include "checks/rules/memory/Sizes.h"
#include "checks/rules/stream/Reach.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cutidy {
namespace {

/// A loop that takes each item of a collection, or counts from zero in steps of one.
struct Walk {
  const Stmt *Body = nullptr;
  const VarDecl *Each = nullptr;
  const Expr *Range = nullptr, *Count = nullptr; ///< It has one of the two.
};

/// The names that lead to each turn's item, such as `plans` and `stream` in `plans[i].stream`.
using Column = SmallVector<const Decl *, 4>;

struct Creation {
  Column Streams;
  Walk In;
  const Stmt *Choice;
};

std::optional<Walk> walkOf(const Stmt *S, const ASTContext &AST) {
  if (const auto *Over = dyn_cast_or_null<CXXForRangeStmt>(S))
    return Walk{Over->getBody(), Over->getLoopVariable(), Over->getRangeInit()};
  const auto *For = dyn_cast_or_null<ForStmt>(S);
  const auto *Start = For ? dyn_cast_or_null<DeclStmt>(For->getInit()) : nullptr;
  const auto *Test = For ? dyn_cast_or_null<BinaryOperator>(For->getCond()) : nullptr;
  const auto *Step = For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  const VarDecl *Counter = Test ? namedVariable(withoutCasts(Test->getLHS())) : nullptr;
  if (!Start || !Counter || !Step || !Step->isIncrementOp() || Test->getOpcode() != BO_LT ||
      !is_contained(Start->decls(), Counter) || !Counter->getInit() ||
      constantOf(Counter->getInit(), AST) != 0 || constantOf(Test->getRHS(), AST).value_or(2) < 2)
    return std::nullopt;
  return Walk{For->getBody(), Counter, nullptr, withoutCasts(Test->getRHS())};
}

/// Empty unless the walk alone chooses the item.
Column columnOf(const Expr *E, const Walk &In) {
  Column Names;
  unsigned Chosen = 0;
  while (E = withoutCasts(E), !isa<CXXThisExpr>(E)) {
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
    if (Subscript || (Operator && Operator->getOperator() == OO_Subscript)) {
      if (namedVariable(withoutCasts(Subscript ? Subscript->getIdx() : Operator->getArg(1))) !=
          In.Each)
        return {};
      ++Chosen;
      E = Subscript ? Subscript->getBase() : Operator->getArg(0);
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      Names.push_back(Member->getMemberDecl()->getCanonicalDecl());
      E = Member->getBase();
    } else if (const VarDecl *Root = namedVariable(E); Root == In.Each && In.Range && !Chosen) {
      ++Chosen;
      E = In.Range;
    } else if (Root) {
      Names.push_back(Root->getCanonicalDecl());
      break;
    } else {
      return {};
    }
  }
  return Chosen == 1 ? Names : Column();
}

/// The driver's contexts, and calls of which nothing is known, may change the device too.
bool mayChooseDevice(const Model &Does) {
  return Does.SetsDevice || Does.Waits == Model::Wait::Unstated;
}

/// The walk in each of whose turns the statement runs.
std::optional<Walk> walkAround(const Stmt *S, ASTContext &AST) {
  const Tree &Code = treeOf(AST);
  const Stmt *Own = Code.statement(S), *Outer = Own ? Code.parent(Own) : nullptr;
  std::optional<Walk> Around =
      walkOf(isa_and_nonnull<CompoundStmt>(Outer) ? Code.parent(Outer) : Outer, AST);
  bool Skips = false;
  if (Around)
    forEachStmt(Around->Body, [&](const Stmt *Inner) {
      Skips |= isa<ContinueStmt, BreakStmt>(Inner) && !Inner->getBeginLoc().isMacroID();
    });
  return Skips ? std::nullopt : Around;
}

/// The one call that makes the turn's own device current, no later than the statement.
const Stmt *choiceUpTo(const Stmt *Last, const Walk &In, ASTContext &AST) {
  SmallVector<const CallExpr *, 1> Choices;
  bool IsPast = false;
  forEachStmt(In.Body, [&](const Stmt *S) {
    if (const Model *Does = modelOf(calleeOf(S)); Does && Does->SetsDevice && !IsPast)
      Choices.push_back(dyn_cast<CallExpr>(S));
    IsPast |= S == Last;
  });
  if (Choices.size() != 1 || !Choices[0] || !Choices[0]->getNumArgs())
    return nullptr;
  const std::optional<Walk> Own = walkAround(Choices[0], AST);
  const Expr *Device = withoutCasts(Choices[0]->getArg(0));
  return Own && Own->Body == In.Body &&
                 (namedVariable(Device) == In.Each || !columnOf(Device, In).empty())
             ? Choices[0]
             : nullptr;
}

bool countsAlike(const Walk &A, const Walk &B, const ASTContext &AST) {
  const StringRef Spelling = A.Count && B.Count ? sourceText(A.Count->getSourceRange(), AST) : "";
  return !Spelling.empty() && Spelling == sourceText(B.Count->getSourceRange(), AST);
}

/// The calls of the host's code that bear on loops over devices.
struct DeviceCalls {
  std::vector<Creation> Creations;
  std::vector<std::pair<Walk, const Stmt *>> Choices;
  std::vector<const CUDAKernelCallExpr *> Launches;
  std::vector<const Stmt *> Waits;

  void note(const Stmt *S, ASTContext &AST) {
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S))
      return Launches.push_back(Launch);
    const auto *Call = dyn_cast<CallExpr>(S);
    const Model *Does = Call ? modelOf(calleeOf(S)) : nullptr;
    if (Does && Does->Waits == Model::Wait::Device)
      return Waits.push_back(S);
    const std::optional<Walk> In =
        Does && (Does->CreatesStream || Does->SetsDevice) ? walkAround(S, AST) : std::nullopt;
    const Stmt *Choice = In ? choiceUpTo(S, *In, AST) : nullptr;
    if (Choice == S)
      Choices.emplace_back(*In, Choice);
    else if (const Expr *Into =
                 Choice && Call->getNumArgs() ? operandOfAddress(Call->getArg(0)) : nullptr)
      Creations.push_back({columnOf(Into, *In), *In, Choice});
  }
};

std::optional<Diagnosis> judgeLaunch(const CUDAKernelCallExpr *Launch, ArrayRef<Creation> Creations,
                                     ASTContext &AST) {
  const CallExpr *Config = Launch->getConfig();
  const std::optional<Walk> In = walkAround(Launch, AST);
  const Column Streams =
      In && Config && Config->getNumArgs() == 4 ? columnOf(Config->getArg(3), *In) : Column();
  const Creation *Made =
      llvm::find_if(Creations, [&](const Creation &Each) { return Each.Streams == Streams; });
  if (Streams.empty() || Made == Creations.end() ||
      !(In->Range || countsAlike(*In, Made->In, AST)) || mayDo(In->Body, mayChooseDevice))
    return std::nullopt;
  return Diagnosis{
      Launch->getSourceRange(),
      "this loop launches on the streams of several devices and never changes the "
      "current one, so it fails on all devices but one",
      {{Made->Choice->getBeginLoc(), "each stream is made with its own device current"}}};
}

/// A loop that does nothing else has no other purpose than to wait for each device.
std::optional<Diagnosis> judgeWait(const Stmt *Wait, const DeviceCalls &All, ASTContext &AST) {
  const std::optional<Walk> In = walkAround(Wait, AST);
  const auto *Block = In ? dyn_cast<CompoundStmt>(In->Body) : nullptr;
  if (!In || (Block && Block->size() != 1) || mayDo(In->Body, mayChooseDevice))
    return std::nullopt;
  for (const auto &[Devices, Choice] : All.Choices)
    if (countsAlike(*In, Devices, AST))
      return Diagnosis{
          Wait->getSourceRange(),
          "this loop has a turn for each device, but waits for the current one in all of them",
          {{Choice->getBeginLoc(), "a loop with the same count makes each device current here"}}};
  return std::nullopt;
}

} // namespace

std::vector<Diagnosis> findLoopsOnOneDevice(ASTContext &AST) {
  DeviceCalls All;
  for (const FunctionDecl *Each : projectCode(AST).HostFunctions)
    forEachStmt(Each, [&](const Stmt *S) { All.note(S, AST); });
  std::vector<Diagnosis> Found;
  if (All.Choices.empty())
    return Found;
  for (const CUDAKernelCallExpr *Launch : All.Launches)
    if (std::optional<Diagnosis> D = judgeLaunch(Launch, All.Creations, AST))
      Found.push_back(std::move(*D));
  for (const Stmt *Wait : All.Waits)
    if (std::optional<Diagnosis> D = judgeWait(Wait, All, AST))
      Found.push_back(std::move(*D));
  return Found;
}

} // namespace cutidy
