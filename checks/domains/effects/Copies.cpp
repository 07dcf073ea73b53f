// cudaMemcpy, cudaMemset and their kin.

#include "checks/domains/effects/ModelEffects.h"

using namespace clang;

namespace cutidy {

static bool isToDevice(const Copy &Fact) {
  return Fact.Kind == Copy::HostToDevice || Fact.Kind == Copy::DeviceToDevice;
}

static bool isFromDevice(const Copy &Fact) {
  return Fact.Kind == Copy::DeviceToHost || Fact.Kind == Copy::DeviceToDevice;
}

/// A direction is just as legal for managed memory, which another file may have allocated.
static void learnFromDirection(const Effect &E, const Copy &Fact) {
  auto Learn = [&](const Argument &Side, StringRef Text) {
    E.Machine.Spaces.learn(E.S, Side.Is, Space::DeviceAccessible,
                           {Step::Learned, E.C.Site->getBeginLoc(), nullptr, nullptr, Text});
  };
  if (isToDevice(Fact))
    Learn(Fact.To, "the device can reach it, as this copy to the device shows");
  if (isFromDevice(Fact))
    Learn(Fact.From, "the device can reach it, as this copy from the device shows");
}

static bool isSymbol(const Effect &E, const Parameter &Side) {
  return Side && Side.Names == E.Does.Symbol.Names;
}

/// A member is written where its struct is.
static Argument argumentOrMember(const Effect &E, const Parameter &Named) {
  Argument Given = E.argument(Named).value_or(Argument());
  if (!Named.Member.empty() && !Given.Is.isNull())
    Given.Written = E.argument({Named.Names}).value_or(Argument()).Written;
  return Given;
}

static Argument sideOf(const Effect &E, const Parameter &Side, const Formula &Skipped) {
  if (!isSymbol(E, Side)) {
    Argument Given = argumentOrMember(E, Side);
    if (const Term *Bytes = E.evaluate(Skipped); Skipped && Given.Is.isPointer())
      Given.Is = Bytes ? E.Values.offsetBy(Given.Is, Bytes) : Value();
    return Given;
  }
  Value Offset = E.Does.Copies->Offset ? E.valueOf(E.Does.Copies->Offset) : E.Values.number(0);
  return {.Is = Offset.isInteger()
                    ? E.Values.offsetBy(memoryOfSymbol(E.Values, E.symbol()), Offset.Number)
                    : Value()};
}

/// NVIDIA's "API synchronization behavior" is the source of all of this.
static void waitAsMemorySays(const Effect &E, const Copy &Fact) {
  const Model::Transfer &Does = *E.Does.Copies;
  auto SpaceOf = [&](const Parameter &Named, const Argument &Side) {
    return !Named || isSymbol(E, Named) ? Space::Device : E.path().spaceForCopies(Side.Is);
  };
  const Space To = SpaceOf(Does.To, Fact.To), From = SpaceOf(Does.From, Fact.From);
  auto IsHosts = [](Space Where) { return Where == Space::Pageable || Where == Space::Pinned; };
  Order Waits = Order::No;
  if (E.Does.Waits == Model::Wait::LikeMemcpy && (To != Space::Device || From != Space::Device)) {
    bool HasHostSide = IsHosts(To) || IsHosts(From) || Fact.Kind < Copy::DeviceToDevice;
    Waits = HasHostSide ? Order::Yes : Order::Unknown;
  } else if (E.Does.Waits == Model::Wait::LikeMemcpyAsync && Does.From) {
    // It may wait if a side is pageable, or if neither is the device's.
    auto IsDevices = [&](Space Where, bool ByKind) {
      return Where == Space::Device || (ByKind && !IsHosts(Where) && Where != Space::Managed);
    };
    auto IsLocked = [](Space Where) { return Where == Space::Pinned || Where == Space::Managed; };
    const bool ToDevice = IsDevices(To, isToDevice(Fact)),
               FromDevice = IsDevices(From, isFromDevice(Fact));
    if (!(ToDevice && (FromDevice || IsLocked(From))) && !(FromDevice && IsLocked(To)))
      Waits = Order::Unknown;
  }
  if (Waits != Order::No)
    E.Machine.Queues.waitFor(E.S, E.queueOf(), Waits);
}

/// How much of one side it takes before the first gap between rows.
static const Term *unbrokenBytes(const Effect &E, const Parameter &Pitch) {
  const Model::Transfer &Does = *E.Does.Copies;
  const Value Row = E.valueOf(Does.Bytes ? Does.Bytes : Does.Width), Rows = E.valueOf(Does.Height);
  if (!Row.isInteger())
    return nullptr;
  return Rows.isInteger() && (Row.sameAs(E.valueOf(Pitch)) || E.path().constant(Rows) == 0)
             ? E.Values.Terms.multiply(Row.Number, Rows.Number)
             : Row.Number;
}

void copy(const Effect &E) {
  const Model::Transfer &Does = *E.Does.Copies;
  Store &Values = E.Values;
  Copy Fact{{},
            E.C.Callee,
            sideOf(E, Does.To, Does.ToOffset),
            sideOf(E, Does.From, Does.FromOffset),
            E.argument(Does.Bytes).value_or(Argument()),
            argumentOrMember(E, Does.Direction)};
  Path Here = E.path();
  if (std::optional<int64_t> Kind = Here.constant(Fact.KindArgument.Is);
      Kind && *Kind >= 0 && *Kind <= Copy::Default)
    Fact.Kind = static_cast<Copy::Direction>(*Kind);
  E.Machine.beginCudaWork(E.S, E.C.Site);
  E.Machine.post(Fact, E.C.Site, E.S);
  learnFromDirection(E, Fact);

  // Kernels reach what a symbol holds by its name, which is not followed.
  int64_t Bytes = Here.constant(Fact.Bytes.Is).value_or(0);
  if (Fact.To.Written && Fact.To.Is.isPointer() &&
      (Bytes || !Fact.Bytes.Is.isInteger() || !Here.constant(Fact.Bytes.Is)))
    Values.copyBytes(E.S, Fact.To.Is, Fact.From.Written ? Fact.From.Is : Value(), Bytes);
  else
    for (const Value &Uploaded : Values.pointersAt(E.S, Fact.From.Is, Bytes))
      Values.escape(E.S, Uploaded);
  E.Machine.Sorted.overwrite(E.S, Fact.To.Is);

  const Touch Written{Fact.To.Is, unbrokenBytes(E, Does.ToPitch), Touch::Writes};
  // It may wait for earlier work to stage the bytes, but then returns before they have arrived.
  // A graph has staged nothing, and reads them at each launch.
  if (E.Does.Waits == Model::Wait::LikeMemcpyAsync &&
      E.Machine.Queues.of(E.S).Capturing.takes(E.stream()) != Order::Yes &&
      Here.spaceForCopies(Fact.From.Is) == Space::Pageable &&
      Here.spaceForCopies(Fact.To.Is) == Space::Device) {
    waitAsMemorySays(E, Fact);
    return E.queue({Written});
  }
  E.queue({Written, {Fact.From.Is, unbrokenBytes(E, Does.FromPitch), Touch::Reads}});
  waitAsMemorySays(E, Fact);
}

} // namespace cutidy
