// Tells which library a declaration belongs to, through inline and wrapped namespaces.

#pragma once

#include "clang/AST/DeclCXX.h"

namespace cutidy {

/// Known by its name. These are the ones whose types the code knows; models declare any others.
class Library {
public:
  constexpr explicit Library(llvm::StringRef Name) : Name(Name) {}

  static const Library None; ///< The project's own.
  static const Library Cuda; ///< The runtime API and its types, such as dim3.
  static const Library Thrust, Cub, Cudpp, Cutidy;
  static const Library Std;    ///< std:: and cuda::, cuda::std:: included.
  static const Library System; ///< Anything else from a system header.

  llvm::StringRef name() const { return Name; }
  bool operator==(const Library &) const = default;

private:
  llvm::StringRef Name;
};
inline constexpr Library Library::None{""}, Library::Cuda{"cuda"}, Library::Thrust{"thrust"},
    Library::Cub{"cub"}, Library::Cudpp{"cudpp"}, Library::Cutidy{"cutidy"}, Library::Std{"std"},
    Library::System{"system"};

/// Where the declarations of a further library are. The strings must outlive the unit.
struct LibraryPlace {
  Library Of;
  llvm::StringRef Namespace;
  /// Of the names in system headers, and of functions with no body anywhere.
  llvm::ArrayRef<std::string> Prefixes;
};
void declareLibrary(clang::ASTContext &AST, LibraryPlace Place);
bool isDeclaredLibrary(const clang::NamespaceDecl *Outermost);

Library libraryOf(const clang::Decl *D);
/// The library of a class type; None for any other type.
Library libraryOf(clang::QualType Type);

/// A declaration's identifier; for a constructor, its class's. Empty for operators.
llvm::StringRef plainName(const clang::NamedDecl *D);
/// The name of a class type, through references, without scope or template arguments.
llvm::StringRef className(clang::QualType Type);
/// `cudaStream_t` or `CUstream`.
bool isStream(clang::QualType Type);
bool isTextureOrSurface(clang::QualType Type);
/// A class template specialization's type arguments, with packs flattened.
llvm::SmallVector<clang::QualType, 4> typeArguments(clang::QualType Type);

} // namespace cutidy
