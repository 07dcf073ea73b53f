#include "checks/rules/memory/Sizes.h"
#include "checks/ast/SpoiledTypes.h"
#include "checks/models/Thrust.h"

using namespace clang;

namespace cutidy {

int64_t bytesIn(QualType Type, const ASTContext &AST) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() || !Type->isObjectType() ||
      Type->isIncompleteType() || !Type->isConstantSizeType())
    return 0;
  return isSpoiled(Type) ? 0 : AST.getTypeSizeInChars(Type).getQuantity();
}

QualType itemTypeOf(const Argument &Pointer) {
  QualType Type = Pointer.Written ? Pointer.Written->IgnoreParenCasts()->getType() : QualType();
  if (Type.isNull() || !(Type->isPointerType() || Type->isArrayType()))
    return {};
  return QualType(Type->getPointeeOrArrayElementType(), 0);
}

QualType itemTypeOfRange(QualType Range) {
  return className(Range) == "DoubleBuffer" ? typeArguments(Range)[0] : elementOf(Range);
}

bool overruns(const Path &P, const Value &Pointer, const Term *Bytes) {
  return Pointer.isPointer() && Bytes && Pointer.Target->Bytes.isInteger() &&
         P.range(Bytes).Max > 0 &&
         P.exceeds(P.terms().add(Pointer.Number, Bytes), Pointer.Target->Bytes.Number);
}

std::string bytesText(const Path &P, const Term *Bytes, StringRef Otherwise) {
  std::optional<int64_t> Count = P.range(Bytes).constant();
  return Count ? std::to_string(*Count) + (*Count == 1 ? " byte" : " bytes") : Otherwise.str();
}

const Expr *operandOfAddress(const Expr *E) {
  const auto *Address = E ? dyn_cast<UnaryOperator>(E->IgnoreParenCasts()) : nullptr;
  return Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr()->IgnoreParens()
                                                      : nullptr;
}

} // namespace cutidy
