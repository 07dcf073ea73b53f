// RUN: %exits 1 cutidy --checks=-*,cuda-kernel-bounds,cuda-misaligned-access %s | FileCheck %s --implicit-check-not=warning:
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

__global__ void inItems(float *image, size_t pitch) { image[blockIdx.x * pitch] = 1; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'inItems' writes past the end of 'image'

__global__ void inBytes(float *image, size_t pitch, int width) {
  auto *row = reinterpret_cast<float4 *>(reinterpret_cast<char *>(image) + blockIdx.x * pitch);
  // The last vector may reach into the padding.
  for (int x = threadIdx.x; 4 * x < width; x += blockDim.x)
    row[x] = {};
}

void paint(int width) {
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, width * sizeof(float), 200);
  inItems<<<200, 1>>>(image, pitch);
  inBytes<<<200, 64>>>(image, pitch, width);
}

using Load = cub::BlockLoad<int, 128, 4>;
using Store = cub::BlockStore<int, 128, 4>;

__global__ void wholeTiles(const int *in, int *out, int n) {
  int own[4];
  Load().Load(in + blockIdx.x * 512, own);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'wholeTiles' reads past the end of 'in'
  Store().Store(out + blockIdx.x * 512, own, n - blockIdx.x * 512);
}

__global__ void countOfAll(const int *in, int *out, int n) {
  int own[4];
  Load().Load(in + blockIdx.x * 512, own, n - blockIdx.x * 512, 0);
  Store().Store(out + blockIdx.x * 512, own, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'countOfAll' writes past the end of 'out'
}

void move() {
  int *in, *out;
  cudaMalloc(&in, 1000 * sizeof(int));
  cudaMalloc(&out, 1000 * sizeof(int));
  wholeTiles<<<2, 128>>>(in, out, 1000);
  countOfAll<<<2, 128>>>(in, out, 1000);
}
