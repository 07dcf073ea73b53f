#include "checks/domains/Survey.h"
#include "checks/ast/Library.h"
#include "checks/ast/ProjectCode.h"
#include "checks/engine/Dependent.h"
#include "checks/models/Lookup.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

/// Also in a template as written.
static const FunctionDecl *likelyCalleeOf(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && Call->isTypeDependent() ? presumedCallee(*Call) : calleeOf(S);
}

bool Survey::isCudaWork(const Stmt *S) {
  const FunctionDecl *Callee = likelyCalleeOf(S);
  Library Of = Callee ? libraryOf(Callee) : Library::None;
  return isa<CUDAKernelCallExpr>(S) || modelOf(Callee) ||
         (Of != Library::None && Of != Library::Std && Of != Library::System);
}

/// The pointer member or pointer global that an expression names.
static const ValueDecl *pointerPlaceOf(const Stmt *S) {
  const ValueDecl *Named = nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    Named = Member->getMemberDecl();
  else if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    Named = Reference->getDecl();
  const auto *Var = dyn_cast_or_null<VarDecl>(Named);
  if (!isa_and_nonnull<FieldDecl>(Named) && !(Var && Var->isFileVarDecl()))
    return nullptr;
  return Named->getType()->isObjectPointerType() ? cast<ValueDecl>(Named->getCanonicalDecl())
                                                 : nullptr;
}

/// Calls back for each use of a global other than a read of its value, or of an item's.
template <typename Code>
static void forEachGlobalNotRead(const Code *Root, llvm::function_ref<void(const Decl *)> Visit) {
  const Expr *Read = nullptr;
  forEachStmt(Root, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue) {
      Read = Cast->getSubExpr()->IgnoreParens();
      if (const auto *Item = dyn_cast<ArraySubscriptExpr>(Read))
        Read = Item->getBase()->IgnoreParenImpCasts();
    }
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Global = Name && Name != Read ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Global && Global->hasGlobalStorage())
      Visit(Global->getCanonicalDecl());
  });
}

void Survey::scanInitializer(const VarDecl &Static) {
  forEachGlobalNotRead(Static.getInit(), [&](const Decl *Global) {
    TabledGlobals.insert(Global);
    WrittenGlobals.insert(Global);
  });
  forEachStmt(Static.getInit(), [&](const Stmt *S) {
    const FunctionDecl *Callee = calleeOf(S);
    RunsEarly |= Static.isFileVarDecl() && Callee && !Callee->isTrivial() &&
                 !Static.hasConstantInitialization() && libraryOf(Callee) == Library::None;
    // No function shows what the global's members are given.
    if (const auto *List = dyn_cast<InitListExpr>(S))
      if (const RecordDecl *Record = List->getType()->getAsRecordDecl())
        for (auto [Field, Init] : zip(Record->fields(), List->inits()))
          if (Init && !isa<ImplicitValueInitExpr, CXXDefaultInitExpr>(Init) &&
              !Init->isNullPointerConstant(Static.getASTContext(),
                                           Expr::NPC_ValueDependentIsNotNull))
            SetStatically.insert(Field);
  });
}

void Survey::scan(Function &Scanned) {
  RunsEarly |= Scanned.Definition->hasAttr<ConstructorAttr>();
  forEachGlobalNotRead(Scanned.Definition,
                       [&](const Decl *Global) { WrittenGlobals.insert(Global); });
  llvm::DenseSet<const Stmt *> Reads;
  auto AddDestructorOf = [&](QualType Type) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && Class->getDestructor())
      Scanned.Callees.insert(Class->getDestructor()->getCanonicalDecl());
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Scanned.Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      if (const FieldDecl *Field = Initializer->getMember();
          Field && Field->getType()->isObjectPointerType())
        Scanned.MayWrite.insert(Field);

  forEachStmt(Scanned.Definition, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue) {
      if (pointerPlaceOf(Cast->getSubExpr()->IgnoreParens()))
        Reads.insert(Cast->getSubExpr()->IgnoreParens());
    } else if (const ValueDecl *Place = pointerPlaceOf(S)) {
      Scanned.Names.insert(Place);
      if (!Reads.contains(S))
        Scanned.MayWrite.insert(Place);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      Scanned.Callees.insert(Lambda->getCallOperator()->getCanonicalDecl());
      if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
        for (const FunctionDecl *Instance : Generic->specializations())
          Scanned.Callees.insert(Instance->getCanonicalDecl());
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      if (const RecordDecl *Record = List->getType()->getAsRecordDecl())
        for (const FieldDecl *Field : Record->fields())
          if (Field->getType()->isObjectPointerType())
            Scanned.MayWrite.insert(Field);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Static = dyn_cast<VarDecl>(D); Static && Static->isStaticLocal())
          scanInitializer(*Static);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      // Its address is likely to be called on the way from here.
      if (const auto *Named = dyn_cast<FunctionDecl>(Name->getDecl()))
        Scanned.Callees.insert(Named->getCanonicalDecl());
    } else if (const FunctionDecl *Callee = likelyCalleeOf(S)) {
      Scanned.Callees.insert(Callee->getCanonicalDecl());
      const Model *Does = modelOf(Callee);
      Scanned.AllocatesOrFrees |= Does && (Does->Allocates || Does->Frees);
      UsesManaged |= Does && Does->Allocates && Does->Allocates->Where == Space::Managed;
      if (isa<CXXConstructExpr>(S))
        AddDestructorOf(cast<Expr>(S)->getType());
    }
    HasTry |= isa<CXXTryStmt>(S);
    Scanned.CallsCuda = Scanned.CallsCuda || isCudaWork(S);
  });
}

void Survey::addOverriders() {
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 2>> Overriders;
  for (const auto &[Declaration, Each] : Functions)
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Declaration))
      for (const CXXMethodDecl *Overridden : Method->overridden_methods())
        Overriders[Overridden->getCanonicalDecl()].push_back(Method);
  for (auto &[Declaration, Caller] : Functions)
    for (size_t Index = 0; Index < Caller.Callees.size(); ++Index)
      Caller.Callees.insert_range(Overriders.lookup(Caller.Callees[Index]));
}

void Survey::order() {
  // Reverse post-order, started last from main so that main comes first.
  FunctionSet Seen;
  auto Visit = [&](const Function *Start) {
    SmallVector<std::pair<const Function *, size_t>, 16> Stack;
    if (Seen.insert(Start).second)
      Stack.push_back({Start, 0});
    while (!Stack.empty()) {
      auto &[Current, Next] = Stack.back();
      if (Next == Current->Callees.size())
        TopDown.push_back(Stack.pop_back_val().first);
      else if (const Function *Callee = find(Current->Callees[Next++]);
               Callee && Seen.insert(Callee).second)
        Stack.push_back({Callee, 0});
    }
  };
  for (bool Main : {false, true})
    for (const auto &[Declaration, Each] : llvm::reverse(Functions))
      if (Declaration->isMain() == Main)
        Visit(&Each);
  std::reverse(TopDown.begin(), TopDown.end());
}

Survey::Survey(ASTContext &AST) {
  const ProjectCode &Code = projectCode(AST);
  for (const VarDecl *Global : Code.Globals)
    scanInitializer(*Global);
  llvm::DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *Definition : Code.HostFunctions)
    Instantiated.insert(Definition->getTemplateInstantiationPattern());
  // A template is read as written only if there is nothing better. A lambda in it has no captures.
  for (const FunctionDecl *Definition : Code.HostFunctions)
    if (!(Definition->isTemplated() &&
          (Instantiated.contains(Definition) || isLambdaCallOperator(Definition))) &&
        !Definition->isInvalidDecl() && libraryOf(Definition) == Library::None)
      scan(Functions[Definition->getCanonicalDecl()] = {Definition});
  addOverriders();
  for (const auto &[Declaration, Caller] : Functions)
    for (const FunctionDecl *Called : Caller.Callees)
      if (const Function *Callee = find(Called))
        Callers[Callee].push_back(&Caller);
  order();
}

const Survey::Function *Survey::find(const FunctionDecl *F) const {
  const auto *Found = Functions.find(F->getCanonicalDecl());
  return Found == Functions.end() ? nullptr : &Found->second;
}

Survey::FunctionSet Survey::withCallers(llvm::function_ref<bool(const Function &)> Test) const {
  FunctionSet Found;
  SmallVector<const Function *, 32> Pending;
  copy_if(TopDown, std::back_inserter(Pending), [&](const Function *F) { return Test(*F); });
  while (!Pending.empty())
    if (const Function *Next = Pending.pop_back_val(); Found.insert(Next).second)
      append_range(Pending, Callers.lookup(Next));
  return Found;
}

} // namespace cutidy
