// The questions that a check may ask about one path at the moment of a fact.

#pragma once

#include "checks/Diagnosis.h"
#include "checks/analysis/Value.h"

namespace cutidy {

class Store;
struct State;

/// A pointer or a function pointer found inside an argument.
struct HeldPointer {
  Value Is;
  /// The members that lead to it, outermost first; empty if the argument is itself the pointer, or
  /// a library's iterator or smart pointer. A lambda's captures are members of its class.
  llvm::SmallVector<const clang::FieldDecl *, 2> Members;
};

/// Valid only during the call that it is passed to, unless it is part of a PastCall.
class Path {
public:
  Path(Store &Values, const State &Now) : Values(&Values), Now(&Now) {}

  Interval range(const Term *T) const;
  Interval range(const Value &V) const { return V.isInteger() ? range(V.Number) : Interval(); }
  std::optional<int64_t> constant(const Value &V) const { return range(V).constant(); }
  /// Whether A > B for every value that their unknowns can have, taking each unknown that is a
  /// factor of both to be positive, as a count is.
  bool exceeds(const Term *A, const Term *B) const;
  TermPool &terms() const;

  Memory memory(const Value &Pointer) const;
  Space space(const Value &Pointer) const { return memory(Pointer).Where; }
  Value read(const Value &Address, clang::QualType Type) const;
  /// A scalar member's value, or the address of one that is a record or an array.
  Value member(const Value &Record, const clang::FieldDecl *Field) const;
  /// The known pointers in a value of this type: itself, an iterator's, or a record's members'.
  /// Host-to-device copies carry contents along, so a pointer to an uploaded struct can be given
  /// here with the struct's type.
  llvm::SmallVector<HeldPointer, 4> pointersIn(const Value &V, clang::QualType Type) const;
  /// Whether anything still in scope, other than the pointer at `Except`, points into the object.
  bool isReferenced(const Object *Target, const Value &Except) const;

  /// The calls that wrote the unknowns in a number: CUB size queries, cudppPlan.
  llvm::SmallVector<const PastCall *, 2> producersOf(const Value &Number) const;
  /// The limit that cudaFuncSetAttribute gave this kernel's dynamic shared memory, if it has
  /// on this path.
  std::optional<Value> sharedMemoryOptIn(const clang::FunctionDecl *Kernel) const;
  /// Whether the path began at main and every call since was followed or modelled, so that nothing
  /// else can have run.
  bool sawEverything() const;
  /// Whether the path is here because this constant compared well with something unknown, as in
  /// `if (bytes <= limit)`. Such a number is as good as bounded.
  bool wasTestedAgainstUnknown(int64_t Number) const;
  /// Whether the path is here on a guess at a flag that was tested after the object was made.
  bool guessedFlagSince(const Object &Made) const;
  /// Whether the path is here on any guess at all.
  bool hasGuessed() const;
  /// Whether a CUDA call has failed on this path. Only Loss facts come from such paths.
  bool afterFailure() const;

  /// Notes that say where a pointer or a number came from, oldest first.
  std::vector<Remark> history(const Value &V) const;

  /// Whether one plain branch, and nothing else, sets this path apart from the others.
  bool standsApartFrom(llvm::ArrayRef<Path> All) const;

  const State &state() const { return *Now; }

private:
  Store *Values;
  const State *Now;
};

/// Whether one is the host's memory and the other CUDA's, as when an assignment stands for a copy.
bool crossesSides(Space Old, Space New);
/// Whether such an assignment brought the pointer here. That is the place to repair; a fix to what
/// follows from it would be wrong once it is repaired.
bool cameByOverwrite(const Value &Pointer);

/// "device", "pageable host", "pinned host", "managed".
llvm::StringRef describe(Space Where);
/// "'d_keys'", from the value's place, or else the given words.
std::string nameOf(const Value &V, llvm::StringRef Otherwise);

} // namespace cutidy
