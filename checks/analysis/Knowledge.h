// What is known about code that a path cannot see: from the settings, from what the rest of the
// unit does with a member or a global, and from other files.

#pragma once

#include "checks/UnitExchange.h"
#include "checks/analysis/Facts.h"
#include "llvm/ADT/StringMap.h"

namespace cutidy {

struct AnalysisOptions {
  /// Functions, by qualified name, that give a pointer into this space.
  llvm::StringMap<Space> PointerSources;
};

class Knowledge {
public:
  Knowledge(Store &Values, const AnalysisOptions &Options, UnitExchange *Exchange)
      : Values(Values), Options(Options), Exchange(Exchange) {}

  /// What a copy's direction, or a device_ptr, shows its pointer to be. Where the unit uses managed
  /// memory at all, it may be that.
  Space deviceSideOfCopy() const { return UsesManaged ? Space::DeviceAccessible : Space::Device; }
  bool UsesManaged = false;
  /// The definitions that make numbers from numbers, and lead to no CUDA work.
  llvm::DenseSet<const clang::FunctionDecl *> Calculations;

  // Members and globals that only ever hold one kind of memory.
  struct Belief {
    Space Where;
    Step Evidence;
  };
  /// Starts watching the stores to a place. Once all of them have been seen, call settleBeliefs.
  void watch(const clang::ValueDecl *Place);
  void noteStore(const clang::ValueDecl *Place, const Value &Stored, const Memory &Pointee);
  void distrust(const clang::ValueDecl *Place);
  void settleBeliefs();
  std::optional<Belief> beliefAbout(const clang::ValueDecl *Place);

  // Functions that are not entered.
  struct Summary {
    static constexpr unsigned Result = ~0U;
    /// The parameters through which it gives a pointer, or Result, each with the pointer's space.
    llvm::SmallVector<std::pair<unsigned, Space>, 2> Gives;
    llvm::StringRef Explanation;
  };
  /// Null if the function should be entered, modelled, or taken as unseen.
  const Summary *summaryOf(const clang::FunctionDecl *F);
  bool isExchanging() const { return Exchange; }
  /// Whether a function may give a pointer that a summary could describe.
  static bool mayGivePointer(const clang::FunctionDecl *F);
  void exportSummary(const clang::FunctionDecl *F, const Summary &Does);

  // Calls that cross files.
  void noteUnseenCall(const LibraryCall &C, const Path &P);
  /// Exports the calls on whose arguments all paths agreed.
  void exportCalls();
  /// The arguments of each distinct call to this function from another file. Pageable memory is of
  /// interest only to a function that uses CUDA.
  std::vector<llvm::SmallVector<Value, 8>> callsFromElsewhere(const clang::FunctionDecl *F,
                                                              bool UsesCuda);

private:
  std::vector<std::string> keysOf(llvm::StringRef Kind, const clang::NamedDecl *D,
                                  bool IsDefinedHere) const;
  std::set<std::string> import(llvm::StringRef Kind, const clang::NamedDecl *D, bool IsDefinedHere);
  void exportFact(llvm::StringRef Kind, const clang::NamedDecl *D, bool IsDefinedHere,
                  const std::string &Text);
  std::string shortPlace(clang::SourceLocation Where) const;

  Store &Values;
  const AnalysisOptions &Options;
  UnitExchange *Exchange;

  struct Watched {
    std::optional<Belief> Holds;
    bool Conflicts = false;
  };
  llvm::DenseMap<const clang::Decl *, Watched> Places;
  bool Settled = false;
  std::map<const clang::FunctionDecl *, std::optional<Summary>> Summaries;
  struct UnseenCall {
    const clang::FunctionDecl *Callee;
    std::vector<std::string> Arguments;
  };
  llvm::MapVector<std::pair<const clang::Stmt *, const CallStack *>, UnseenCall> UnseenCalls;
};

} // namespace cutidy
