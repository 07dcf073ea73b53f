// Where the lanes of a warp can part in device code, for any launch and any data.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"

namespace cutidy {

/// The ways in which some lanes, but not all, may jump out of a statement. A lane that returns from
/// a kernel is not among them, since a mask may go on naming it.
struct PartingJumps {
  bool Breaks = false, Continues = false, Returns = false;

  bool any() const { return Breaks || Continues || Returns; }
};

/// For one function as it is written.
class Divergence {
public:
  /// With `HasFlatBlocks`, a warp is taken to be 32 neighbours in threadIdx.x.
  Divergence(const clang::FunctionDecl *F, bool HasFlatBlocks);

  /// Whether lanes that evaluate it together may get different values.
  bool varies(const clang::Stmt *S) const;
  PartingJumps jumpsOutOf(const clang::Stmt *S, bool Parted = false) const;
  bool hasGoto() const { return HasGoto; }
  /// Whether some condition was found not to vary only because the blocks are flat.
  bool restsOnFlatBlocks() const { return RestsOnFlatBlocks; }

  const clang::ParentMap Parents;

private:
  bool isSameForWarp(const clang::BinaryOperator *Operation) const;
  bool isThreadNumber(const clang::Expr *E) const;
  void noteWrites(const clang::Stmt *S, unsigned Depth);
  void walk(const clang::Stmt *S, unsigned Depth);

  const clang::FunctionDecl *Function;
  bool HasFlatBlocks, HasGoto = false;
  mutable bool RestsOnFlatBlocks = false;
  llvm::DenseSet<const clang::Decl *> Varying, Modified;
  /// How many partings lie around each variable's declaration.
  llvm::DenseMap<const clang::Decl *, unsigned> DeclaredAt;
};

bool isLoop(const clang::Stmt *S);

/// The calls in the project's device functions.
class DeviceCalls {
public:
  struct Site {
    const clang::FunctionDecl *In;
    const clang::CallExpr *Call;
  };

  explicit DeviceCalls(clang::ASTContext &AST);

  /// A name in a macro stands for a call in each expansion.
  llvm::ArrayRef<Site> namedAt(clang::SourceLocation Name) const;
  /// None if the project names the function anywhere else too.
  std::optional<llvm::ArrayRef<Site>> callersOf(const clang::FunctionDecl *F) const;
  const Divergence &in(const clang::FunctionDecl *F);

private:
  bool mayHaveTallBlocks(const clang::FunctionDecl *F);

  const clang::SourceManager &SM;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<Site, 2>> ByName;
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Site, 2>> ByCallee;
  std::map<const clang::FunctionDecl *, Divergence> Analysed;
};

/// The functions that a call may mean. In a template there can be several.
llvm::SmallVector<const clang::FunctionDecl *, 2> candidatesOf(const clang::CallExpr *Call);

} // namespace cutidy
