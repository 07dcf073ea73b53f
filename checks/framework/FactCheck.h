// The base of the checks that read the analysis's facts.

#pragma once

#include "checks/domains/allocations/Facts.h"
#include "checks/domains/allocations/Path.h"
#include "checks/domains/threads/Launch.h"
#include "checks/framework/UnitCheck.h"
#include "llvm/ADT/MapVector.h"

namespace cutidy {

/// Decides which reports become findings, and whether their fixes hold for every use of the code.
class FactCheckBase : public UnitCheck, public FactListener {
public:
  FactCheckBase(llvm::StringRef Name, clang::tidy::ClangTidyContext *Tidy);
  ~FactCheckBase() override;

protected:
  enum class Paths {
    /// A finding only if every path that reaches the fact from this caller has the fault.
    Every,
    /// Also if one path has it, and only one plain branch sets that path apart. For faults in
    /// pointers; a branch on a number is too often a bound that the analysis cannot see.
    One
  };

  /// A place is reported once, or once for each caller whose fault it is. Its fix is withheld if
  /// two reports differ in it. It is made unsafe if the same fact is also reached without the
  /// fault, or if its premises can differ elsewhere.
  void report(Diagnosis D, Paths Needed = Paths::Every);
  /// For a fault that one path is enough to show, whatever the others do. It is reported at the
  /// end, unless a fact before or after this one dismisses its site.
  void hold(Diagnosis D);
  bool isHeld(const clang::Stmt *Site) const { return Held.contains(Site); }
  void dismiss(const clang::Stmt *Site) { Dismissed.insert(Site); }
  /// This use of the fact's site is known to be right as it is, and the fix would break it.
  void forbidFix();
  /// Too little is known on this path to say either way, so the others decide.
  void abstain() { Abstaining.push_back(CurrentPath); }
  /// Whether one repair in the function where the analysis began serves all of its calls.
  virtual bool blamesRootOnce() const { return false; }
  /// Called after the last fact.
  virtual void finish() {}

  unsigned CurrentPath = 0;

private:
  struct Report {
    Diagnosis Says;
    Paths Needed;
    unsigned OnPath;
  };

  /// What is said of one place, for each caller whose fault it is.
  struct Causes;
  struct Finding {
    std::unique_ptr<Causes> Says;
    std::optional<Repair> Fix;
    clang::SourceLocation Site; ///< Of the fact that led to it.
    FactKind Kind;
  };

  void checkUnit() final;
  void beginFact(const Fact &F, llvm::ArrayRef<PathView> Paths) final;
  void endFact() final;
  void accept(Diagnosis D);
  void add(Diagnosis D, Finding &To);
  void emitEach(Finding &Found);

  const Fact *Current = nullptr;
  llvm::ArrayRef<PathView> CurrentPaths;
  std::vector<Report> Reports;
  llvm::SmallVector<unsigned, 4> Abstaining;

  llvm::MapVector<clang::SourceLocation, Finding> Findings;
  llvm::MapVector<const clang::Stmt *, Finding> Held;
  llvm::DenseSet<const clang::Stmt *> Dismissed;
  llvm::DenseSet<std::pair<clang::SourceLocation, FactKind>> Faultless;
  llvm::DenseSet<clang::SourceLocation> Unfixable;
  std::shared_ptr<Store> Values;
};

template <typename FactType> class Hears {
protected:
  ~Hears() = default;
  virtual void on(const FactType &F, const Path &P) = 0;
};

/// Name the facts of interest, override `on` for each, and call report() from there.
template <typename... Facts> class FactCheck : public FactCheckBase, protected Hears<Facts>... {
public:
  using FactCheckBase::FactCheckBase;

protected:
  using Hears<Facts>::on...;

private:
  bool hears(FactKind Kind) const final { return ((Kind == kindOf<Facts>()) || ...); }
  void hear(const Fact &F, const PathView &On, unsigned PathIndex) final {
    CurrentPath = PathIndex;
    ((F.Kind == kindOf<Facts>() ? on(static_cast<const Facts &>(F), Path(On)) : void()), ...);
  }
};

} // namespace cutidy
