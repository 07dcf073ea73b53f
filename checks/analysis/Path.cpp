#include "checks/analysis/Path.h"
#include "checks/analysis/Facts.h"
#include "checks/analysis/Store.h"

using namespace clang;

namespace cutidy {

Interval Path::range(const Term *T) const { return T ? Values->range(*Now, T) : Interval(); }
TermPool &Path::terms() const { return Values->Terms; }
Memory Path::memory(const Value &Pointer) const { return Values->memory(*Now, Pointer); }
bool Path::sawEverything() const { return Now->Epoch == 0; }
bool Path::afterFailure() const { return Now->Failed; }

bool Path::exceeds(const Term *A, const Term *B) const {
  if (!A || !B)
    return false;
  const Term *Excess = terms().subtract(A, B);
  Interval Known = range(Excess);
  if (Known.Min > 0 || Known.Max <= 0)
    return Known.Min > 0;
  return Excess->Constant >= 0 && all_of(Excess->Parts, [&](const Term::Part &P) {
           return P.Coefficient > 0 && any_of(B->Parts, [&](const Term::Part &Other) {
                    return Other.Of == P.Of && Other.Coefficient > 0;
                  });
         });
}

Value Path::read(const Value &Address, QualType Type) const {
  Value Read = Values->read(*Now, Address, Type);
  Read.Place = Address.PointsAt;
  return Read;
}

Value Path::member(const Value &Record, const FieldDecl *Field) const {
  Value Address = Values->addressOfMember(Record, Field);
  return isAggregateType(Field->getType()) ? Address : read(Address, Field->getType());
}

SmallVector<HeldPointer, 4> Path::pointersIn(const Value &V, QualType Type) const {
  SmallVector<HeldPointer, 4> Found;
  if (Type.isNull() || !(V.isPointer() || V.Is == Value::Function))
    return Found;
  Type = Type.getNonReferenceType();
  if (!Type->isRecordType())
    return {{V}};

  int64_t Size = Values->sizeOf(Type);
  for (const Cell &C : Values->contents(*Now, V.Target).Cells) {
    const Term *Offset = terms().subtract(C.Offset, V.Number);
    if (!(C.Held.isPointer() || C.Held.Is == Value::Function) || !Offset->isConstant() ||
        Offset->Constant < 0 || Offset->Constant >= Size)
      continue;
    HeldPointer Held{C.Held};
    for (const Store::Leaf &Leaf : Values->leavesOf(Type))
      if (Leaf.Offset == Offset->Constant)
        Held.Members = Leaf.Members;
    // What a library's class holds inside is no business of the user's.
    Held.Members.erase(find_if(Held.Members,
                               [](const FieldDecl *Field) {
                                 return libraryOf(Field->getParent()) != Library::None;
                               }),
                       Held.Members.end());
    if (!Held.Members.empty() || libraryOf(Type) != Library::None)
      Found.push_back(std::move(Held));
  }
  return Found;
}

bool Path::isReferenced(const Object *Target, const Value &Except) const {
  return Values->isReferenced(*Now, Target, [&](const Object *Holder, const Cell &C) {
    return Holder != Except.Target || C.Offset != Except.Number;
  });
}

SmallVector<const PastCall *, 2> Path::producersOf(const Value &Number) const {
  SmallVector<const PastCall *, 2> Found;
  if (Number.isInteger())
    Number.Number->anySymbol([&](const Atom &Symbol) {
      if (Symbol.Producer && !is_contained(Found, Symbol.Producer))
        Found.push_back(Symbol.Producer);
      return false;
    });
  return Found;
}

std::optional<Value> Path::sharedMemoryOptIn(const FunctionDecl *Kernel) const {
  Value Limit = Values->sharedMemoryLimitOf(Kernel);
  if (!Now->Objects.contains(Limit.Target->Id))
    return std::nullopt;
  return Values->read(*Now, Limit, Values->AST.IntTy);
}

bool Path::wasTestedAgainstUnknown(int64_t Number) const {
  for (const Guess *G = Now->Guesses; G; G = G->Earlier)
    if (G->Is == Guess::Bound && G->Tested == Number)
      return true;
  return false;
}

bool Path::guessedFlagSince(const Object &Made) const {
  for (const Guess *G = Now->Guesses; G && G->Moment > Made.Moment; G = G->Earlier)
    if (G->Is == Guess::Flag)
      return true;
  return false;
}

bool Path::hasGuessed() const {
  const Guess *G = Now->Guesses;
  while (G && G->Is == Guess::LoopEntry)
    G = G->Earlier;
  return G;
}

bool Path::standsApartFrom(ArrayRef<Path> All) const {
  const Guess *Common = Now->Guesses;
  for (const Path &Other : All)
    Common = commonGuesses(Common, Other.Now->Guesses);
  const Guess *Branch = Now->Guesses;
  while (Branch != Common && Branch->Is == Guess::LoopEntry)
    Branch = Branch->Earlier;
  // Unseen code in the branch may be something that does not return.
  if (Branch == Common || Branch->Earlier != Common || Branch->Is == Guess::Blurred ||
      Branch->Epoch != Now->Epoch)
    return false;
  return any_of(All, [&](const Path &Other) {
    const Guess *G = Other.Now->Guesses;
    while (G != Common && G->Earlier != Common)
      G = G->Earlier;
    return G != Common && G->Moment == Branch->Moment && G->Side != Branch->Side;
  });
}

const Argument *LibraryCall::named(StringRef Parameter) const {
  for (const Argument &A : Arguments)
    if (A.Parameter && A.Parameter->getName() == Parameter)
      return &A;
  return nullptr;
}

} // namespace cutidy
