// cuda-kernel-race: two threads touch one cell, one of them writes, and nothing orders them.

#include "checks/rules/kernel/KernelCheck.h"
#include "checks/rules/kernel/Repairs.h"

using namespace clang;
using llvm::formatv;

namespace cutidy {
namespace {

class KernelRace : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Diagnosis> diagnose(const KernelFault &F) override {
    const Fault &What = F.What;
    if (What.Is == Fault::LostUpdate)
      return atThread(
          F, "threads of " + kernelName(F) + " race on " + memoryName(F),
          formatv("is one of {0} that update, with no atomic, {1}", What.Reached,
                  What.Limit == 1
                      ? "the same cell"
                      : formatv("one of {0} cells that their data chooses", What.Limit).str()));
    if ((What.Is != Fault::Race && What.Is != Fault::StorageReused) || !What.Other.Site)
      return std::nullopt;
    const bool IsStorage = What.Is == Fault::StorageReused;
    Diagnosis D =
        IsStorage
            ? atThread(F,
                       kernelName(F) + " uses a collective's storage again with no barrier between",
                       "may start to overwrite the storage")
            : atThread(F, "threads of " + kernelName(F) + " race on " + memoryName(F),
                       verbOf(What.At.How) + " " + bytesOf(What));
    D.Notes.push_back({What.Other.Site->getBeginLoc(),
                       threadName(F, What.Other) +
                           (IsStorage ? " may still be using it here"
                            : What.At.Block != What.Other.Block
                                ? formatv(" {0} the same place here, and blocks run in any order",
                                          verbOf(What.Other.How))
                                      .str()
                                : formatv(" {0} the same place here, with no barrier between",
                                          verbOf(What.Other.How))
                                      .str())});
    D.Fix = insertBarrier(*this, F);
    return D;
  }
};

} // namespace

CUTIDY_DEFINE_CHECK(KernelRace)

} // namespace cutidy
