// What the callers in sight, in any file of the run, pass for the integer parameters of a function
// that is analyzed on its own. A fault that is only possible must be possible for one of them.

#pragma once

#include "checks/domains/allocations/OtherFiles.h"
#include "checks/engine/Domain.h"
#include "checks/engine/Facts.h"
#include "checks/engine/PathView.h"
#include "llvm/ADT/MapVector.h"

namespace cutidy {

/// A question makes the unit wait for other files' answers, and be read again if there are any. So
/// ask only about a fault that has been found.
class CallerSizes : public Domain {
public:
  using Domain::Domain;

  void connect(OtherFiles &Run, bool HasMain) {
    Others = &Run;
    IsProgram = HasMain;
  }
  void noteCall(const LibraryCall &C, const PathView &P);
  void noteRoot(const clang::FunctionDecl *Function, llvm::ArrayRef<Value> Arguments);
  void noteTensorSize(const Atom *Size) { TensorSizes.insert(Size); }
  bool isTensorSize(const Atom &Symbol) const { return TensorSizes.contains(&Symbol); }
  void exportCalls();

  /// Everything, for a symbol that is no parameter or whose function has no caller.
  Interval passedFor(const Atom &Symbol);
  /// Whether it is chosen outside the code that the run can see. Code in sight often keeps a
  /// member, a global or a caller's number in range in ways that are not followed.
  bool isOpen(const Atom &Symbol);
  /// In a program, a number that is not open is mostly a constant that the analysis lost track of.
  /// In a library it comes from callers that nobody has written yet.
  bool mayBeLarge(const Atom &Symbol) { return isOpen(Symbol) || !isInProgram(); }
  /// False if the path rests on a value that no caller passes.
  bool allow(const PathView &P);

private:
  /// Who chooses a number. Of several, the last counts.
  enum class Chooser { CodeInSight, FutureCaller, Outside };
  struct Passed {
    Interval Within;
    Chooser By = Chooser::CodeInSight;
  };
  using Row = std::vector<Passed>; ///< By parameter.

  llvm::StringRef name() const override { return "callers"; }
  static void add(Row &Into, size_t Index, Passed Given);
  const Passed *find(const Atom &Symbol);
  Chooser chooserOf(const Atom &Symbol) const;
  bool isInProgram() { return IsProgram || Others->hearOfMain(); }

  OtherFiles *Others = nullptr;
  bool IsProgram = false;
  llvm::DenseSet<const Atom *> TensorSizes;
  llvm::MapVector<const clang::FunctionDecl *, Row> Calls;
  const clang::FunctionDecl *Root = nullptr;
  llvm::SmallMapVector<const Atom *, size_t, 8> Parameters; ///< The root's, with their places.
  std::optional<Row> ToRoot;
};

} // namespace cutidy
