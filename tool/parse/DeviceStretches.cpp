#include "tool/parse/DeviceStretches.h"
#include "checks/ast/ExecutionSpace.h"
#include "checks/rules/migrate/removed/RemovedApis.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cutidy {

/// Walks the host's code. A function that may serve the device alone is entered once that code
/// names it, and the bodies that are never entered are the stretches.
class DeviceStretches::Finder : DynamicRecursiveASTVisitor {
public:
  explicit Finder(DeviceStretches &Found) : Found(Found), SM(Found.Parsed.getSourceManager()) {
    for (Decl *Top : Found.Parsed.getTraversalScope())
      TraverseDecl(Top);
    for (size_t Before = 0; Before != Waiting.size();) {
      Before = Waiting.size();
      for (FunctionDecl *Each : std::exchange(Waiting, {}))
        if (const Names &Reached = isMarkedDeviceOnly(Each) ? NamedForBoth : Named;
            Reached.contains(Each->getIdentifier()) || Reached.contains(Each->getCanonicalDecl()))
          enter(*Each);
        else
          Waiting.push_back(Each);
    }
    for (const FunctionDecl *Each : Waiting)
      addBody(*Each);
  }

private:
  bool TraverseDecl(Decl *D) override {
    auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (!Function)
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    if (isMarkedDeviceOnly(Function) && !Function->isConstexpr())
      addBody(*Function);
    else if (isUsedOnlyHereByName(*Function) && isMarkedForDevice(Function))
      Waiting.push_back(Function);
    else
      enter(*Function);
    return true;
  }

  static bool isUsedOnlyHereByName(const FunctionDecl &Function) {
    return Function.getIdentifier() &&
           (isMarkedDeviceOnly(&Function) ||
            (!isa<CXXMethodDecl>(Function) &&
             (Function.isTemplated() || !Function.isExternallyVisible())));
  }

  // Clang refuses a host function's call of one for the device, but not a type's or a constant's.
  void enter(FunctionDecl &Function) {
    const llvm::SaveAndRestore Side(IsOnHostAlone,
                                    !Function.hasAttr<CUDADeviceAttr>() && !Function.isConstexpr());
    DynamicRecursiveASTVisitor::TraverseDecl(&Function);
  }

  void addBody(const FunctionDecl &Function) {
    const auto *Body = dyn_cast_or_null<CompoundStmt>(
        Function.doesThisDeclarationHaveABody() ? Function.getBody() : nullptr);
    if (Body && Body->getLBracLoc().isFileID() && Body->getRBracLoc().isFileID() &&
        SM.isWrittenInSameFile(Body->getLBracLoc(), Body->getRBracLoc()))
      Found.ByStart.emplace(
          placeOf(Body->getLBracLoc(), SM) + 1,
          Stretch{placeOf(Body->getRBracLoc(), SM) - 1, !isMarkedDeviceOnly(&Function)});
  }

  bool note(const void *Name) {
    Named.insert(Name);
    if (!IsOnHostAlone)
      NamedForBoth.insert(Name);
    return true;
  }
  bool noteName(DeclarationName Name) { return note(Name.getAsIdentifierInfo()); }
  bool noteUse(const ValueDecl *Used) {
    const auto *Function = dyn_cast<FunctionDecl>(Used);
    return !Function || (Function->getTemplateInstantiationPattern() || Function->isTemplated()
                             ? noteName(Function->getDeclName())
                             : note(Function->getCanonicalDecl()));
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) override { return noteUse(E->getDecl()); }
  bool VisitMemberExpr(MemberExpr *E) override { return noteUse(E->getMemberDecl()); }
  bool VisitOverloadExpr(OverloadExpr *E) override { return noteName(E->getName()); }
  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *E) override {
    return noteName(E->getDeclName());
  }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *E) override {
    return noteName(E->getMember());
  }

  DeviceStretches &Found;
  const SourceManager &SM;
  std::vector<FunctionDecl *> Waiting;
  /// Functions, and the identifiers of those that are or lie in templates.
  using Names = llvm::DenseSet<const void *>;
  Names Named, NamedForBoth;
  bool IsOnHostAlone = false;
};

DeviceStretches::DeviceStretches(ASTContext &Parsed) : Parsed(Parsed) { const Finder Walk(*this); }

DeviceStretches::Place DeviceStretches::placeOf(SourceLocation Where, const SourceManager &SM) {
  return reinterpret_cast<Place>(SM.getCharacterData(SM.getExpansionLoc(Where)));
}

/// A function that nothing calls is still checked, but arithmetic alone gives no finding.
bool DeviceStretches::mayNameHostWork(StringRef Name) const {
  return llvm::any_of(Parsed.getTranslationUnitDecl()->lookup(&Parsed.Idents.get(Name)),
                      [](const NamedDecl *Each) {
                        const FunctionDecl *Function = Each->getAsFunction();
                        return !Function || !Function->hasAttr<CUDADeviceAttr>();
                      });
}

static StringRef nameOf(const Token &Each) {
  return Each.is(tok::identifier) ? Each.getIdentifierInfo()->getName() : "";
}

/// Such a name breaks the build on whichever side it is seen.
static bool isRemoved(const Token &Each) {
  return Each.is(tok::identifier) && findRemovedApi(nameOf(Each));
}

const DeviceStretches::Stretch *DeviceStretches::stretchAround(Place At) const {
  const auto After = ByStart.upper_bound(At);
  const Stretch *Before = After == ByStart.begin() ? nullptr : &std::prev(After)->second;
  return Before && At <= Before->Last ? Before : nullptr;
}

bool DeviceStretches::concernsHost(const Token &Each, const Stretch *In) const {
  return !In || isRemoved(Each) ||
         (In->IsCompiledForHost && Each.is(tok::identifier) && mayNameHostWork(nameOf(Each)));
}

/// The length of the definition with which the tokens begin, if it is plainly that of a function
/// which only device code can use, and else 0. One that only the host's view has is in no tree.
static size_t lengthOfDeviceFunction(ArrayRef<Token> Tokens) {
  const ArrayRef<Token> Head = Tokens.take_until([](const Token &Each) {
    return Each.isOneOf(tok::l_brace, tok::r_brace, tok::semi, tok::equal, tok::l_square,
                        tok::kw_constexpr, tok::kw_virtual, tok::kw_auto, tok::colon);
  });
  auto Has = [&](StringRef Attribute) {
    return llvm::any_of(llvm::zip(Head, Head.drop_front(std::min<size_t>(Head.size(), 3))),
                        [&](const auto &Pair) {
                          return std::get<0>(Pair).is(tok::kw___attribute) &&
                                 nameOf(std::get<1>(Pair)) == Attribute;
                        });
  };
  if (Head.empty() || Head.size() == Tokens.size() || Tokens[Head.size()].isNot(tok::l_brace) ||
      !Head.back().isOneOf(tok::r_paren, tok::kw_const) || !Has("device") || Has("host"))
    return 0;
  int Braces = 0;
  for (size_t Index = Head.size(); Index < Tokens.size(); ++Index)
    if (Braces += Tokens[Index].is(tok::l_brace) - Tokens[Index].is(tok::r_brace); !Braces)
      return Index + 1;
  return 0;
}

std::vector<Token> DeviceStretches::keepForHost(ArrayRef<Token> Tokens,
                                                const SourceManager &SM) const {
  std::vector<Token> Outside, Kept;
  const Stretch *Body = nullptr;
  int Parentheses = 0;
  for (const Token &Each : Tokens) {
    if (Each.isAnnotation() || Each.isOneOf(tok::kw_restrict, tok::eof))
      continue;
    // A check of the host does not trust launch bounds that may depend on the side.
    if (Parentheses ||
        (!Outside.empty() && Each.is(tok::l_paren) && nameOf(Outside.back()) == "launch_bounds")) {
      Parentheses += Each.is(tok::l_paren) - Each.is(tok::r_paren);
      continue;
    }
    // Finding a token's place is slow, and only a brace begins or ends a stretch.
    const Stretch *In = Body;
    if (Each.isOneOf(tok::l_brace, tok::r_brace) && Each.getLocation().isFileID())
      Body = stretchAround(placeOf(Each.getLocation(), SM) + Each.is(tok::l_brace));
    if (concernsHost(Each, In == Body ? Body : nullptr))
      Outside.push_back(Each);
  }
  for (ArrayRef<Token> Rest = Outside; !Rest.empty();) {
    const bool MayBegin =
        Kept.empty() || Kept.back().isOneOf(tok::l_brace, tok::r_brace, tok::semi);
    const size_t Length = MayBegin ? lengthOfDeviceFunction(Rest) : 0;
    if (Length && llvm::none_of(Rest.take_front(Length), isRemoved))
      Rest = Rest.drop_front(Length);
    else
      Kept.push_back(Rest.consume_front());
  }
  return Kept;
}

} // namespace cutidy
