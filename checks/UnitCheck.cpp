#include "checks/UnitCheck.h"
#include "checks/Catalog.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cutidy {

void UnitCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void UnitCheck::registerPPCallbacks(const SourceManager &, Preprocessor *Preprocessor,
                                    clang::Preprocessor *) {
  PP = Preprocessor;
}

void UnitCheck::bind(ASTContext &Context) {
  if (!std::exchange(AST, &Context))
    prepare();
}

void UnitCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  bind(*Result.Context);
  checkUnit();
}

StringRef UnitCheck::sharedOption(StringRef Key) const {
  const auto &All = Tidy->getOptions().CheckOptions;
  auto Found = All.find(Key);
  return Found == All.end() ? StringRef() : StringRef(Found->second.Value);
}

unsigned UnitCheck::macroNumber(StringRef Name) const {
  const MacroInfo *Definition = PP->getMacroInfo(PP->getIdentifierInfo(Name));
  unsigned Number = 0;
  if (!Definition || Definition->getNumTokens() != 1 ||
      StringRef(PP->getSpelling(Definition->getReplacementToken(0))).getAsInteger(10, Number))
    return 0;
  return Number;
}

unsigned UnitCheck::buildStandard() const {
  const LangOptions &Read = AST->getLangOpts();
  if (!Read.CPlusPlus)
    return 0;
  if (unsigned Asked = macroNumber("__CUTIDY_STANDARD__"))
    return Asked;
  return Read.CPlusPlus17 ? 2017 : Read.CPlusPlus14 ? 2014 : Read.CPlusPlus11 ? 2011 : 2003;
}

FixStyle UnitCheck::fixStyle() const {
  return sharedOption(FixStyleOption) == "native" ? FixStyle::Native : FixStyle::Runtime;
}

} // namespace cutidy
