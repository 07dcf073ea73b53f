#include "checks/domains/tensors/Tensors.h"
#include "checks/ast/Expressions.h"
#include "checks/ast/Library.h"
#include "checks/domains/allocations/CallerSizes.h"
#include "checks/domains/allocations/Placements.h"

using namespace clang;

namespace cutidy {

bool isTensor(QualType Type) {
  const StringRef Name = className(Type);
  if ((Name != "Tensor" && Name != "TensorBase") || libraryOf(Type) != Library::System)
    return false;
  const auto *Around =
      dyn_cast<NamespaceDecl>(Type.getNonReferenceType()->getAsRecordDecl()->getDeclContext());
  return Around && Around->getName() == "at";
}

TensorOptions TensorOptions::under(const TensorOptions &Later) const {
  TensorOptions Both = Later.OnGpu ? Later : *this;
  Both.ItemBytes = Later.ItemBytes ? Later.ItemBytes : ItemBytes;
  Both.MayBePinned = MayBePinned || Later.MayBePinned;
  Both.MayHaveFormat = MayHaveFormat || Later.MayHaveFormat;
  return Both;
}

static uint64_t hashOf(const TensorOptions &Says) {
  return llvm::hash_combine(Says.OnGpu, Says.DeviceOf, Says.ItemBytes.value_or(-1),
                            Says.MayBePinned, Says.MayHaveFormat);
}

const Term *Tensors::unknownFlag(uint64_t Name, char Which) {
  return Values.Terms.symbol({'T', Name, static_cast<uint64_t>(Which), 0}, {0, 1})->Alone;
}

const Term *Tensors::unknownSize(uint64_t Name, uint64_t Which) {
  const Atom *Size = Values.Terms.symbol({'T', Name, Which, 1}, Interval::atLeast(0));
  Values.domain<CallerSizes>().noteTensorSize(Size);
  return Size->Alone;
}

const TensorShape *Tensors::unknownShape(uint64_t Name, const Term *Count) {
  const Object *Made = Values.object({'S', Name, Store::key(Count)}, Object{.Symbolic = true});
  const TensorShape *&Known = Shapes[Made];
  if (!Known)
    Known = Values.keep(TensorShape{Made, std::nullopt, Count ? Count : unknownSize(Made->Id, 0)});
  return Known;
}

const TensorShape *Tensors::shape(ArrayRef<const Term *> Given, const Term *Count) {
  const Object *Made =
      Values.object({'Z', llvm::hash_combine(llvm::hash_combine_range(Given), Count), Values.now()},
                    Object{.Symbolic = true});
  if (const TensorShape *Known = Shapes.lookup(Made))
    return Known;
  SmallVector<const Term *, 4> Sizes;
  const Term *Product = Values.Terms.constant(1);
  for (auto [Index, Size] : enumerate(Given)) {
    const bool IsKnown = Size && !(Size->isConstant() && Size->Constant < 0);
    Sizes.push_back(
        IsKnown ? Size : Store::unfollowed(Value::integer(unknownSize(Made->Id, Index))).Number);
    Product = Values.Terms.multiply(Product, Sizes.back());
  }
  return Shapes[Made] = Values.keep(
             TensorShape{Made, Values.keepAll<const Term *>(Sizes), Count ? Count : Product});
}

const Term *Tensors::rank(const TensorShape &Of) {
  return Of.Sizes ? Values.Terms.constant(Of.Sizes->size()) : unknownSize(Of.Name->Id, 1);
}

const Term *Tensors::size(const TensorShape &Of, const Term *Dimension) {
  if (Of.Sizes && Dimension->isConstant()) {
    const int64_t Rank = Of.Sizes->size();
    if (const int64_t Index = Dimension->Constant; Index >= -Rank && Index < Rank)
      return (*Of.Sizes)[(Index + Rank) % Rank];
  }
  return unknownSize(Of.Name->Id, Store::key(Dimension));
}

const Term *Tensors::stride(const Tensor &Of, int64_t Dimension) {
  return Values.Terms
      .symbol({'T', Of.Impl->Id, static_cast<uint64_t>(Dimension), 3}, Interval::atLeast(0))
      ->Alone;
}

Value Tensors::typeRecord(const Tensor &Of) {
  return Values.startOf(Values.object({'Y', Of.Impl->Id, 0}, Object{.Symbolic = true}));
}

const Term *Tensors::scalarType(const Value &Record) {
  return Values.Terms.symbol({'T', Record.Target->Id, 0, 4}, {0, INT8_MAX})->Alone;
}

Tensor &Tensors::remember(const Object *Impl, Tensor Made, TensorStorage::Kind Kind) {
  Tensor &Kept = All.emplace_back(Made);
  Kept.Impl = Impl;
  Kept.Shape = Kept.Shape ? Kept.Shape : unknownShape(Impl->Id);
  Kept.IsContiguous = Kept.IsContiguous ? Kept.IsContiguous : unknownFlag(Impl->Id, 'c');
  Kept.Options.OnGpu = Kept.Options.OnGpu ? Kept.Options.OnGpu : unknownFlag(Impl->Id, 'g');
  Kept.Options.ItemBytes = Kept.Options.ItemBytes.value_or(0);
  Kept.Options.MayHaveFormat = false;
  if (!Kept.Storage)
    Kept.Storage = &Storages.emplace_back(
        TensorStorage{Kind, Values.object({'A', Impl->Id, 0}, Object()), &Kept});
  ByImpl[Impl] = &Kept;
  return Kept;
}

const Tensor &Tensors::at(State &S, const Value &Address, const ParmVarDecl *Parameter) {
  Value Impl = Values.read(S, Address, Values.AST.VoidPtrTy);
  if (!Impl.isPointer())
    Impl = Values.unknown(Values.AST.VoidPtrTy, 'T');
  const Tensor *Known = ByImpl.lookup(Impl.Target);
  if (!Known)
    return remember(
        Impl.Target,
        {.Options = {.DeviceOf = Parameter, .MayBePinned = true}, .Parameter = Parameter},
        TensorStorage::Unknown);
  if (!Known->MadeAt || !Values.hasEscaped(S, Impl))
    return *Known;
  // Code that was not followed has had it, and may have resized it. Only its device is left.
  const Object *Later = Values.object({'L', Impl.Target->Id, 0}, Object{.Symbolic = true});
  if (const Tensor *Stale = ByImpl.lookup(Later))
    return *Stale;
  return remember(Later, {.Options = Known->Options}, TensorStorage::Unknown);
}

void Tensors::hold(State &S, const Value &Address, const Tensor &Held) {
  Values.write(S, Address, Values.AST.VoidPtrTy, Values.startOf(Held.Impl));
}

const Tensor &Tensors::make(State &S, const Value &Address, Tensor Made, TensorStorage::Kind Kind) {
  const uint64_t Given = llvm::hash_combine(hashOf(Made.Options), Made.Shape, Made.IsContiguous,
                                            Made.Storage, Made.Lies, Kind);
  const Object *Impl = Values.object({'I', Values.now(), Given}, Object());
  const Tensor *Known = ByImpl.lookup(Impl);
  const Tensor &Kept = Known ? *Known : remember(Impl, Made, Kind);
  Values.write(S, Values.startOf(Impl), Values.AST.VoidPtrTy, Values.startOf(Kept.Storage->Anchor));
  hold(S, Address, Kept);
  return Kept;
}

void Tensors::release(State &S, const Value &Address, SourceLocation Where) {
  const Value Impl = Values.read(S, Address, Values.AST.VoidPtrTy);
  const Tensor *Held = ByImpl.lookup(Impl.Target);
  if (Held && Held->Storage->Is != TensorStorage::Unknown && !Held->Storage->IsShared &&
      !Held->Storage->Typed.empty() && !Values.hasEscaped(S, Impl))
    Values.update(S, Values.startOf(Held->Storage->Anchor),
                  [&](Contents &Now) { Now.Freed = Values.keep(Step{Step::Freed, Where}); });
}

const Step *Tensors::goneAt(const State &S, const Tensor &Owner) const {
  return Values.freedAt(S, Values.startOf(Owner.Storage->Anchor));
}

Value Tensors::data(State &S, const Tensor &Of, QualType Item, const Expr *Site) {
  TensorStorage &Storage = *Of.Storage;
  const Tensor &First = *Storage.First;
  const std::optional<int64_t> OnGpu = Values.range(S, Of.Options.OnGpu).constant();
  const Space Where = OnGpu == 1                              ? Space::Device
                      : OnGpu == 0 && !Of.Options.MayBePinned ? Space::Pageable
                                                              : Space::Unknown;
  // The type is that of each use, since the paths of a dispatch share one tensor.
  const int64_t ItemBytes = Item.isNull() ? *Of.Options.ItemBytes : Values.sizeOf(Item);
  const Term *Count = First.Shape->Count;
  // An empty tensor has a null pointer, and is often passed for "none".
  const bool HasSize = ItemBytes && Values.range(S, First.IsContiguous).constant() == 1 &&
                       Values.range(S, Count).Max > 0;
  const Expr *Origin = First.MadeAt ? First.MadeAt : Site;
  const Step Evidence =
      First.MadeAt && Storage.Is == TensorStorage::New
          ? Step{Step::Allocated, Origin->getBeginLoc(), nullptr, calleeOf(Origin)}
          : Step{Step::Learned, Site->getBeginLoc(), nullptr, calleeOf(Site),
                 OnGpu == 1 ? "it points into a CUDA tensor" : "it points into a tensor"};
  bool IsNew = false;
  const Object *Memory = Values.object(
      {'D', Storage.Anchor->Id, HasSize ? ItemBytes * 8 + static_cast<int>(Where) : 0}, [&] {
        IsNew = true;
        if (!HasSize)
          return Object{.Symbolic = true};
        Object Made{.Where = Where,
                    .MadeBy = Allocator::Container,
                    .Bytes = Value::integer(Values.Terms.scale(Count, ItemBytes)),
                    .Type = Item.isNull() ? Item : Item.getUnqualifiedType(),
                    .Site = Origin,
                    .Origin = Values.keep(Evidence)};
        Made.Bytes.SizeOf = Made.Type.getTypePtrOrNull();
        return Made;
      });
  if (IsNew) {
    Owners[Memory] = &First;
    Storage.Typed.push_back(Memory);
  }
  Value Pointer = Values.startOf(Memory);
  Pointer.History = Memory->Origin;
  if (Where != Space::Unknown)
    Values.domain<Placements>().learn(S, Pointer, Where, Evidence);

  const Value Anchor = Values.startOf(Storage.Anchor);
  const int64_t Slot = Values.sizeOf(Values.AST.VoidPtrTy);
  SmallVector<Value, 4> Earlier = Values.pointersAt(S, Anchor, 0);
  if (none_of(Earlier, [&](const Value &Each) { return Each.Target == Memory; })) {
    // What is written under one type is written under the others.
    if (Storage.IsWritten || !Earlier.empty() || Values.hasEscaped(S, Anchor))
      for (const Value &Each : llvm::concat<const Value>(Earlier, ArrayRef(Pointer)))
        Values.fill(S, Each, 0, Cell::Overwritten);
    Values.write(S, Values.offsetBy(Anchor, Earlier.size() * Slot), Values.AST.VoidPtrTy, Pointer);
  }
  return Pointer;
}

/// Where the label is kept. A copy of the value copies it, as it does any member.
static QualType labelType(Store &Values, QualType Type) {
  const ArrayRef<Store::Leaf> Leaves = Values.leavesOf(Type);
  return !Leaves.empty() && Leaves[0].Offset == 0 && Leaves[0].Type->isIntegralOrEnumerationType()
             ? Leaves[0].Type
             : Values.AST.CharTy;
}

void Tensors::label(State &S, const Value &Address, QualType Type, const TensorOptions &Says) {
  const Term *Label = Values.Terms.symbol({'T', hashOf(Says), 0, 2}, {0, INT8_MAX})->Alone;
  Labels[Label] = Says;
  Values.write(S, Address, labelType(Values, Type), Value::integer(Label));
}

std::optional<TensorOptions> Tensors::labelAt(const State &S, const Value &Address, QualType Type) {
  const auto Known = Labels.find(Values.read(S, Address, labelType(Values, Type)).Number);
  return Known == Labels.end() ? std::nullopt : std::optional(Known->second);
}

} // namespace cutidy
