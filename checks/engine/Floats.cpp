#include "checks/engine/Floats.h"

using namespace clang;

namespace cutidy {

static constexpr int64_t ExactInFloat = 1 << 24;

Value asFloat(const Value &Number) {
  return Number.isInteger() &&
                 (!Number.Number->isConstant() ||
                  Interval{-ExactInFloat, ExactInFloat}.contains(Number.Number->Constant))
             ? Number
             : Value();
}

Value floatLiteral(TermPool &Terms, const llvm::APFloat &Written) {
  llvm::APSInt Whole(32, /*isUnsigned=*/false);
  bool IsExact = false;
  Written.convertToInteger(Whole, llvm::APFloat::rmTowardZero, &IsExact);
  return IsExact ? asFloat(Value::integer(Terms.constant(Whole.getExtValue()))) : Value();
}

bool isFraction(const Value &V) {
  const Atom *Only = V.isInteger() ? V.Number->asAtom() : nullptr;
  return Only && Only->Op == Atom::Opaque && Only->Does == Operation::Ratio;
}

Value floatArithmetic(TermPool &Terms, BinaryOperatorKind Op, const Value &Left,
                      const Value &Right) {
  if (!Left.isInteger() || !Right.isInteger() || isFraction(Left) || isFraction(Right))
    return {};
  const Term *A = Left.Number, *B = Right.Number;
  return asFloat(Value::integer(Op == BO_Add   ? Terms.add(A, B)
                                : Op == BO_Sub ? Terms.subtract(A, B)
                                : Op == BO_Mul ? Terms.multiply(A, B)
                                               : Terms.opaque(Operation::Ratio, {A, B}, {})));
}

Value rounded(TermPool &Terms, const Value &V, bool Up) {
  if (!isFraction(V))
    return V;
  const Term *A = V.Number->asAtom()->Operands[0], *B = V.Number->asAtom()->Operands[1];
  if ((A->isConstant() && A->Constant < 0) || (B->isConstant() && B->Constant <= 0))
    return {};
  return Value::integer(Up ? Terms.divideRoundingUp(A, B) : Terms.divide(A, B));
}

} // namespace cutidy
