#include "checks/domains/allocations/CallerSizes.h"

using namespace clang;

namespace cutidy {

static constexpr llvm::StringLiteral Kind = "sizes for";

/// A function that a header declares apart from its definition is meant for other files.
static bool hasCallersElsewhere(const FunctionDecl *First) {
  const FunctionDecl *Pattern = First->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  First = Pattern ? Pattern->getCanonicalDecl() : First;
  const SourceManager &SM = First->getASTContext().getSourceManager();
  return !First->isThisDeclarationADefinition() && !SM.isInMainFile(First->getLocation());
}

void CallerSizes::add(Row &Into, size_t Index, Passed Given) {
  if (Index == Into.size())
    Into.push_back(Given);
  Into[Index] = {Into[Index].Within.hull(Given.Within), std::max(Into[Index].By, Given.By)};
}

CallerSizes::Chooser CallerSizes::chooserOf(const Atom &Symbol) const {
  if (Symbol.From == Provenance::Input || isTensorSize(Symbol))
    return Chooser::Outside;
  return Parameters.contains(&Symbol) && !Calls.contains(Root) && !hasCallersElsewhere(Root)
             ? Chooser::FutureCaller
             : Chooser::CodeInSight;
}

void CallerSizes::noteCall(const LibraryCall &C, const PathView &P) {
  const FunctionDecl *Callee = C.Callee->getCanonicalDecl();
  if (Callee == Root || none_of(C.Arguments, [](const Argument &A) { return A.Is.isInteger(); }))
    return;
  Row &Known = Calls[Callee];
  for (auto [Index, A] : enumerate(C.Arguments)) {
    Passed Given;
    if (A.Is.isInteger()) {
      Given.Within = P.range(A.Is);
      A.Is.Number->anySymbol([&](const Atom &Each) {
        Given.By = std::max(Given.By, chooserOf(Each));
        return false;
      });
    }
    add(Known, Index, Given);
  }
}

void CallerSizes::noteRoot(const FunctionDecl *Function, ArrayRef<Value> Arguments) {
  Root = Function->getCanonicalDecl();
  ToRoot.reset();
  Parameters.clear();
  for (auto [Index, Given] : enumerate(Arguments))
    if (const Atom *Symbol = Given.isInteger() ? Given.Number->asAtom() : nullptr)
      Parameters[Symbol] = Index;
}

void CallerSizes::exportCalls() {
  if (IsProgram)
    Others->tellOfMain();
  for (const auto &[Callee, Given] : Calls) {
    if (Callee->hasBody())
      continue;
    llvm::json::Array Items;
    for (const Passed &Each : Given)
      Items.push_back(
          llvm::json::Array{Each.Within.Min, Each.Within.Max, Each.By == Chooser::Outside});
    Others->tell(Kind, Callee, false, std::move(Items), {});
  }
}

const CallerSizes::Passed *CallerSizes::find(const Atom &Symbol) {
  const auto *Parameter = Parameters.find(&Symbol);
  if (Parameter == Parameters.end())
    return nullptr;
  if (!ToRoot) {
    ToRoot = Calls.lookup(Root);
    for (const OtherFiles::Message &Call : Others->hear(Kind, Root, true))
      for (auto [Index, Item] : llvm::enumerate(Call.Items)) {
        const llvm::json::Array *Parts = Item.getAsArray();
        add(*ToRoot, Index,
            Parts && Parts->size() == 3
                ? Passed{{(*Parts)[0].getAsInteger().value_or(INT64_MIN),
                          (*Parts)[1].getAsInteger().value_or(INT64_MAX)},
                         (*Parts)[2].getAsBoolean() == true ? Chooser::Outside
                                                            : Chooser::CodeInSight}
                : Passed());
      }
  }
  return Parameter->second < ToRoot->size() ? &(*ToRoot)[Parameter->second] : nullptr;
}

Interval CallerSizes::passedFor(const Atom &Symbol) {
  const Passed *Given = find(Symbol);
  return Given ? Given->Within : Interval();
}

bool CallerSizes::isOpen(const Atom &Symbol) {
  const Passed *Given = find(Symbol);
  const Chooser By = Given ? Given->By : chooserOf(Symbol);
  // A program has all its callers. One that is not in sight was not read, or there is none.
  return By == Chooser::Outside || (By == Chooser::FutureCaller && !isInProgram());
}

bool CallerSizes::allow(const PathView &P) {
  return none_of(llvm::make_first_range(Parameters), [&](const Atom *Symbol) {
    return P.range(Symbol->Alone).meet(passedFor(*Symbol)).empty();
  });
}

} // namespace cutidy
