// An allocation that failed has nothing to lose, however the program learns of the failure.
// RUN: %exits 1 cutidy --checks=-*,cuda-leak %s | FileCheck %s --implicit-check-not=warning:
#include <cstdio>
#include <cstdlib>

#define EVALUATES_AGAIN(Call)                                                                      \
  if (Call != cudaSuccess) {                                                                       \
    printf("%d %s", Call, cudaGetErrorString(Call));                                               \
    exit(1);                                                                                       \
  }

__global__ void kernel(float *) {}

void shrinks(size_t bytes) {
  float *items;
  cudaMalloc(&items, bytes);
  while (cudaGetLastError() != cudaSuccess) {
    if ((bytes /= 2) == 0)
      return;
    cudaMalloc(&items, bytes);
  }
  cudaFree(items);
}

void throughMacro(float **items) { EVALUATES_AGAIN(cudaMalloc(items, 16)) }

void launchFails() {
  float *items;
  cudaMalloc(&items, 16);
  kernel<<<1, 1>>>(items);
  if (cudaGetLastError() != cudaSuccess)
    // CHECK: :[[@LINE+1]]:5: warning: the device memory of 'items' is lost on this error path
    return;
  cudaFree(items);
}
