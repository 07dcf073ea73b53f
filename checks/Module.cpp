// Registers the checks with clang-tidy, in the cutidy program and in the plugin alike.

#include "checks/Catalog.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;

namespace cutidy {

#define CUTIDY_CHECK(Name, Class, OnByDefault)                                                     \
  std::unique_ptr<ClangTidyCheck> create##Class(llvm::StringRef, ClangTidyContext *);
#include "checks/Checks.def"

llvm::ArrayRef<CheckInfo> allChecks() {
  static const std::vector<CheckInfo> Checks = {
#define CUTIDY_CHECK(Name, Class, OnByDefault) {Name, OnByDefault},
#include "checks/Checks.def"
  };
  return Checks;
}

namespace {

class CudaModule : public ClangTidyModule {
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
#define CUTIDY_CHECK(Name, Class, OnByDefault) Factories.registerCheckFactory(Name, create##Class);
#include "checks/Checks.def"
  }
};

const ClangTidyModuleRegistry::Add<CudaModule> Registered("cuda-module", "Checks CUDA host code.");

} // namespace
} // namespace cutidy
