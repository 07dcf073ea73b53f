#include "checks/analysis/Merge.h"
#include "checks/analysis/Difference.h"

namespace cutidy {

static constexpr size_t MaxPaths = 4;

const Guess *commonGuesses(const Guess *A, const Guess *B) {
  while (A != B) {
    if (!A || !B)
      return nullptr;
    if (A->Depth >= B->Depth)
      A = A->Earlier;
    else
      B = B->Earlier;
  }
  return A;
}

static unsigned depthOf(const Guess *G) { return G ? G->Depth : 0; }

void addGuess(Store &Values, State &S, Guess::Kind Is, int64_t Tested, unsigned Side) {
  S.Guesses = Values.keep(
      Guess{Is, depthOf(S.Guesses) + 1, S.Epoch, Tested, S.Guesses, Values.now(), Side});
}

namespace {

Value addressOf(const Object *Target, const Cell &C) {
  Value Address = Value::pointer(Target, C.Offset);
  Address.Place = C.Place;
  return Address;
}

/// Builds, in `Result`, a state that covers both A and B. When widening, B is the earlier one.
class Merger {
public:
  Merger(Store &Values, State &Result, const State &Other, std::optional<Widening> Widens)
      : Values(Values), Result(Result), A(Result), B(Other), Widens(Widens) {
    Values.advance();
  }

  /// Returns whether B did not cover A.
  bool run() {
    Result.Epoch = std::max(A.Epoch, B.Epoch);
    Grew = B.Epoch == 0 && A.Epoch != 0;
    if (A.LastAllocation != B.LastAllocation)
      Result.LastAllocation = nullptr;
    mergeConstraints();
    forEachDifference(A.Objects, B.Objects, [&](unsigned Id, auto *InA, auto *InB) {
      const Object *Target = Values.objectById(Id);
      if (isOutOfScope(Target, InA, InB))
        Values.erase(Result, Target);
      else
        mergeObject(Target);
      return true;
    });
    Result.Operands.clear();
    forEachSharedOperand(A, B, [&](const Operand &Mine, const Value &Theirs) {
      Result.Operands.push_back({Mine.Of, Mine.Depth, mergeValues(Mine.Is, Theirs)});
    });
    for (auto [Either, InA, InB] : Renamed)
      mergeAllocations(Either, InA, InB);
    for (const Value &Pointer : Lost)
      Values.escape(Result, Pointer);
    if (Widens != Widening::Numbers)
      erase_if(Result.Queued, [&](const auto &Work) { return !is_contained(B.Queued, Work); });
    Result.Guesses = commonGuesses(A.Guesses, B.Guesses);
    return Grew;
  }

private:
  void mergeConstraints() {
    forEachDifference(A.Constraints, B.Constraints, [&](const Term *Core, auto *InA, auto *InB) {
      Values.setConstraint(Result, Core,
                           InA && InB ? std::optional(InA->hull(*InB)) : std::nullopt);
      return true;
    });
  }

  const Term *mergeNumbers(const Term *X, const Term *Y) {
    if (X == Y)
      return X;
    Interval Later = Values.range(A, X), Earlier = Values.range(B, Y);
    Interval Bounds = Later.hull(Earlier);
    if (Widens) {
      if (const Atom *Old = Y->asAtom(); Old && Old->IsMerged && Old->Bounds.contains(Later))
        Bounds = Old->Bounds;
      else
        Grew = true;
      if (!Interval{0, 1}.contains(Bounds) || Later.constant()) {
        Bounds.Min = Later.Min < Earlier.Min ? INT64_MIN : Bounds.Min;
        Bounds.Max = Later.Max > Earlier.Max ? INT64_MAX : Bounds.Max;
      }
      // The earlier state has had its turn, so a counter need not start there again.
      if (Widens == Widening::Numbers && Later.Min > Earlier.Min)
        Bounds.Min = Later.Min;
    }
    ++Values.Work;
    Atom *Merged = Values.Terms.symbol({'m', Values.now(), ++Made}, Bounds);
    Merged->IsMerged = true;
    return Merged->Alone;
  }

  Value mergeValues(Value X, const Value &Y) {
    if (X.sameAs(Y))
      return X;
    if ((X.isInteger() && Y.isInteger()) || (X.isPointer() && X.Target == Y.Target)) {
      X.Number = mergeNumbers(X.Number, Y.Number);
      X.History = X.isInteger() ? nullptr : X.History;
      X.SizeOf = X.SizeOf ? X.SizeOf : Y.SizeOf;
      return X;
    }
    if (const Object *Either = Values.eitherAllocation(X.Target, Y.Target)) {
      Renamed.push_back({Either, X.Target, Y.Target});
      X.Target = Either;
      X.Number = mergeNumbers(X.Number, Y.Number);
      return X;
    }
    bool WasUnknown = Y.isPointer() ? Y.Target->Symbolic && !Y.Target->Origin &&
                                          Values.memory(B, Y).Where == Space::Unknown
                                    : Y.Is == Value::Unknown;
    if (Widens == Widening::Numbers && !X.isInteger()) {
      Grew = true;
      return X;
    }
    Lost.append({X, Y});
    Memory InA = Values.memory(A, X), InB = Values.memory(B, Y);
    // Null and unset pointers are never used as memory, so the other side's space holds.
    auto IsAbsent = [](const Value &V) { return V.isNull() || V.Is == Value::Unset; };
    const Memory &Known = IsAbsent(X) ? InB : InA;
    if (Known.Where == Space::Unknown || Known.Where == Space::Pageable ||
        !(InA.Where == InB.Where || IsAbsent(X) || IsAbsent(Y))) {
      Grew |= !WasUnknown;
      return {};
    }
    Grew |= !(Y.isPointer() && Y.Target->Symbolic);
    Object Either;
    Either.Where = Known.Where;
    Either.Origin = Known.Evidence;
    Either.Symbolic = true;
    return Values.startOf(Values.object({'m', Values.now(), ++Made}, Either));
  }

  void mergeAllocations(const Object *Either, const Object *InA, const Object *InB) {
    Contents X = Values.contents(A, InA), Y = Values.contents(B, InB);
    for (const Contents *Side : {&X, &Y})
      for (const Cell &C : Side->Cells)
        Lost.push_back(C.Held);
    mergeFlags(X, Y);
    X.Cells = Values.forgottenAt(Values.now());
    X.Epoch = Result.Epoch;
    Values.setContents(Result, Either, X);
  }

  void mergeFlags(Contents &Into, const Contents &Other) {
    Into.Escaped |= Other.Escaped;
    Into.Probed |= Other.Probed;
    if (Widens == Widening::Numbers) {
      Grew |= !Into.Freed != !Other.Freed;
      return;
    }
    Into.Escaped |= !Into.Freed != !Other.Freed;
    Into.Freed = Other.Freed ? Into.Freed : nullptr;
    Into.Shuffled = Other.Shuffled ? Into.Shuffled : nullptr;
    Into.Where = Into.Where == Other.Where ? Into.Where : Space::Unknown;
  }

  void mergeObject(const Object *Target) {
    Contents X = Values.contents(A, Target), Y = Values.contents(B, Target), Merged = X;
    llvm::SmallVector<Cell, 8> Shared, Blurred, Held;
    auto Blur = [&](Cell C) {
      if (none_of(Blurred, [&](const Cell &D) { return D.Offset == C.Offset && D.Size >= C.Size; }))
        Blurred.push_back({Cell::Overwritten, Values.now(), C.Offset, C.Size, C.Place});
    };
    const CellIndex InX(X.Cells), InY(Y.Cells);
    for (const Contents *Side : {&X, &Y})
      for (Cell C : Side->Cells) {
        const Cell *Twin = (Side == &X ? InY : InX).twinOf(C);
        const bool InBoth = Twin;
        if (Side == &Y && InBoth)
          continue;
        if (C.Is != Cell::Holds) {
          InBoth ? Shared.push_back(C) : Blur(C);
          continue;
        }
        Value Address = addressOf(Target, C);
        C.Held =
            Twin ? mergeValues(C.Held, Twin->Held)
                 : mergeValues(Values.read(A, Address, C.Type), Values.read(B, Address, C.Type));
        Values.noteHolder(C.Held, Target);
        bool Known = C.Held.Is != Value::Unknown && C.Held.Is != Value::Unset;
        Known && (InBoth || C.Offset->isConstant()) ? Held.push_back(C) : Blur(C);
      }
    append_range(Shared, Blurred);
    append_range(Shared, Held);
    Merged.Cells = Values.keepCells(Shared);
    Merged.Epoch = Result.Epoch;
    mergeFlags(Merged, Y);
    Values.setContents(Result, Target, Merged);
    ++Values.Work;
  }

  Store &Values;
  State &Result;
  const State A, &B;
  std::optional<Widening> Widens;
  llvm::SmallVector<Value, 8> Lost;
  llvm::SmallVector<std::array<const Object *, 3>, 4> Renamed;
  uint64_t Made = 0;
  bool Grew = false;
};

void mergePair(Store &Values, States &Paths, size_t First, size_t Second, bool Loses) {
  if (Paths[First].UnreadLaunch != Paths[Second].UnreadLaunch)
    Paths[First].UnreadLaunch = nullptr;
  Merger(Values, Paths[First], Paths[Second], std::nullopt).run();
  if (Loses)
    addGuess(Values, Paths[First], Guess::Blurred);
  Paths.erase(Paths.begin() + Second);
}

} // namespace

void mergeAtJoin(Store &Values, States &Paths) {
  if (Paths.size() < 2)
    return;
  // A path on which a call failed matters only until it rejoins the others.
  if (all_of(Paths, [](const State &S) { return S.Failed; }))
    return Paths.truncate(1);
  erase_if(Paths, [](const State &S) { return S.Failed; });

  for (Difference Allowed : {Difference::None, Difference::Numbers}) {
    if (Allowed != Difference::None && Paths.size() <= MaxPaths)
      return;
    for (size_t I = 0; I < Paths.size(); ++I)
      for (size_t J = Paths.size(); --J > I;)
        if (differNoMoreThan(Values, Paths[I], Paths[J], Allowed))
          mergePair(Values, Paths, I, J, Allowed != Difference::None);
  }
  // The paths that parted last go first: an early choice, such as a mode, tends to matter most.
  while (Paths.size() > MaxPaths) {
    std::tuple<unsigned, size_t, size_t> Closest{0, 0, 1};
    for (size_t I = 0; I < Paths.size(); ++I)
      for (size_t J = I + 1; J < Paths.size(); ++J)
        Closest =
            std::max(Closest, {depthOf(commonGuesses(Paths[I].Guesses, Paths[J].Guesses)), I, J});
    mergePair(Values, Paths, std::get<1>(Closest), std::get<2>(Closest), /*Loses=*/true);
  }
}

void mergeIterations(Store &Values, State &Into, const State &Other) {
  if (!Into.UnreadLaunch) {
    Into.UnreadLaunch = Other.UnreadLaunch;
    Into.UnreadLaunchStack = Other.UnreadLaunchStack;
  }
  Merger(Values, Into, Other, std::nullopt).run();
}

bool widen(Store &Values, State &Next, const State &Previous, Widening What) {
  return Merger(Values, Next, Previous, What).run();
}

} // namespace cutidy
