// The small utilities of the standard library, and the functions that touch memory on the host.

#include "checks/domains/effects/Effects.h"
#include "checks/engine/Floats.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cutidy {

static void returnScalar(Host &Machine, State &S, Call &C, const Value &V) {
  if (!C.ResultType->isReferenceType()) {
    C.Result = V;
    return;
  }
  QualType Type = C.ResultType.getNonReferenceType();
  C.Result = Machine.temporary(C.Site, Type, C.Site->getBeginLoc());
  Machine.Values.write(S, C.Result, Type, V);
}

static bool applyArithmetic(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  TermPool &Terms = Values.Terms;
  StringRef Name = C.Name;
  size_t Arity = Name == "clamp" ? 3 : 2;
  if (!is_contained({"min", "max", "umin", "umax", "clamp", "ceil_div", "round_up"}, Name) ||
      C.Arguments.size() != Arity ||
      !all_of(C.Arguments, [](const Argument &A) { return A.Type->isArithmeticType(); }))
    return false;
  for (const Argument &A : C.Arguments)
    Machine.access(S, A.Written, A.Address, Values.number(Values.sizeOf(A.Type)), false, C.Callee);
  QualType Type = C.ResultType.getNonReferenceType();
  if (!Type->isIntegerType() ||
      !all_of(C.Arguments, [](const Argument &A) { return A.Is.isInteger(); }))
    return true;
  const Term *A = C[0].Number, *B = C[1].Number;
  Value Result =
      Value::integer(Name == "clamp"         ? Terms.minimum(Terms.maximum(A, B), C[2].Number)
                     : Name == "ceil_div"    ? Terms.divideRoundingUp(A, B)
                     : Name == "round_up"    ? Terms.multiply(Terms.divideRoundingUp(A, B), B)
                     : Name.ends_with("min") ? Terms.minimum(A, B)
                                             : Terms.maximum(A, B));
  Result.History = Result.Number == B ? C[1].History : C[0].History;
  Result.SizeOf = C[0].SizeOf ? C[0].SizeOf : C[1].SizeOf;
  returnScalar(Machine, S, C, Machine.convert(S, Result, Type));
  return true;
}

static bool applySwap(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (C.Arguments.size() != 2 || !C.This.Type.isNull() || !C.Arguments[0].Address.isPointer())
    return false;
  const Argument &First = C.Arguments[0], &Second = C.Arguments[1];
  if (!First.Type->isScalarType() || !Second.Type->isScalarType())
    return false;
  Machine.access(S, First.Written, First.Address, Values.number(Values.sizeOf(First.Type)), true,
                 C.Callee);
  if (C.Name == "swap")
    Machine.store(S, Second.Address, Second.Type, First.Is, C.Site->getBeginLoc());
  else
    C.Result = First.Is;
  Machine.store(S, First.Address, First.Type, Second.Is, C.Site->getBeginLoc());
  return true;
}

/// make_cudaExtent and its kin.
static bool makeStruct(Host &Machine, State &S, Call &C) {
  const RecordDecl *Made = C.ResultType->getAsRecordDecl();
  if (!Made || llvm::range_size(Made->fields()) != C.Arguments.size())
    return false;
  for (auto [Field, Given] : zip(Made->fields(), C.Arguments))
    Machine.store(S, Machine.Values.addressOfMember(C.Result, Field), Field->getType(), Given.Is,
                  {});
  return true;
}

/// `thrust::cuda::par(allocator)`, which keeps a reference.
static bool makePolicy(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  const QualType Held = typeArguments(C.ResultType).front();
  if (C.Arguments.size() != 1 || !Held->isReferenceType())
    return false;
  Machine.forgetArguments(S, C, /*Escape=*/true);
  Values.escape(S, C.Arguments[0].Address);
  for (const Store::Leaf &Each : Values.leavesOf(C.ResultType))
    if (Each.Type->isPointerType())
      Values.write(S, Values.offsetBy(C.Result, Each.Offset), Each.Type,
                   Each.Members.back()->getType()->isReferenceType() ? C.Arguments[0].Address
                                                                     : Value::null());
  return true;
}

/// `typeid(T) == typeid(float)`, with which a template picks the code for its type.
static bool compareTypes(Host &Machine, Call &C) {
  auto TypeIn = [](const Argument &A) {
    const auto *Asked =
        A.Written ? dyn_cast<CXXTypeidExpr>(A.Written->IgnoreParenImpCasts()) : nullptr;
    if (!Asked || Asked->isPotentiallyEvaluated())
      return QualType();
    return Asked->isTypeOperand()
               ? Asked->getTypeOperandSourceInfo()->getType().getNonReferenceType()
               : Asked->getExprOperand()->getType();
  };
  OverloadedOperatorKind Op = C.Callee->getOverloadedOperator();
  if ((Op != OO_EqualEqual && Op != OO_ExclaimEqual) || TypeIn(C.This).isNull() ||
      TypeIn(C.Arguments[0]).isNull())
    return false;
  bool Same = Machine.Values.AST.hasSameUnqualifiedType(TypeIn(C.This), TypeIn(C.Arguments[0]));
  C.Result = Machine.Values.number(Same == (Op == OO_EqualEqual));
  return true;
}

bool applyUtility(Host &Machine, State &S, Call &C) {
  StringRef Name = C.Name;
  if (C.Arguments.size() == 1 && C.This.Type.isNull() &&
      is_contained({"move", "forward", "addressof", "__builtin_addressof", "as_const"}, Name)) {
    C.Result = C.Arguments[0].Type->isFunctionType() ? C[0] : C.Arguments[0].Address;
    return true;
  }
  if (C.Class == "type_info")
    return compareTypes(Machine, C);
  if (Name == "__builtin_expect" ||
      (is_contained({"ceil", "ceilf", "floor", "floorf"}, Name) && C[0].isInteger())) {
    C.Result = rounded(Machine.Values.Terms, C[0], /*Up=*/Name.starts_with("ceil"));
    return true;
  }
  if (Name == "swap" || Name == "exchange")
    return applySwap(Machine, S, C);
  if (Name.starts_with("make_cuda"))
    return makeStruct(Machine, S, C);
  if (C.ResultType->isRecordType() && className(C.ResultType) == "execute_with_allocator")
    return makePolicy(Machine, S, C);
  return applyArithmetic(Machine, S, C);
}

static bool applyHeap(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (C.Name == "free" && C.Arguments.size() == 1) {
    Machine.release(S, C.Site, C.Arguments[0], Allocator::Malloc, "free");
    return true;
  }
  if (C.Name == "realloc") {
    Values.forgetReachable(S, C[0], 0, /*Escape=*/true);
    Values.escape(S, C[0]);
  }
  const bool Stores = C.Name == "posix_memalign";
  if (C.Arguments.empty() || !(Stores || is_contained({"malloc", "calloc", "realloc",
                                                       "aligned_alloc", "memalign", "valloc"},
                                                      C.Name)))
    return false;
  Object Model{.Where = Space::Pageable,
               .MadeBy = Allocator::Malloc,
               .Bytes = C.Arguments.back().Is,
               .SizeExpr = C.Arguments.back().Written};
  if (C.Name == "calloc") {
    Model.SizeExpr = nullptr;
    Model.Bytes.SizeOf = C[1].SizeOf ? C[1].SizeOf : C[0].SizeOf;
    if (C[0].isInteger() && C[1].isInteger())
      Model.Bytes.Number = Values.Terms.multiply(C[0].Number, C[1].Number);
    else
      Model.Bytes = {};
  }
  Value Slot = Stores ? C[0] : Value();
  Slot.Place = Slot.PointsAt;
  const Value Made = Machine.allocate(Model, C.Expression, C.Callee, "", Slot.Place);
  if (Stores)
    Machine.store(S, Slot, Values.AST.VoidPtrTy, Made, {});
  C.Result = Stores ? Machine.Errors.newStatus() : Made;
  return true;
}

bool applyCLibrary(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (!C.Callee->isExternC() && C.Of != Library::Std)
    return false;
  if (C.Callee->isExternC() && applyHeap(Machine, S, C))
    return true;
  if (C.Arguments.size() != 3 || !is_contained({"memcpy", "memmove", "memset"}, C.Name))
    return false;
  touchRanges(Machine, S, C);
  Path Here(Values, S);
  int64_t Bytes = Here.constant(C[2]).value_or(0);
  if (C.Name != "memset")
    Values.copyBytes(S, C[0], C[1], Bytes);
  else
    Values.fill(S, C[0], Bytes,
                Bytes && Here.constant(C[1]) == 0 ? Cell::Zeroed : Cell::Overwritten);
  C.Result = C[0];
  return true;
}

} // namespace cutidy
