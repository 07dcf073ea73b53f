#include "checks/ast/Library.h"
#include "checks/ast/PerUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cutidy {

namespace {
struct DeclaredLibraries {
  explicit DeclaredLibraries(ASTContext &) {}
  std::vector<LibraryPlace> Places;
};
} // namespace

void declareLibrary(ASTContext &AST, LibraryPlace Place) {
  perUnit<DeclaredLibraries>(AST).Places.push_back(Place);
}

static ArrayRef<LibraryPlace> declaredAround(const Decl *D) {
  return perUnit<DeclaredLibraries>(D->getASTContext()).Places;
}

bool isDeclaredLibrary(const NamespaceDecl *Outermost) {
  return any_of(declaredAround(Outermost), [&](const LibraryPlace &Place) {
    return !Place.Namespace.empty() && Place.Namespace == Outermost->getName();
  });
}

static Library libraryOfNamespaces(const Decl *D, bool InSystemHeader) {
  SmallVector<StringRef, 4> Names;
  for (const DeclContext *Scope = D->getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Names.push_back(Namespace->getName());
  if (Names.empty())
    return Library::None;

  // A project may name a namespace of its own `cuda`, or nest a `cub` of helpers. A vendored and
  // wrapped copy of CCCL gives itself away by its versioned inline namespace.
  auto Is = [&](StringRef Name, StringRef Versioned) {
    return Names.back() == Name ||
           (is_contained(Names, Name) && (InSystemHeader || any_of(Names, [&](StringRef N) {
                                            return N.starts_with(Versioned);
                                          })));
  };
  if (Is("thrust", "THRUST_"))
    return Library::Thrust;
  if (Is("cub", "CUB_"))
    return Library::Cub;
  if (Names.back() == "cutidy")
    return Library::Cutidy;
  if (Names.back() == "std" || Names.back() == "__gnu_cxx" ||
      (Names.back() == "cuda" && (InSystemHeader || is_contained(Names, "std"))))
    return Library::Std;
  for (const LibraryPlace &Place : declaredAround(D))
    if (!Place.Namespace.empty() && Names.back() == Place.Namespace)
      return Place.Of;
  return Library::None;
}

Library libraryOf(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  const Decl *First = D->getCanonicalDecl();
  bool InSystemHeader = SM.isInSystemHeader(SM.getExpansionLoc(First->getLocation()));
  if (Library Named = libraryOfNamespaces(D, InSystemHeader); Named != Library::None)
    return Named;

  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Named = dyn_cast<NamedDecl>(D);
  StringRef Name = Named ? plainName(Named) : "";
  if (Function && Name.starts_with("cudpp") && !Function->hasBody())
    return Library::Cudpp;
  for (const LibraryPlace &Place : declaredAround(D))
    if (any_of(Place.Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); }) &&
        (InSystemHeader || (Function && !Function->hasBody())))
      return Place.Of;
  if (!InSystemHeader)
    return Function && Function->getBuiltinID() && !Function->hasBody() ? Library::System
                                                                        : Library::None;
  return Name.starts_with("cuda") || Name.starts_with("__cuda") || Name == "dim3" ? Library::Cuda
                                                                                  : Library::System;
}

Library libraryOf(QualType Type) {
  const RecordDecl *Record =
      Type.isNull() ? nullptr : Type.getNonReferenceType()->getAsRecordDecl();
  return Record ? libraryOf(Record) : Library::None;
}

StringRef plainName(const NamedDecl *D) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    D = Constructor->getParent();
  StringRef Name = D->getIdentifier() ? D->getName() : "";
  // Macros add these suffixes when the default stream is per-thread.
  if (Name.starts_with("cu") && !Name.consume_back("_ptds"))
    Name.consume_back("_ptsz");
  return Name;
}

StringRef className(QualType Type) {
  const RecordDecl *Record =
      Type.isNull() ? nullptr : Type.getNonReferenceType()->getAsRecordDecl();
  return Record ? plainName(Record) : "";
}

bool isStream(QualType Type) { return className(Type->getPointeeType()) == "CUstream_st"; }

bool isTextureOrSurface(QualType Type) {
  for (const auto *Named = Type->getAs<TypedefType>(); Named;
       Named = Named->desugar()->getAs<TypedefType>())
    if (is_contained({"cudaTextureObject_t", "cudaSurfaceObject_t"}, Named->getDecl()->getName()))
      return true;
  return false;
}

static void appendTypes(ArrayRef<TemplateArgument> Arguments, SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Type)
      Types.push_back(Argument.getAsType());
    else if (Argument.getKind() == TemplateArgument::Pack)
      appendTypes(Argument.pack_elements(), Types);
  }
}

SmallVector<QualType, 4> typeArguments(QualType Type) {
  SmallVector<QualType, 4> Types;
  if (const auto *Specialization = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type.getNonReferenceType()->getAsCXXRecordDecl()))
    appendTypes(Specialization->getTemplateArgs().asArray(), Types);
  return Types;
}

} // namespace cutidy
