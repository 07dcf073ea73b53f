#include "checks/engine/Layout.h"
#include "checks/ast/SpoiledTypes.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cutidy {

static constexpr size_t MaxLeaves = 64, MaxArrayLeaves = 8;

bool isAddressType(QualType Type) {
  return !Type.isNull() &&
         (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType());
}

bool isAggregateType(QualType Type) {
  return !Type.isNull() && (Type->isRecordType() || Type->isArrayType());
}

bool hasLayout(const RecordDecl *Record) {
  Record = Record->getDefinition();
  return Record && !Record->isInvalidDecl() && Record->isCompleteDefinition() &&
         !Record->isDependentType();
}

bool isInTemplate(const FieldDecl *Field) {
  return Field->isTemplated() && !Field->getParent()->isUnion() && !Field->isInvalidDecl();
}

int64_t Layout::sizeOf(QualType Type) const {
  if (isAddressType(Type) && Type->isDependentType())
    Type = AST.VoidPtrTy;
  if (int64_t Known = Sizes.lookup(Type.getTypePtrOrNull()))
    return Known;
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() || isSpoiled(Type) ||
      Type->isIncompleteType() || Type->isFunctionType() || Type->isPlaceholderType() ||
      Type->isUndeducedType() || !Type->isConstantSizeType())
    return 0;
  if (const RecordDecl *Record = AST.getBaseElementType(Type)->getAsRecordDecl())
    if (!hasLayout(Record))
      return 0;
  return Sizes[Type.getTypePtr()] = AST.getTypeSizeInChars(Type).getQuantity();
}

int64_t Layout::offsetOf(const FieldDecl *Field) const {
  if (isInTemplate(Field))
    return (Field->getFieldIndex() + INT64_C(1)) << 32;
  return hasLayout(Field->getParent()) ? AST.getFieldOffset(Field) / 8 : 0;
}

int64_t Layout::offsetOfBase(const CXXRecordDecl *Class, QualType Base) const {
  if (!hasLayout(Class) || !sizeOf(Base))
    return 0;
  return AST.getASTRecordLayout(Class).getBaseClassOffset(Base->getAsCXXRecordDecl()).getQuantity();
}

Interval Layout::boundsOf(QualType Type) const {
  if (Type->isBooleanType())
    return {0, 1};
  if (!Type->isIntegralOrEnumerationType() || Type->isIncompleteType() || Type->isDependentType())
    return {};
  unsigned Bits = AST.getIntWidth(Type);
  if (Type->isSignedIntegerOrEnumerationType())
    return Bits >= 64 ? Interval() : Interval{llvm::minIntN(Bits), llvm::maxIntN(Bits)};
  return {0, Bits >= 63 ? INT64_MAX : static_cast<int64_t>(llvm::maxUIntN(Bits))};
}

void Layout::collectLeaves(QualType Type, Leaf At, std::vector<Leaf> &Found) {
  if (Found.size() >= MaxLeaves || !sizeOf(Type))
    return;
  if (isAddressType(Type) || Type->isIntegralOrEnumerationType()) {
    At.Type = Type->isReferenceType() ? AST.getPointerType(Type.getNonReferenceType()) : Type;
    Found.push_back(At);
  } else if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type)) {
    if (Array->getZExtSize() > MaxArrayLeaves)
      return;
    for (uint64_t I = 0; I < Array->getZExtSize();
         ++I, At.Offset += sizeOf(Array->getElementType()))
      collectLeaves(Array->getElementType(), At, Found);
  } else if (const RecordDecl *Record = Type->getAsRecordDecl(); Record && !Record->isUnion()) {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (!Base.isVirtual() && sizeOf(Base.getType())) {
          Leaf Inner = At;
          Inner.Offset += offsetOfBase(Class, Base.getType());
          collectLeaves(Base.getType(), Inner, Found);
        }
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField()) {
        Leaf Inner = At;
        Inner.Offset += offsetOf(Field);
        Inner.Members.push_back(Field);
        collectLeaves(Field->getType(), Inner, Found);
      }
  }
}

ArrayRef<Layout::Leaf> Layout::leavesOf(QualType Type) {
  auto [Entry, IsNew] = Leaves.try_emplace(Type.getCanonicalType().getTypePtr());
  if (IsNew)
    collectLeaves(Type, {0}, Entry->second);
  return Entry->second;
}

} // namespace cutidy
