#include "tool/parse/headers/Instances.h"
#include "tool/parse/LintUnit.h"
#include "tool/parse/headers/Layers.h"
#include "tool/parse/headers/Precompile.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace cutidy {

/// Of the classes that one brings along. Clang instantiates about twenty in a millisecond.
static constexpr unsigned WorthALayer = 150;

static bool isOfLibraryAlone(QualType Type);

static bool isOfLibraryAlone(const TemplateArgument &Given) {
  if (Given.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Given.pack_elements(), [](auto &Each) { return isOfLibraryAlone(Each); });
  return Given.getKind() == TemplateArgument::Integral ||
         (Given.getKind() == TemplateArgument::Type && isOfLibraryAlone(Given.getAsType()));
}

/// A class outside any namespace, such as float2, brings the project's operators into sight.
static bool isOfLibraryAlone(QualType Type) {
  if (Type->isPointerType())
    return isOfLibraryAlone(Type->getPointeeType());
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isBuiltinType();
  if (!isa<NamespaceDecl>(Class->getDeclContext()->getRedeclContext()))
    return false;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Instance ? Instance->getSpecializedTemplate()->isFromASTFile() &&
                        llvm::all_of(Instance->getTemplateArgs().asArray(),
                                     [](auto &Each) { return isOfLibraryAlone(Each); })
                  : Class->isFromASTFile();
}

void InstanceWatch::note(const TagDecl &Defined) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Defined);
  if (!Instance || Instance->getSpecializationKind() != TSK_ImplicitInstantiation)
    return;
  const ASTContext &AST = Defined.getASTContext();
  const SourceManager &SM = AST.getSourceManager();
  ++Nested;
  if (SM.isInSystemHeader(SM.getExpansionLoc(Instance->getPointOfInstantiation())))
    return;
  const QualType Type = AST.getCanonicalTagType(Instance);
  if (std::exchange(Nested, 0) >= WorthALayer && isOfLibraryAlone(Type))
    Costly.insert(Type.getAsString(AST.getPrintingPolicy()));
}

static bool extendsLibrary(const Decl *D) {
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(D);
      Namespace && Namespace->getFirstDecl()->isFromASTFile())
    return true;
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    return llvm::any_of(cast<DeclContext>(D)->noload_decls(),
                        [](const Decl *Member) { return extendsLibrary(Member); });
  // As `template <> struct thrust::trait<float>` does.
  return D->isOutOfLine() && D->getDeclContext()->getEnclosingNamespaceContext()->isNamespace() &&
         cast<NamespaceDecl>(D->getDeclContext()->getEnclosingNamespaceContext())
             ->getFirstDecl()
             ->isFromASTFile();
}

bool extendsLibrary(ASTContext &Context, ArrayRef<ParseError> Errors) {
  return llvm::any_of(Context.getTraversalScope(),
                      [](const Decl *Top) { return extendsLibrary(Top); }) ||
         llvm::any_of(Errors, [](const ParseError &Each) {
           return Each.Id == diag::err_specialization_after_instantiation;
         });
}

std::string layerOfInstances(const Instances &Wanted, const std::string &Under,
                             const CompilerInvocation &Invocation, UnitFiles &Files,
                             const DiskCache &Cache) {
  std::string Recipe;
  for (const std::string &Class : Wanted)
    Recipe += "static_assert(sizeof(" + Class + ") > 0, \"\");\n";
  const DiskCache::Key Key{"instances", digest(Under + Recipe)};
  if (std::optional<DiskCache::Entry> Known = Cache.get(Key);
      Known && (Known->Bytes.empty() || mountLayer(Known->Bytes.str(), Files, Cache)))
    return Known->Bytes.str();
  CompilerInvocation Building = invocationForRecipe(Invocation, Recipe);
  startFrom(Under, Building);
  std::string Name;
  if (std::unique_ptr<llvm::MemoryBuffer> Header = precompile(Building, Files)) {
    trace("precompiled " + Twine(Wanted.size()) + " instances, from " + *Wanted.begin() + " on");
    Name = storeLayer(std::move(Header), Files, Cache);
  }
  Cache.put(Key, Name);
  return Name;
}

} // namespace cutidy
