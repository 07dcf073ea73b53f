// Containers of device memory that is allocated on a stream and starts unwritten, as RMM has them.
// The model keeps one as a pointer and then a count.

#include "checks/domains/effects/Effects.h"
#include "checks/domains/effects/Frameworks.h"
#include "checks/models/Lookup.h"

using namespace clang;

namespace cutidy {
namespace {

BufferUse constructionOf(QualType Type) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    for (const CXXConstructorDecl *Each : Class->ctors())
      if (const Model *Does = modelOf(Each); Does && Does->Buffer != BufferUse::None)
        return Does->Buffer;
  return BufferUse::None;
}

class Buffer {
public:
  Buffer(Host &Machine, State &S, const Argument &Self)
      : Machine(Machine), Values(Machine.Values), S(S), Self(Self) {
    if (const SmallVector<QualType, 4> Arguments = typeArguments(Self.Type); !Arguments.empty())
      Item = Arguments.front();
    Stride = Item.isNull() ? 1 : std::max<int64_t>(Values.sizeOf(Item), 1);
  }

  /// `Through` is the accessor that the program calls.
  Value data(const FunctionDecl *Through = nullptr) const {
    Value Pointer = Values.read(S, Self.Is, Values.AST.VoidPtrTy);
    Pointer.Place = Self.Is.Place;
    if (Self.Written)
      Machine.Spaces.learn(S, Pointer, Machine.Known.spaceOfDevicePointers(),
                           {Step::Learned, Self.Written->getBeginLoc(), nullptr, Through,
                            "it points into a container of device memory"});
    return Pointer;
  }

  Value size() const { return Values.read(S, sizeAddress(), Values.AST.getSizeType()); }

  Value at(const Value &Index) const {
    return Index.isInteger() ? Values.offsetBy(data(), Values.Terms.scale(Index.Number, Stride))
                             : Value();
  }

  void set(const Value &Pointer, const Value &Count) {
    Values.write(S, Self.Is, Values.AST.VoidPtrTy, Pointer);
    Values.write(S, sizeAddress(), Values.AST.getSizeType(), Count);
  }

  /// `Room` is unknown if the storage may be larger than the count.
  Value allocate(const Effect &E, const Value &Room, const Expr *CountExpr) {
    // A resource of the program's own choice may give pinned or managed memory.
    const Argument *Resource = E.C.named("mr");
    Object Made{.Where = Resource && !Resource->Written->isDefaultArgument()
                             ? Space::DeviceAccessible
                             : Machine.Known.spaceOfDevicePointers(),
                .MadeBy = Allocator::Container,
                .Type = Item,
                .SizeExpr = CountExpr};
    if (Room.isInteger()) {
      Made.Bytes = Value::integer(Values.Terms.scale(Room.Number, Stride));
      Made.Bytes.SizeOf = Item.isNull() ? Room.SizeOf : Item.getTypePtr();
    }
    const Value Pointer = Machine.allocate(Made, E.C.Expression, E.C.Callee, "", Self.Is.Place);
    // Until its stream gets here, the memory may still be another buffer's.
    E.queue({{Pointer, Made.Bytes.Number, Touch::Allocates}});
    return Pointer;
  }

  void free(const Stmt *Site, StringRef By) {
    const Value Pointer = Values.read(S, Self.Is, Values.AST.VoidPtrTy);
    if (Pointer.isPointer() && isFrameworkStorage(*Pointer.Target))
      Values.update(S, Pointer, [&](Contents &Storage) {
        const SourceLocation Where =
            isa<CompoundStmt>(Site) ? Site->getEndLoc() : Site->getBeginLoc();
        Storage.Freed = Values.keep(Step{Step::Freed, Where, nullptr, nullptr, By});
      });
  }

  void takeFrom(const Argument &Other) {
    Buffer From(Machine, S, Other);
    set(From.data(), From.size());
    From.set(Value::null(), Values.number(0));
  }

  /// Whether so many items do not fit its storage, unless that has none.
  bool isOutgrownBy(const Value &Count) const {
    const Value Pointer = data();
    return Count.isInteger() && Pointer.isPointer() &&
           Path(Values, S).exceeds(Values.Terms.scale(Count.Number, Stride),
                                   Pointer.Target->Bytes.Number);
  }

private:
  Value sizeAddress() const {
    return Values.offsetBy(Self.Is, Values.sizeOf(Values.AST.VoidPtrTy));
  }

  Host &Machine;
  Store &Values;
  State &S;
  const Argument &Self;
  QualType Item; ///< Null for one of bytes.
  int64_t Stride;
};

bool isMove(const Call &C) {
  return C.Arguments.size() == 1 && C.Arguments[0].Parameter &&
         C.Arguments[0].Parameter->getType()->isRValueReferenceType() &&
         ASTContext::hasSameUnqualifiedType(C.Arguments[0].Type, C.This.Type);
}

bool create(const Effect &E, Buffer &Self) {
  const Call &C = E.C;
  if (isMove(C)) {
    Self.takeFrom(C.Arguments[0]);
    return true;
  }
  if (C.Arguments.empty()) {
    Self.set(Value::null(), E.Values.number(0));
    return true;
  }
  const Argument *Size = C.named("size"), *Other = C.named("other");
  const Value Count = Size    ? Size->Is
                      : Other ? Buffer(E.Machine, E.S, *Other).size()
                              : E.Values.number(1);
  // An empty one has a null pointer.
  const Value Pointer = E.path().constant(Count) == 0
                            ? Value::null()
                            : Self.allocate(E, Count, Size ? Size->Written : nullptr);
  if (Other || C.named("source_data") || C.named("initial_value"))
    E.Values.fill(E.S, Pointer, 0, Cell::Overwritten);
  Self.set(Pointer, Count);
  return true;
}

void resize(const Effect &E, Buffer &Self) {
  const Value Count = E.C[0], Old = Self.data();
  const bool Moves = Old.isNull() || Self.isOutgrownBy(Count);
  Value Pointer = E.Values.unknown(E.Values.AST.VoidPtrTy);
  if (Moves) {
    Self.free(E.C.Site, "the container, as it grows");
    Pointer = Self.allocate(E, Count, E.C.Arguments[0].Written);
    E.Values.fill(E.S, Pointer, 0, Cell::Overwritten);
  } else {
    E.Values.escape(E.S, Old);
  }
  Self.set(Pointer, E.C.Name == "resize" ? Count : Self.size());
}

bool ownStream(const Effect &E) {
  const Call &C = E.C;
  if (isMove(C))
    return false;
  const bool HasFlags = !C.Arguments.empty() && !C.Arguments[0].Written->isDefaultArgument();
  const std::optional<int64_t> Flags = HasFlags ? E.path().constant(C[0]) : 0;
  E.Values.write(E.S, C.This.Is, E.Values.AST.VoidPtrTy,
                 E.Values.domain<Handles>().create(E.S, E.step(Step::Allocated),
                                                   !Flags   ? Clock::CreatedStream
                                                   : *Flags ? Clock::NonBlocking
                                                            : Clock::Blocking));
  return true;
}

/// `view.value()`, and the conversions between streams and the classes that wrap or own one.
bool passStream(Host &Machine, State &S, Call &C) {
  Store &Values = Machine.Values;
  if (!C.Arguments.empty() || !className(C.This.Type).starts_with("cuda_stream"))
    return false;
  const bool IsHandle = isStream(C.ResultType);
  const std::optional<int64_t> Into = IsHandle ? 0 : offsetOfStream(Values, C.ResultType);
  const std::optional<int64_t> From =
      constructionOf(C.This.Type) == BufferUse::OwnStream ? 0 : offsetOfStream(Values, C.This.Type);
  if (!Into || !From)
    return false;
  const Value Stream = Machine.load(S, Values.offsetBy(C.This.Is, *From), Values.AST.VoidPtrTy);
  if (IsHandle)
    C.Result = Stream;
  else
    Values.write(S, Values.offsetBy(C.Result, *Into), Values.AST.VoidPtrTy, Stream);
  return true;
}

} // namespace

bool applyBufferUse(const Effect &E) {
  if (E.Does.Buffer == BufferUse::None || !E.C.This.Is.isPointer() || !E.C.Expression)
    return false;
  Buffer Self(E.Machine, E.S, E.C.This);
  switch (E.Does.Buffer) {
  case BufferUse::Create:
    return create(E, Self);
  case BufferUse::Data:
    returnPointer(E.Machine, E.S, E.C,
                  E.C.Arguments.empty() ? Self.data(E.C.Callee) : Self.at(E.C[0]));
    break;
  case BufferUse::End:
    returnPointer(E.Machine, E.S, E.C, Self.at(Self.size()));
    break;
  case BufferUse::Size:
    E.C.Result = Self.size();
    break;
  case BufferUse::Resize:
    resize(E, Self);
    break;
  case BufferUse::Write:
    E.Values.fill(E.S, Self.data(), 0, Cell::Overwritten);
    break;
  case BufferUse::OwnStream:
    return ownStream(E);
  case BufferUse::Read:
  case BufferUse::None:
    break;
  }
  return true;
}

bool applyBufferMember(Host &Machine, State &S, Call &C) {
  if (C.This.Type.isNull() || !C.This.Is.isPointer())
    return false;
  const bool Assigns = C.Callee->getOverloadedOperator() == OO_Equal && isMove(C);
  if (!Assigns && !isa<CXXDestructorDecl>(C.Callee))
    return passStream(Machine, S, C);
  if (constructionOf(C.This.Type) != BufferUse::Create)
    return false;
  Buffer Self(Machine, S, C.This);
  Self.free(C.Site, Assigns ? "an assignment to its container" : "its container's destructor");
  if (Assigns) {
    Self.takeFrom(C.Arguments[0]);
    C.Result = C.This.Is;
  }
  return true;
}

} // namespace cutidy
