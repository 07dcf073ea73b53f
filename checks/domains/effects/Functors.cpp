// Functors that Thrust or CUB calls for each index of a range, which makes them kernels.

#include "checks/ast/Expressions.h"
#include "checks/domains/effects/Effects.h"
#include "checks/domains/effects/ModelledCall.h"
#include "checks/domains/threads/Kernels.h"

using namespace clang;

namespace cutidy {

static bool isThrust(QualType Type, StringRef Class) {
  return className(Type) == Class && libraryOf(Type) == Library::Thrust;
}

/// The integer type, if this is a counting iterator.
static QualType countedType(QualType Type) {
  const QualType Counted =
      isThrust(Type, "counting_iterator") ? typeArguments(Type)[0] : QualType();
  return !Counted.isNull() && Counted->isIntegerType() ? Counted : QualType();
}

/// The one call operator of a class of the project's, if it takes an index.
static const FunctionDecl *operatorOnIndex(QualType Functor) {
  const auto Operators = callOperatorsOf(Functor);
  return Operators.size() == 1 && libraryOf(Functor) == Library::None &&
                 !Operators[0]->isTemplated() && Operators[0]->getNumParams() == 1 &&
                 Operators[0]->getParamDecl(0)->getType()->isIntegerType()
             ? Operators[0]
             : nullptr;
}

/// Where a transform iterator over indices has its functor.
static std::optional<int64_t> offsetOfFunctor(Store &Values, QualType Type) {
  const auto Parts =
      isThrust(Type, "transform_iterator") ? typeArguments(Type) : SmallVector<QualType, 4>();
  if (Parts.empty() || countedType(Parts[1]).isNull() || !operatorOnIndex(Parts[0]))
    return std::nullopt;
  const ArrayRef<Layout::Leaf> All = Values.leavesOf(Type), Own = Values.leavesOf(Parts[0]);
  return !Own.empty() && All.size() == Own.size() + 1 && All[0].Offset == 0 &&
                 All[0].Type->isIntegerType()
             ? std::optional(All[1].Offset - Own[0].Offset)
             : std::nullopt;
}

/// The type of the index with which an iterator over indices begins; null for any other.
static QualType indexType(Store &Values, QualType Type) {
  return countedType(offsetOfFunctor(Values, Type) ? typeArguments(Type)[1] : Type);
}

bool applyIndexIterator(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  const bool Constructs = isa<CXXConstructorDecl>(C.Callee);
  const QualType Type = Constructs ? C.This.Type : C.ResultType;
  const QualType Index =
      Type.isNull() || Type->isReferenceType() ? QualType() : indexType(Values, Type);
  SmallVector<Argument, 8> Operands = C.Arguments;
  if (!Constructs && !C.This.Type.isNull())
    Operands.insert(Operands.begin(), C.This);
  if (Index.isNull() || Operands.empty())
    return false;

  const bool Makes = Constructs || C.Name.starts_with("make_");
  const Argument &First = Operands[0], &Last = Operands.back();
  const Value Made = Constructs ? C.This.Is : C.Result;
  const Value Start = First.Is.isPointer() ? Values.read(S, First.Is, Index) : First.Is;
  if (C.Callee->getOverloadedOperator() == OO_Plus && Operands.size() == 2 && Last.Is.isInteger() &&
      Start.isInteger()) {
    Values.copy(S, Made, First.Is, Type);
    Values.write(S, Made, Index, Value::integer(Values.Terms.add(Start.Number, Last.Is.Number)));
  } else if (Makes && Operands.size() == 1 && First.Type->isIntegerType()) {
    Values.write(S, Made, Index, Start);
  } else if (Makes && Operands.size() == 1 && Values.AST.hasSameUnqualifiedType(First.Type, Type)) {
    Values.copy(S, Made, First.Is, Type);
  } else if (auto Offset = offsetOfFunctor(Values, Type); Makes && Offset && Operands.size() == 2) {
    Values.write(S, Made, Index, Start);
    Values.copy(S, Values.offsetBy(Made, *Offset), Last.Is, Last.Type);
    // The algorithm that gets the iterator may write through them.
    for (const Value &Held : Values.pointersAt(S, Last.Is, Values.sizeOf(Last.Type)))
      Values.escape(S, Held);
  } else {
    return false;
  }
  return true;
}

void runFunctorOnIndices(Host &Machine, const State &S, const Call &C) {
  const Model *Says = modelOf(C.Callee);
  if (!Says || !Says->TakesEach)
    return;
  Store &Values = Machine.Values;
  const ModelledCall Does(C, PathView(Values, S));
  const std::optional<Argument> First = Does.argument(Says->TakesEach->First),
                                Until = Does.argument(Says->TakesEach->Until);
  if (!Until || (Says->TakesEach->First && !First) || !Does.runsOnDevice() || Does.isSizeQuery())
    return;

  Value Start = Values.number(0), Count = Until->Is;
  if (First) {
    const QualType Index = indexType(Values, First->Type);
    if (Index.isNull())
      return;
    Start = Values.read(S, First->Is, Index);
    if (Start.Number && Values.AST.hasSameUnqualifiedType(Until->Type, First->Type)) {
      const Value End = Values.read(S, Until->Is, Index);
      Count = End.isInteger() ? Value::integer(Values.Terms.subtract(End.Number, Start.Number))
                              : Value();
    }
  } else if (Until->Type->isRecordType() || Until->Type->isPointerType()) {
    const Term *Written =
        Says->Writes.empty() ? nullptr : Does.evaluate(Says->Writes.front().Length);
    Count = Written ? Value::integer(Written) : Value();
  }
  Argument Functor;
  if (std::optional<int64_t> Offset = First ? offsetOfFunctor(Values, First->Type) : std::nullopt)
    Functor = {nullptr, nullptr, typeArguments(First->Type)[0],
               Values.offsetBy(First->Is, *Offset)};
  else if (Says->TakesEach->Calls)
    for (const Argument &Each : llvm::reverse(C.Arguments))
      Functor = callOperatorsOf(Each.Type).empty() || libraryOf(Each.Type) != Library::None
                    ? Functor
                    : Each;
  if (const FunctionDecl *Operator =
          Functor.Type.isNull() ? nullptr : operatorOnIndex(Functor.Type);
      Operator && Start.isInteger() && Count.isInteger())
    Values.domain<Kernels>().runFunctor(Machine, S, C.Site,
                                        {Operator, Functor, Start.Number, Count.Number});
}

} // namespace cutidy
