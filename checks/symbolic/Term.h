// Integers as the analysis knows them: polynomials over unknowns, such as `4 * rows * width`.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <cstdint>
#include <optional>

namespace cutidy {

/// Both ends are included. The limits of int64_t stand for infinity.
struct Interval {
  int64_t Min = INT64_MIN, Max = INT64_MAX;

  static Interval only(int64_t N) { return {N, N}; }
  static Interval atLeast(int64_t N) { return {N, INT64_MAX}; }
  static Interval atMost(int64_t N) { return {INT64_MIN, N}; }

  bool empty() const { return Min > Max; }
  bool contains(int64_t N) const { return Min <= N && N <= Max; }
  bool contains(Interval Other) const { return Min <= Other.Min && Other.Max <= Max; }
  std::optional<int64_t> constant() const { return Min == Max ? std::optional(Min) : std::nullopt; }
  Interval meet(Interval Other) const {
    return {std::max(Min, Other.Min), std::min(Max, Other.Max)};
  }
  Interval hull(Interval Other) const {
    return {std::min(Min, Other.Min), std::max(Max, Other.Max)};
  }
  Interval operator+(Interval Other) const;
  Interval operator*(Interval Other) const;
  Interval operator/(Interval Other) const;
  bool operator==(const Interval &) const = default;
  void print(llvm::raw_ostream &OS) const;
};

struct Term;

/// Where a symbol's value comes from, and so which values it may really have.
enum class Provenance : uint8_t {
  Unknown,
  Input,  ///< The user gives it, as on the command line.
  Status, ///< Of a call: zero unless the call failed.
  Merged  ///< It stands for values that were merged, which may be fewer than its bounds allow.
};

/// What an opaque atom does with its operands, so that it can be evaluated once they are known.
enum class Operation : uint8_t {
  Literal, ///< The atom's `Bits`: a number that an int64_t cannot hold.
  Sum,
  Product,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Narrow, ///< To the type that its bounds are those of.
  Ratio   ///< A quotient with its fraction, which only a float can hold.
};

/// An unknown, or an operation that a polynomial cannot express.
struct Atom {
  enum Kind {
    Symbol,
    Product,
    Quotient,
    Remainder,
    Minimum,
    Maximum,
    IsZero,
    IsPositive,
    Opaque ///< Some other function of its operands, which `Does` names.
  };

  Kind Op = Symbol;
  Operation Does = Operation::Literal;
  uint64_t Bits = 0;
  unsigned Id = 0, Depth = 0;
  llvm::ArrayRef<const Term *> Operands;
  Interval Bounds;             ///< Holds on every path.
  const Term *Alone = nullptr; ///< This atom as a term.
  Provenance From = Provenance::Unknown;

  bool isMerged() const { return From == Provenance::Merged; }
  void print(llvm::raw_ostream &OS) const;
};

/// Terms are interned: equal polynomials are the same pointer.
struct Term {
  struct Part {
    int64_t Coefficient;
    const Atom *Of;
  };

  int64_t Constant = 0;
  llvm::ArrayRef<Part> Parts; ///< Ordered by atom.

  bool isConstant() const { return Parts.empty(); }
  const Atom *asAtom() const {
    return Parts.size() == 1 && Constant == 0 && Parts[0].Coefficient == 1 ? Parts[0].Of : nullptr;
  }
  /// Whether any symbol within it, at any depth, satisfies the test.
  bool anySymbol(llvm::function_ref<bool(const Atom &)> Test) const;
  void print(llvm::raw_ostream &OS) const;
  void dump() const;
};

/// Makes terms. Arithmetic is on mathematical integers; what outgrows int64_t becomes opaque.
class TermPool {
public:
  const Term *constant(int64_t N);
  /// The same key gives the same symbol.
  Atom *symbol(llvm::ArrayRef<uint64_t> Key, Interval Bounds);

  const Term *add(const Term *A, const Term *B) { return addMultiple(A, B, 1); }
  const Term *subtract(const Term *A, const Term *B) { return addMultiple(A, B, -1); }
  const Term *scale(const Term *A, int64_t Factor);
  const Term *multiply(const Term *A, const Term *B);
  const Term *divide(const Term *A, const Term *B);
  const Term *divideRoundingUp(const Term *A, const Term *B) {
    return divide(add(A, subtract(B, constant(1))), B);
  }
  const Term *remainder(const Term *A, const Term *B);
  const Term *minimum(const Term *A, const Term *B);
  const Term *maximum(const Term *A, const Term *B);
  /// These three are 0 or 1.
  const Term *isZero(const Term *A);
  const Term *isNonZero(const Term *A) { return subtract(constant(1), isZero(A)); }
  const Term *less(const Term *A, const Term *B);
  const Term *opaque(Operation Does, llvm::ArrayRef<const Term *> Operands, Interval Bounds);
  const Term *literal(uint64_t Bits, Interval Bounds);

  /// A / Divisor, if every coefficient is a multiple of it.
  const Term *exactQuotient(const Term *A, int64_t Divisor);

  /// A term as `Scale * Core + Shift`. Terms that differ only by those share a core, so what is
  /// learnt about one applies to all.
  struct Normalized {
    const Term *Core;
    int64_t Scale, Shift;
  };
  Normalized normalize(const Term *A);

private:
  /// Things by the words that spell them. A bucket holds the hash, so that a search reads no other
  /// thing than the one it finds.
  template <typename T> using Table = llvm::DenseMap<llvm::CachedHashStringRef, T *>;
  template <typename T, typename Maker>
  T *findOrMake(Table<T> &Known, llvm::ArrayRef<uint64_t> Words, Maker Make);

  const Term *addMultiple(const Term *A, const Term *B, int64_t Factor);
  const Term *intern(int64_t Constant, llvm::ArrayRef<Term::Part> Parts);
  Atom *atom(Atom::Kind Op, llvm::ArrayRef<uint64_t> Key, llvm::ArrayRef<const Term *> Operands,
             Interval Bounds);
  const Term *operation(Atom::Kind Op, llvm::ArrayRef<const Term *> Operands, Interval Bounds = {});
  const Term *product(const Atom *A, const Atom *B);

  llvm::BumpPtrAllocator Arena;
  Table<Term> Terms;
  Table<Atom> Atoms;
  std::array<const Term *, 256> SmallConstants{};
};

} // namespace cutidy
