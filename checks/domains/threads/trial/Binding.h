// Joins a kernel's parameters to what the host gives them, first as terms and then as numbers.

#pragma once

#include "checks/domains/allocations/Path.h"
#include "checks/domains/threads/KernelFault.h"
#include "checks/domains/threads/Summaries.h"
#include "checks/domains/threads/run/Setup.h"
#include "checks/symbolic/WitnessSearch.h"

namespace cutidy::threads {

/// A functor that a library calls for each index of a range.
struct FunctorRun {
  const clang::FunctionDecl *Operator;
  Argument Functor;
  const Term *First, *Count;
};

class Binding {
public:
  Binding(Summaries &Unit, const Path &On, const Launch &Made, const clang::Stmt *Site);
  Binding(Summaries &Unit, const Path &On, const FunctorRun &Run);

  /// The host's unknowns. The bits of a Basis are in this order.
  SymbolSet Symbols;
  Basis basisOf(const Term *T) const;
  Basis OfBlock = 0, OfShared = 0, OfSizes = 0, OfOperands = 0, Inputs = 0;
  std::array<Basis, 3> OfGrid{};
  Basis ofGrid() const { return OfGrid[0] | OfGrid[1] | OfGrid[2]; }
  bool roundsGrid() const;
  /// Whether the grid is made from a quotient, as when each thread takes a group of items.
  bool countsGroups(unsigned Axis) const;
  bool capsGrid() const;
  /// Whether the grid is made from this unknown alone, and the kernel is given it in 64 bits.
  bool isWideCount(const Atom *Symbol) const;
  /// Whether these unknowns may well be so large that the buffers have billions of items.
  bool expectsHugeBuffers(Basis Unknowns) const;
  /// Whether each of these unknowns is chosen outside the code that the run can see.
  bool areOpen(Basis Unknowns) const;
  /// Whether the grid is this unknown over another, as when it counts the rows of a tensor.
  bool countsRowsOf(const Atom *Symbol) const;
  /// The axis whose side of the grid is made from just these unknowns, if there is one.
  std::optional<unsigned> axisMadeFrom(Basis Unknowns) const;
  /// The most that a test, or a cap on the block, lets this unknown be, if that is at most a block.
  std::optional<int64_t> limitOf(const Atom *Symbol) const;
  bool capsBlock() const;
  /// Whether this unknown is a limit on the block's size, such as the device's, and nothing else.
  bool onlyCapsBlock(const Atom *Symbol) const;
  /// Whether the block's size is a product of unknowns, and not a sum or the least of them.
  bool multipliesBlock() const;
  /// Whether the grid shrinks as this unknown grows, by subtraction.
  bool subtracts(const Atom *Symbol) const;
  /// The most unknowns that are multiplied with this one in a size or in the grid.
  unsigned degreeOf(const Atom *Symbol) const;

  /// A search for values under which the launch is made, and starts.
  WitnessSearch search();
  /// Nothing if the block's shape is not known.
  std::optional<Setup> setup(const Valuation &Chosen) const;
  Witness witness(const Setup &Given, Basis Matters) const;
  Value pointerTo(unsigned Buffer) const { return Buffers[Buffer].Pointer; }

private:
  struct Operand {
    std::string Name;
    int64_t Offset = 0; ///< In its record.
    Scalar Type;
    const Term *Number = nullptr; ///< An integer, or a pointer's offset.
    std::optional<unsigned> Buffer;
    bool IsNull = false, IsWrittenAsNull = false, IsNarrowOnHost = false;
  };
  struct Passed {
    int64_t RecordBytes = 0;
    std::vector<Operand> Parts;
  };
  struct Buffer {
    Value Pointer;
    Region Is;
    const Term *Bytes = nullptr;
  };

  Passed bind(const Argument &Given, const clang::VarDecl *Parameter);
  Operand bind(const Value &Given, clang::QualType Type, const clang::VarDecl *Parameter);
  unsigned bufferOf(const Value &Pointer, const clang::VarDecl *Parameter);
  void collectSymbols();
  void forEachOperand(llvm::function_ref<void(const Operand &)> Visit) const;
  Datum numberOf(const Term *T, const Valuation &Chosen, int64_t Guess) const;
  Setup::Argument argumentOf(const Passed &Given, const Valuation &Chosen) const;

  Summaries &Unit;
  const Path &On;
  Valuation Unchosen;
  Routine &Kernel;
  std::array<const Term *, 3> Grid{}, Block{};
  const Term *SharedBytes = nullptr, *First = nullptr, *Items = nullptr;
  bool MayBeCooperative = true;
  std::optional<Passed> This;
  std::vector<Passed> Arguments;
  std::vector<Buffer> Buffers;
};

} // namespace cutidy::threads
