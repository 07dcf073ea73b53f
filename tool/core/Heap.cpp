#include "tool/core/Heap.h"
#include "llvm/Support/MathExtras.h"
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>

namespace cutidy {

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)

static constexpr size_t HugePage = 2 << 20;

/// Where the next so many bytes will come from; 0 if the heap cannot grow that far.
static uintptr_t nextStretch(size_t Bytes) {
  constexpr int UsualMappings = 65536;
  mallopt(M_MMAP_MAX, 0);
  // Volatile, or the compiler would leave out an allocation that is freed unused.
  void *volatile Stretch = std::aligned_alloc(HugePage, llvm::alignTo(Bytes, HugePage));
  const auto Start = reinterpret_cast<uintptr_t>(Stretch);
  std::free(Stretch);
  mallopt(M_MMAP_MAX, UsualMappings);
  return Start;
}

static bool advise(uintptr_t Start, size_t Bytes, int Advice) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it names pages, not an object.
  return Start != 0 && madvise(reinterpret_cast<void *>(Start), Bytes, Advice) == 0;
}

void reserveHeap() {
  constexpr int Reserve = 512 << 20, LargestFromHeap = 32 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  mallopt(M_MMAP_THRESHOLD, LargestFromHeap);
  advise(nextStretch(Reserve), Reserve, MADV_HUGEPAGE);
}

std::jthread fetchHeapAhead(size_t Bytes) {
  const uintptr_t Start = nextStretch(Bytes);
  if (Start == 0)
    return {};
  return std::jthread([=](const std::stop_token &Stop) {
    for (size_t Done = 0; Done < Bytes && !Stop.stop_requested(); Done += HugePage)
      if (!advise(Start + Done, HugePage, MADV_POPULATE_WRITE))
        return;
  });
}

#else

void reserveHeap() {}
std::jthread fetchHeapAhead(size_t) { return {}; }

#endif

} // namespace cutidy
