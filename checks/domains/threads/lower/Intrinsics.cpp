// The functions that models describe with `in_kernel`.

#include "checks/ast/Library.h"
#include "checks/domains/threads/lower/Lowering.h"
#include "checks/domains/threads/run/Lanes.h"

using namespace clang;

namespace cutidy::threads {
namespace {

/// A cooperative group, as far as its type tells.
struct Group {
  enum Kind { None, Block, Tile, Grid, Other };

  Kind Is = None;
  int64_t Size = 0;
  bool IsPartOfBlock = true; ///< And not of another tile.
};

Group groupOf(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr
                    : (Type->isPointerType() ? Type->getPointeeType() : Type)->getAsCXXRecordDecl();
  const StringRef Name = Class && libraryOf(Class) != Library::None ? plainName(Class) : "";
  if (Name == "thread_block" || Name == "grid_group")
    return {Name == "grid_group" ? Group::Grid : Group::Block};
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (Instance && Name.contains("tile") &&
      Instance->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
    return {Group::Tile, Instance->getTemplateArgs()[0].getAsIntegral().getExtValue(),
            none_of(typeArguments(Class->getASTContext().getCanonicalTagType(Class)),
                    [](QualType Parent) { return className(Parent).contains("tile"); })};
  return {Name.ends_with("_group") ? Group::Other : Group::None};
}

/// The threads that one of CUB's collectives is made for; zero if that is not known.
int64_t threadsOfCollective(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance)
    return 0;
  int64_t Threads = 0;
  for (auto [Parameter, Given] : zip(*Instance->getSpecializedTemplate()->getTemplateParameters(),
                                     Instance->getTemplateArgs().asArray()))
    if (const StringRef Name = Parameter->getName();
        (Name.starts_with("BLOCK_DIM_") || Name.starts_with("BlockDim")) &&
        Given.getKind() == TemplateArgument::Integral)
      Threads = std::max<int64_t>(Threads, 1) * Given.getAsIntegral().getExtValue();
  return Threads;
}

} // namespace

const Node *Lowering::storeCoordinates(const Node *At, CoordinateBase Of) {
  Nodes All;
  for (unsigned Axis : {0, 1, 2})
    All.push_back(access(Op::Store, Types.AST.UnsignedIntTy,
                         {offset(At, 4 * static_cast<int64_t>(Axis)), coordinate(Of + Axis)},
                         nullptr));
  return sequence(All);
}

const Node *Lowering::exchange(Intrinsic Does, const CallSite &Made, const Node *Mask,
                               ArrayRef<const Expr *> Arguments, const Node *Width) {
  const auto How =
      static_cast<WarpOp>(static_cast<int>(Does) - static_cast<int>(Intrinsic::WarpBarrier));
  const bool Shuffles = How > WarpOp::Wait && How < WarpOp::Ballot;
  if (Arguments.size() < (Shuffles ? 2U : How != WarpOp::Wait))
    return nullptr;
  Nodes Parts{Mask};
  if (How != WarpOp::Wait)
    Parts.push_back(value(Arguments[0]));
  if (Shuffles)
    Parts.append({value(Arguments[1]), Width                  ? Width
                                       : Arguments.size() > 2 ? value(Arguments[2])
                                                              : constant(WarpSize)});
  // A ballot of a tile, and whatever else is combined, is not known bit by bit.
  const bool IsOpaque =
      How == WarpOp::Combine || (How == WarpOp::Ballot && Width && Width->Number != WarpSize);
  Nodes All{make(Op::Warp, Shuffles ? Parts[1]->result() : Scalar::index(), Parts, Made.Whole,
                 static_cast<int64_t>(IsOpaque ? WarpOp::Combine : How))};
  if (IsOpaque) {
    for (const Expr *Each : Arguments.drop_front())
      if (Each->getType()->isPointerType())
        All.push_back(make(Op::MayWrite, {}, value(Each)));
    All.push_back(unknown(typeOf(Made.Whole)));
  }
  return result(Made, sequence(All));
}

const Node *Lowering::groupOperation(Intrinsic Does, const CallSite &Made) {
  ArrayRef<const Expr *> Arguments = Made.Arguments;
  const auto *Called = dyn_cast<CallExpr>(Made.Whole);
  const auto *Member =
      Called ? dyn_cast<MemberExpr>(Called->getCallee()->IgnoreParenImpCasts()) : nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  const Group Of =
      groupOf(Member              ? Member->getBase()->IgnoreParenImpCasts()->getType()
              : Method            ? Types.AST.getCanonicalTagType(Method->getParent())
              : Arguments.empty() ? QualType()
                                  : Arguments.consume_front()->IgnoreParenImpCasts()->getType());
  if (Of.Is == Group::None)
    return nullptr;
  auto Apply = [&](Op Operator, const Node *A, const Node *B) {
    return make(Operator, Scalar::index(), {A, B}, Made.Whole);
  };
  auto Volume = [&](CoordinateBase Base) {
    return Apply(Op::Multiply, Apply(Op::Multiply, coordinate(Base), coordinate(Base + 1)),
                 coordinate(Base + 2));
  };
  const Node *Rank = coordinate(ThreadRank), *Size = constant(Of.Size, Scalar::index());
  const bool IsTile = Of.Is == Group::Tile, IsBlock = Of.Is == Group::Block;
  const Node *Known = nullptr;
  switch (Does) {
  case Intrinsic::GroupRank:
    if (Of.Is == Group::Grid) {
      const Node *Block = coordinate(BlockIndex + 2);
      for (unsigned Axis : {1, 0})
        Block = Apply(Op::Add, Apply(Op::Multiply, Block, coordinate(GridSize + Axis)),
                      coordinate(BlockIndex + Axis));
      const Scalar Wide{Scalar::Unsigned, 64};
      Known = make(Op::Add, Wide, {make(Op::Multiply, Wide, {Block, Volume(BlockSize)}), Rank});
    }
    Known = IsTile ? Apply(Op::Remainder, Rank, Size) : IsBlock ? Rank : Known;
    break;
  case Intrinsic::GroupSize:
    Known = IsTile                 ? Size
            : IsBlock              ? Volume(BlockSize)
            : Of.Is == Group::Grid ? Apply(Op::Multiply, Volume(BlockSize), Volume(GridSize))
                                   : nullptr;
    break;
  case Intrinsic::TileRank:
  case Intrinsic::TileCount:
    if (IsTile && Of.IsPartOfBlock)
      Known = Apply(Op::Divide,
                    Does == Intrinsic::TileRank
                        ? Rank
                        : Apply(Op::Add, Volume(BlockSize), constant(Of.Size - 1)),
                    Size);
    break;
  case Intrinsic::ThreadIndex:
  case Intrinsic::BlockIndex:
  case Intrinsic::BlockSize:
    if (IsBlock && Made.ResultAt)
      return storeCoordinates(Made.ResultAt, Does == Intrinsic::ThreadIndex  ? ThreadIndex
                                             : Does == Intrinsic::BlockIndex ? BlockIndex
                                                                             : BlockSize);
    break;
  default:
    if (Does == Intrinsic::Barrier && IsBlock)
      return make(Op::Barrier, {}, {}, Made.Whole);
    if (!IsTile || Of.Size > WarpSize)
      return sequence({make(IsBlock || IsTile ? Op::MayWait : Op::Fence, {}, {}, Made.Whole,
                            Does == Intrinsic::Barrier && Of.Is == Group::Grid),
                       callUnseen(Made, /*MayWait=*/true)});
    const Node *Mask = constant(llvm::maskTrailingOnes<uint32_t>(Of.Size), Scalar::index());
    if (Of.Size < WarpSize)
      Mask = Apply(Op::ShiftLeft, Mask, Apply(Op::And, Rank, constant(WarpSize - Of.Size)));
    return exchange(Does == Intrinsic::Barrier ? Intrinsic::WarpBarrier : Does, Made, Mask,
                    Arguments, Size);
  }
  return result(Made, Known ? Known : unknown(typeOf(Made.Whole)));
}

/// However its items are dealt out, a block moves one whole tile, or as many items as are valid.
const Node *Lowering::reachOfTransfer(const CallSite &Made) {
  const ArrayRef<const Expr *> Given = Made.Arguments;
  const ConstantArrayType *Own =
      Given.size() > 1 ? Types.AST.getAsConstantArrayType(Given[1]->getType()) : nullptr;
  const QualType Item = Own ? Given[0]->getType()->getPointeeType() : QualType();
  if (Item.isNull() || !Given[0]->isPRValue() ||
      (Given.size() > 2 && !Given[2]->getType()->isIntegerType()) ||
      any_of(Given, [&](const Expr *Each) {
        return Each->HasSideEffects(Types.AST, /*IncludePossibleEffects=*/false);
      }))
    return sequence({});
  const int64_t Each = Own->getSExtSize();
  const Node *Last =
      make(Op::Add, {},
           {make(Op::Multiply, {}, {convert(coordinate(ThreadRank), {}), constant(Each)}),
            constant(Each - 1)});
  const Node *At =
      make(Op::Offset, Scalar::address(), {value(Given[0]), Last}, nullptr, Types.sizeOf(Item));
  Node *Reach = plainName(Made.Callee) == "Load"
                    ? access(Op::Load, Item, At, Given[0])
                    : access(Op::Store, Item, {At, unknown(Unit.scalarOf(Item))}, Given[0]);
  Reach->Flags |= Node::OnlyPlace;
  return Given.size() == 2
             ? Reach
             : make(Op::If, {}, {make(Op::Less, {}, {Last, convert(value(Given[2]), {})}), Reach});
}

/// A constructor keeps the address of its temporary storage, where each operation finds it.
const Node *Lowering::collective(Intrinsic Does, const CallSite &Made) {
  const QualType AnyAddress = Types.AST.VoidPtrTy;
  const CXXRecordDecl *Class = llvm::cast<CXXMethodDecl>(Made.Callee)->getParent();
  if (Types.sizeOf(Types.AST.getCanonicalTagType(Class)) < Types.sizeOf(AnyAddress))
    return callUnseen(Made, /*MayWait=*/true);
  if (Made.This) {
    const bool HasStorage = Made.Arguments.size() == 1 && Made.Arguments[0]->isLValue();
    return access(
        Op::Store, AnyAddress,
        {Made.This, HasStorage ? address(Made.Arguments[0]) : constant(0, Scalar::address())},
        nullptr);
  }
  const auto *Storage = Class->lookup(&Types.AST.Idents.get("TempStorage")).find_first<TypeDecl>();
  // Programs give a larger collective the number of threads that they have as its count of items.
  const bool TakesCount = any_of(Made.Callee->parameters(), [](const ParmVarDecl *Each) {
    return Each->getName().contains("valid") || Each->getName() == "block_items_end";
  });
  const int64_t Threads =
      Does == Intrinsic::Collective && !TakesCount ? threadsOfCollective(Class) : 0;
  Node *Joined =
      make(Op::Collective, {},
           {access(Op::Load, AnyAddress, objectOf(Made), nullptr), constant(Threads)}, Made.Whole,
           Storage ? Types.sizeOf(Types.AST.getCanonicalTypeDeclType(Storage)) : 0);
  Joined->Flags |= Does == Intrinsic::Transfer ? 0 : Node::NeedsAll;
  CallSite Rest = Made;
  Rest.Object = nullptr;
  Nodes All;
  if (Does == Intrinsic::Transfer)
    All.push_back(reachOfTransfer(Made));
  const Node *Value = keep(callUnseen(Rest, /*MayWait=*/false), All);
  All.append(
      {Joined, Made.ResultAt || Made.Whole->isGLValue() ? Value : unknown(typeOf(Made.Whole))});
  return sequence(All);
}

const Node *Lowering::calculation(Intrinsic Does, const CallSite &Made) {
  const Scalar Type = typeOf(Made.Whole);
  if (Type == Scalar::record() || Made.Arguments.empty() ||
      !all_of(Made.Arguments, [](const Expr *Each) { return Each->getType()->isArithmeticType(); }))
    return nullptr;
  const bool IsBinary = Does <= Intrinsic::Product;
  if (Made.Arguments.size() != 1U + IsBinary)
    return nullptr;
  const Node *First = value(Made.Arguments[0]);
  Nodes All;
  if (IsBinary) {
    const Op Operator = Does == Intrinsic::Minimum   ? Op::Minimum
                        : Does == Intrinsic::Maximum ? Op::Maximum
                                                     : Op::Multiply;
    All.push_back(make(Operator, Type,
                       {convert(First, Type), convert(value(Made.Arguments[1]), Type)},
                       Made.Whole));
  } else if (Does == Intrinsic::Magnitude) {
    First = keep(convert(First, Type), All);
    All.push_back(make(Op::Maximum, Type,
                       {First, make(Op::Subtract, Type, {constant(0, Type), First}, Made.Whole)}));
  } else {
    const auto Operator = static_cast<Op>(static_cast<int>(Op::CountBits) + static_cast<int>(Does) -
                                          static_cast<int>(Intrinsic::CountBits));
    All.push_back(
        make(Operator, Type, Operator >= Op::Ceiling ? convert(First, Type) : First, Made.Whole));
  }
  return result(Made, sequence(All));
}

const Node *Lowering::intrinsic(Intrinsic Does, const CallSite &Made) {
  const ArrayRef<const Expr *> Arguments = Made.Arguments;
  if (Does >= Intrinsic::Minimum && Does <= Intrinsic::Floor)
    return calculation(Does, Made);
  if (Does >= Intrinsic::GroupRank && Does <= Intrinsic::WarpCombine)
    if (const Node *OfGroup = groupOperation(Does, Made))
      return OfGroup;
  if (Does >= Intrinsic::WarpBarrier && Does <= Intrinsic::WarpCombine) {
    // The forms that CUDA 13 removed take whichever lanes come. Their faults are the same once they
    // have a mask, and must not be blamed on the fix that gives them one.
    const StringRef Name = plainName(Made.Callee);
    const bool HasNoMask = Name.starts_with("__") && !Name.contains("sync");
    const Node *Exchanged =
        HasNoMask ? exchange(Does, Made, unknown(Scalar::index()), Arguments, nullptr)
        : Arguments.empty() || !Arguments[0]->getType()->isIntegerType()
            ? nullptr
            : exchange(Does, Made, value(Arguments[0]), Arguments.drop_front(), nullptr);
    return Exchanged ? Exchanged : callUnseen(Made, /*MayWait=*/true);
  }
  const QualType Pointee =
      Arguments.empty() ? QualType() : Arguments[0]->getType()->getPointeeType();
  const Node *At = Made.This ? Made.This : Made.ResultAt;
  Nodes All;
  switch (Does) {
  case Intrinsic::Barrier:
    for (const Expr *Each : Arguments)
      All.push_back(effect(Each));
    return make(Op::Barrier, typeOf(Made.Whole), All, Made.Whole);
  case Intrinsic::Collective:
  case Intrinsic::Scan:
  case Intrinsic::Transfer:
    return Made.This || Made.Object ? collective(Does, Made) : nullptr;
  case Intrinsic::Atomic:
  case Intrinsic::ImprovingAtomic:
  case Intrinsic::OptimisticAtomic: {
    if (Pointee.isNull())
      return nullptr;
    for (const Expr *Each : Arguments)
      All.push_back(value(Each));
    Node *Changes = access(Op::Atomic, Pointee, All, Made.Whole);
    Changes->Flags |= (Does != Intrinsic::Atomic ? Node::Optimistic : 0) |
                      (Does == Intrinsic::OptimisticAtomic ? Node::MayReplace : 0);
    return result(Made, Changes);
  }
  case Intrinsic::Load:
    return Pointee.isNull()
               ? nullptr
               : result(Made, access(Op::Load, Pointee, value(Arguments[0]), Made.Whole));
  case Intrinsic::Store:
    return Pointee.isNull() || Arguments.size() != 2
               ? nullptr
               : access(Op::Store, Pointee, {value(Arguments[0]), value(Arguments[1])}, Made.Whole);
  case Intrinsic::Members: {
    const RecordDecl *Record = At ? Made.Whole->getType()->getAsRecordDecl() : nullptr;
    if (!Record || llvm::range_size(Record->fields()) != Arguments.size() ||
        !all_of(Arguments, [](const Expr *Each) { return Each->getType()->isArithmeticType(); }))
      return nullptr;
    for (auto [Field, Each] : zip(Record->fields(), Arguments))
      All.push_back(access(Op::Store, Field->getType(),
                           {offset(At, Types.offsetOf(Field)),
                            convert(value(Each), Unit.scalarOf(Field->getType()))},
                           Each));
    return sequence(All);
  }
  case Intrinsic::First:
    if (Arguments.empty() || At || Made.Whole->isGLValue() != Arguments[0]->isGLValue())
      return nullptr;
    return Made.Whole->isGLValue() ? address(Arguments[0]) : result(Made, value(Arguments[0]));
  case Intrinsic::Assumes:
    return Arguments.empty()
               ? nullptr
               : make(Op::If, {}, {negate(test(Arguments[0])), make(Op::Stop, {}, {})});
  case Intrinsic::Stop:
    return make(Op::Stop, {}, {}, Made.Whole);
  case Intrinsic::Fence:
    return sequence({make(Op::Fence, {}, {}), callUnseen(Made, /*MayWait=*/true)});
  case Intrinsic::Nothing:
    return result(Made, unknown(typeOf(Made.Whole)));
  default:
    return callUnseen(Made, /*MayWait=*/true);
  }
}

} // namespace cutidy::threads
