// Current code may use the removed names for things of its own, or define them again.
// RUN: cutidy --checks='-*,cuda-migrate-removed-api' %s | count 0

#include <cub/block/block_reduce.cuh>
#include <thrust/functional.h>

unsigned surface;
struct texture {
  int clockRate;
};
static inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

namespace cub {
using Max = ::cuda::maximum<>;
}
#define CUB_MIN(a, b) min(a, b)

__global__ void total(int *out) {
  __shared__ cub::BlockReduce<int, 32>::TempStorage storage;
  int sum = cub::BlockReduce<int, 32>(storage).Sum(1);
  *out = CUB_MIN(sum, cub::Max{}(1, 2));
}

struct Pair {
  Pair(int, int);
};
__global__ void ill_formed() { Pair no_such_constructor(1, 2, 3); }

int run(texture *own) {
  cudaThreadSynchronize();
#if CUDART_VERSION < 13000
  cudaThreadExit();
#endif
  return own->clockRate + surface;
}
