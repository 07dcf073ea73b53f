// A new key needs a member in Model.h, a line in the table below, and a row in docs/models.md.

#include "checks/models/EntryReader.h"
#include "checks/models/Frameworks.h"
#include "checks/models/Intrinsic.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy {

using Node = YamlReader::Node;
constexpr Field::Need Required = Field::Required;

static void read(YamlValue From, Model::Side &Into) {
  using enum Model::Side;
  readWord(From, Into,
           {{"device", Device},
            {"host", Host},
            {"direct", Direct},
            {"dispatched", Dispatched},
            {"none", Nowhere}});
}

static void read(YamlValue From, Model::Overlap &Into) {
  using enum Model::Overlap;
  readWord(From, Into,
           {{"all", Forbidden},
            {"writes", OnlyReads},
            {"unless-equal", OnlyEqual},
            {"starts", NotEqual},
            {"none", Allowed}});
}

static void read(YamlValue From, Model::Visit &Into) {
  readFields(From, {{"first", Into.First}, {"until", Into.Until, Required}, {"calls", Into.Calls}});
}

static void read(YamlValue From, Model::Callback &Into) {
  readFields(From, {{"function", Into.Function, Required}, {"data", Into.Data}});
}

static void read(YamlValue From, Model::BlockSuggestion &Into) {
  readFields(
      From,
      {{"kernel", Into.Kernel, Required}, {"into", Into.Into, Required}, {"limit", Into.Limit}});
}

static void read(YamlValue From, Model::ScalarPointers &Into) {
  readFields(From, {{"pointers", Into.Pointers, Required}, {"on_device", Into.OnDevice, Required}});
}

static void read(YamlValue From, Model::SegmentOffsets &Into) {
  readFields(From, {{"begins", Into.Begins, Required}, {"ends", Into.Ends, Required}});
}

static void read(YamlValue From, Model::Storage &Into) {
  readFields(From, {{"pointer", Into.Pointer, Required}, {"bytes", Into.Bytes, Required}});
}

static void read(YamlValue From, Model::Growth &Into) {
  if (!isNone(From))
    readFields(From, {{"items", Into.Items}, {"tiles", Into.Tiles}});
}

static void read(YamlValue From, Model::Ordering::Purpose &Into) {
  using enum Model::Ordering::Purpose;
  readWord(From, Into, {{"sort", Sort}, {"merge", Merge}, {"extremum", Extremum}});
}

static void read(YamlValue From, Model::Ordering &Into) {
  readFields(From, {{"keys", Into.Keys, Required}, {"by", Into.By}, {"as", Into.To}});
}

static void read(YamlValue From, Model::BitRange &Into) {
  readFields(From, {{"begin", Into.Begin, Required}, {"end", Into.End, Required}});
}

static void read(YamlValue From, Model::Replacement &Into) {
  readFields(From, {{"function", Into.Function, Required}, {"descending", Into.Descending}});
}

static void read(YamlValue From, Model::Accumulation &Into) {
  readFields(From, {{"init", Into.Init},
                    {"items", Into.Items, Required},
                    {"factors", Into.Factors},
                    {"transform", Into.Transform},
                    {"combine", Into.Combine},
                    {"into", Into.Into}});
}

static void read(YamlValue From, Space &Into) {
  using enum Space;
  readWord(From, Into,
           {{"device", Device},
            {"pinned", Pinned},
            {"managed", Managed},
            {"device-accessible", DeviceAccessible},
            {"pageable", Pageable}});
}

static void read(YamlValue From, Model::Allocation &Into) {
  readFields(From, {{"into", Into.Into, Required},
                    {"bytes", Into.Bytes},
                    {"space", Into.Where, Required},
                    {"freed_by", Into.FreedBy},
                    {"pitch", Into.Pitch},
                    {"rows", Into.Rows},
                    {"row_bytes", Into.RowBytes}});
}

static void read(YamlValue From, Model::Release &Into) {
  readFields(From, {{"pointer", Into.Pointer, Required}, {"like", Into.Like}});
}

static void read(YamlValue From, Model::Transfer &Into) {
  readFields(From, {{"to", Into.To},
                    {"from", Into.From},
                    {"bytes", Into.Bytes},
                    {"direction", Into.Direction},
                    {"offset", Into.Offset},
                    {"byte", Into.Byte},
                    {"width", Into.Width},
                    {"height", Into.Height},
                    {"to_pitch", Into.ToPitch},
                    {"from_pitch", Into.FromPitch},
                    {"depth", Into.Depth},
                    {"to_rows", Into.ToRows},
                    {"from_rows", Into.FromRows},
                    {"to_offset", Into.ToOffset},
                    {"from_offset", Into.FromOffset}});
  if (!Into.Bytes.Member.empty())
    From.fail("the 'bytes' of 'copies' are a whole argument, not a member");
}

static void read(YamlValue From, std::vector<Model::Precondition> &Into) {
  if (!isNone(From))
    From.In.forEachItem(From.Is, [&](Node *Item) {
      Model::Precondition &Added = Into.emplace_back();
      readFields({From.In, From.Key, Item},
                 {{"condition", Added.Condition, Required}, {"because", Added.Because}});
    });
}

static void read(YamlValue From, Model::NewStream &Into) {
  readFields(From, {{"into", Into.Into, Required}, {"non_blocking", Into.NonBlocking}});
}

static void read(YamlValue From, Model::Instantiation &Into) {
  readFields(From, {{"graph", Into.Graph, Required}, {"into", Into.Into, Required}});
}

static void read(YamlValue From, Model::Mapping &Into) {
  readFields(From, {{"pointer", Into.Pointer, Required}, {"into", Into.Into, Required}});
}

static void read(YamlValue From, Model::KernelLaunch &Into) {
  readFields(From, {{"kernel", Into.Kernel, Required},
                    {"grid", Into.Grid, Required},
                    {"block", Into.Block, Required},
                    {"shared", Into.Shared},
                    {"arguments", Into.Arguments, Required}});
}

static void read(YamlValue From, Model::SharedLimit &Into) {
  readFields(
      From,
      {{"kernel", Into.Kernel, Required}, {"bytes", Into.Bytes, Required}, {"when", Into.When}});
}

static void read(YamlValue From, Model::Wait &Into) {
  using enum Model::Wait;
  readWord(From, Into,
           {{"nothing", Nothing},
            {"stream", Stream},
            {"event", Event},
            {"device", Device},
            {"policy", Policy},
            {"like-memcpy", LikeMemcpy},
            {"like-memcpy-async", LikeMemcpyAsync},
            {"unknown", Unknown}});
}

static void read(YamlValue From, Model::Outcome &Into) {
  using enum Model::Outcome;
  readWord(From, Into,
           {{"error", Error},
            {"advisory", Advisory},
            {"ignorable", Ignorable},
            {"poll", Poll},
            {"none", None}});
}

static void read(YamlValue From, Intrinsic &Into) {
  using enum Intrinsic;
  readWord(From, Into,
           {{"none", None},
            {"minimum", Minimum},
            {"maximum", Maximum},
            {"product", Product},
            {"magnitude", Magnitude},
            {"count-bits", CountBits},
            {"lowest-bit", LowestBit},
            {"leading-zeros", LeadingZeros},
            {"ceiling", Ceiling},
            {"floor", Floor},
            {"group-rank", GroupRank},
            {"group-size", GroupSize},
            {"tile-rank", TileRank},
            {"tile-count", TileCount},
            {"thread-index", ThreadIndex},
            {"block-index", BlockIndex},
            {"block-size", BlockSize},
            {"barrier", Barrier},
            {"warp-barrier", WarpBarrier},
            {"shuffle", Shuffle},
            {"shuffle-up", ShuffleUp},
            {"shuffle-down", ShuffleDown},
            {"shuffle-xor", ShuffleXor},
            {"ballot", Ballot},
            {"all", All},
            {"any", Any},
            {"warp-combine", WarpCombine},
            {"collective", Collective},
            {"scan", Scan},
            {"transfer", Transfer},
            {"atomic", Atomic},
            {"improving-atomic", ImprovingAtomic},
            {"optimistic-atomic", OptimisticAtomic},
            {"load", Load},
            {"store", Store},
            {"members", Members},
            {"first", First},
            {"assumes", Assumes},
            {"stop", Stop},
            {"fence", Fence},
            {"may-wait", MayWait},
            {"nothing", Nothing}});
}

namespace {

struct Key {
  StringLiteral Name;
  void (*Read)(YamlValue From, Model &Into);
  void (*Copy)(const Model &From, Model &Into);
};

template <auto Member> constexpr Key key(StringLiteral Name) {
  return {Name, [](YamlValue From, Model &Into) { read(From, Into.*Member); },
          [](const Model &From, Model &Into) { Into.*Member = From.*Member; }};
}

constexpr Key Schema[] = {
    key<&Model::Runs>("runs"),
    key<&Model::RunsIf>("runs_if"),
    key<&Model::Reads>("reads"),
    key<&Model::Writes>("writes"),
    key<&Model::Updates>("updates"),
    key<&Model::ItemBytes>("item_bytes"),
    key<&Model::Uses>("uses"),
    key<&Model::TakesEach>("takes_each"),
    key<&Model::Calls>("calls"),
    key<&Model::MayOverlap>("disjoint"),
    key<&Model::DisjointAmong>("disjoint_among"),
    key<&Model::Scalars>("scalars"),
    key<&Model::Segments>("segments"),
    key<&Model::Transfers>("transfers"),
    key<&Model::Scratch>("scratch"),
    key<&Model::ScratchFor>("scratch_for"),
    key<&Model::Orders>("orders"),
    key<&Model::Bits>("bits"),
    key<&Model::Runtime>("runtime"),
    key<&Model::Accumulates>("accumulates"),
    key<&Model::Requires>("requires"),
    key<&Model::Allocates>("allocates"),
    key<&Model::Frees>("frees"),
    key<&Model::Copies>("copies"),
    key<&Model::Symbol>("symbol"),
    key<&Model::Registers>("registers"),
    key<&Model::Unregisters>("unregisters"),
    key<&Model::NeedsReach>("needs_reach"),
    key<&Model::Probes>("probes"),
    key<&Model::Maps>("maps"),
    key<&Model::Sets>("sets"),
    key<&Model::Launches>("launches"),
    key<&Model::AllowsShared>("allows_shared"),
    key<&Model::SuggestsBlock>("suggests_block"),
    key<&Model::Stream>("stream"),
    key<&Model::Waits>("waits"),
    key<&Model::Source>("source"),
    key<&Model::Event>("event"),
    key<&Model::Records>("records"),
    key<&Model::Awaits>("awaits"),
    key<&Model::NeedsDone>("needs_done"),
    key<&Model::Serializes>("serializes"),
    key<&Model::CallsBack>("calls_back"),
    key<&Model::CreatesStream>("creates_stream"),
    key<&Model::CreatesHandle>("creates_handle"),
    key<&Model::CreatesEvent>("creates_event"),
    key<&Model::WrapsStream>("wraps_stream"),
    key<&Model::Destroys>("destroys"),
    key<&Model::BeginsCapture>("begins_capture"),
    key<&Model::RelaxesCapture>("relaxes_capture"),
    key<&Model::UnsafeInCapture>("unsafe_in_capture"),
    key<&Model::EndsCapture>("ends_capture"),
    key<&Model::Instantiates>("instantiates"),
    key<&Model::LaunchesGraph>("launches_graph"),
    key<&Model::SetsDevice>("sets_device"),
    key<&Model::GetsDevice>("gets_device"),
    key<&Model::ResetsDevice>("resets_device"),
    key<&Model::EnablesPeer>("enables_peer"),
    key<&Model::Status>("status"),
    key<&Model::ReadsLastError>("reads_last_error"),
    key<&Model::ReturnsStatus>("returns_status"),
    key<&Model::ChecksStatus>("checks_status"),
    key<&Model::Tensor>("tensor"),
    key<&Model::Buffer>("buffer"),
    key<&Model::InKernel>("in_kernel"),
    key<&Model::ReadsInput>("reads_input"),
};

bool isQualifiedName(StringRef Name, bool MayBePattern) {
  return all_of(split(Name, "::"), [&](StringRef Part) {
    return !Part.empty() && !isDigit(Part.front()) && all_of(Part, [&](char C) {
      return isAlnum(C) || C == '_' || (MayBePattern && C == '*');
    });
  });
}

/// An entry's keys come in any order, so which kind it is shows only at its end.
class EntryBuilder {
public:
  explicit EntryBuilder(EntryReader &In) : In(In) { In.Mentioned.clear(); }

  void readKey(Node *At, StringRef Name, Node *Value) {
    YamlValue From{In, At, Value};
    const Field OfLibrary[] = {{"library", Library.Name},
                               {"namespace", Library.Namespace},
                               {"prefixes", Library.Prefixes}};
    const Field *Place = find_if(OfLibrary, [&](const Field &F) { return F.Key == Name; });
    if (Place != std::end(OfLibrary)) {
      LibraryKey = LibraryKey ? LibraryKey : At;
      return Place->Read(From);
    }
    if (Name == "version") {
      if (std::string Version = In.scalar(Value); Version != "1")
        In.fail(At, "this cutidy reads models of version 1, not '" + Version + "'");
      return;
    }
    FunctionKey = FunctionKey ? FunctionKey : At;
    if (Name == "function")
      return In.forEachItem(Value, [&](Node *Item) { readFunction({In, At, Item}); });
    if (Name == "overload")
      return readFields(From, {{"with", Function.Overload.With},
                               {"without", Function.Overload.Without},
                               {"iterators", Function.Overload.Iterators}});
    const Key *Found = find_if(Schema, [&](const Key &K) { return K.Name == Name; });
    if (Found == std::end(Schema)) {
      std::vector<StringRef> Known{"function", "overload", "version"};
      append_range(Known, modelKeys());
      append_range(Known, map_range(OfLibrary, [](const Field &F) { return F.Key; }));
      return In.failUnknown(At, "key", Name, Known);
    }
    Function.Keys.push_back(Found - Schema);
    Found->Read(From, Function.Says);
  }

  void finish(StringRef File, ModelFile &Into) {
    if (FunctionKey && Function.Functions.empty()) {
      In.fail(FunctionKey, "this entry needs 'function', with the name of what it describes");
    } else if (FunctionKey && LibraryKey) {
      In.fail(LibraryKey, "'" + In.scalar(LibraryKey) + "' needs an entry with no 'function'");
    } else if (FunctionKey) {
      Function.File = File;
      Function.Parameters = std::move(In.Mentioned);
      Into.Functions.push_back(std::move(Function));
    } else if (LibraryKey) {
      if (Library.Name.empty() || (Library.Namespace.empty() && Library.Prefixes.empty()))
        In.fail(LibraryKey, "a library needs 'library', and 'namespace' or 'prefixes'");
      else if (!Library.Namespace.empty() &&
               (StringRef(Library.Namespace).contains(':') ||
                !isQualifiedName(Library.Namespace, /*MayBePattern=*/false)))
        In.fail(LibraryKey, "'namespace' is the name of one outermost namespace");
      Into.Libraries.push_back(std::move(Library));
    }
  }

private:
  void readFunction(YamlValue From) {
    std::string Written;
    read(From, Written);
    StringRef Name = Written;
    Name.consume_front("::");
    if (!isQualifiedName(Name, /*MayBePattern=*/true))
      From.fail("'" + Written + "' is not a function's name; leave out parameters and <...>");
    auto [Line, Column] = In.lineAndColumn(From.Is);
    Function.Functions.push_back({Name.str(), Line, Column});
  }

  EntryReader &In;
  FunctionEntry Function;
  LibraryEntry Library;
  Node *FunctionKey = nullptr, *LibraryKey = nullptr; ///< The first of each kind.
};

} // namespace

std::vector<StringRef> modelKeys() {
  auto Names = map_range(Schema, [](const Key &K) -> StringRef { return K.Name; });
  return {Names.begin(), Names.end()};
}

void FunctionEntry::layOver(Model &Earlier) const {
  for (uint8_t Index : Keys)
    Schema[Index].Copy(Says, Earlier);
}

bool FunctionEntry::gives(StringRef Key) const {
  return any_of(Keys, [&](uint8_t Index) { return Schema[Index].Name == Key; });
}

Expected<ModelFile> parseModels(StringRef Text, StringRef Name) {
  EntryReader In(Text, Name);
  ModelFile Result;
  Error Mistake = In.forEachDocument([&](Node *Root) {
    In.forEachItem(Root, [&](Node *Item) {
      EntryBuilder Entry(In);
      In.forEachEntry(Item,
                      [&](Node *At, StringRef Key, Node *Value) { Entry.readKey(At, Key, Value); });
      Entry.finish(Name, Result);
    });
  });
  if (Mistake)
    return Mistake;
  return Result;
}

} // namespace cutidy
