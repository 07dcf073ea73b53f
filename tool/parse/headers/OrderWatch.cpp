#include "tool/parse/headers/OrderWatch.h"
#include "tool/parse/headers/RootTracker.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cutidy {

FirstRoots firstRoots(const IncludeScan &Scan, const llvm::BitVector &Precompiled) {
  FirstRoots Files;
  for (unsigned File : Precompiled.set_bits()) {
    auto Later = llvm::partition_point(Scan.Roots,
                                       [&](const Root &Each) { return Each.FilesBefore <= File; });
    // What the command line forces comes before all of the project's code.
    if (!std::prev(Later)->Forced)
      Files[Scan.Files[File].Path] = Later - Scan.Roots.begin() - 1;
  }
  return Files;
}

class OrderWatch::Tracker : public RootTracker {
public:
  Tracker(OrderWatch &Watch, CompilerInstance &Compiler) : Watch(Watch), Compiler(Compiler) {}

private:
  void included(const Inclusion &Directive, bool IsRoot) override {
    if (!IsRoot)
      return;
    if (Watch.PrecompiledRoots.contains(Watch.Roots.size())) {
      const Sema &State = Compiler.getSema();
      Watch.Misplaced |= Watch.Braces > 0 || State.AlignPackStack.hasValue() ||
                         State.MSStructPragmaOn || !State.PragmaAttributeStack.empty();
    }
    Watch.Roots.push_back(Directive.Hash);
  }

  OrderWatch &Watch;
  CompilerInstance &Compiler;
};

/// Looks for a name that the project uses above the #include that declares it.
class OrderWatch::EarlyUses : public DynamicRecursiveASTVisitor {
public:
  EarlyUses(const OrderWatch &Watch, const SourceManager &SM) : Watch(Watch), SM(SM) {}

  const NamedDecl *Found = nullptr;

private:
  /// Invalid if the file's declarations are not there too early.
  SourceLocation includeOf(FileID File) {
    auto [Known, IsNew] = Includes.try_emplace(File);
    if (OptionalFileEntryRef Entry = IsNew ? SM.getFileEntryRefForID(File) : std::nullopt) {
      SmallString<256> Path(Entry->getName());
      llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
      if (auto Root = Watch.Files.find(Path.str().str());
          Root != Watch.Files.end() && Root->second < Watch.Roots.size())
        Known->second = Watch.Roots[Root->second];
    }
    return Known->second;
  }

  bool isDeclaredBy(SourceLocation Use, const Decl *D) {
    SourceLocation Where = SM.getExpansionLoc(D->getLocation());
    if (D->isFromASTFile() && Where.isValid())
      Where = includeOf(SM.getFileID(Where));
    return Where.isInvalid() || SM.isBeforeInTranslationUnit(Where, Use);
  }

  /// False, which ends the walk, if the use is early.
  bool check(const NamedDecl *D, SourceLocation Use) {
    if (!D || Use.isInvalid() || !D->getCanonicalDecl()->isFromASTFile())
      return true;
    Use = SM.getExpansionLoc(Use);
    if (isDeclaredBy(Use, D->getCanonicalDecl()) ||
        llvm::any_of(D->redecls(), [&](const Decl *Other) { return isDeclaredBy(Use, Other); }))
      return true;
    Found = D;
    return false;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override { return check(E->getDecl(), E->getLocation()); }
  bool VisitMemberExpr(MemberExpr *E) override {
    return check(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *E) override {
    return E->requiresADL() || E->decls().empty() ||
           llvm::any_of(E->decls(), [&](const NamedDecl *D) {
             Found = nullptr;
             return check(D, E->getNameLoc());
           });
  }
  bool VisitTagTypeLoc(TagTypeLoc T) override { return check(T.getDecl(), T.getNameLoc()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc T) override { return check(T.getDecl(), T.getNameLoc()); }
  bool VisitUsingTypeLoc(UsingTypeLoc T) override {
    return check(T.getDecl()->getTargetDecl(), T.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc T) override {
    return check(T.getTypePtr()->getTemplateName().getAsTemplateDecl(), T.getTemplateNameLoc());
  }
  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *D) override {
    return check(D->getNominatedNamespace(), D->getIdentLocation());
  }
  bool VisitUsingDecl(UsingDecl *D) override {
    return D->shadows().empty() || llvm::any_of(D->shadows(), [&](const UsingShadowDecl *Shadow) {
             Found = nullptr;
             return check(Shadow->getTargetDecl(), D->getLocation());
           });
  }
  /// An object needs the definition of its class, which may come later than the name.
  bool VisitDeclaratorDecl(DeclaratorDecl *D) override {
    const RecordDecl *Class = D->getType().isNull() ? nullptr : D->getType()->getAsRecordDecl();
    if (const auto *Instance = dyn_cast_or_null<CXXRecordDecl>(Class))
      if (const CXXRecordDecl *Pattern = Instance->getTemplateInstantiationPattern())
        Class = Pattern;
    Class = Class ? Class->getDefinition() : nullptr;
    if (Class && Class->isFromASTFile() && !isa<ParmVarDecl>(D) && D->getLocation().isValid() &&
        !isDeclaredBy(SM.getExpansionLoc(D->getLocation()), Class))
      Found = Class;
    return !Found;
  }

  const OrderWatch &Watch;
  const SourceManager &SM;
  llvm::DenseMap<FileID, SourceLocation> Includes;
};

OrderWatch::OrderWatch(const FirstRoots &Files) : Files(Files) {
  for (unsigned Root : llvm::make_second_range(Files))
    PrecompiledRoots.insert(Root);
}

void OrderWatch::attach(CompilerInstance &Compiler) {
  Compiler.getPreprocessor().addPPCallbacks(std::make_unique<Tracker>(*this, Compiler));
}

/// Below the last include of a precompiled header, the unit sees what it would have seen anyway.
bool OrderWatch::isAboveAnInclude(const SourceManager &SM, SourceLocation Where) const {
  if (PrecompiledRoots.empty() || Roots.empty() || Where.isInvalid())
    return false;
  const SourceLocation Last = Roots[std::min<size_t>(*PrecompiledRoots.rbegin(), Roots.size() - 1)];
  return SM.isBeforeInTranslationUnit(SM.getExpansionLoc(Where), Last);
}

std::string OrderWatch::earlyErrors(const SourceManager &SM, ArrayRef<ParseError> Errors) const {
  std::string Listed;
  for (const ParseError &Error : Errors)
    if (isAboveAnInclude(SM, Error.Where))
      Listed += SM.getExpansionLoc(Error.Where).printToString(SM) + ": " + Error.Message + "\n";
  return Listed;
}

const NamedDecl *OrderWatch::earlyUse(ASTContext &Context) const {
  const SourceManager &SM = Context.getSourceManager();
  EarlyUses Search(*this, SM);
  for (Decl *Top : Context.getTraversalScope())
    if (isAboveAnInclude(SM, Top->getBeginLoc()) && !Search.TraverseDecl(Top))
      return Search.Found;
  return nullptr;
}

} // namespace cutidy
