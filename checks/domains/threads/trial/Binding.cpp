#include "checks/domains/threads/trial/Binding.h"
#include "checks/domains/allocations/CallerSizes.h"
#include "checks/domains/tensors/Tensors.h"
#include "checks/domains/threads/trial/Choices.h"
#include "checks/domains/threads/trial/FreshMemory.h"
#include "checks/domains/threads/trial/PathSearch.h"
#include "checks/domains/threads/trial/Rounding.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy::threads {

static constexpr int64_t FunctorBlock = 128, LargestBuffer = int64_t(1) << 36;

static const Term *termOf(const Value &V) { return V.isInteger() ? V.Number : nullptr; }

static std::array<const Term *, 3> sidesOf(const std::array<Value, 3> &Sides) {
  if (isMadeOutOfSight(Sides))
    return {};
  return {termOf(Sides[0]), termOf(Sides[1]), termOf(Sides[2])};
}

Binding::Binding(Summaries &Unit, const Path &On, const Launch &Made, const Stmt *Site)
    : Unit(Unit), On(On), Unchosen(On.store().domain<Choices>().Merges),
      Kernel(Unit.routineOf(Made.Kernel)), Grid(sidesOf(Made.Grid)), Block(sidesOf(Made.Block)),
      SharedBytes(termOf(Made.SharedBytes)), MayBeCooperative(!isa<CUDAKernelCallExpr>(Site)) {
  const FunctionDecl *Named =
      Made.Kernel->getDefinition() ? Made.Kernel->getDefinition() : Made.Kernel;
  for (auto [Given, Parameter] : zip(Made.Arguments, Named->parameters()))
    Arguments.push_back(bind(Given, Parameter));
  collectSymbols();
}

Binding::Binding(Summaries &Unit, const Path &On, const FunctorRun &Run)
    : Unit(Unit), On(On), Unchosen(On.store().domain<Choices>().Merges),
      Kernel(Unit.routineOf(Run.Operator)), First(Run.First), Items(Run.Count) {
  TermPool &Terms = On.terms();
  Grid.fill(Terms.constant(1));
  Block.fill(Terms.constant(1));
  Block[0] = Terms.constant(FunctorBlock);
  Grid[0] = Terms.divideRoundingUp(Items, Block[0]);
  This = bind(Run.Functor, nullptr);
  Arguments.push_back({0, {Operand{}}});
  collectSymbols();
}

unsigned Binding::bufferOf(const Value &Pointer, const VarDecl *Parameter) {
  for (auto [Index, Known] : llvm::enumerate(Buffers))
    if (Pointer.isPointer() && Known.Pointer.Target == Pointer.Target)
      return Index;
  Buffer &Made = Buffers.emplace_back(Buffer{Pointer,
                                             {.Declared = Parameter,
                                              .StartsAligned = false,
                                              .IsReadOnly = true,
                                              .Buffer = Buffers.size()}});
  const Memory Is = On.memory(Pointer);
  if (Is.Of && !Is.Of->Symbolic && !Is.Freed && Is.Where != Space::Pageable &&
      (Is.Where != Space::Unknown || isFrameworkStorage(*Is.Of))) {
    Made.Bytes = termOf(Is.Of->Bytes);
    Made.Is.UnwrittenFrom = On.store().domain<FreshMemory>().unwrittenFrom(On, Is);
    // The host may have tested the address, which is not followed.
    Made.Is.StartsAligned = Is.Of->MadeBy != Allocator::Modelled &&
                            (!Is.Escaped || On.range(Pointer.Number).constant() == 0);
  }
  return Buffers.size() - 1;
}

Binding::Operand Binding::bind(const Value &Given, QualType Type, const VarDecl *Parameter) {
  Operand Bound{.Type = Unit.scalarOf(Type), .IsNull = Given.isNull()};
  if (Bound.Type.Is != Scalar::Pointer) {
    Bound.Number = Bound.Type.Is == Scalar::Float ? nullptr : termOf(Given);
  } else if (!Bound.IsNull) {
    Bound.Buffer = bufferOf(Given, Parameter);
    Bound.Number = Given.isPointer() ? Given.Number : On.terms().constant(0);
    Buffers[*Bound.Buffer].Is.IsReadOnly &=
        Type->isPointerType() && Type->getPointeeType().isConstQualified();
  }
  return Bound;
}

static std::string nameOf(const FieldDecl *Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  const LambdaCapture *Capture =
      Class && Class->isLambda() ? Class->getCapture(Field->getFieldIndex()) : nullptr;
  return Capture && Capture->capturesVariable() ? Capture->getCapturedVar()->getNameAsString()
                                                : Field->getNameAsString();
}

Binding::Passed Binding::bind(const Argument &Given, const VarDecl *Parameter) {
  const QualType Type = Parameter ? Parameter->getType() : Given.Type;
  const std::string Name = Parameter ? Parameter->getNameAsString() : "";
  if (!isAggregateType(Type)) {
    Passed Bound{0, {bind(Given.Is, Type, Parameter)}};
    Bound.Parts[0].Name = Name;
    Bound.Parts[0].IsWrittenAsNull =
        Given.Written && Given.Written->IgnoreParenCasts()->isNullPointerConstant(
                             On.store().AST, Expr::NPC_ValueDependentIsNotNull);
    if (const Expr *Own = Given.Written ? Given.Written->IgnoreParenImpCasts() : nullptr;
        Own && Own->getType()->isIntegerType())
      Bound.Parts[0].IsNarrowOnHost = Unit.scalarOf(Own->getType()).Bits <= 32;
    return Bound;
  }
  Store &Values = On.store();
  Passed Bound{std::max<int64_t>(Values.sizeOf(Type), 1)};
  if (!Given.Is.isPointer())
    return Bound;
  for (const Layout::Leaf &Part : Values.leavesOf(Type)) {
    const Value Held = Values.read(On.state(), Values.offsetBy(Given.Is, Part.Offset), Part.Type);
    // A member that this kernel has no use for is often left null.
    Operand &Member =
        Bound.Parts.emplace_back(bind(Held.isNull() ? Value() : Held, Part.Type, nullptr));
    Member.Offset = Part.Offset;
    Member.Name = Name;
    for (const FieldDecl *Field : Part.Members)
      Member.Name += (Member.Name.empty() ? "" : ".") + nameOf(Field);
    if (!Part.Members.empty() && Part.Members.back()->getType()->isArrayType()) {
      const auto Earlier = llvm::count_if(Bound.Parts, [&](const Operand &Each) {
        return StringRef(Each.Name).starts_with(Member.Name + "[");
      });
      Member.Name += "[" + std::to_string(Earlier) + "]";
    }
    if (Member.Buffer && !Part.Members.empty() && !Buffers[*Member.Buffer].Pointer.Place)
      Buffers[*Member.Buffer].Pointer.Place = Part.Members.back();
  }
  return Bound;
}

void Binding::forEachOperand(llvm::function_ref<void(const Operand &)> Visit) const {
  if (This)
    llvm::for_each(This->Parts, Visit);
  for (const Passed &Each : Arguments)
    llvm::for_each(Each.Parts, Visit);
}

void Binding::collectSymbols() {
  auto Collect = [&](const Term *T) {
    if (SymbolSet Used;
        T && (Unchosen.collect(T, Used), Symbols.size() + Used.size() <= from::MaxSymbols))
      Symbols.insert_range(Used);
    return basisOf(T);
  };
  for (const Term *Side : Block)
    OfBlock |= Collect(Side);
  for (unsigned Axis : {0, 1, 2})
    OfGrid[Axis] = Collect(Grid[Axis]);
  OfShared = Collect(SharedBytes);
  Collect(First);
  for (const Buffer &Each : Buffers)
    OfSizes |= Collect(Each.Bytes);
  forEachOperand([&](const Operand &Each) { OfOperands |= Collect(Each.Number); });
  for (auto [Index, Symbol] : llvm::enumerate(Symbols))
    Inputs |= Symbol->From == Provenance::Input ? Basis(1) << Index : 0;
}

Basis Binding::basisOf(const Term *T) const {
  SymbolSet Used;
  Unchosen.Steps = 0;
  if (T && !T->isConstant())
    Unchosen.collect(T, Used);
  Basis Bits = Unchosen.isSpent() ? from::Guess : 0;
  for (const Atom *Symbol : Used)
    if (const auto *At = llvm::find(Symbols, Symbol); At != Symbols.end())
      Bits |= Basis(1) << (At - Symbols.begin());
  return Bits;
}

static bool anyAtom(const Term *T, llvm::function_ref<bool(const Atom &)> Test) {
  return T && llvm::any_of(T->Parts, [&](const Term::Part &P) {
           return Test(*P.Of) || llvm::any_of(P.Of->Operands, [&](const Term *Inner) {
                    return anyAtom(Inner, Test);
                  });
         });
}

bool Binding::roundsGrid() const {
  return llvm::any_of(Grid, [&](const Term *Side) {
    return anyAtom(Side, [](const Atom &A) { return A.Op == Atom::Quotient; }) ||
           quotientBehind(Side, On.store().domain<Choices>().Merges);
  });
}

bool Binding::countsGroups(unsigned Axis) const {
  auto IsQuotient = [](const Atom &A) { return A.Op == Atom::Quotient; };
  return anyAtom(Grid[Axis], [&](const Atom &A) {
    return IsQuotient(A) && anyAtom(A.Operands[0], IsQuotient);
  });
}

bool Binding::capsGrid() const {
  return anyAtom(Grid[0], [](const Atom &A) { return A.Op == Atom::Minimum; });
}

bool Binding::isWideCount(const Atom *Symbol) const {
  bool IsWide = false;
  forEachOperand([&](const Operand &Each) {
    IsWide |= Each.Number == Symbol->Alone && !Each.Buffer && Each.Type.Bits == 64 &&
              !Each.IsNarrowOnHost;
  });
  return IsWide && (ofGrid() & ~OfBlock) == basisOf(Symbol->Alone) && degreeOf(Symbol) == 1 &&
         On.range(Symbol->Alone).Max > UINT32_MAX;
}

bool Binding::expectsHugeBuffers(Basis Unknowns) const {
  auto BytesOf = [](const Buffer &Each) {
    return Each.Bytes ? Each.Pointer.Target->Bytes : Value();
  };
  // The host's own size wraps first, and that is the fault to report.
  if (llvm::any_of(Buffers, [&](const Buffer &Each) {
        return BytesOf(Each).MayWrap && (basisOf(Each.Bytes) & Unknowns);
      }))
    return false;
  bool CountsWide = OfSizes & Unknowns;
  forEachOperand([&](const Operand &Each) {
    CountsWide |= Each.Type.Bits == 64 && !Each.Buffer && Each.Number && !Each.IsNarrowOnHost &&
                  !Each.Number->isConstant();
  });
  CallerSizes &Callers = On.store().domain<CallerSizes>();
  return llvm::any_of(llvm::enumerate(Symbols), [&](const auto &Each) {
    const Atom &Symbol = *Each.value();
    if (!(Unknowns >> Each.index() & 1) || !(CountsWide || Callers.isTensorSize(Symbol)))
      return false;
    const Interval Passed = Callers.passedFor(Symbol);
    const bool IsKeptWide = Symbol.Bounds.Max > UINT32_MAX;
    return Passed.Max > MaxThreads && !Passed.constant() &&
           (IsKeptWide || Callers.mayBeLarge(Symbol)) && Callers.allow(On);
  });
}

bool Binding::areOpen(Basis Unknowns) const {
  CallerSizes &Callers = On.store().domain<CallerSizes>();
  return llvm::all_of(llvm::enumerate(Symbols), [&](const auto &Each) {
    return !(Unknowns >> Each.index() & 1) || Callers.isOpen(*Each.value());
  });
}

bool Binding::countsRowsOf(const Atom *Symbol) const {
  return anyAtom(Grid[0], [&](const Atom &A) {
    return A.Op == Atom::Quotient && A.Operands[0] == Symbol->Alone &&
           !A.Operands[1]->isConstant() && !llvm::is_contained(Block, A.Operands[1]);
  });
}

std::optional<unsigned> Binding::axisMadeFrom(Basis Unknowns) const {
  for (unsigned Axis : {0, 1, 2})
    if (Unknowns && (OfGrid[Axis] & ~OfBlock) == Unknowns)
      return Axis;
  return std::nullopt;
}

static bool isMinimumWith(const Atom &Whole, const Atom *Symbol) {
  return Whole.Op == Atom::Minimum && is_contained(Whole.Operands, Symbol->Alone);
}

std::optional<int64_t> Binding::limitOf(const Atom *Symbol) const {
  const Atom *Size = Block[0] ? Block[0]->asAtom() : nullptr;
  const bool IsCapped = Size && isMinimumWith(*Size, Symbol);
  const Interval Within = On.range(IsCapped ? Block[0] : Symbol->Alone);
  return !Within.constant() && Within.Max > 1 && Within.Max <= MaxThreads &&
                 Within.Max < Symbol->Bounds.Max
             ? std::optional(Within.Max)
             : std::nullopt;
}

bool Binding::capsBlock() const {
  return anyAtom(Block[0], [](const Atom &A) { return A.Op == Atom::Minimum; });
}

bool Binding::onlyCapsBlock(const Atom *Symbol) const {
  const bool IsPassed = (ofGrid() | OfSizes | OfOperands | Inputs) & basisOf(Symbol->Alone);
  return !IsPassed && anyAtom(Block[0], [&](const Atom &A) { return isMinimumWith(A, Symbol); });
}

bool Binding::multipliesBlock() const {
  auto IsUnknown = [](const Term *Side) { return Side && !Side->isConstant(); };
  return llvm::count_if(Block, IsUnknown) > 1 || llvm::any_of(Block, [](const Term *Side) {
           return anyAtom(Side, [](const Atom &A) { return A.Op == Atom::Product; });
         });
}

bool Binding::subtracts(const Atom *Symbol) const {
  // Such terms also come of multiplying out `(rows - 2) * (columns - 2)`.
  if (degreeOf(Symbol) > 1)
    return false;
  auto Subtracts = [&](const Term *T) {
    return T && T->Parts.size() > 1 && llvm::any_of(T->Parts, [&](const Term::Part &P) {
             return P.Of == Symbol && P.Coefficient < 0;
           });
  };
  return llvm::any_of(Grid, [&](const Term *Side) {
    return Subtracts(Side) ||
           anyAtom(Side, [&](const Atom &A) { return llvm::any_of(A.Operands, Subtracts); });
  });
}

unsigned Binding::degreeOf(const Atom *Symbol) const {
  size_t Degree = 1;
  auto Note = [&](const Atom &A) {
    if (A.Op == Atom::Product && is_contained(A.Operands, Symbol->Alone))
      Degree = std::max(Degree, A.Operands.size());
    return false;
  };
  anyAtom(Grid[0], Note);
  for (const Buffer &Each : Buffers)
    anyAtom(Each.Bytes, Note);
  forEachOperand([&](const Operand &Each) { anyAtom(Each.Number, Note); });
  return Degree;
}

WitnessSearch Binding::search() {
  WitnessSearch Search = searchPath(On, Symbols);
  auto Require = [&](const Term *T, Interval Within) {
    if (T)
      Search.require(T, Within);
  };
  TermPool &Terms = On.terms();
  for (unsigned Axis : {0, 1, 2}) {
    Require(Block[Axis], {1, Axis == 2 ? 64 : MaxThreads});
    Require(Grid[Axis], {1, Axis ? 65535 : INT32_MAX});
  }
  if (llvm::all_of(Block, [](const Term *Side) { return Side; }))
    Require(Terms.multiply(Terms.multiply(Block[0], Block[1]), Block[2]),
            {1, mostThreadsOf(Kernel.Declared)});
  if (SharedBytes && !SharedBytes->isConstant())
    Require(SharedBytes, {0, 48 << 10});
  for (const Buffer &Each : Buffers)
    if (Each.Bytes && !Each.Bytes->isConstant())
      Require(Each.Bytes, {1, LargestBuffer});
  forEachOperand([&](const Operand &Each) {
    if (Each.Buffer && Buffers[*Each.Buffer].Bytes && !Each.Number->isConstant())
      Require(Terms.subtract(Buffers[*Each.Buffer].Bytes, Each.Number), Interval::atLeast(1));
    else if (!Each.Buffer && Each.Number && !Each.Number->isConstant())
      // A difference that comes out negative is mostly one of sizes that never occur.
      Require(Each.Number,
              {0, Each.Type.Bits <= 32
                      ? llvm::maxIntN(Each.Type.Bits + (Each.Type.Is != Scalar::Signed))
                  : Each.IsNarrowOnHost ? INT32_MAX
                                        : INT64_MAX});
  });
  return Search;
}

Datum Binding::numberOf(const Term *T, const Valuation &Chosen, int64_t Guess) const {
  const std::optional<int64_t> Value = T ? Chosen.valueOf(T) : std::nullopt;
  if (Value)
    return Datum::uniform(*Value, basisOf(T));
  const Interval Range = On.range(T);
  return Datum::uniform(std::clamp(Guess, Range.Min, std::max(Range.Min, Range.Max)), from::Guess);
}

Setup::Argument Binding::argumentOf(const Passed &Given, const Valuation &Chosen) const {
  Setup::Argument Made{{}, Given.RecordBytes};
  for (const Operand &Part : Given.Parts) {
    Datum Value = Datum::uniform(0, Part.IsWrittenAsNull ? 0 : from::MaybeNull);
    if (Part.Buffer) {
      Value = numberOf(Part.Number, Chosen, 0);
      Value.Same += startOf(Setup::FirstBuffer + *Part.Buffer);
      Value.From |=
          Value.Same % (int64_t(1) << RegionShift) && !Value.From ? from::FixedParameter : 0;
    } else if (Part.Type.Is == Scalar::Float) {
      Value = Datum::uniform(llvm::bit_cast<int64_t>(1.5), from::Guess);
    } else if (!Part.IsNull) {
      Value = numberOf(Part.Number, Chosen, Part.Type.Bits < 16 ? 1 : UsualSize);
      Value.Same = Part.Type.wrap(Value.Same);
      Value.From |= from::Parameter | (Value.From ? 0 : from::FixedParameter);
    }
    if (Given.RecordBytes)
      Made.Members.push_back({Part.Offset, Part.Type, Value});
    else
      Made.Value = Value;
  }
  return Made;
}

std::optional<Setup> Binding::setup(const Valuation &Chosen) const {
  Setup Made{&Kernel};
  Made.IsCooperative = MayBeCooperative;
  for (unsigned Axis : {0, 1, 2}) {
    Made.Block[Axis] = numberOf(Block[Axis], Chosen, 1);
    Made.Grid[Axis] = numberOf(Grid[Axis], Chosen, 4);
    if (Made.Block[Axis].From & from::Guess)
      return std::nullopt;
    if (!Items)
      Made.Count[Axis] = countBehind(Grid[Axis], On.store().domain<Choices>().Merges, Chosen);
  }
  Made.SharedBytes = numberOf(SharedBytes, Chosen, 0);
  for (const Buffer &Each : Buffers) {
    Region &Added = Made.Buffers.emplace_back(Each.Is);
    Added.Bytes = Each.Bytes ? Chosen.valueOf(Each.Bytes) : std::nullopt;
    Added.SizeFrom = basisOf(Each.Bytes);
  }
  if (This)
    Made.This = argumentOf(*This, Chosen);
  for (const Passed &Each : Arguments)
    Made.Arguments.push_back(argumentOf(Each, Chosen));
  if (Items) {
    const Datum Start = numberOf(First, Chosen, 0);
    Made.Items = numberOf(Items, Chosen, 0);
    Made.Items->From |= Start.From;
    Made.FirstItem = Start.Same;
    if (Made.Items->From & from::Guess)
      return std::nullopt;
  }
  return Made;
}

Witness Binding::witness(const Setup &Given, Basis Matters) const {
  Witness Shown;
  auto Add = [&](const Passed &Bound, const Setup::Argument &Made) {
    for (auto [Index, Part] : llvm::enumerate(Bound.Parts)) {
      const Datum &Value = Bound.RecordBytes ? Made.Members[Index].Value : Made.Value;
      if (!Part.Buffer && !Part.IsNull && !(Value.From & from::Guess) && !Part.Name.empty())
        Shown.Arguments.push_back(
            {Part.Name, Value.Same, (Value.From & Matters & from::Symbols) != 0});
    }
  };
  if (This)
    Add(*This, *Given.This);
  for (auto [Bound, Made] : llvm::zip(Arguments, Given.Arguments))
    Add(Bound, Made);
  for (unsigned Axis : {0, 1, 2}) {
    Shown.Grid[Axis] = Given.Grid[Axis].From & from::Guess ? 0 : Given.Grid[Axis].Same;
    Shown.Block[Axis] = Given.Block[Axis].Same;
  }
  if (Given.Items)
    Shown.Items = Given.Items->Same;
  Shown.FirstItem = Given.FirstItem;
  Shown.SharedBytes = Given.SharedBytes.Same;
  return Shown;
}

} // namespace cutidy::threads
