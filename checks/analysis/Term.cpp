#include "checks/analysis/Term.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace cutidy {

// Past these sizes a term says little, and would make every question about it slow.
static constexpr unsigned MaxParts = 8, MaxDepth = 5;

static long double widen(int64_t N) {
  return N == INT64_MIN ? -HUGE_VALL : N == INT64_MAX ? HUGE_VALL : static_cast<long double>(N);
}

static int64_t narrow(long double N) {
  constexpr auto Limit = static_cast<long double>(INT64_MAX);
  return N <= -Limit ? INT64_MIN : N >= Limit ? INT64_MAX : static_cast<int64_t>(N);
}

template <typename Operation> static Interval overCorners(Interval A, Interval B, Operation Apply) {
  Interval Result{INT64_MAX, INT64_MIN};
  for (int64_t X : {A.Min, A.Max})
    for (int64_t Y : {B.Min, B.Max}) {
      long double Corner = Apply(widen(X), widen(Y));
      Result = Result.hull(Interval::only(std::isnan(Corner) ? 0 : narrow(Corner)));
    }
  return Result;
}

Interval Interval::operator+(Interval Other) const {
  long double Low = widen(Min) + widen(Other.Min), High = widen(Max) + widen(Other.Max);
  return {std::isnan(Low) ? INT64_MIN : narrow(Low), std::isnan(High) ? INT64_MAX : narrow(High)};
}

Interval Interval::operator*(Interval Other) const {
  return overCorners(*this, Other, std::multiplies<>());
}

Interval Interval::operator/(Interval Other) const {
  if (Other.Min == 0 && Other.Max > 0)
    Other.Min = 1;
  return Other.contains(0) ? Interval() : overCorners(*this, Other, std::divides<>());
}

bool Term::anySymbol(function_ref<bool(const Atom &)> Test) const {
  return any_of(Parts, [&](const Part &P) {
    return P.Of->Op == Atom::Symbol
               ? Test(*P.Of)
               : any_of(P.Of->Operands, [&](const Term *T) { return T->anySymbol(Test); });
  });
}

void Term::Profile(FoldingSetNodeID &ID) const {
  ID.AddInteger(Constant);
  for (const Part &P : Parts) {
    ID.AddInteger(P.Coefficient);
    ID.AddInteger(P.Of->Id);
  }
}

static uint64_t keyOf(const Term *T) { return reinterpret_cast<uintptr_t>(T); }

const Term *TermPool::intern(int64_t Constant, ArrayRef<Term::Part> Parts) {
  if (Constant == 0 && Parts.size() == 1 && Parts[0].Coefficient == 1)
    return Parts[0].Of->Alone;
  Term Wanted;
  Wanted.Constant = Constant;
  Wanted.Parts = Parts;
  FoldingSetNodeID ID;
  Wanted.Profile(ID);
  void *Position = nullptr;
  if (Term *Known = Terms.FindNodeOrInsertPos(ID, Position))
    return Known;
  auto *Made = new (Arena) Term(Wanted);
  Made->Parts = Parts.copy(Arena);
  Terms.InsertNode(Made, Position);
  return Made;
}

Atom *TermPool::atom(Atom::Kind Op, ArrayRef<uint64_t> Key, ArrayRef<const Term *> Operands,
                     Interval Bounds) {
  FoldingSetNodeID ID;
  ID.AddInteger(Op);
  ID.AddInteger(Bounds.Min);
  ID.AddInteger(Bounds.Max);
  for (uint64_t Word : Key)
    ID.AddInteger(Word);
  unsigned Depth = 0;
  for (const Term *Operand : Operands) {
    ID.AddInteger(keyOf(Operand));
    for (const Term::Part &P : Operand->Parts)
      Depth = std::max(Depth, P.Of->Depth + 1);
  }
  void *Position = nullptr;
  if (Atom *Known = Atoms.FindNodeOrInsertPos(ID, Position))
    return Known;

  auto *Made = new (Arena) Atom;
  if (Depth <= MaxDepth) {
    Made->Op = Op;
    Made->Operands = Operands.copy(Arena);
    Made->Depth = Depth;
  } else {
    Made->IsMerged = true;
  }
  Made->Id = Atoms.size();
  Made->Bounds = Bounds;
  Made->Key = ID.Intern(Arena);
  Atoms.InsertNode(Made, Position);
  auto *Alone = new (Arena) Term;
  Alone->Parts = *new (Arena) Term::Part{1, Made};
  Made->Alone = Alone;
  return Made;
}

const Term *TermPool::constant(int64_t N) {
  // The two limits stand for infinity in intervals.
  if (N == INT64_MAX || N == INT64_MIN)
    return opaque(N, {}, N > 0 ? Interval::atLeast(N - 1) : Interval::atMost(N + 1));
  return intern(N, {});
}

Atom *TermPool::symbol(ArrayRef<uint64_t> Key, Interval Bounds) {
  return atom(Atom::Symbol, Key, {}, Bounds);
}

const Term *TermPool::opaque(uint64_t Tag, ArrayRef<const Term *> Operands, Interval Bounds) {
  return atom(Atom::Opaque, Tag, Operands, Bounds)->Alone;
}

const Term *TermPool::operation(Atom::Kind Op, ArrayRef<const Term *> Operands, Interval Bounds) {
  return atom(Op, {}, Operands, Bounds)->Alone;
}

const Term *TermPool::add(const Term *A, const Term *B) {
  if (B->isConstant() && B->Constant == 0)
    return A;
  int64_t Constant = 0;
  bool Overflows = AddOverflow(A->Constant, B->Constant, Constant);
  SmallVector<Term::Part, MaxParts> Parts(A->Parts);
  for (const Term::Part &Added : B->Parts) {
    auto *At = partition_point(Parts, [&](const Term::Part &P) { return P.Of->Id < Added.Of->Id; });
    if (At == Parts.end() || At->Of != Added.Of)
      Parts.insert(At, Added);
    else if (AddOverflow(At->Coefficient, Added.Coefficient, At->Coefficient))
      Overflows = true;
    else if (At->Coefficient == 0)
      Parts.erase(At);
  }
  return Overflows || Parts.size() > MaxParts ? opaque('+', {A, B}, {}) : intern(Constant, Parts);
}

const Term *TermPool::subtract(const Term *A, const Term *B) { return add(A, scale(B, -1)); }

const Term *TermPool::scale(const Term *A, int64_t Factor) {
  if (Factor == 0 || Factor == 1)
    return Factor ? A : constant(0);
  int64_t Constant = 0;
  bool Overflows = MulOverflow(A->Constant, Factor, Constant) || Constant == INT64_MIN;
  SmallVector<Term::Part, MaxParts> Parts(A->Parts);
  for (Term::Part &P : Parts)
    Overflows |= MulOverflow(P.Coefficient, Factor, P.Coefficient) || P.Coefficient == INT64_MIN;
  return Overflows ? opaque('*', {A, constant(Factor)}, {}) : intern(Constant, Parts);
}

const Term *TermPool::product(const Atom *A, const Atom *B) {
  SmallVector<const Term *, 4> Factors;
  for (const Atom *Side : {A, B}) {
    if (Side->Op == Atom::Product)
      append_range(Factors, Side->Operands);
    else
      Factors.push_back(Side->Alone);
  }
  if (Factors.size() > MaxParts)
    return opaque('*', {A->Alone, B->Alone}, {});
  sort(Factors, [](const Term *X, const Term *Y) { return X->asAtom()->Id < Y->asAtom()->Id; });
  return operation(Atom::Product, Factors);
}

const Term *TermPool::multiply(const Term *A, const Term *B) {
  if (A->Parts.size() * B->Parts.size() > MaxParts)
    return opaque('*', {A, B}, {});
  const Term *Sum = scale(B, A->Constant);
  for (const Term::Part &X : A->Parts) {
    const Term *Row = scale(X.Of->Alone, B->Constant);
    for (const Term::Part &Y : B->Parts)
      Row = add(Row, scale(product(X.Of, Y.Of), Y.Coefficient));
    Sum = add(Sum, scale(Row, X.Coefficient));
  }
  return Sum;
}

const Term *TermPool::exactQuotient(const Term *A, int64_t Divisor) {
  if (Divisor <= 0 || A->Constant % Divisor)
    return nullptr;
  SmallVector<Term::Part, MaxParts> Parts(A->Parts);
  for (Term::Part &P : Parts) {
    if (P.Coefficient % Divisor)
      return nullptr;
    P.Coefficient /= Divisor;
  }
  return intern(A->Constant / Divisor, Parts);
}

const Term *TermPool::divide(const Term *A, const Term *B) {
  if (B->isConstant() && B->Constant > 0) {
    if (A->isConstant())
      return constant(A->Constant / B->Constant);
    if (const Term *Exact = exactQuotient(A, B->Constant))
      return Exact;
  }
  return A == B ? constant(1) : operation(Atom::Quotient, {A, B});
}

const Term *TermPool::remainder(const Term *A, const Term *B) {
  if (B->isConstant() && B->Constant > 0) {
    if (A->isConstant())
      return constant(A->Constant % B->Constant);
    if (exactQuotient(A, B->Constant))
      return constant(0);
  }
  return operation(Atom::Remainder, {A, B});
}

const Term *TermPool::minimum(const Term *A, const Term *B) {
  const Term *Difference = subtract(A, B);
  return !Difference->isConstant()  ? operation(Atom::Minimum, {A, B})
         : Difference->Constant < 0 ? A
                                    : B;
}

const Term *TermPool::maximum(const Term *A, const Term *B) {
  const Term *Difference = subtract(A, B);
  return !Difference->isConstant()  ? operation(Atom::Maximum, {A, B})
         : Difference->Constant > 0 ? A
                                    : B;
}

const Term *TermPool::isZero(const Term *A) {
  if (A->isConstant())
    return constant(A->Constant == 0);
  if (A->Parts[0].Coefficient < 0)
    A = scale(A, -1);
  // A test of a truth value is that value or its negation, so `flag`, `!flag` and `flag == true`
  // all constrain one atom.
  if (A->Parts.size() == 1 && A->Parts[0].Coefficient == 1 &&
      A->Parts[0].Of->Bounds == Interval{0, 1}) {
    const Term *Truth = A->Parts[0].Of->Alone;
    return A->Constant == 0    ? subtract(constant(1), Truth)
           : A->Constant == -1 ? Truth
                               : constant(0);
  }
  return operation(Atom::IsZero, A, {0, 1});
}

const Term *TermPool::less(const Term *A, const Term *B) {
  const Term *Gap = subtract(B, A);
  return Gap->isConstant() ? constant(Gap->Constant > 0) : operation(Atom::IsPositive, Gap, {0, 1});
}

TermPool::Normalized TermPool::normalize(const Term *A) {
  if (A->Parts.size() == 1)
    return {A->Parts[0].Of->Alone, A->Parts[0].Coefficient, A->Constant};
  int64_t Scale = 0;
  for (const Term::Part &P : A->Parts)
    Scale = std::gcd(Scale, P.Coefficient);
  if (Scale == 0)
    return {constant(0), 1, A->Constant};
  if (A->Parts[0].Coefficient < 0)
    Scale = -Scale;
  SmallVector<Term::Part, MaxParts> Parts(A->Parts);
  for (Term::Part &P : Parts)
    P.Coefficient /= Scale;
  return {intern(0, Parts), Scale, A->Constant};
}

} // namespace cutidy
