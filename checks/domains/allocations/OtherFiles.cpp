#include "checks/domains/allocations/OtherFiles.h"
#include "checks/domains/allocations/Placements.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cutidy {

Space spaceIn(const llvm::json::Value &Item) {
  for (Space Where : {Space::Pageable, Space::Pinned, Space::Managed, Space::Device})
    if (describe(Where) == Item.getAsString())
      return Where;
  return Space::Unknown;
}

std::string OtherFiles::folder() const {
  const SourceManager &SM = AST.getSourceManager();
  OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  return Main ? llvm::sys::path::parent_path(SM.getFileManager().getCanonicalName(*Main)).str()
              : "";
}

static constexpr llvm::StringLiteral MainKey = "program main in ";

void OtherFiles::tellOfMain() {
  if (Exchange)
    Exchange->Exported[MainKey.str() + folder()].insert("[]");
}

bool OtherFiles::hearOfMain() {
  return Exchange &&
         Exchange->Imported.contains(*Exchange->Wanted.insert(MainKey.str() + folder()).first);
}

/// Unrelated programs in one tree reuse names, so a name is known together with the header that
/// declares it, or else with the folder of the file that does.
std::vector<std::string> OtherFiles::keysOf(StringRef Kind, const NamedDecl *D,
                                            bool IsDefinedHere) const {
  const SourceManager &SM = AST.getSourceManager();
  auto PathOf = [&](FileID File) {
    OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
    return Entry ? SM.getFileManager().getCanonicalName(*Entry) : "";
  };
  std::string Name = (Kind + " " + D->getQualifiedNameAsString()).str();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Name += Function->isExternC() ? "" : " " + Function->getType().getCanonicalType().getAsString();
  FileID Declared = SM.getFileID(SM.getExpansionLoc(D->getCanonicalDecl()->getLocation()));
  std::vector<std::string> Keys;
  if (Declared != SM.getMainFileID())
    Keys.push_back(Name + " in " + PathOf(Declared).str());
  if (Declared == SM.getMainFileID() || IsDefinedHere)
    Keys.push_back(Name + " in " + folder());
  return Keys;
}

std::vector<OtherFiles::Message> OtherFiles::hear(StringRef Kind, const NamedDecl *D,
                                                  bool IsDefinedHere) {
  if (!Exchange || !D->isExternallyVisible())
    return {};
  std::set<std::string> Found;
  for (const std::string &Key : keysOf(Kind, D, IsDefinedHere)) {
    Exchange->Wanted.insert(Key);
    if (auto Entry = Exchange->Imported.find(Key); Entry != Exchange->Imported.end())
      Found.insert(Entry->second.begin(), Entry->second.end());
  }
  std::vector<Message> Messages;
  for (const std::string &Text : Found) {
    std::optional<llvm::json::Value> Parsed = expectedToOptional(llvm::json::parse(Text));
    llvm::json::Array *Items = Parsed ? Parsed->getAsArray() : nullptr;
    if (!Items || Items->empty())
      continue;
    std::string Place = Items->back().getAsString().value_or("").str();
    Items->pop_back();
    Messages.push_back({std::move(*Items), std::move(Place)});
  }
  return Messages;
}

void OtherFiles::tell(StringRef Kind, const NamedDecl *D, bool IsDefinedHere,
                      llvm::json::Array Items, SourceLocation Where) {
  if (!Exchange || !D->isExternallyVisible())
    return;
  PresumedLoc At = AST.getSourceManager().getPresumedLoc(Where);
  std::string Place;
  if (At.isValid())
    Place = llvm::formatv("{0}:{1}", llvm::sys::path::filename(At.getFilename()), At.getLine());
  Items.push_back(llvm::json::isUTF8(Place) ? Place : llvm::json::fixUTF8(Place));
  std::string Text = llvm::formatv("{0}", llvm::json::Value(std::move(Items)));
  for (const std::string &Key : keysOf(Kind, D, IsDefinedHere))
    Exchange->Exported[Key].insert(Text);
}

} // namespace cutidy
