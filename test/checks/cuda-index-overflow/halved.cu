// RUN: %exits 1 cutidy --checks=-*,cuda-index-overflow,cuda-kernel-bounds %s | FileCheck %s --implicit-check-not=warning:

__global__ void pairs(char *out) {
  const int row = blockIdx.x;
  out[row * (row - 1) / 2] = 1;
  // CHECK: :[[@LINE-1]]:7: warning: this product in an index of 'pairs' overflows 32 bits
}

void run() {
  char *out;
  cudaMalloc(&out, 1800000000);
  pairs<<<60000, 1>>>(out);
}
