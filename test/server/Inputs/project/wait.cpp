#include <cuda_runtime_api.h>

void wait() {
  cudaThreadSynchronize();
}
