// RUN: %exits 1 cutidy --checks=-*,cuda-device-pointer-on-host %s | FileCheck %s --implicit-check-not=warning:

__global__ void clear(float *items) { *items = 0; }

void run() {
  float *items;
  cudaMalloc(&items, 400);
  void *addresses[] = {&items}, *values[] = {items};
  cudaLaunchKernel((void *)clear, 1, 1, addresses, 0, nullptr);
  cudaLaunchKernel((void *)clear, 1, 1, values, 0, nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchKernel' reads device memory on the host
}
