#include "checks/FactCheck.h"
#include "checks/fixes/FixBuilder.h"

using namespace clang;

namespace cutidy {
namespace {

class LaunchUnchecked : public FactCheck {
public:
  using FactCheck::FactCheck;

private:
  void onUnreadLaunchError(const UnreadLaunchError &F, const Path &) override {
    // cudaLaunchKernel returns the error, which makes it a matter for cuda-api-unchecked.
    if (!isa<CUDAKernelCallExpr>(F.Site))
      return;
    Diagnosis D{F.Site->getSourceRange(), "nothing reads this launch's error"};
    D.Message += F.Next ? " before other CUDA work, which will be blamed for it or hide it"
                        : " before the program ends";
    if (F.Next)
      D.Notes.push_back({F.Next->getBeginLoc(), "the next CUDA work"});

    FixBuilder Fix(*this);
    Fix.require(!isa_and_nonnull<CXXDestructorDecl>(treeOf(ast()).function(F.Site)));
    Fix.insertStatementAfter(F.Site, Fix.launchCheckStatement(F.Site));
    D.Fix = Fix.finish(Safety::Unsafe, "check the launch");
    report(std::move(D));
  }
};

} // namespace

CUTIDY_DEFINE_CHECK(LaunchUnchecked)

} // namespace cutidy
