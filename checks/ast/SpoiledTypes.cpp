#include "checks/ast/SpoiledTypes.h"

using namespace clang;

namespace cutidy {

bool isSpoiled(QualType Type) {
  while (!Type.isNull()) {
    if (const auto *Alias = Type->getAs<TypedefType>()) {
      if (Alias->getDecl()->isInvalidDecl())
        return true;
      Type = Alias->desugar();
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else {
      const RecordDecl *Record = Type->getAsRecordDecl();
      return Record && Record->isInvalidDecl();
    }
  }
  return false;
}

bool isSpoiled(const Expr *E) {
  return E->getType().isNull() || E->containsErrors() || isSpoiled(E->getType());
}

} // namespace cutidy
