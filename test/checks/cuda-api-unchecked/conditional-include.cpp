// A host file, whose CUDA parts are optional.
// RUN: %check cuda-api-unchecked -- -DWITH_CUDA
#ifdef WITH_CUDA
#include <cuda_runtime.h>
#endif
#include <cstddef>
extern "C" {
#include <stdint.h>
}
// FIXED: #include <cuda_runtime.h>
// FIXED-NEXT: #include <cutidy/check.h>
// FIXED-NEXT: #endif
// FIXED-NOT: #include <cutidy

void clear(void *p, size_t bytes) {
#ifdef WITH_CUDA
  cudaMemset(p, 0, bytes);
  // CHECK: :[[@LINE-1]]:3: warning:
  cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning:
#endif
}
