#include "checks/migrate/Libraries.h"
#include "checks/models/Library.h"

using namespace clang;

namespace cutidy {

static unsigned numberOf(StringRef Macro, Preprocessor &PP) {
  const MacroInfo *Definition = PP.getMacroInfo(PP.getIdentifierInfo(Macro));
  unsigned Number = 0;
  if (!Definition || Definition->getNumTokens() != 1 ||
      StringRef(PP.getSpelling(Definition->getReplacementToken(0))).getAsInteger(10, Number))
    return 0;
  return Number;
}

unsigned ccclVersion(Preprocessor &PP) {
  for (StringRef Macro : {"THRUST_VERSION", "CUB_VERSION"})
    if (unsigned Version = numberOf(Macro, PP))
      return Version;
  unsigned Cuda = numberOf("CUDART_VERSION", PP);
  return Cuda >= 13000 ? 300000 : Cuda >= 12090 ? 200800 : Cuda >= 12060 ? 200500 : 200000;
}

QualType contiguousElement(QualType Iterator) {
  Iterator = Iterator.getNonReferenceType();
  if (Iterator->isPointerType())
    return Iterator->getPointeeType();
  if (libraryOf(Iterator) != Library::Thrust)
    return {};
  SmallVector<QualType, 4> Arguments = typeArguments(Iterator);
  if (className(Iterator) == "device_ptr")
    return Arguments.front();
  if (className(Iterator) == "normal_iterator" && className(Arguments.front()) == "device_ptr")
    return contiguousElement(Arguments.front());
  return {};
}

} // namespace cutidy
