// Sizes that only the callers can exclude.
// RUN: %exits 1 cutidy --checks=-*,cuda-index-overflow --strict %s -- -isystem %root/test/Inputs/packages/torch/include \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: cutidy --checks=-*,cuda-index-overflow %s -- -isystem %root/test/Inputs/packages/torch/include
#include <ATen/ATen.h>
#include <algorithm>

__global__ void widensLate(char *out, int64_t n) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE-1]]:21: warning: this product in an index of 'widensLate' overflows 32 bits
  if (i < n)
    out[i] = 0;
}
__global__ void widensFirst(char *out, int64_t n) {
  if (const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n)
    out[i] = 0;
}
void counts(char *out, int64_t n) {
  widensLate<<<(n + 255) / 256, 256>>>(out, n);
  widensFirst<<<(n + 255) / 256, 256>>>(out, n);
}

__global__ void endsAtProduct(char *out, int rows, int columns) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns; i += gridDim.x * 256)
    // CHECK: :[[@LINE-1]]:59: warning: this product in an index of 'endsAtProduct'
    out[i] = 0;
}
void table(char *out, int rows, int columns) {
  cudaMalloc(&out, size_t(rows) * columns);
  endsAtProduct<<<rows, 256>>>(out, rows, columns);
}

// The host's own size wraps first, or nothing shows that so many items are expected.
__global__ void pixels(char *out, int width) { out[blockIdx.x * width + threadIdx.x] = 0; }
void sizedInInt(char *out, int width, int height) {
  cudaMalloc(&out, width * height);
  pixels<<<height, 32>>>(out, width);
}
void allInInt(char *out, int width, int height) { pixels<<<height, 32>>>(out, width); }

__global__ void eachRow(float *out, int width) {
  const int row = blockIdx.x;
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    out[row * width + i] = 0;
  // CHECK: :[[@LINE-1]]:9: warning: this product in an index of 'eachRow'
}
void rowsOfTensor(at::Tensor x) {
  const int width = x.size(-1);
  eachRow<<<x.numel() / x.size(-1), std::min(width, 1024)>>>(x.data_ptr<float>(), width);
}

__global__ void strided(float *out, int stride) {
  const int row = blockIdx.x;
  out[row * stride + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:7: warning: this product in an index of 'strided'
}
void stridesOfTensor(at::Tensor x) { strided<<<x.size(0), 32>>>(x.data_ptr<float>(), x.stride(0)); }
