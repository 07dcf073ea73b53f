#include "tool/parse/Skeleton.h"
#include "checks/ast/RawTokens.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace cutidy {

Skeleton::Skeleton(StringRef Source)
    : Source(Source), Failed(scanSourceForDependencyDirectives(Source, Tokens, Directives)) {}

std::optional<ArrayRef<dependency_directives_scan::Directive>> Skeleton::directives() const {
  return Failed ? std::nullopt : std::optional(ArrayRef(Directives));
}

void Skeleton::forEachWord(llvm::function_ref<void(StringRef)> Visit) const {
  if (Words)
    llvm::for_each(*Words, Visit);
  else
    forEachRawToken(Source, [&](const RawToken &Next) {
      if (Next.isWord() && !Next.InDirective)
        Visit(Next.Text);
    });
}

void Skeleton::listWords() {
  llvm::DenseSet<StringRef> Distinct;
  forEachWord([&](StringRef Word) { Distinct.insert(Word); });
  Words.emplace(Distinct.begin(), Distinct.end());
}

} // namespace cutidy
