#include "checks/domains/threads/run/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

namespace cutidy::threads {

/// Past this, an offset could be taken for one in another region.
static constexpr int64_t MaxOffset = int64_t(1) << 40;

static double asFloat(int64_t Bits) { return llvm::bit_cast<double>(Bits); }
static int64_t bitsOf(double Number, Scalar Type) {
  return llvm::bit_cast<int64_t>(Type.Bits <= 32 ? static_cast<float>(Number) : Number);
}

/// What a result takes over from its operands.
static Datum derived(const Node &N, const Datum &A, const Datum &B) {
  Datum Result = Datum::opaque(A.From | B.From);
  Result.Steer = A.Steer | B.Steer;
  const bool Masks = N.Does == Op::Remainder || (N.Does >= Op::ShiftRight && N.Does <= Op::Equal);
  if ((Masks && N.Does != Op::ShiftRight && N.Does < Op::Less) ||
      (N.Does == Op::Subtract && (B.From & (from::Thread | from::AnyBlock))))
    Result.From |= from::Scrambled;
  if (N.Does == Op::Minimum && (Result.From & from::Thread))
    Result.From |= from::Clamped;
  Result.Flawed = A.Flawed ? A.Flawed : B.Flawed;
  if (A.Flawed && B.Flawed && !A.Flawed->IsWrap && !B.Flawed->IsWrap)
    Result.Flawed = new Flaw(A.Flawed->Suspect, false, A.Flawed->In | B.Flawed->In);
  // A product that is then masked is a hash, which is meant to wrap.
  if (Result.Flawed && Result.Flawed->IsWrap &&
      (Masks || (N.Does == Op::Divide && N.Type.Is != Scalar::Signed)))
    Result.Flawed = nullptr;
  return Result;
}

/// Calls `Use` with the operation, as a function on two numbers that is not yet cut to its width.
template <typename User> static void withOperation(const Node &N, User Use) {
  using U = uint64_t;
  const bool Wide = N.Type.Is == Scalar::Unsigned && N.Type.Bits == 64;
  auto IsLess = [Wide](int64_t A, int64_t B) { return Wide ? U(A) < U(B) : A < B; };
  switch (N.Does) {
  case Op::Add:
    return Use([](int64_t A, int64_t B) -> int64_t { return U(A) + U(B); });
  case Op::Subtract:
    return Use([](int64_t A, int64_t B) -> int64_t { return U(A) - U(B); });
  case Op::Multiply:
    return Use([](int64_t A, int64_t B) -> int64_t { return U(A) * U(B); });
  case Op::Offset:
    return Use(
        [Step = N.Number](int64_t A, int64_t B) -> int64_t { return U(A) + U(B) * U(Step); });
  case Op::Divide:
    return Use([Wide](int64_t A, int64_t B) -> int64_t {
      return !B ? 0 : Wide ? U(A) / U(B) : B == -1 ? -U(A) : A / B;
    });
  case Op::Remainder:
    return Use([Wide](int64_t A, int64_t B) -> int64_t {
      return !B ? 0 : Wide ? U(A) % U(B) : B == -1 ? 0 : A % B;
    });
  case Op::ShiftLeft:
    return Use([Bits = N.Type.Bits](int64_t A, int64_t B) -> int64_t {
      return U(B) < Bits ? U(A) << B : 0;
    });
  case Op::ShiftRight:
    return Use([Wide](int64_t A, int64_t B) -> int64_t {
      return Wide ? (U(B) < 64 ? U(A) >> B : 0) : A >> std::min<U>(B, 63);
    });
  case Op::And:
    return Use([](int64_t A, int64_t B) { return A & B; });
  case Op::Or:
    return Use([](int64_t A, int64_t B) { return A | B; });
  case Op::Xor:
    return Use([](int64_t A, int64_t B) { return A ^ B; });
  case Op::Minimum:
    return Use([=](int64_t A, int64_t B) { return IsLess(A, B) ? A : B; });
  case Op::Maximum:
    return Use([=](int64_t A, int64_t B) { return IsLess(A, B) ? B : A; });
  case Op::Less:
    return Use([=](int64_t A, int64_t B) -> int64_t { return IsLess(A, B); });
  default:
    return Use([](int64_t A, int64_t B) -> int64_t { return A == B; });
  }
}

/// Whether a result that does not fit has outgrown its type, and is not just a negative number or
/// a mask in unsigned form.
static bool isOverflow(const Node &N, int64_t A, int64_t B, int64_t Exact) {
  constexpr int64_t Half = int64_t(1) << 31, SmallNegatives = int64_t(1) << 28;
  if (N.Does == Op::Convert)
    return Exact >= Half && (Exact >= 2 * Half || Exact < 2 * Half - SmallNegatives);
  if (N.Does == Op::Multiply)
    return N.Type.Is == Scalar::Signed || (A < Half && B < Half);
  return N.Does == Op::Add && N.Type.Is == Scalar::Signed;
}

/// Cuts a result to its width, and marks the threads in which that changes it.
static void fit(BlockState &Block, const Node &N, const Datum &A, const Datum &B, Datum &Result) {
  const Scalar Type = N.result();
  if (Type.Bits >= 64)
    return;
  bool Changes = Result.Is == Datum::Uniform && Type.wrap(Result.Same) != Result.Same;
  if (Result.Is == Datum::Varying)
    for (unsigned T = 0; T < Block.Width; ++T)
      Changes |= Type.wrap(Result.Each->At[T]) != Result.Each->At[T];
  if (!Changes)
    return;
  if (Type.Bits == 32 && !Result.Flawed && !Result.Slack && !(Result.From & from::Unknowns)) {
    const Lanes Wrapped = Result.among(Block.Sure).where([&](unsigned T) {
      return Type.wrap(Result.at(T)) != Result.at(T) &&
             isOverflow(N, A.at(T), B.at(T), Result.at(T));
    });
    if (Wrapped.any()) {
      const unsigned Rank = Wrapped.first();
      Fault Found = Block.fault(Fault::Overflow, N, Rank);
      Found.Reached = A.at(Rank);
      Found.Limit = B.at(Rank);
      Found.Offset = Result.at(Rank);
      Found.Size = static_cast<int64_t>(N.Does);
      Found.Values = Result.From;
      Found.IsExpected = N.has(Node::BesideWider);
      Found.Shape |= Result.Steer;
      Result.Flawed = Block.suspect(std::move(Found), Wrapped);
    }
  }
  Result.Same = Type.wrap(Result.Same);
  if (Result.Is == Datum::Varying)
    for (unsigned T = 0; T < Block.Width; ++T)
      Result.Each->At[T] = Type.wrap(Result.Each->At[T]);
}

static void compute(BlockState &Block, const Node &N, const Datum &A, const Datum &B,
                    Datum &Result) {
  if (A.Is == Datum::Uniform && B.Is == Datum::Uniform) {
    Result.Is = Datum::Uniform;
    withOperation(N, [&](auto Apply) { Result.Same = Apply(A.Same, B.Same); });
    return;
  }
  Result.Is = Datum::Varying;
  Result.Each = new Row;
  Result.Each->Known = A.among(B.among(Block.All));
  const bool VariesA = A.Is == Datum::Varying, VariesB = B.Is == Datum::Varying;
  const int64_t *X = VariesA ? A.Each->At.data() : &A.Same;
  const int64_t *Y = VariesB ? B.Each->At.data() : &B.Same;
  int64_t *Into = Result.Each->At.data();
  withOperation(N, [&, Width = Block.Width](auto Apply) {
    for (unsigned T = 0; T < Width; ++T, X += VariesA, Y += VariesB)
      Into[T] = Apply(*X, *Y);
  });
  Block.Work += cost::row(Block.Width);
}

/// What tells the threads' results apart. An operand of which nothing is known may even them out,
/// as a shuffle does in a reduction.
static llvm::IntrusiveRefCntPtr<Row> differences(const Datum &A, const Datum &B) {
  auto IsUnknown = [](const Datum &Side) { return !Side.Each && Side.Is != Datum::Uniform; };
  return IsUnknown(A) || IsUnknown(B) ? nullptr : A.Each ? A.Each : B.Each;
}

static void combineFloats(const BlockState &Block, const Node &N, const Datum &A, const Datum &B,
                          Datum &Result) {
  if (!A.isSingle() || !B.isSingle()) {
    if (N.Does <= Op::Divide)
      Result.Each = differences(A, B);
    return;
  }
  const double X = asFloat(A.Same), Y = asFloat(B.Same);
  Result.Is = Datum::Uniform;
  if (N.Does == Op::Less || N.Does == Op::Equal) {
    Result.Same = N.Does == Op::Less ? X < Y : X == Y;
    return;
  }
  Result.Same = bitsOf(N.Does == Op::Add        ? X + Y
                       : N.Does == Op::Subtract ? X - Y
                       : N.Does == Op::Multiply ? X * Y
                       : N.Does == Op::Divide   ? X / Y
                       : N.Does == Op::Minimum  ? std::fmin(X, Y)
                                                : std::fmax(X, Y),
                       N.Type);
}

static int64_t slackTimes(int64_t Slack, int64_t Factor) {
  int64_t Product = 0;
  return !Slack ? 0
         : Slack == Datum::Unbounded || Factor < 0 || llvm::MulOverflow(Slack, Factor, Product) ||
                 Product > INT32_MAX
             ? Datum::Unbounded
             : Product;
}

/// Where a part of an operand comes from data, the known part is still worth following: it tells
/// which region, or whose row of a table, an index falls in.
static void combineInexact(BlockState &Block, const Node &N, Datum A, Datum B, Datum &Result) {
  if ((N.Does == Op::And || N.Does == Op::Multiply) && A.isSingle())
    std::swap(A, B);
  if (B.isSingle() && B.Same > 0 && (N.Does == Op::And || N.Does == Op::Remainder) &&
      !(B.From & from::Guess)) {
    Result.Is = Datum::Uniform;
    Result.Slack = N.Does == Op::And ? B.Same : B.Same - 1;
    // Only a value that may be anything reaches the top of that range.
    Result.From |= A.Slack && A.Slack != Datum::Unbounded ? from::Lost : 0;
    return;
  }
  const bool Adds = N.Does == Op::Add || (N.Does == Op::Subtract && B.isExact());
  const bool Scales = (N.Does == Op::Multiply || N.Does == Op::ShiftLeft) && B.isSingle();
  if (!A.hasNumbers() && (N.Does == Op::Offset || Scales || B.Is != Datum::Varying)) {
    Result.Each = Adds || Scales ? differences(A, B) : nullptr;
    return;
  }
  if (!Adds && !Scales && N.Does != Op::Offset)
    return;
  for (Datum *Side : {&A, &B})
    if (!Side->hasNumbers())
      *Side = {Datum::Uniform, 0, Datum::Unbounded};
  compute(Block, N, A, B, Result);
  if (Scales) {
    Result.Slack =
        slackTimes(A.Slack, N.Does == Op::Multiply ? B.Same : int64_t(1) << (B.Same & 31));
    return;
  }
  const int64_t Added = slackTimes(B.Slack, N.Does == Op::Offset ? N.Number : 1);
  Result.Slack = std::max(A.Slack, Added) == Datum::Unbounded ? Datum::Unbounded : A.Slack + Added;
}

static bool isHuge(const BlockState &Block, const Datum &Index, int64_t Step) {
  const int64_t Limit = MaxOffset / std::max<int64_t>(std::abs(Step), 1);
  auto IsHuge = [&](int64_t N) { return N > Limit || N < -Limit; };
  return Index.Is == Datum::Uniform ? IsHuge(Index.Same)
                                    : Index.among(Block.Active)
                                          .where([&](unsigned T) { return IsHuge(Index.at(T)); })
                                          .any();
}

/// Gives a test of what each thread loaded from a place of its own an outcome for each place.
static bool guessOutcomes(const BlockState &Block, const Node &N, const Datum &A, const Datum &B,
                          Datum &Result) {
  const Datum &Loaded = A.Is == Datum::Opaque ? A : B, &Other = A.Is == Datum::Opaque ? B : A;
  if (!Block.TrustsGuesses || (N.Does != Op::Less && N.Does != Op::Equal) ||
      Loaded.Is != Datum::Opaque || !Loaded.Each || Loaded.From != from::Data || !Other.isSingle())
    return false;
  Result.Is = Datum::Varying;
  Result.Each = new Row;
  Result.Each->Known = Loaded.Each->Known;
  for (unsigned T = 0; T < Block.Width; ++T)
    Result.Each->At[T] = llvm::popcount<uint64_t>(Loaded.Each->At[T]) % 2 == (&Loaded == &A);
  return true;
}

Datum combine(BlockState &Block, const Node &N, const Datum &A, const Datum &B) {
  Datum Result = derived(N, A, B);
  if (guessOutcomes(Block, N, A, B, Result))
    return Result;
  if (N.Type.Is == Scalar::Float) {
    combineFloats(Block, N, A, B, Result);
  } else if (N.Does == Op::Offset && N.Parts[1]->result().Bits == 64 &&
             isHuge(Block, B, N.Number)) {
    Result.From |= from::Lost;
    combineInexact(Block, N, A, Datum::opaque(from::Lost), Result);
  } else if (!A.isExact() || !B.isExact()) {
    combineInexact(Block, N, A, B, Result);
  } else if ((N.Does == Op::Divide || N.Does == Op::Remainder) && B.isSingle() && !B.Same) {
    Result.From |= from::Lost;
  } else {
    compute(Block, N, A, B, Result);
    if (N.Does <= Op::ShiftLeft)
      fit(Block, N, A, B, Result);
  }
  return Result;
}

static void convertFloat(const Node &N, Scalar From, const Datum &A, Datum &Result) {
  if (!A.isSingle()) {
    Result.Each = N.Type.Is == Scalar::Float && !A.Slack ? A.Each : nullptr;
    // A value that went through a float is no longer followed, though it is no data either.
    Result.From |= A.hasNumbers() ? from::Lost : 0;
    return;
  }
  double Number = From.Is == Scalar::Float      ? asFloat(A.Same)
                  : From.Is == Scalar::Unsigned ? static_cast<double>(static_cast<uint64_t>(A.Same))
                                                : static_cast<double>(A.Same);
  Number = N.Does == Op::Ceiling ? std::ceil(Number)
           : N.Does == Op::Floor ? std::floor(Number)
                                 : Number;
  if (N.Type.Is != Scalar::Float && !(std::abs(Number) < 0x1p62)) {
    Result.From |= from::Lost;
    return;
  }
  Result.Is = Datum::Uniform;
  Result.Same = N.Does == Op::Not            ? Number == 0
                : N.Type.Is == Scalar::Float ? bitsOf(Number, N.Type)
                                             : N.Type.wrap(static_cast<int64_t>(Number));
}

static int64_t transformed(Op Does, Scalar From, int64_t N) {
  const uint64_t Bits = Scalar{Scalar::Unsigned, From.Bits}.wrap(N);
  switch (Does) {
  case Op::Not:
    return !N;
  case Op::CountBits:
    return llvm::popcount(Bits);
  case Op::LowestBit:
    return Bits ? llvm::countr_zero(Bits) + 1 : 0;
  case Op::LeadingZeros:
    return From.Bits - llvm::bit_width(Bits);
  default:
    return N;
  }
}

Datum transform(BlockState &Block, const Node &N, const Datum &A) {
  const Scalar From = N.Parts[0]->result();
  Datum Result = Datum::opaque(A.From);
  Result.Steer = A.Steer;
  Result.Flawed = A.Flawed;
  if (From.Is == Scalar::Float || N.Type.Is == Scalar::Float) {
    convertFloat(N, From, A, Result);
    return Result;
  }
  if (N.Does == Op::Convert) {
    const bool KeepsAll =
        N.Type.Bits == 64 || (N.Type.Bits > From.Bits && N.Type.Is == Scalar::Signed);
    if (KeepsAll || !A.hasNumbers() || (A.Slack && N.Type.Bits == 32))
      return A;
    // Most conversions between int and unsigned change nothing, and need no new row.
    bool Fits = A.Is == Datum::Varying && !A.Slack;
    for (unsigned T = 0; Fits && T < Block.Width; ++T)
      Fits = N.Type.wrap(A.Each->At[T]) == A.Each->At[T];
    if (Fits)
      return A;
  } else {
    Result.From |= N.Does == Op::Not ? 0 : from::Scrambled;
    Result.Flawed = A.Flawed && A.Flawed->IsWrap ? nullptr : A.Flawed;
  }
  if (!A.isExact())
    return Result;
  Result.Is = A.Is;
  Result.Same = transformed(N.Does, From, A.Same);
  if (A.Is == Datum::Varying) {
    Result.Each = new Row;
    Result.Each->Known = A.Each->Known;
    for (unsigned T = 0; T < Block.Width; ++T)
      Result.Each->At[T] = transformed(N.Does, From, A.Each->At[T]);
    Block.Work += cost::row(Block.Width);
  }
  if (N.Does == Op::Convert)
    fit(Block, N, A, A, Result);
  return Result;
}

Datum applyFunction(const BlockState &Block, const Node &N, llvm::ArrayRef<Datum> Arguments) {
  Datum Result = Datum::opaque(0);
  uint64_t Name = N.Number;
  for (const Datum &Each : Arguments) {
    Name = Name * 31 + static_cast<uint64_t>(Each.Same) % 1'000'003;
    Result.From |= Each.From | (Each.Is == Datum::Varying ? from::Lost : 0);
    Result.Steer |= Each.Steer;
    Result.Each = Result.Each || Each.Slack ? Result.Each : Each.Each;
    if (!Result.Flawed && Each.Flawed && !Each.Flawed->IsWrap)
      Result.Flawed = Each.Flawed;
  }
  if (llvm::any_of(Arguments, [&](const Datum &Each) { return !differences(Each, Result); }))
    Result.Each = nullptr;
  if (!llvm::all_of(Arguments, [](const Datum &Each) { return Each.isSingle(); }))
    return Result;
  Datum Guessed = Block.guess(Name, N.Type, Result.From);
  Guessed.Flawed = Result.Flawed;
  return Guessed;
}

} // namespace cutidy::threads
