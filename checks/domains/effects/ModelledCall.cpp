#include "checks/domains/effects/ModelledCall.h"
#include "checks/ast/Tree.h"
#include "checks/domains/timeline/Handles.h"
#include "checks/engine/Store.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cutidy {

static const Model &modelOrEmpty(const FunctionDecl *Callee) {
  static const Model Empty;
  const Model *Found = modelOf(Callee);
  return Found ? *Found : Empty;
}

ModelledCall::ModelledCall(const LibraryCall &Call, const PathView &On)
    : Call(Call), Does(modelOrEmpty(Call.Callee)), On(On) {}

/// The struct whose member a model may name; null for a handle.
static const RecordDecl *structOf(const Argument &Given) {
  QualType Type = Given.Type->isPointerType() ? Given.Type->getPointeeType() : Given.Type;
  return Type->isIncompleteType() ? nullptr : Type->getAsRecordDecl();
}

std::optional<Argument> ModelledCall::whole(const Parameter &Named) const {
  if (Named.is(Parameter::This) && !Call.This.Type.isNull())
    return Call.This;
  std::optional<unsigned> Index = positionOf(Call.Callee, Named);
  if (!Index || *Index >= Call.Arguments.size())
    return std::nullopt;
  Argument Given = Call.Arguments[*Index];
  // The driver API's device pointers are numbers.
  if (const auto *Alias = Call.Callee->getParamDecl(*Index)->getType()->getAs<TypedefType>();
      Alias && Alias->getDecl()->getName() == "CUdeviceptr") {
    Given.Is = On.store().pointerAt(Given.Is);
    Given.Type = On.store().AST.VoidPtrTy;
  }
  return Given;
}

std::optional<Argument> ModelledCall::argument(const Parameter &Named, bool IsPointer) const {
  std::optional<Argument> Whole = whole(Named);
  if (!Whole || Named.Member.empty())
    return Whole;
  Store &Values = On.store();
  QualType Type = Whole->Type->isPointerType() ? Whole->Type->getPointeeType() : Whole->Type;
  if (const RecordDecl *Record = structOf(*Whole)) {
    std::optional<Argument> Member;
    for (const FieldDecl *Field : fieldsNamed(Record, Named.Member)) {
      const Value Holder = Member ? Member->Address : Whole->Is;
      Member = {nullptr, nullptr, Field->getType(), On.member(Holder, Field),
                Values.addressOfMember(Holder, Field)};
    }
    return Member;
  }
  // A function that makes a handle is given its address.
  Value Handle =
      Whole->Type->isPointerType() && Type->isScalarType() ? On.read(Whole->Is, Type) : Whole->Is;
  Value Address = Values.domain<Handles>().addressOfProperty(Handle, Named.Member);
  QualType Property =
      IsPointer || Named.Member == "stream" ? Values.AST.VoidPtrTy : Values.AST.LongTy;
  return Argument{nullptr, nullptr, Property, On.read(Address, Property), Address};
}

Value ModelledCall::pointerIn(const Argument &Given) const {
  SmallVector<HeldPointer, 4> Held = On.pointersIn(Given.Is, Given.Type);
  return Held.size() == 1 && !elementOf(Given.Type).isNull() ? Held[0].Is : Value();
}

const Term *ModelledCall::evaluate(const Formula &Written) const {
  TermPool &Terms = On.terms();
  auto Number = [&](const Parameter &Named) -> const Term * {
    if (std::optional<Argument> Given = argument(Named))
      return Given->Is.isInteger() ? Given->Is.Number : nullptr;
    std::optional<int64_t> Constant = constantNamed(On.store().AST, Named);
    return Constant ? Terms.constant(*Constant) : nullptr;
  };
  auto Distance = [&](const Parameter &From, const Parameter &To) -> const Term * {
    std::optional<Argument> First = argument(From), Last = argument(To);
    Value Begin = First ? pointerIn(*First) : Value(), End = Last ? pointerIn(*Last) : Value();
    int64_t Size = Begin.isPointer() ? On.store().sizeOf(elementOf(First->Type)) : 0;
    return Size && Begin.Target == End.Target
               ? Terms.exactQuotient(Terms.subtract(End.Number, Begin.Number), Size)
               : nullptr;
  };
  return Written.evaluate(Terms, {Number, Distance});
}

std::optional<bool> ModelledCall::holds(const Formula &Condition) const {
  Interval Truth = On.range(evaluate(Condition));
  return !Truth.contains(0) ? true : Truth.constant() ? std::optional(false) : std::nullopt;
}

SmallVector<GivenRange, 4> ModelledCall::ranges() const {
  SmallVector<GivenRange, 4> Found;
  for (const std::vector<Model::Range> *List : {&Does.Reads, &Does.Writes, &Does.Updates})
    for (const Model::Range &Says : *List) {
      std::optional<Argument> Given = argument(Says.Start, /*IsPointer=*/true);
      if (!Given)
        continue;
      GivenRange &Added = Found.emplace_back(
          GivenRange{*Given, &Says, List != &Does.Writes, List != &Does.Reads, pointerIn(*Given)});
      if (!Added.Start.isPointer())
        continue;
      const Term *Length = evaluate(Says.Length);
      int64_t Size = Says.InBytes ? 1 : On.store().sizeOf(elementOf(Given->Type));
      // An item has at least one byte.
      if (!Size && Does.ItemBytes)
        Size = std::max<int64_t>(On.range(evaluate(Does.ItemBytes)).Min, 1);
      if (Length && Size)
        Added.Bytes = On.terms().scale(Length, Size);
    }
  auto Position = [](const GivenRange &R) {
    return std::pair(R.Given.Parameter ? R.Given.Parameter->getFunctionScopeIndex() : ~0U,
                     StringRef(R.Says->Start.Member));
  };
  llvm::sort(Found,
             [&](const GivenRange &A, const GivenRange &B) { return Position(A) < Position(B); });
  return Found;
}

bool ModelledCall::isSizedByHandle(const GivenRange &Range) const {
  return any_of(Range.Says->Length.parameters(), [&](const Parameter &Named) {
    std::optional<Argument> Holder = Named.Member.empty() ? std::nullopt : whole(Named);
    return Holder && !structOf(*Holder);
  });
}

Role ModelledCall::roleOf(const Argument &Given) const {
  if (!Given.Parameter || !Given.Written || Given.Written->isDefaultArgument())
    return Role::Other;
  if (Does.Runs == Model::Side::Dispatched)
    return cutidy::roleOf(Given.Parameter);
  auto Is = [&](const Parameter &Named) {
    return Named.Member.empty() &&
           isParameter(Call.Callee, Given.Parameter->getFunctionScopeIndex(), Named);
  };
  if (Is(Does.Calls))
    return Given.Type->isMemberPointerType() ? Role::Other : Role::Callable;
  bool IsRange =
      Is(Does.Uses) || (Does.Scratch && Is(Does.Scratch->Pointer)) ||
      llvm::any_of(llvm::concat<const Model::Range>(Does.Reads, Does.Writes, Does.Updates),
                   [&](const Model::Range &Each) { return Is(Each.Start); });
  return IsRange ? Role::Iterator : Role::Other;
}

std::optional<int64_t> offsetOfStream(Store &Values, QualType Wrapper) {
  std::optional<int64_t> Offset;
  if (Wrapper->isRecordType())
    for (const Store::Leaf &Each : Values.leavesOf(Wrapper))
      if (isStream(Each.Type) && std::exchange(Offset, Each.Offset))
        return std::nullopt;
  return Offset;
}

static Value streamHeldBy(const Argument &Given, const PathView &On) {
  QualType Type = Given.Type;
  if (className(Type) == "execution_policy_base")
    Type = typeArguments(Type).front();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Given.Is.isInteger() && On.constant(Given.Is) == 0 ? Value::null() : Given.Is;
  // A policy of the project's own may say otherwise in a function.
  if (Class->hasDefinition() && Class->isEmpty() && libraryOf(Class) != Library::None)
    return Value::null();
  std::optional<int64_t> Offset = offsetOfStream(On.store(), Type);
  return Offset ? On.read(On.store().offsetBy(Given.Is, *Offset), On.store().AST.VoidPtrTy)
                : Value();
}

Value ModelledCall::streamIn(const Parameter &Named) const {
  std::optional<Argument> Given = argument(Named);
  return Given                                ? streamHeldBy(*Given, On)
         : Named.is(Parameter::DefaultStream) ? Value::null()
                                              : Value();
}

Clock ModelledCall::stream() const {
  Value Handle = streamIn(Does.Stream);
  if (Does.Runs == Model::Side::Dispatched && !Does.Stream) {
    const Argument *Policy =
        find_if(Call.Arguments, [&](const Argument &A) { return roleOf(A) == Role::Policy; });
    Handle = Policy == Call.Arguments.end() ? Value::null() : streamHeldBy(*Policy, On);
  }
  return On.store().domain<Handles>().stream(Handle);
}

bool ModelledCall::skipsOptionalWait() const {
  return any_of(Call.Arguments, [&](const Argument &A) {
    return roleOf(A) == Role::Policy &&
           skipsOptionalWaits(typeArguments(A.Parameter->getType()).front());
  });
}

bool ModelledCall::usesResult() const {
  const Tree &Code = treeOf(On.store().AST);
  const Stmt *Whole = Call.Site;
  while (isa_and_nonnull<ParenExpr, CastExpr, FullExpr>(Code.parent(Whole)))
    Whole = Code.parent(Whole);
  return !Code.isStatement(Whole);
}

Value ModelledCall::symbol() const {
  std::optional<Argument> Given = argument(Does.Symbol);
  if (!Given || !Given->Parameter)
    return {};
  return Given->Parameter->getType()->isReferenceType() ? Given->Address : Given->Is;
}

Value memoryOfSymbol(Store &Values, const Value &StandIn) {
  if (!StandIn.isPointer() || StandIn.Target->Where != Space::Symbol || !StandIn.Target->Variable)
    return {};
  const Object &Shadow = *StandIn.Target;
  int64_t Size = Values.sizeOf(Shadow.Type);
  Value Memory = Value::pointer(
      Values.object({'y', Shadow.Id, 0}, Object{.Where = Space::Device,
                                                .MadeBy = Allocator::Static,
                                                .Bytes = Size ? Values.number(Size) : Value(),
                                                .Type = Shadow.Type,
                                                .Origin = Shadow.Origin}),
      StandIn.Number);
  Memory.Place = Shadow.Variable;
  return Memory;
}

std::optional<Argument> ModelledCall::scratch() const {
  return Does.Scratch ? argument(Does.Scratch->Pointer) : std::nullopt;
}

bool ModelledCall::isSizeQuery() const {
  std::optional<Argument> Storage = scratch();
  return Storage && Storage->Is.isNull();
}

bool ModelledCall::runsOnDevice() const {
  if (Does.RunsIf && holds(Does.RunsIf) != true)
    return false;
  return Does.Runs == Model::Side::Device ||
         (Does.Runs == Model::Side::Dispatched && dispatchOf(Call.Callee).RunsOn == System::Device);
}

Allocator familyFreedBy(StringRef Deallocator) {
  return llvm::StringSwitch<Allocator>(Deallocator)
      .Case("", Allocator::Unknown)
      .Case("free", Allocator::Malloc)
      .Case("cudaFree", Allocator::CudaMalloc)
      .Case("cudaFreeHost", Allocator::CudaMallocHost)
      .Default(Allocator::Modelled);
}

std::string freedFamilyName(const FunctionDecl *Deallocator) {
  const Model *Does = modelOf(Deallocator);
  return !Does || !Does->Frees       ? ""
         : Does->Frees->Like.empty() ? modelledName(Deallocator)
                                     : Does->Frees->Like;
}

bool isStreamOrdered(const Object *Made) {
  const Model *Maker = Made ? modelOfMaker(*Made) : nullptr;
  return Maker && Maker->Stream;
}

const Model *modelOfMaker(const Object &Made) {
  const Model *Maker = Made.Origin ? modelOf(Made.Origin->Callee) : nullptr;
  return Maker && Maker->Allocates ? Maker : nullptr;
}

} // namespace cutidy
