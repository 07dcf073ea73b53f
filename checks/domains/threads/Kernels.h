// Runs the kernels and functors that the host starts, and at the end those that nothing started.

#pragma once

#include "checks/domains/threads/trial/Trial.h"
#include "checks/engine/Interpreter.h"

namespace cutidy {

/// It has no piece of a path: what a kernel does depends only on what it is given.
class Kernels : public Domain {
public:
  using Domain::Domain;

  void beStrict() { Runs.IsStrict = true; }
  void rehearseFaults() { Runs.Rehearses = true; }
  void launch(Interpreter &Machine, const State &S, const clang::Stmt *Site, const Launch &Made);
  void runFunctor(Interpreter &Machine, const State &S, const clang::Stmt *Site,
                  const threads::FunctorRun &Run);
  void runTheRest(llvm::ArrayRef<FactListener *> Listeners);

private:
  llvm::StringRef name() const override { return "kernels"; }
  bool seesDeviceCode();
  /// Whether there is budget left for this kernel at this site.
  bool admits(const clang::FunctionDecl *Kernel, const clang::Stmt *Site);
  void note(const clang::FunctionDecl *Kernel, threads::Runner::End Ended, size_t Work);

  struct Reading {
    threads::Runner::End Ended;
    size_t Work = 0;
  };

  threads::Summaries Unit{Values};
  threads::Bench Runs{Unit};
  std::optional<bool> SeesDeviceCode;
  llvm::DenseMap<std::pair<const clang::Stmt *, const clang::FunctionDecl *>, unsigned> Tries;
  llvm::DenseMap<const clang::Stmt *, unsigned>
      Fruitless; ///< The tries that found no sizes to run.
  llvm::MapVector<const clang::FunctionDecl *, Reading> Readings;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> InstancesRun;
  /// The templates of which an instance was not run.
  llvm::SmallSetVector<const clang::FunctionDecl *, 8> PassedOver;
};

} // namespace cutidy
