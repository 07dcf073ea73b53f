// The base of the checks that read the analysis's facts.

#pragma once

#include "checks/UnitCheck.h"
#include "checks/analysis/Facts.h"
#include "llvm/ADT/MapVector.h"

namespace cutidy {

/// Override the listeners for the facts of interest and call report() from there. This class
/// decides which reports become findings, and whether their fixes hold for every use of the code.
class FactCheck : public UnitCheck, public FactListener {
public:
  FactCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Tidy);
  ~FactCheck() override;

protected:
  enum class Paths {
    /// A finding only if every path that reaches the fact from this caller has the fault.
    Every,
    /// Also if one path has it, and only one plain branch sets that path apart. For faults in
    /// pointers; a branch on a number is too often a bound that the analysis cannot see.
    One
  };

  /// A place is reported once. Its fix is dropped if two reports differ in it, and is made unsafe
  /// if the same fact is also reached without the fault.
  void report(Diagnosis D, Paths Needed = Paths::Every);
  /// This use of the fact's site is known to be right as it is, and the fix would break it.
  void forbidFix();
  /// Called after the last fact.
  virtual void finish() {}

private:
  struct Report {
    Diagnosis Says;
    Paths Needed;
    unsigned OnPath;
  };

  struct Finding {
    Diagnosis Says;
    clang::SourceLocation Site; ///< Of the fact that led to it.
    unsigned Kind;
  };

  void checkUnit() final;
  void beginFact(const Fact &F, llvm::ArrayRef<Path> Paths) final;
  void beginPath(unsigned Index) final { CurrentPath = Index; }
  void endFact() final;
  void accept(Diagnosis D);

  const Fact *Current = nullptr;
  llvm::ArrayRef<Path> CurrentPaths;
  unsigned CurrentPath = 0;
  std::vector<Report> Reports;

  llvm::MapVector<clang::SourceLocation, Finding> Findings;
  llvm::DenseMap<clang::SourceLocation, unsigned> FaultlessKinds;
  llvm::DenseSet<clang::SourceLocation> Unfixable;
  std::shared_ptr<Store> Values;
};

} // namespace cutidy
