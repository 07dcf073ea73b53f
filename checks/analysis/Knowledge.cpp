#include "checks/analysis/Knowledge.h"
#include "checks/analysis/Store.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cutidy {

static constexpr size_t MaxCallersFromElsewhere = 8;

static bool isCudaMemory(Space Where) {
  return Where == Space::Device || Where == Space::Pinned || Where == Space::Managed;
}

static Space spaceNamed(StringRef Name) {
  for (Space Where : {Space::Pageable, Space::Pinned, Space::Managed, Space::Device})
    if (describe(Where) == Name)
      return Where;
  return Space::Unknown;
}

/// Unrelated programs in one tree reuse names, so a name is known together with the header that
/// declares it, or else with the folder of the file that does.
std::vector<std::string> Knowledge::keysOf(StringRef Kind, const NamedDecl *D,
                                           bool IsDefinedHere) const {
  const SourceManager &SM = Values.AST.getSourceManager();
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
    Keys.push_back(Name + " in " + llvm::sys::path::parent_path(PathOf(SM.getMainFileID())).str());
  return Keys;
}

std::set<std::string> Knowledge::import(StringRef Kind, const NamedDecl *D, bool IsDefinedHere) {
  std::set<std::string> Found;
  if (!Exchange || !D->isExternallyVisible())
    return Found;
  for (const std::string &Key : keysOf(Kind, D, IsDefinedHere)) {
    Exchange->Wanted.insert(Key);
    if (auto Entry = Exchange->Imported.find(Key); Entry != Exchange->Imported.end())
      Found.insert(Entry->second.begin(), Entry->second.end());
  }
  return Found;
}

void Knowledge::exportFact(StringRef Kind, const NamedDecl *D, bool IsDefinedHere,
                           const std::string &Text) {
  if (Exchange && D->isExternallyVisible())
    for (const std::string &Key : keysOf(Kind, D, IsDefinedHere))
      Exchange->Exported[Key].insert(Text);
}

std::string Knowledge::shortPlace(SourceLocation Where) const {
  PresumedLoc At = Values.AST.getSourceManager().getPresumedLoc(Where);
  return At.isValid()
             ? llvm::formatv("{0}:{1}", llvm::sys::path::filename(At.getFilename()), At.getLine())
                   .str()
             : "";
}

void Knowledge::watch(const ValueDecl *Place) { Places.try_emplace(Place->getCanonicalDecl()); }

void Knowledge::distrust(const ValueDecl *Place) {
  Places[Place->getCanonicalDecl()].Conflicts = true;
}

void Knowledge::noteStore(const ValueDecl *Place, const Value &Stored, const Memory &Pointee) {
  auto Entry = Settled || Stored.isNull() ? Places.end() : Places.find(Place->getCanonicalDecl());
  if (Entry == Places.end())
    return;
  Watched &Seen = Entry->second;
  // Moving the pointer along, or from one object to another, brings in nothing new.
  if (Pointee.Of && Pointee.Of->Symbolic && Pointee.Where == Space::Unknown && Stored.Place &&
      declaresSameEntity(Stored.Place, Place))
    return;
  if (!isCudaMemory(Pointee.Where) || !Pointee.Evidence ||
      Pointee.Evidence->What == Step::Learned ||
      (Seen.Holds && Seen.Holds->Where != Pointee.Where)) {
    Seen.Conflicts = true;
    return;
  }
  std::string Text = llvm::formatv("'{0}' only ever holds {1} memory, allocated here",
                                   Place->getName(), describe(Pointee.Where));
  if (!Seen.Holds)
    Seen.Holds = {Pointee.Where,
                  {Step::Learned, Pointee.Evidence->Where, Place, nullptr, Values.keepText(Text)}};
}

void Knowledge::settleBeliefs() {
  Settled = true;
  for (auto &[Place, Seen] : Places)
    if (const auto *Global = dyn_cast<VarDecl>(Place); Global && Seen.Holds && !Seen.Conflicts)
      exportFact(
          "holds", Global, Global->hasDefinition(),
          (describe(Seen.Holds->Where) + ";" + shortPlace(Seen.Holds->Evidence.Where)).str());
}

std::optional<Knowledge::Belief> Knowledge::beliefAbout(const ValueDecl *Place) {
  const auto *Global = dyn_cast<VarDecl>(Place);
  if (!Settled || (Global && !Global->isFileVarDecl()))
    return std::nullopt;
  auto [Entry, IsNew] = Places.try_emplace(Place->getCanonicalDecl());
  if (IsNew && Global)
    if (std::set<std::string> Found = import("holds", Global, Global->hasDefinition());
        Found.size() == 1) {
      auto [Name, At] = StringRef(*Found.begin()).split(';');
      std::string Text =
          llvm::formatv("'{0}' holds {1} memory, allocated at {2}", Place->getName(), Name, At);
      Entry->second.Holds = {
          spaceNamed(Name),
          {Step::Elsewhere, Place->getLocation(), Place, nullptr, Values.keepText(Text)}};
    }
  return Entry->second.Conflicts ? std::nullopt : Entry->second.Holds;
}

static bool isPointerSlot(const ParmVarDecl *Parameter) {
  QualType Slot = Parameter->getType()->getPointeeType();
  return !Slot.isNull() && Slot->isPointerType() && !Slot.isConstQualified() &&
         !Slot->getPointeeType()->isCharType();
}

bool Knowledge::mayGivePointer(const FunctionDecl *F) {
  return F->getReturnType()->isPointerType() || any_of(F->parameters(), isPointerSlot);
}

void Knowledge::exportSummary(const FunctionDecl *F, const Summary &Does) {
  std::string Text = shortPlace(F->getLocation());
  for (auto [Index, Where] : Does.Gives)
    Text += llvm::formatv(";{0}={1}", Index, describe(Where));
  exportFact("gives", F, /*IsDefinedHere=*/true, Text);
}

const Knowledge::Summary *Knowledge::summaryOf(const FunctionDecl *F) {
  if (!mayGivePointer(F))
    return nullptr;
  auto [Entry, IsNew] = Summaries.try_emplace(F->getCanonicalDecl());
  if (!IsNew)
    return Entry->second ? &*Entry->second : nullptr;

  // Template arguments are left out, so that one name in the settings covers every instantiation.
  std::string Name = plainName(F).str();
  for (const DeclContext *Scope = F->getDeclContext(); Scope && !Options.PointerSources.empty();
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && !Scope->isInlineNamespace() && !plainName(Named).empty())
      Name.insert(0, (plainName(Named) + "::").str());
  Summary Does;
  std::string Source;
  if (auto Listed = Options.PointerSources.find(Name); Listed != Options.PointerSources.end()) {
    const auto *Slot = find_if(F->parameters(), isPointerSlot);
    Does.Gives.push_back(
        {F->getReturnType()->isPointerType() ? Summary::Result : unsigned(Slot - F->param_begin()),
         Listed->second});
    Source = "as the settings say";
  } else if (!F->hasBody() && libraryOf(F) == Library::None) {
    // Two definitions of one name cannot both be the one that is linked.
    if (std::set<std::string> Found = import("gives", F, false); Found.size() == 1) {
      SmallVector<StringRef, 4> Parts(llvm::split(*Found.begin(), ';'));
      for (StringRef Part : drop_begin(Parts))
        if (unsigned Index = 0; llvm::to_integer(Part.split('=').first, Index))
          Does.Gives.push_back({Index, spaceNamed(Part.split('=').second)});
      Source = "as its definition at " + Parts[0].str() + " shows";
    }
  }
  if (Does.Gives.empty())
    return nullptr;
  Does.Explanation = Values.keepText(llvm::formatv("'{0}' gives {1} memory, {2}", plainName(F),
                                                   describe(Does.Gives[0].second), Source)
                                         .str());
  return &Entry->second.emplace(std::move(Does));
}

void Knowledge::noteUnseenCall(const LibraryCall &C, const Path &P) {
  if (!Exchange || !Settled || C.Of != Library::None)
    return;
  auto [Entry, IsNew] = UnseenCalls.try_emplace(
      {C.Site, C.Stack}, UnseenCall{C.Callee, std::vector<std::string>(C.Arguments.size())});
  for (auto [A, Agreed] : zip(C.Arguments, Entry->second.Arguments)) {
    std::string Text;
    Memory Pointee = P.memory(A.Is);
    if (A.Address.isPointer())
      Text = "";
    else if (std::optional<int64_t> Constant = P.constant(A.Is))
      Text = std::to_string(*Constant);
    else if (Pointee.Where == Space::Device ||
             (Pointee.Where == Space::Pageable && !Pointee.Escaped && !Pointee.Of->Symbolic))
      Text = describe(Pointee.Where);
    Agreed = IsNew || Agreed == Text ? Text : "";
  }
}

void Knowledge::exportCalls() {
  for (const auto &[Key, Called] : UnseenCalls)
    for (Space Where : {Space::Device, Space::Pageable})
      if (is_contained(Called.Arguments, describe(Where))) {
        exportFact(("passed " + describe(Where)).str(), Called.Callee, false,
                   llvm::join(Called.Arguments, ";") + "@" + shortPlace(Key.first->getBeginLoc()));
        break;
      }
}

std::vector<SmallVector<Value, 8>> Knowledge::callsFromElsewhere(const FunctionDecl *F,
                                                                 bool UsesCuda) {
  std::vector<SmallVector<Value, 8>> Calls;
  if (F->isInlined() || F->isTemplateInstantiation() ||
      none_of(F->parameters(), [](const ParmVarDecl *P) { return P->getType()->isPointerType(); }))
    return Calls;
  std::set<std::string> Found = import(("passed " + describe(Space::Device)).str(), F, true);
  if (UsesCuda)
    Found.merge(import(("passed " + describe(Space::Pageable)).str(), F, true));

  StringRef Previous;
  for (StringRef Text : Found) {
    auto [Arguments, At] = Text.split('@');
    if (std::exchange(Previous, Arguments) == Arguments || Calls.size() == MaxCallersFromElsewhere)
      continue;
    Values.advance();
    SmallVector<Value, 8> &Passed = Calls.emplace_back();
    SmallVector<StringRef, 8> Each(llvm::split(Arguments, ';'));
    for (auto [Parameter, Argument] : zip(F->parameters(), Each)) {
      Value &V = Passed.emplace_back();
      const Step *Origin = Values.keep(Step{
          Step::Elsewhere, Parameter->getLocation(), Parameter, nullptr,
          Values.keepText(llvm::formatv("the call at {0} passes {1}{2} as '{3}'", At, Argument,
                                        spaceNamed(Argument) == Space::Unknown ? "" : " memory",
                                        Parameter->getName())
                              .str())});
      if (int64_t Number = 0;
          Parameter->getType()->isIntegralOrEnumerationType() && llvm::to_integer(Argument, Number))
        V = Values.number(Number);
      else if (Parameter->getType()->isPointerType() && spaceNamed(Argument) != Space::Unknown)
        V = Values.startOf(Values.object(
            {'x', Values.now(), Passed.size()},
            Object{.Where = spaceNamed(Argument), .Origin = Origin, .Symbolic = true}));
      V.History = Origin;
    }
  }
  return Calls;
}

} // namespace cutidy
