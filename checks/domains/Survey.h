// A quick look at the whole unit, to choose which functions are worth interpreting.

#pragma once

#include "checks/ast/Expressions.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace cutidy {

class Survey {
public:
  explicit Survey(clang::ASTContext &AST);

  struct Function {
    const clang::FunctionDecl *Definition;
    llvm::SmallSetVector<const clang::FunctionDecl *, 4> Callees; ///< Canonical declarations.
    /// The pointer members and pointer globals that it names, and those that it may write.
    llvm::SmallSetVector<const clang::ValueDecl *, 4> Names, MayWrite;
    bool CallsCuda = false, AllocatesOrFrees = false;
  };
  using FunctionSet = llvm::DenseSet<const Function *>;

  /// Callers come before their callees, and main first.
  llvm::ArrayRef<const Function *> topDown() const { return TopDown; }
  const Function *find(const clang::FunctionDecl *F) const;
  /// The functions that satisfy the test, and all that lead to them.
  FunctionSet withCallers(llvm::function_ref<bool(const Function &)> Test) const;
  bool hasMain() const {
    return llvm::any_of(TopDown, [](const Function *F) { return F->Definition->isMain(); });
  }
  bool hasTry() const { return HasTry; }
  bool usesManagedMemory() const { return UsesManaged; }

  /// Whether a global's initializer, or a constructor function, runs code of the project's.
  bool runsCodeBeforeMain() const { return RunsEarly; }
  /// The globals that some code may write, and those whose address a static initializer takes.
  llvm::DenseSet<const clang::Decl *> WrittenGlobals, TabledGlobals;
  /// The members to which a static initializer gives something other than null.
  llvm::DenseSet<const clang::ValueDecl *> SetStatically;

  /// Whether a statement is a launch, or a call to CUDA or to one of its libraries.
  static bool isCudaWork(const clang::Stmt *S);

private:
  void scan(Function &Scanned);
  void scanInitializer(const clang::VarDecl &Static);
  void addOverriders();
  void order();

  llvm::MapVector<const clang::FunctionDecl *, Function> Functions;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Function *, 2>> Callers;
  std::vector<const Function *> TopDown;
  bool UsesManaged = false, RunsEarly = false;
  bool HasTry = false;
};

} // namespace cutidy
