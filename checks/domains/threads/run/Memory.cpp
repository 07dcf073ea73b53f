#include "checks/domains/threads/run/Memory.h"
#include "llvm/ADT/STLExtras.h"

namespace cutidy::threads {

Memory::Memory(BlockState &Block, Barriers &Order, const Setup &Given)
    : Block(Block), Order(Order), Given(Given), Raced(Block, Order), Areas(Setup::FirstBuffer) {
  for (const Region &Buffer : Given.Buffers)
    Areas.push_back({Buffer});
}

void Memory::beginBlock() {
  for (Area &Each : Areas)
    if (Each.Is.Where == Variable::Shared) {
      Each.Cells = {};
      Each.CountedUntil = 0;
    }
  BlockBegan = Block.Clock;
  FirstStray = nullptr;
  UnreadSum.reset();
  Strayed = Wrapped = {};
  WrappedUnder.clear();
  Starts.clear();
  Guarded = 0;
  SharedIsBlurred = false;
}

void Memory::expectLastSumIsRead(Fault Otherwise, uint32_t Since) {
  if (!UnreadSum && LastShared.Clock > Since && LastShared.Rank + 1 == Otherwise.Limit)
    UnreadSum.emplace(std::move(Otherwise), LastShared);
}

void Memory::endBlock() {
  if (!UnreadSum)
    return;
  auto [Found, Sum] = *std::exchange(UnreadSum, std::nullopt);
  const ShadowCell &Cell = Sum.In->Cells.cell(Sum.Offset, Arena);
  if (Sum.In->Cells.BlurredAt > Sum.Clock || Sum.In->ReadAnywhereAt > Sum.Clock || !Cell.Wrote.In ||
      Cell.Wrote.In->Clock != Sum.Clock ||
      llvm::any_of(Cell.Read, [&](const Mark &By) { return By.In && By.In->Clock > Sum.Clock; }))
    return;
  Found.In = Sum.In->Is;
  Found.Offset = Sum.Offset;
  Found.Size = Cell.Wrote.In->Size;
  Block.report(std::move(Found));
}

void Memory::endLaunch() {
  llvm::SmallDenseMap<const clang::VarDecl *, const clang::Stmt *, 2> Overrun;
  Basis OverrunBy = 0;
  llvm::erase_if(Block.Faults, [&](const Fault &Found) {
    // Once the threads' shares of an array overlap, that is the cause of the later races of that
    // store, and of those that rest on its count.
    if (Found.Is == Fault::Race && Found.In.Where == Variable::Shared) {
      if (const clang::Stmt *Store = Overrun.lookup(Found.In.Declared);
          Store && (Found.At.Site == Store || Found.Other.Site == Store ||
                    ((Found.Values | Found.Shape) & OverrunBy)))
        return true;
      if (Found.Overruns) {
        Overrun[Found.In.Declared] = Found.At.Site;
        OverrunBy |= (Found.Values | Found.Shape) & from::Symbols;
      }
    }
    // A block that was not run may have written the cell.
    if (Found.Is == Fault::Uninitialized && Found.In.Buffer)
      return Areas[Setup::FirstBuffer + *Found.In.Buffer].Cells.WasAssigned;
    // What another access reaches for a real item is inside the buffer, as a stencil's halo is.
    if (Found.Is == Fault::PastCount && Found.At.How == Use::Read)
      return llvm::any_of(Areas[Setup::FirstBuffer + *Found.In.Buffer].Reached,
                          [&](const auto &Other) {
                            return Other.first != Found.At.Site && Other.second >= Found.Offset;
                          });
    return Found.Is == Fault::Race &&
           ((Found.MayBeSignal && Block.HasPolled) ||
            (Raced.BlocksMayBeOrdered && Found.At.Block != Found.Other.Block));
  });
}

Datum Memory::addressOf(const Variable &Named) {
  // All the `extern __shared__` arrays begin at one address.
  auto [Entry, IsNew] = Variables.try_emplace(Named.IsDynamic ? nullptr : &Named, Areas.size());
  if (IsNew) {
    Region Made{.Where = Named.Where, .Declared = Named.Declared, .IsDynamic = Named.IsDynamic};
    if (Named.Bytes)
      Made.Bytes = Named.Bytes;
    if (const Datum &Size = Given.SharedBytes;
        Named.IsDynamic && Size.isSingle() && !(Size.From & from::Guess)) {
      Made.Bytes = Size.Same;
      Made.SizeFrom = Size.From;
    }
    Made.IsReadOnly = Named.Where == Variable::Constant;
    Made.UnwrittenFrom = Named.Where == Variable::Shared ? 0 : INT64_MAX;
    Areas.push_back({Made});
    Areas.back().Cells.blur(SharedIsBlurred);
  }
  return Datum::uniform(startOf(Entry->second < FirstLocal ? Entry->second : 1));
}

Local *Memory::localAt(const Datum &Address) {
  const uint64_t Index = regionOf(Address.Same) - FirstLocal;
  return Address.Is == Datum::Uniform && Index < Locals.size() ? &Locals[Index] : nullptr;
}

const Event *Memory::eventOf(const Access &Now) {
  Control Under = Block.Under;
  Under.Shape |= Now.Address.Steer;
  return new (Arena) Event{Block.siteOf(Now.Of),
                           Now.How,
                           Now.Of.Type,
                           Now.Of.has(Node::Volatile),
                           Now.Of.has(Node::Optimistic),
                           Block.Clock,
                           Block.Clock - BlockBegan,
                           Block.Index,
                           Now.Address.From,
                           Now.Stored.From | (Now.Stored.Steer & from::Guess),
                           Under,
                           Now.Of.Number};
}

Datum Memory::accessLocal(Access &Now, Local &Own) {
  const Node &N = Now.Of;
  Region In{.Where = Variable::Private, .Declared = Own.Is->Declared};
  const int64_t Offset = Now.Address.Same - Now.Start;
  const bool IsPlain = Now.Address.isSingle() && !(Now.Address.From & from::Guess) && Offset >= 0 &&
                       Offset + N.Number <= Own.Is->Bytes && Now.By == Block.Active;
  if (!IsPlain) {
    // A local has only the alignment of its type, but compilers give it more.
    if (Own.Is->Bytes && In.Declared && !Block.IsTrial) {
      In.Bytes = Own.Is->Bytes;
      checkPlace(Now, In);
    }
    if (Now.How != Use::Read)
      Own.forget(Block);
    return Datum::opaque(from::Lost);
  }
  const bool IsWhole = N.Type == Scalar::record();
  if (Now.How == Use::Read)
    return IsWhole ? Own.summarize(Block, Offset, N.Number)
                   : Own.read(Block, Offset, N.Number, N.Type);
  Own.write(Block, Offset, N.Number, N.Type,
            Now.How == Use::Write ? Now.Stored : Datum::opaque(from::Lost), IsWhole);
  return Datum::opaque(from::Lost);
}

Lanes Memory::counted(const Access &Now, const Area &In) const {
  const bool Counts = Now.How == Use::Atomic && In.Is.UnwrittenFrom == 0 &&
                      !(Block.Under.all() & (from::Lost | from::Guess));
  return Counts ? Block.Active : Block.Sure;
}

/// What a thread writes, as far as it tells two writes apart.
static std::pair<ShadowCell::Content, int64_t> contentOf(const Datum &Stored, unsigned Rank) {
  if (Stored.isSingle())
    return {ShadowCell::Exact, Stored.Same};
  if (!Stored.Each || Stored.Slack || !Stored.Each->Known.has(Rank))
    return {ShadowCell::Unknown, 0};
  return {Stored.Is == Datum::Varying ? ShadowCell::Exact : ShadowCell::Distinct,
          Stored.Each->At[Rank]};
}

Datum Memory::accessShadow(const Access &Now, Area &In) {
  const Node &N = Now.Of;
  const Datum &Address = Now.Address;
  Lanes By = Now.By;
  // Of threads that all do the same, the first and the last stand for the rest.
  if (Address.Is == Datum::Uniform) {
    const Lanes Sure = Now.By & Block.Sure, &Among = Sure.any() ? Sure : Now.By;
    By = {};
    By.add(Among.first());
    By.add(Among.last());
  }
  // Threads past the end that read the last item, in place of being guarded, throw it away.
  if (Now.How == Use::Read && (Address.From & from::Clamped) && In.Is.Where != Variable::Shared) {
    int64_t Last = INT64_MIN;
    By.forEach([&](unsigned T) { Last = std::max(Last, Address.at(T)); });
    By = By.where([&](unsigned T) {
      return Address.at(T) != Last &&
             !(T && Now.By.has(T - 1) && Address.at(T - 1) == Address.at(T));
    });
  }
  int64_t AnyBits = 0;
  By.forEach([&](unsigned T) { AnyBits |= Address.at(T); });
  const int64_t OldStep = In.Cells.cellBytes();
  const int64_t Count = In.Cells.fit(N.Number, AnyBits & 15), Step = In.Cells.cellBytes();
  In.CountedUntil = Step == OldStep && Now.How != Use::Write ? In.CountedUntil : 0;
  if (Count > MaxCellsOfAccess) {
    if (Now.How != Use::Read)
      In.Cells.blur(Block.Clock);
    return {};
  }

  const Event *Made = eventOf(Now);
  if (Now.How == Use::Write && In.Is.Where == Variable::Shared && Block.Sure == Block.Active)
    LastShared = {&In, Address.at(By.last()) - Now.Start, By.last(), Block.Clock};
  const bool KeepsValues =
      In.Is.Where == Variable::Shared && N.Type != Scalar::record() && !N.has(Node::Volatile);
  const bool Gathers = Now.How == Use::Read && KeepsValues &&
                       (N.Type.Is != Scalar::Float || Address.Is == Datum::Uniform);
  Datum Read = Gathers ? Datum::varying({}, Address.From) : Datum();
  if (Gathers)
    std::fill_n(Read.Each->At.begin(), Block.Width, 0);
  const Flaw *Stored =
      Now.Stored.Flawed && !Now.Stored.Flawed->IsWrap ? Now.Stored.Flawed.get() : nullptr;
  // A record may end in padding, but every byte of a number counts.
  const int64_t LastByte = N.Type == Scalar::record() ? 0 : N.Number - 1;
  Lanes Unwritten, Tainted;
  uint16_t Suspect = 0;
  By.forEach([&](unsigned T) {
    Races::Access Each{
        N, In.Is, {Made, static_cast<uint16_t>(T), Block.Sure.has(T)}, Address.at(T) - Now.Start};
    if (Now.How == Use::Write)
      std::tie(Each.Holds, Each.Value) = contentOf(Now.Stored, T);
    for (int64_t Part = 0; Part < Count; ++Part) {
      ShadowCell &Cell = In.Cells.cell(Each.Offset + Part * Step, Arena);
      const Event *Last = Cell.Wrote.In;
      const bool IsCurrent = Last && Last->Clock > In.Cells.BlurredAt;
      // A count leaves a cell as undefined as it was, so it does not matter where the counts went.
      const bool WasCounted = Each.Offset >= In.CountedFrom && Each.Offset < In.CountedUntil;
      if (!Last && !Part && Each.Offset + LastByte >= In.Is.UnwrittenFrom &&
          (!In.Cells.BlurredAt || WasCounted))
        Unwritten.add(T);
      if (Now.How != Use::Read) {
        Raced.write(Cell, Each);
        Cell.Suspect = Stored && Stored->In.has(T) && Each.By.IsSure ? Stored->Suspect + 1 : 0;
        continue;
      }
      Raced.read(Cell, Each);
      if (IsCurrent && Cell.Suspect && !Part) {
        Tainted.add(T);
        Suspect = Cell.Suspect;
      }
      if (Gathers && !Part && IsCurrent && Cell.Holds == ShadowCell::Exact &&
          Last->Size == N.Number && Last->How == Use::Write && Last->Type == N.Type) {
        Read.Each->Known.add(T);
        Read.Each->At[T] = Cell.Value;
        Read.From |= Last->Stored;
        Read.Steer |= Last->Under.all();
      }
    }
  });
  Block.Work += cost::shadow(Address.Is == Datum::Uniform ? 2 : Block.Width) * Count;
  if (Gathers && Read.Each->Known != By)
    Read = {};
  else if (Gathers && Address.Is == Datum::Uniform)
    Read = Read.simplest(By);
  Read.From |= Read.Is == Datum::Varying ? from::Scrambled : 0;

  auto Everyone = [&](const Lanes &Some) {
    return (Address.Is == Datum::Uniform ? Now.By : Some) & counted(Now, In);
  };
  if (Unwritten.any() && Everyone(Unwritten).any() && Now.How != Use::Write &&
      !N.has(Node::MayReplace)) {
    Fault Found = faultOf(Fault::Uninitialized, Now, In.Is, Everyone(Unwritten).first());
    Found.Cause = In.Is.Declared;
    // What is added into an unwritten cell is lost at once. A plain read may yet be thrown away.
    if (Now.How == Use::Atomic ||
        (N.has(Node::Updates) && (In.Is.Where != Variable::Shared || !In.Cells.Version)))
      Block.report(std::move(Found));
    else
      Read.Flawed = Block.suspect(std::move(Found), Everyone(Unwritten));
  } else if (Tainted.any()) {
    Read.Flawed = new Flaw(Suspect - 1, false, Everyone(Tainted));
  }
  return Read;
}

Datum Memory::accessRegion(Access &Now) {
  const Node &N = Now.Of;
  const Datum &Address = Now.Address;
  const uint64_t Id = regionOf(Now.Start);
  if (Id - FirstLocal < Locals.size())
    return accessLocal(Now, Locals[Id - FirstLocal]);

  Area *In = Id < Areas.size() && Id != 1 ? &Areas[Id] : nullptr;
  const bool IsSingle = Address.isSingle();
  const bool IsZero = Given.Guesses == Guessing::Zero && !(In && In->Cells.Version) &&
                      (N.Type.Is == Scalar::Signed || N.Type.Is == Scalar::Unsigned);
  Datum Read;
  if (!Block.IsTrial) {
    Order.noteAccess();
    const bool IsShared = In && In->Is.Where == Variable::Shared;
    if (const Flaw *Stored = Now.Stored.Flawed.get();
        Stored && !Stored->IsWrap && !IsShared && (Stored->In & Now.By & Block.Sure).any())
      Block.convict(*Stored, N, (Stored->In & Now.By & Block.Sure).first(), Now.How);
    if (!IsShared) {
      Guarded |=
          Block.Under.all() & (Address.From & from::AnyBlock) * (from::guard(0) / from::block(0));
      Raced.BlocksMayBeOrdered |= N.has(Node::Volatile);
    }
    if (In) {
      if (Given.Watched)
        noteExtent(Now, In->Is);
      checkPlace(Now, In->Is);
      const bool IsFollowed = Id && Now.By.any() && !N.has(Node::OnlyPlace) &&
                              (IsShared || !N.has(Node::Volatile)) &&
                              (!In->Is.IsReadOnly || In->Is.UnwrittenFrom != INT64_MAX);
      if (IsFollowed && Address.isExact() && !(Address.From & from::Guess)) {
        checkPickedUpdate(Now, *In);
        Read = accessShadow(Now, *In);
      } else if (IsFollowed) {
        scatter(Now, *In);
      }
      if (Now.How != Use::Read) {
        In->WrittenAt = Block.Clock;
        ++In->Cells.Version;
        In->Cells.WasAssigned |=
            Now.How == Use::Write && !Now.Stored.Flawed && !N.has(Node::Updates);
      }
    }
  }
  if (Read.hasNumbers())
    return Read;
  auto Flawed = std::move(Read.Flawed);
  if (IsSingle && (Now.How == Use::Read || (Now.By.any() && Now.By.first() == Now.By.last()))) {
    const uint64_t Version = In ? In->Cells.Version : 0;
    Read = Block.guess(
        (Address.Same - Now.Start) / std::max<int64_t>(N.Number, 1) + 4 * Id + 5 * Version, N.Type);
    Read.Same = IsZero ? 0 : Read.Same;
  } else {
    Read = Datum::opaque(Now.How == Use::Read ? from::Data : from::Lost);
    Read.Each = Address.Is == Datum::Varying && !Address.Slack && Now.How == Use::Read
                    ? Address.Each
                    : nullptr;
  }
  Read.Flawed = std::move(Flawed);
  return Read;
}

Datum Memory::access(const Node &N, Use How, const Datum &Given, const Datum &Stored) {
  ++Block.Clock;
  const Datum Address = Given.simplest(Block.Active);
  Lanes Left = Address.among(Block.Active);
  const bool AllAreKnown = Left == Block.Active;
  // A pointer that was loaded from memory leads to global memory, but one that was lost may not.
  if (!AllAreKnown && How != Use::Read) {
    for (Area &Each : Areas)
      Each.Cells.WasAssigned = true;
    if (Address.From & from::Lost)
      blurAll();
  }
  while (Left.any()) {
    const uint64_t Id = regionOf(Address.at(Left.first()));
    Access Now{N, How, Address, Stored, Left, startOf(Id)};
    if (Address.Is == Datum::Varying) {
      Now.By = Left.where([&](unsigned T) { return regionOf(Address.at(T)) == Id; });
      Block.Work += 2 * cost::row(Block.Width);
    }
    const bool IsAll = AllAreKnown && Now.By == Block.Active;
    Left -= Now.By;
    Datum Read = accessRegion(Now);
    if (IsAll)
      return Read;
  }
  return Datum::opaque(from::Data | (Address.From & from::Lost));
}

void Memory::copy(const Node &N, const Datum &To, const Datum &From) {
  Local *Into = localAt(To);
  const Local *Source = localAt(From);
  auto OffsetOf = [](const Datum &Address) {
    return Address.Same - startOf(regionOf(Address.Same));
  };
  auto Holds = [&](const Local *Own, const Datum &Address) {
    return Own && Address.isSingle() && !(Address.From & from::Guess) && OffsetOf(Address) >= 0 &&
           OffsetOf(Address) + N.Number <= Own->Is->Bytes;
  };
  ++Block.Clock;
  if (Holds(Into, To) && Holds(Source, From))
    Into->copyFrom(Block, OffsetOf(To), *Source, OffsetOf(From), N.Number);
  else
    store(N, To, load(N, From));
}

void Memory::mayWrite(const Datum &Given, int64_t Size) {
  ++Block.Clock;
  const Datum Address = Given.simplest(Block.Active);
  const Lanes Known = Address.among(Block.Active);
  if (!Known.any())
    return Address.From & from::Lost ? blurAll() : void();
  const uint64_t Id = regionOf(Address.at(Known.first()));
  if (Id - FirstLocal < Locals.size() && Address.isSingle() && Size) {
    Locals[Id - FirstLocal].forget(Block, Address.Same - startOf(Id), Size);
  } else if (Id - FirstLocal < Locals.size()) {
    Locals[Id - FirstLocal].forget(Block);
  } else if (Id < Areas.size()) {
    Shadow &Cells = Areas[Id].Cells;
    Cells.blur(Block.Clock);
    Cells.WasAssigned = true;
    ++Cells.Version;
    Areas[Id].CountedUntil = 0;
  }
}

void Memory::blurShared() {
  for (Area &Each : Areas)
    if (Each.Is.Where == Variable::Shared) {
      Each.Cells.blur(++Block.Clock);
      ++Each.Cells.Version;
    }
  SharedIsBlurred = true;
}

void Memory::blurAll() {
  blurShared();
  for (Local &Each : Locals)
    if (Each.WrittenAt)
      Each.forget(Block);
}

void Memory::blurWritesSince(uint32_t Clock) {
  for (Local &Each : Locals)
    if (Each.WrittenAt > Clock)
      Each.forget(Block);
  for (Area &Each : Areas)
    if (Each.WrittenAt > Clock && Each.Is.Where != Variable::Shared)
      Each.Cells.blur(++Block.Clock);
  blurShared();
}

} // namespace cutidy::threads
