// The base of every check: it is run once for the whole translation unit.

#pragma once

#include "checks/Diagnosis.h"
#include "checks/Registration.h"

namespace cutidy {

enum class FixStyle { Runtime, Native };

class UnitCheck : public clang::tidy::ClangTidyCheck {
public:
  UnitCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Tidy)
      : ClangTidyCheck(Name, Tidy), Tidy(Tidy) {}

  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void registerPPCallbacks(const clang::SourceManager &SM, clang::Preprocessor *PP,
                           clang::Preprocessor *ModuleExpanderPP) override;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Result) final;

  clang::ASTContext &ast() const { return *AST; }
  const clang::SourceManager &sources() const { return AST->getSourceManager(); }
  clang::Preprocessor &preprocessor() const { return *PP; }
  FixStyle fixStyle() const;
  /// The year of the C++ standard that the project builds this file with, up to 2017; 0 for C. The
  /// file may have been read with a later one.
  unsigned buildStandard() const;
  /// Zero unless the macro is a plain number.
  unsigned macroNumber(llvm::StringRef Name) const;
  /// The value of an option that all checks share, such as "cuda.CheckMacro"; empty if not set.
  llvm::StringRef sharedOption(llvm::StringRef Key) const;

protected:
  /// Called once the unit is parsed. The accessors above work from here on.
  virtual void prepare() {}
  virtual void checkUnit() = 0;

  /// For a check that gathers all that it knows about a place, and then speaks once.
  void emit(const Diagnosis &D) { cutidy::emit(*this, D, sources()); }
  void bind(clang::ASTContext &Context);

  clang::tidy::ClangTidyContext *Tidy;

private:
  clang::ASTContext *AST = nullptr;
  clang::Preprocessor *PP = nullptr;
};

} // namespace cutidy
