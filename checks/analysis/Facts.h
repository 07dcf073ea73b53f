// What the analysis tells the checks: each thing that host code does, with abstract arguments.

#pragma once

#include "checks/analysis/Path.h"
#include "checks/models/Library.h"
#include <array>

namespace cutidy {

/// One call on the way from the function where the analysis began to a fact.
struct CallStack {
  const clang::FunctionDecl *Function;
  const clang::Stmt *CalledAt = nullptr; ///< In the caller. Null at the root.
  const CallStack *Caller = nullptr;
};

struct Fact {
  unsigned Kind = 0;                 ///< One bit for each type of fact.
  const clang::Stmt *Site = nullptr; ///< For a destructor's work, the statement that triggers it.
  const CallStack *Stack = nullptr;
};

struct Argument {
  const clang::Expr *Written = nullptr; ///< May be a CXXDefaultArgExpr; null if there is none.
  const clang::ParmVarDecl *Parameter = nullptr;
  clang::QualType Type; ///< Without any reference.
  /// A scalar's value, also when it is passed by reference; a record's or an array's address.
  Value Is;
  Value Address; ///< Of what is passed by reference.
};

/// `<<<...>>>`, cudaLaunchKernel, cudaLaunchCooperativeKernel or cudaLaunchKernelEx.
struct Launch : Fact {
  const clang::FunctionDecl *Kernel = nullptr; ///< Null if it is not known.
  std::array<Value, 3> Grid, Block;
  Value SharedBytes, Stream;
  const clang::Expr *GridExpr = nullptr, *BlockExpr = nullptr, *SharedExpr = nullptr;
  llvm::SmallVector<Argument, 8> Arguments;
};

/// A call to CUDA, Thrust, CUB, CUDPP or the cutidy runtime, or to one of their constructors, seen
/// before it takes effect.
struct LibraryCall : Fact {
  const clang::FunctionDecl *Callee = nullptr;
  Library Of = Library::None;
  llvm::StringRef Name;                     ///< "sort", "SortPairs"; for a constructor, its class.
  llvm::StringRef Class;                    ///< "DeviceRadixSort"; empty for a free function.
  llvm::SmallVector<Argument, 8> Arguments; ///< Without the object of a member call.

  /// The argument for the parameter of this name, or null.
  const Argument *named(llvm::StringRef Parameter) const;
};

/// A library call as it was made, for a later fact about a number that it wrote.
struct PastCall {
  LibraryCall Call;
  Path Then;
};

/// cudaMemcpy and its kin, and cudaMemset, which has no source.
struct Copy : Fact {
  enum Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default, NotKnown };

  const clang::FunctionDecl *Callee = nullptr;
  Argument To, From; ///< The side that is a device symbol, an array or absent has no `Written`.
  Argument Bytes;    ///< Absent for pitched copies.
  Argument KindArgument;
  Direction Kind = NotKnown;
};

/// A CUDA allocator is about to store a new pointer through its first argument.
struct Allocation : Fact {
  const clang::FunctionDecl *Callee = nullptr;
  Argument Slot, Bytes;
  Space Where = Space::Unknown;
  Value Replaced; ///< What the slot holds now.
};

struct Release : Fact {
  Argument Pointer;
  Allocator Family = Allocator::Unknown; ///< What this deallocator is for.
  llvm::StringRef Name;                  ///< "cudaFree", "delete[]".
};

/// The host reads or writes memory other than a variable's own.
struct Access : Fact {
  Value Address;
  Value Bytes;
  bool Writes = false;
  const clang::FunctionDecl *Through = nullptr; ///< The library function that does it, if any.
};

/// `pointer = value`.
struct Assignment : Fact {
  Value Address, Old, New;
};

/// The last pointer to a live CUDA allocation is gone. Also told on paths where a CUDA call failed.
struct Loss : Fact {
  enum Cause { Overwritten, Reallocated, OutOfScope };

  Value Pointer;
  Cause By = OutOfScope;
  clang::SourceLocation Where;
};

/// Other CUDA work, or the end of main, comes before anything has read a launch's error. Site is
/// the launch.
struct UnreadLaunchError : Fact {
  const clang::Stmt *Next = nullptr; ///< Null at the end of main.
};

/// Hears each fact once for every path that reaches it, between beginFact and endFact.
class FactListener {
public:
  virtual ~FactListener() = default;

  /// Whether to hear Loss facts, which cost a search of memory.
  virtual bool wantsLosses() const { return false; }

  virtual void beginFact(const Fact &F, llvm::ArrayRef<Path> Paths) {}
  virtual void beginPath(unsigned Index) {}
  virtual void endFact() {}

  virtual void onLaunch(const Launch &F, const Path &P) {}
  virtual void onLibraryCall(const LibraryCall &F, const Path &P) {}
  virtual void onCopy(const Copy &F, const Path &P) {}
  virtual void onAllocation(const Allocation &F, const Path &P) {}
  virtual void onRelease(const Release &F, const Path &P) {}
  virtual void onAccess(const Access &F, const Path &P) {}
  virtual void onAssignment(const Assignment &F, const Path &P) {}
  virtual void onLoss(const Loss &F, const Path &P) {}
  virtual void onUnreadLaunchError(const UnreadLaunchError &F, const Path &P) {}
};

} // namespace cutidy
