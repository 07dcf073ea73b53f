#include "tool/parse/headers/Layers.h"
#include "tool/cache/Record.h"
#include "tool/core/Heap.h"
#include "tool/parse/LintUnit.h"
#include "tool/parse/headers/Precompile.h"

using namespace clang;
using llvm::BitVector;

namespace cutidy {
namespace {

// In bytes of source, of which Clang parses a megabyte in about 50 ms.
constexpr size_t WorthALayer = 300'000;
constexpr size_t SlowEvenOnce = 3'000'000;
constexpr size_t MostLayers = 8, MostWishes = 64;
constexpr size_t LeastHeapPerSourceByte = 10;

/// Describes a layer together with those under it.
struct Layer {
  std::string Header; ///< The digest of its bytes. Empty if it could not be built.
  std::string Recipe;
  std::vector<uint64_t> Signatures;
  std::map<uint64_t, uint64_t> Searches;
};

void fields(auto &Visit, Layer &Value) {
  Visit("header", Value.Header);
  Visit("recipe", Value.Recipe);
  Visit("signatures", Value.Signatures);
  Visit("searches", Value.Searches);
}

using Roots = std::vector<const Root *>;
using Wish = std::set<uint64_t>; ///< The signatures of the roots that some unit had left over.

class Stacker {
public:
  Stacker(const IncludeScan &Scan, const CompilerInvocation &Invocation, IncludeScanner &Scanner,
          UnitFiles &Files, const DiskCache &Cache, bool Eager)
      : Scan(Scan), Invocation(Invocation), Scanner(Scanner), Files(Files), Cache(Cache),
        Eager(Eager), Ground(dialectOf(Invocation) + HeaderCacheVersion.str()),
        Precompiled(Scan.Files.size()) {
    for (auto [Index, File] : llvm::enumerate(Scan.Files))
      if (File.Movable)
        FileBySignature[File.Signature] = Index;
    for (const Root &Each : Scan.Roots) {
      BitVector &Reach = Reaches.emplace_back(Scan.Files.size());
      if (!Each.Recipe.empty() && Scan.Files[Each.File].Guarded && reach(Each.File, Reach))
        Candidates.push_back(&Each);
    }
  }

  LayerStack run() {
    // Whoever holds the lock may be building what this unit wants, so look again once it is free.
    for (climb(); Stack.size() < MostLayers;) {
      Roots Next = chooseNext();
      if (Next.empty())
        break;
      size_t Height = Stack.size();
      Cache.exclusively({"locks", digest(top() + record::encode(wishFor(Next)))}, [&] {
        climb();
        if (Stack.size() == Height && !build(Next))
          llvm::erase_if(Candidates, [&](const Root *R) { return llvm::is_contained(Next, R); });
      });
      climb();
    }
    LayerStack Result{{}, Precompiled};
    Result.Complete = Stack.size() >= MostLayers || weigh(leftOver()) < WorthALayer;
    for (const Layer &Each : Stack)
      Result.Headers.push_back(Each.Header);
    return Result;
  }

private:
  /// False if it comes to a file that must stay in its place.
  bool reach(unsigned File, BitVector &Reached) const {
    if (Reached[File])
      return true;
    Reached.set(File);
    return Scan.Files[File].Movable &&
           llvm::all_of(Scan.Files[File].Includes, [&](unsigned I) { return reach(I, Reached); });
  }

  /// The bytes of source that these roots read, other than those of the files in `Spared`.
  size_t weigh(const Roots &Chosen, const BitVector &Spared) const {
    BitVector Reached(Scan.Files.size());
    for (const Root *Each : Chosen)
      Reached |= Reaches[Each - Scan.Roots.data()];
    return bytesOf(Reached.reset(Spared));
  }
  size_t weigh(const Roots &Chosen) const { return weigh(Chosen, Precompiled); }

  size_t addedBy(const Layer &Fitting) const {
    return bytesOf(filesOf(Fitting).reset(Precompiled));
  }

  size_t bytesOf(const BitVector &Some) const {
    size_t Bytes = 0;
    for (unsigned File : Some.set_bits())
      Bytes += Scan.Files[File].Bytes;
    return Bytes;
  }

  BitVector filesOf(const Layer &Fitting) const {
    BitVector Held(Scan.Files.size());
    for (uint64_t Signature : Fitting.Signatures)
      Held.set(FileBySignature.at(Signature));
    return Held;
  }

  Roots leftOver(llvm::function_ref<bool(const Root &)> Wanted = nullptr) const {
    Roots Left;
    for (const Root *Each : Candidates)
      if (!Precompiled[Each->File] && (!Wanted || Wanted(*Each)))
        Left.push_back(Each);
    return Left;
  }

  Roots forcedLeftOver() const {
    return leftOver([](const Root &R) { return R.Forced; });
  }

  uint64_t signatureOf(const Root &Each) const { return Scan.Files[Each.File].Signature; }

  Wish wishFor(const Roots &Chosen) const {
    Wish Signatures;
    for (const Root *Each : Chosen)
      Signatures.insert(signatureOf(*Each));
    return Signatures;
  }

  std::string top() const { return Stack.empty() ? Ground : Stack.back().Header; }

  /// The bytes of source that the layer would spare this unit; nothing if it would change them.
  std::optional<size_t> fit(const Layer &Candidate) const {
    size_t Bytes = 0;
    for (uint64_t Signature : Candidate.Signatures) {
      auto File = FileBySignature.find(Signature);
      if (File == FileBySignature.end())
        return std::nullopt;
      Bytes += Scan.Files[File->second].Bytes;
    }
    for (auto [Search, Found] : Candidate.Searches)
      if (auto Own = Scan.Searches.find(Search); Own != Scan.Searches.end() && Own->second != Found)
        return std::nullopt;
    return Bytes;
  }

  struct Path {
    std::vector<std::pair<DiskCache::Key, Layer>> Steps; ///< Top first.
    size_t Bytes = 0;
  };

  Path bestPathFrom(const std::string &Under, size_t Room) const {
    Path Best;
    std::string Group = "layers/" + Under;
    for (const std::string &Name : Room ? Cache.names(Group) : std::vector<std::string>()) {
      // A name starts with the signature of one of the layer's roots, which rules most out unread.
      uint64_t Signature = 0;
      if (!to_integer(StringRef(Name).split('-').first, Signature, 16) ||
          !FileBySignature.contains(Signature))
        continue;
      std::optional<Layer> Stored = load<Layer>({Group, Name});
      std::optional<size_t> Bytes = Stored ? fit(*Stored) : std::nullopt;
      if (!Bytes || Stored->Header.empty() || Lost.contains(Stored->Header))
        continue;
      Path Through = bestPathFrom(Stored->Header, Room - 1);
      Through.Bytes = std::max(Through.Bytes, *Bytes);
      Through.Steps.emplace_back(DiskCache::Key{Group, Name}, std::move(*Stored));
      if (Through.Bytes > Best.Bytes)
        Best = std::move(Through);
    }
    return Best;
  }

  /// Stacks the stored layers that spare this unit the most.
  void climb() {
    Path Best = bestPathFrom(top(), MostLayers - Stack.size());
    if (Best.Steps.empty())
      return;
    // A large library that is still to be precompiled serves more units if no small layer is under
    // it.
    const BitVector Spared = filesOf(Best.Steps.front().second);
    const bool OnlyLarge = !Eager && llvm::any_of(Candidates, [&](const Root *R) {
      return weigh({R}, Spared) >= SlowEvenOnce;
    });
    for (auto &[Key, Step] : llvm::reverse(Best.Steps)) {
      if (OnlyLarge && weigh(forcedLeftOver()) < WorthALayer && addedBy(Step) < SlowEvenOnce)
        return;
      if (!mountLayer(Step.Header, Files, Cache)) {
        Lost.insert(Step.Header);
        Cache.remove(Key);
        return climb();
      }
      push(std::move(Step));
    }
  }

  void push(Layer Added) {
    Precompiled |= filesOf(Added);
    Stack.push_back(std::move(Added));
  }

  /// The left-over roots that would spare this unit and earlier ones the most, all told.
  Roots mostWishedFor() const {
    std::string Group = "wishes/" + top();
    std::vector<std::string> Names = Cache.names(Group);
    std::vector<Wish> Wishes;
    std::string OwnName = digest(Invocation.getFrontendOpts().Inputs.front().getFile());
    for (const std::string &Name : ArrayRef(Names).take_front(MostWishes))
      if (std::optional<Wish> Stored = load<Wish>({Group, Name}))
        Wishes.push_back(std::move(*Stored));
    Cache.put({Group, OwnName}, pack(record::encode(wishFor(leftOver()))));

    Roots Best;
    size_t BestSaving = 0;
    for (const Wish &Earlier : Wishes) {
      Roots Shared = leftOver([&](const Root &R) { return Earlier.contains(signatureOf(R)); });
      Wish Own = wishFor(Shared);
      size_t Bytes = weigh(Shared);
      size_t Served = 1 + llvm::count_if(Wishes, [&](const Wish &W) { return includes(W, Own); });
      if (Bytes >= WorthALayer && Bytes * Served > BestSaving) {
        Best = Shared;
        BestSaving = Bytes * Served;
      }
    }
    return Best;
  }

  /// The headers of a library such as Thrust each read most of it. The lightest of them is the one
  /// that other units are likeliest to read in full too, directly or not.
  const Root *coreOfLargest(Roots Heavy) const {
    auto IsLighter = [&](const Root *A, const Root *B) { return weigh({A}) < weigh({B}); };
    const size_t Most = weigh({*llvm::max_element(Heavy, IsLighter)});
    llvm::erase_if(Heavy, [&](const Root *R) { return 3 * weigh({R}) < 2 * Most; });
    return *llvm::min_element(Heavy, IsLighter);
  }

  /// What more units will share goes lower in the stack.
  Roots chooseNext() const {
    if (Roots Forced = forcedLeftOver(); weigh(Forced) >= WorthALayer)
      return Forced;
    Roots Left = leftOver();
    if (weigh(Left) < WorthALayer)
      return {};
    Roots Heavy = leftOver([&](const Root &R) { return weigh({&R}) >= SlowEvenOnce; });
    if (!Eager && !Heavy.empty())
      return {coreOfLargest(Heavy)};
    if (Roots Shared = mostWishedFor(); !Shared.empty())
      return Shared;
    return !Heavy.empty() ? Heavy : Eager ? Left : Roots();
  }

  /// If the recipe is just how the unit itself begins, the number of files that it reads.
  std::optional<size_t> filesInOpening(StringRef Recipe) const {
    for (auto [Index, Each] : llvm::enumerate(Scan.Roots)) {
      size_t After =
          Index + 1 < Scan.Roots.size() ? Scan.Roots[Index + 1].FilesBefore : Scan.Files.size();
      bool DoesNothing = After == Each.FilesBefore && Each.Changes.empty();
      if ((Each.Recipe.empty() || !Recipe.consume_front(Each.Recipe)) && !DoesNothing)
        break;
      if (Recipe.empty())
        return After;
    }
    return std::nullopt;
  }

  /// Finds what the layer's recipe reads. False if that includes a project file.
  bool describe(Layer &Added) const {
    std::optional<size_t> Opening = filesInOpening(Added.Recipe);
    IncludeScan Own;
    if (!Opening)
      Own = Scanner.scan(invocationForRecipe(Invocation, Added.Recipe));
    for (const SystemFile &File :
         Opening ? ArrayRef(Scan.Files).take_front(*Opening) : ArrayRef(Own.Files)) {
      if (!FileBySignature.contains(File.Signature))
        trace(File.Path + " would be read in another way in a layer");
      Added.Signatures.push_back(File.Signature);
    }
    Added.Searches = Opening ? Scan.Searches : Own.Searches;
    return Own.ProjectFiles.empty();
  }

  bool build(const Roots &Chosen) {
    std::string Recipe;
    for (const Root *Each : Chosen)
      Recipe += Each->Recipe;
    Layer Added{"", (Stack.empty() ? "" : Stack.back().Recipe) + Recipe};
    std::string First = Scan.Files[Chosen.front()->File].Path;
    if (!describe(Added) || !fit(Added) ||
        !llvm::is_contained(Added.Signatures, signatureOf(*Chosen.back()))) {
      trace("cannot precompile from " + First + " on: they depend on their place");
      return false;
    }

    DiskCache::Key Key{"layers/" + top(), llvm::utohexstr(signatureOf(*Chosen.back())) + "-" +
                                              digest(record::encode(Added))};
    if (std::optional<Layer> Tried = load<Layer>(Key); Tried && Tried->Header.empty())
      return false;
    CompilerInvocation Building = invocationForRecipe(Invocation, Recipe);
    if (!Stack.empty())
      startFrom(top(), Building);
    // A unit that is linted alone leaves the other cores idle.
    std::jthread Ahead =
        Eager ? fetchHeapAhead(weigh(Chosen) * LeastHeapPerSourceByte) : std::jthread();
    if (std::unique_ptr<llvm::MemoryBuffer> Header = precompile(Building, Files)) {
      trace("precompiled " + Twine(weigh(Chosen) >> 10) + " KiB of headers, from " + First + " on");
      Added.Header = storeLayer(std::move(Header), Files, Cache);
    }
    Cache.put(Key, pack(record::encode(Added)));
    Cache.trim();
    if (Added.Header.empty())
      return false;
    push(std::move(Added));
    return true;
  }

  template <typename T> std::optional<T> load(const DiskCache::Key &Key) const {
    std::optional<DiskCache::Entry> Stored = Cache.get(Key);
    return Stored ? record::decode<T>(unpack(Stored->Bytes)) : std::nullopt;
  }

  static bool includes(const Wish &All, const Wish &Some) { return llvm::includes(All, Some); }

  const IncludeScan &Scan;
  const CompilerInvocation &Invocation;
  IncludeScanner &Scanner;
  UnitFiles &Files;
  const DiskCache &Cache;
  const bool Eager;
  const std::string Ground; ///< What the lowest layers stand on.

  std::unordered_map<uint64_t, unsigned> FileBySignature;
  std::vector<BitVector> Reaches; ///< For each root.
  Roots Candidates;

  std::vector<Layer> Stack;
  BitVector Precompiled;
  std::set<std::string> Lost;
};

} // namespace

bool mountLayer(const std::string &Header, UnitFiles &Files, const DiskCache &Cache) {
  if (isMounted(Header, Files))
    return true;
  std::optional<DiskCache::Entry> Stored = Cache.get({"headers", Header});
  if (Stored)
    mountPrecompiled(Header, std::move(*Stored), Files);
  return Stored.has_value();
}

std::string storeLayer(std::unique_ptr<llvm::MemoryBuffer> Header, UnitFiles &Files,
                       const DiskCache &Cache) {
  const StringRef Bytes = Header->getBuffer();
  std::string Name = digest(Bytes);
  Cache.put({"headers", Name}, Bytes);
  mountPrecompiled(Name, {std::move(Header), Bytes}, Files);
  return Name;
}

LayerStack stackLayers(const IncludeScan &Scan, const CompilerInvocation &Invocation,
                       IncludeScanner &Scanner, UnitFiles &Files, const DiskCache &Cache,
                       bool Eager) {
  return Stacker(Scan, Invocation, Scanner, Files, Cache, Eager).run();
}

} // namespace cutidy
