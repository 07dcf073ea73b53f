#include "checks/ast/ProjectCode.h"
#include "checks/domains/allocations/Producers.h"
#include "checks/domains/effects/ModelledCall.h"
#include "checks/fixes/FixBuilder.h"
#include "checks/fixes/Mentions.h"
#include "checks/fixes/Origin.h"
#include "checks/framework/FactCheck.h"
#include "checks/rules/memory/KernelCounts.h"
#include "checks/rules/memory/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cutidy {
namespace {

/// The only `sizeof` in an expression.
const UnaryExprOrTypeTraitExpr *sizeofIn(const Expr *E) {
  SmallVector<const UnaryExprOrTypeTraitExpr *, 2> Found;
  forEachStmt(E, [&](const Stmt *S) {
    if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
      Found.push_back(Trait);
  });
  return Found.size() == 1 ? Found[0] : nullptr;
}

/// For a size that is a parameter: a sign that the function is meant to be given bytes, so that the
/// caller which gives it items is the one to mend.
std::optional<Remark> findSignOfBytes(const Expr *Size, unsigned Depth = 0) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(namedVariable(definitionOf(Size)));
  const auto *Function = Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  if (!Function || Depth > 4)
    return std::nullopt;
  if (Parameter->getName().contains_insensitive("byte"))
    return Remark{Parameter->getLocation(),
                  "this takes bytes, so it is the caller that must multiply"};
  SmallVector<const FunctionDecl *, 4> Instances{Function};
  if (const FunctionTemplateDecl *Template = Function->getPrimaryTemplate())
    Instances.assign(Template->spec_begin(), Template->spec_end());
  for (const FunctionDecl *Instance : Instances)
    for (const Expr *Mention : mentionsOf(Instance)) {
      CallStack Call{Instance, isa<CXXConstructExpr>(Mention)
                                   ? Mention
                                   : userOf(Mention, Function->getASTContext())};
      const Expr *Given = Call.CalledAt ? argumentGiven(Parameter, &Call) : nullptr;
      if (Given && sizeofIn(definitionOf(Given)))
        return Remark{Given->getBeginLoc(), "this caller gives bytes, as the others must"};
      if (std::optional<Remark> Sign = Given ? findSignOfBytes(Given, Depth + 1) : std::nullopt)
        return Sign;
    }
  return std::nullopt;
}

/// Whether the use works its length out from the very count that the allocation was given.
bool repeatsCount(const Stmt *Use, const Expr *Count, ASTContext &AST) {
  bool Repeats = false;
  if (treeOf(AST).function(Use) == treeOf(AST).function(Count) && keepsItsValue(Count, AST))
    forEachStmt(Use, [&](const Stmt *S) {
      Repeats |= isa<Expr>(S) && sourceText(cast<Expr>(S), AST) == sourceText(Count, AST);
    });
  return Repeats;
}

/// Whether the pointer came by way of a variable that does not say how large its items are.
bool lostItsType(const Value &Pointer, const ASTContext &AST) {
  const int64_t ItemSize = Pointer.Target->Type.isNull()
                               ? 0
                               : bytesIn(AST.getBaseElementType(Pointer.Target->Type), AST);
  for (const Step *S = Pointer.History; S; S = S->Earlier)
    if (const auto *Holder = dyn_cast_or_null<ValueDecl>(S->Place);
        Holder && Holder->getType()->isPointerType() &&
        bytesIn(Holder->getType()->getPointeeType(), AST) != ItemSize)
      return true;
  return ItemSize == 0;
}

class SizeMismatch : public FactCheck<Copy, Access, LibraryCall, Launch> {
public:
  using FactCheck::FactCheck;

private:
  void on(const Copy &F, const Path &P) override {
    if (!F.Bytes.Is.isInteger())
      return;
    for (auto [Side, Other] : {std::pair(&F.To, &F.From), std::pair(&F.From, &F.To)}) {
      checkRange(F, P, Side->Is, F.Bytes.Is.Number, plainName(F.Callee));
      checkCountAsBytes(F, P, *Side, *Other);
      checkSizeOfPointer(F, P, *Side);
      checkVectorItself(F, *Side);
      checkSizeOfVector(F, P, *Side);
    }
  }

  void on(const Access &F, const Path &P) override {
    if (F.Bytes.isInteger() && P.space(F.Address) != Space::Device)
      checkRange(F, P, F.Address, F.Bytes.Number, F.Through ? plainName(F.Through) : "");
  }

  void on(const LibraryCall &F, const Path &P) override {
    const ModelledCall Call(F, P);
    if (Call.Does.Copies)
      checkRows(Call, P);
    // The host's own accesses come as such.
    if (Call.isSizeQuery() || Call.Does.Runs == Model::Side::Host)
      return;
    for (const GivenRange &Each : Call.ranges())
      if (Each.Bytes && P.space(Each.Start) != Space::Pageable && !Call.isSizedByHandle(Each))
        checkRange(F, P, Each.Start, Each.Bytes, F.Name);
      else if (Each.Writes && !Each.Reads && Each.Given.Type->isRecordType())
        checkEmptyOutput(Call, P, Each);
  }

  void checkEmptyOutput(const ModelledCall &Call, const Path &P, const GivenRange &Output) {
    const Term *Count = Call.evaluate(Output.Says->Length);
    // An output whose length the data decides is there because some of the input may go into it.
    if (!Count && !Call.Does.Reads.empty())
      Count = Call.evaluate(Call.Does.Reads.front().Length);
    if (Count && P.range(Count).Max > 0 &&
        className(Output.Given.Type).ends_with("normal_iterator") &&
        P.read(Output.Given.Is, ast().VoidPtrTy).isNull())
      report({Call.Call.Site->getSourceRange(),
              llvm::formatv("'{0}' writes to a vector that is empty", Call.Call.Name),
              {{{}, "an algorithm does not make room, so give the vector its size first"}}});
  }

  /// A copy may share the allocation's wrong `sizeof`, and then only the kernel shows it.
  void on(const Launch &L, const Path &P) override {
    for (auto [Index, A] : enumerate(L.Arguments)) {
      const Object *Given = A.Is.isPointer() ? A.Is.Target : nullptr;
      if (!Given || !Given->Status || !Given->Bytes.isInteger() || !A.Parameter ||
          !A.Parameter->getType()->isPointerType() || P.range(A.Is.Number).constant() != 0)
        continue;
      const int64_t ItemSize = bytesIn(A.Parameter->getType()->getPointeeType(), ast());
      const int64_t Counted =
          Given->Bytes.SizeOf ? bytesIn(QualType(Given->Bytes.SizeOf, 0), ast()) : 1;
      if (Counted >= ItemSize || ItemSize != bytesIn(Given->Type, ast()))
        continue;
      if (std::optional<CountedUse> Use = countedUseOf(L.Kernel, Index);
          Use && Use->Count < L.Arguments.size() && L.Arguments[Use->Count].Is.isInteger())
        blameAllocation(L, P, *Given, P.terms().scale(L.Arguments[Use->Count].Is.Number, ItemSize),
                        {Use->Where->getBeginLoc(), "the kernel uses that many items here"});
    }
  }

  /// A copy or a fill of rows with gaps between them.
  void checkRows(const ModelledCall &Call, const Path &P) {
    const Model::Transfer &Does = *Call.Does.Copies;
    const LibraryCall &F = Call.Call;
    const Value Width = Call.valueOf(Does.Width), Height = Call.valueOf(Does.Height);
    if (!Width.isInteger() || !Height.isInteger() || P.range(Height).Max < 1 ||
        P.range(Width).Max < 1)
      return;
    TermPool &Terms = P.terms();
    const Value Depth = Call.valueOf(Does.Depth);
    if (P.range(Depth).Max < 1)
      return;
    const Term *One = Terms.constant(1);
    for (auto [Side, Stride, Slice, Offset] :
         {std::tuple(&Does.To, &Does.ToPitch, &Does.ToRows, &Does.ToOffset),
          std::tuple(&Does.From, &Does.FromPitch, &Does.FromRows, &Does.FromOffset)}) {
      Value Pointer = Call.valueOf(*Side);
      const Value Pitch = Call.valueOf(*Stride), Rows = Call.valueOf(*Slice);
      if (const Term *Skipped = Call.evaluate(*Offset); Skipped && Pointer.isPointer())
        Pointer = P.store().offsetBy(Pointer, Skipped);
      if (!Pitch.isInteger() || Pointer.isNull() || (!Side->Member.empty() && !Pointer.isPointer()))
        continue;
      if (P.range(Height).Max > 1 && P.exceeds(Width.Number, Pitch.Number))
        return report(
            {F.Site->getSourceRange(),
             llvm::formatv(
                 "the rows that '{0}' is given are wider than the pitch of {1}; both are in bytes",
                 F.Name, nameOf(Pointer, "their memory")),
             P.history(Pitch)});
      if (checkRowBytes(F, P, Pointer, Pitch, Width))
        return;
      const Term *Before = Terms.subtract(Height.Number, One);
      if (Depth.isInteger() && Rows.isInteger())
        Before = Terms.add(Before, Terms.multiply(Rows.Number, Terms.subtract(Depth.Number, One)));
      checkRange(F, P, Pointer, Terms.add(Terms.multiply(Pitch.Number, Before), Width.Number),
                 F.Name);
    }
  }

  /// A pitch is rounded up, and so may hide rows that were allocated in items.
  bool checkRowBytes(const LibraryCall &F, const Path &P, const Value &Pointer, const Value &Pitch,
                     const Value &Width) {
    const PastCall *Maker = P.store().domain<Producers>().of(Pitch.Number->asAtom());
    if (!Maker || !Pointer.isPointer() || Pointer.Target->Site != Maker->Call.Site || !Width.SizeOf)
      return false;
    const ModelledCall Made(Maker->Call, Maker->Then);
    const Term *Asked =
        Made.Does.Allocates ? Made.evaluate(Made.Does.Allocates->RowBytes) : nullptr;
    const int64_t ItemSize = bytesIn(QualType(Width.SizeOf, 0), ast());
    if (!Asked || ItemSize < 2 || P.terms().scale(Asked, ItemSize) != Width.Number)
      return false;
    report({Maker->Call.Site->getSourceRange(),
            "this allocation is given the width of a row in items, but takes bytes",
            {{F.Site->getBeginLoc(), llvm::formatv("'{0}' takes whole rows here", F.Name)}}});
    return true;
  }

  void checkRange(const Fact &F, const Path &P, const Value &Pointer, const Term *Bytes,
                  StringRef User) {
    if (!overruns(P, Pointer, Bytes) || P.memory(Pointer).Freed)
      return;
    // An untyped buffer often travels with a tag, and only the branch for its real type is taken.
    if (P.guessedFlagSince(*Pointer.Target) && lostItsType(Pointer, ast()))
      return;
    // The data may never take this branch in the last turn, as with the first of a pair.
    if (P.guessedInTurn() && P.range(Pointer.Number).Min > 0)
      return;
    const Term *Needed = P.terms().add(Pointer.Number, Bytes);
    std::string Who = User.empty() ? "this access" : ("'" + User + "'").str();
    Remark Use{F.Site->getBeginLoc(),
               llvm::formatv("{0} needs {1} of it", Who, bytesText(P, Needed, "more"))};
    if (blameAllocation(F, P, *Pointer.Target, Needed, Use))
      return;
    Diagnosis D{F.Site->getSourceRange(),
                llvm::formatv("{0} runs past the end of {1}", Who, nameOf(Pointer, "its memory")),
                P.history(Pointer)};
    if (P.range(Needed).constant() && P.constant(Pointer.Target->Bytes))
      D.Message += llvm::formatv(": it needs {0}, and there are {1}", bytesText(P, Needed, ""),
                                 *P.constant(Pointer.Target->Bytes));
    report(std::move(D));
  }

  /// Reports the allocation itself, if its size would be just right in items of the right type.
  bool blameAllocation(const Fact &F, const Path &P, const Object &Small, const Term *Needed,
                       const Remark &Use) {
    const auto *Allocates = dyn_cast_or_null<CallExpr>(Small.Site);
    int64_t ItemSize = bytesIn(Small.Type, ast());
    if (!Allocates || !Small.Status || !Small.SizeExpr || ItemSize < 2)
      return false;
    int64_t Used = Small.Bytes.SizeOf ? bytesIn(QualType(Small.Bytes.SizeOf, 0), ast()) : 1;
    const Term *Count = P.terms().exactQuotient(Small.Bytes.Number, Used);
    if (!Count || P.terms().scale(Count, ItemSize) != Needed)
      return false;

    FixBuilder Fix(*this);
    const Model *Maker = modelOfMaker(Small);
    const Expr *Pointer =
        Maker ? operandOfAddress(writtenFor(Allocates, Maker->Allocates->Into)) : nullptr;
    Fix.require(Pointer && isFreeOfEffects(Pointer, ast()));
    std::string Right = Fix.spoiled() ? "" : "sizeof(*" + Fix.operand(Pointer) + ")";
    Diagnosis D{Allocates->getSourceRange(), "", P.history(Small.Bytes)};
    if (Small.Bytes.SizeOf) {
      D.Message = llvm::formatv(
          "the size of this allocation counts '{0}', but it holds '{1}'",
          QualType(Small.Bytes.SizeOf, 0).getCanonicalType().getAsString(ast().getPrintingPolicy()),
          Small.Type.getCanonicalType().getAsString(ast().getPrintingPolicy()));
      const Expr *Wrong = sizeofIn(Small.SizeExpr);
      Fix.require(Wrong);
      Fix.restsOn(Premise::Type, Pointer);
      if (Wrong)
        Fix.replace(Wrong->getSourceRange(), Right);
    } else {
      D.Message = "this allocation is given a number of items, but takes bytes";
      if (repeatsCount(F.Site, Small.SizeExpr, ast()))
        Fix.holdsEverywhere();
      else if (std::optional<Remark> Sign = findSignOfBytes(Small.SizeExpr))
        Fix.withhold(*Sign);
      else
        Fix.restsOn(Premise::Number, Small.SizeExpr);
      Fix.replace(Small.SizeExpr->getSourceRange(), Fix.operand(Small.SizeExpr) + " * " + Right);
    }
    D.Notes.push_back(Use);
    D.Fix = Fix.finish(Safety::Safe, "allocate room for the items");
    report(std::move(D));
    return true;
  }

  /// A size made without sizeof, that is exactly the number of items in one side.
  void checkCountAsBytes(const Copy &F, const Path &P, const Argument &Side,
                         const Argument &Other) {
    const Value &Bytes = F.Bytes.Is;
    int64_t ItemSize = bytesIn(itemTypeOf(Side), ast());
    if (Bytes.SizeOf || (isa<IntegerLiteral>(F.Bytes.Written->IgnoreImplicit()) &&
                         llvm::isDigit(*sources().getCharacterData(
                             sources().getFileLoc(F.Bytes.Written->getBeginLoc())))))
      return;
    if (!Side.Is.isPointer() || ItemSize < 2 || P.range(Side.Is.Number).constant() != 0 ||
        P.range(Bytes).Max < 2 ||
        Side.Is.Target->Bytes.Number != P.terms().scale(Bytes.Number, ItemSize))
      return;
    if (Side.Is.Target->Site && !Side.Is.Target->Bytes.SizeOf)
      return;
    // If the other side was sized in earnest to just these bytes, they are what was meant.
    const Object *Facing = Other.Is.isPointer() ? Other.Is.Target : nullptr;
    if (Other.Written && (bytesIn(itemTypeOf(Other), ast()) == 1 ||
                          (Facing && Facing->Bytes.Number == Bytes.Number &&
                           (Facing->Bytes.SizeOf || !Facing->Site))))
      return;

    FixBuilder Fix(*this);
    const Expr *Pointer = Side.Written->IgnoreParenCasts();
    Fix.require(!Pointer->getType()->getPointeeOrArrayElementType()->isArrayType() &&
                (Pointer->getType()->isPointerType() ||
                 !ast().getAsArrayType(Pointer->getType())->getElementType()->isArrayType()));
    if (std::optional<Remark> Sign = findSignOfBytes(F.Bytes.Written))
      Fix.withhold(*Sign);
    Fix.replace(F.Bytes.Written->getSourceRange(),
                Fix.operand(F.Bytes.Written) + " * sizeof(*" + Fix.operand(Pointer) + ")");
    Diagnosis D{F.Site->getSourceRange(),
                llvm::formatv("'{0}' takes bytes, but is given the number of items in {1}",
                              plainName(F.Callee), nameOf(Side.Is, "its memory")),
                P.history(Side.Is), Fix.finish(Safety::Unsafe, "multiply by the size of an item")};
    report(std::move(D));
    if (Facing && Facing->Bytes.Number == Bytes.Number)
      blameAllocation(F, P, *Facing, Side.Is.Target->Bytes.Number,
                      {F.Site->getBeginLoc(), "all of those items are meant to be copied here"});
  }

  /// `&v` for `v.data()`: the few bytes of the vector itself, not its items.
  void checkVectorItself(const Copy &F, const Argument &Side) {
    const Expr *Vector = operandOfAddress(Side.Written);
    if (!Vector || libraryOf(Vector->getType()) == Library::None ||
        !className(Vector->getType()).ends_with("vector") ||
        (F.Bytes.Is.SizeOf &&
         ast().hasSameUnqualifiedType(QualType(F.Bytes.Is.SizeOf, 0), Vector->getType())))
      return;
    FixBuilder Fix(*this);
    Fix.require(className(Vector->getType()) != "device_vector" &&
                !needsParenthesesAsObject(Vector));
    Fix.replace(Side.Written->IgnoreParenCasts()->getSourceRange(), Fix.text(Vector) + ".data()");
    report({F.Site->getSourceRange(),
            llvm::formatv("'{0}' is given the address of a vector, not of its items",
                          plainName(F.Callee)),
            {},
            Fix.finish(Safety::Unsafe, "pass its data()")});
  }

  /// `sizeof(v)` for the items of `v`.
  void checkSizeOfVector(const Copy &F, const Path &P, const Argument &Side) {
    const QualType Measured(F.Bytes.Is.SizeOf, 0), Item = itemTypeOf(Side);
    if (Measured.isNull() || Item.isNull() || libraryOf(Measured) == Library::None ||
        !(className(Measured).ends_with("vector") || className(Measured) == "unique_ptr") ||
        !ast().hasSameUnqualifiedType(Item, ast().getBaseElementType(typeArguments(Measured)[0])) ||
        P.constant(F.Bytes.Is) != bytesIn(Measured, ast()))
      return;
    FixBuilder Fix(*this);
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(F.Bytes.Written->IgnoreParenCasts());
    const Expr *Vector =
        Size && !Size->isArgumentType() ? Size->getArgumentExpr()->IgnoreParens() : nullptr;
    Fix.require(Vector && className(Measured) == "vector" && !needsParenthesesAsObject(Vector));
    if (!Fix.spoiled())
      Fix.replace(Size->getSourceRange(),
                  llvm::formatv("{0}.size() * sizeof({0}[0])", Fix.repeat(Vector, F.Site)));
    report({F.Site->getSourceRange(),
            llvm::formatv("'sizeof' gives the size of the {0} itself, not of its items",
                          className(Measured)),
            P.history(F.Bytes.Is), Fix.finish(Safety::Unsafe, "copy all of its items")});
  }

  /// `cudaMemcpy(d, h, sizeof(h), ...)`, where `h` is a pointer to more than that.
  void checkSizeOfPointer(const Copy &F, const Path &P, const Argument &Side) {
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(F.Bytes.Written->IgnoreParenCasts());
    const VarDecl *Measured =
        Size && !Size->isArgumentType() ? namedVariable(Size->getArgumentExpr()) : nullptr;
    if (!Measured || !Side.Written || !Measured->getType()->isPointerType() ||
        Measured != namedVariable(Side.Written->IgnoreParenCasts()) || !Side.Is.isPointer() ||
        bytesIn(Measured->getType()->getPointeeType(), ast()) == P.constant(F.Bytes.Is) ||
        (Side.Is.Target->Bytes.isInteger() &&
         P.range(Side.Is.Target->Bytes).Max <= P.constant(F.Bytes.Is)))
      return;
    report({F.Site->getSourceRange(),
            llvm::formatv("'sizeof' gives the size of the pointer '{0}', not of what it points to",
                          Measured->getName()),
            P.history(Side.Is)});
  }
};

} // namespace

CUTIDY_DEFINE_CHECK(SizeMismatch)

} // namespace cutidy
