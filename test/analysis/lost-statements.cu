// A check that reports what code never does keeps silent if a statement that did not parse may do it.
// RUN: %exits 2 cutidy --strict %s -- -I%root/test/Inputs/packages | FileCheck %s --implicit-check-not=warning:
#include <absent/library.h>

#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void clear(float *items) { items[threadIdx.x] = 0; }

void guarded(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  const absent::Guard guard(x.device());
  clear<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
}

void unguarded(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  clear<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} [cuda-torch-device]
}

float timed() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  { absent::Timer<int> timer(start, stop); }
  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  return elapsed;
}

#define CALL(...) [&] { return __VA_ARGS__(); }()

float waitsInMacro() {
  float *host, *device;
  cudaMallocHost(&host, 128);
  cudaMalloc(&device, 128);
  cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost);
  CALL([&] { absent::Status<int> status = cudaDeviceSynchronize(); });
  const float first = host[0];
  cudaFreeHost(host);
  cudaFree(device);
  return first;
}

__global__ void stage(float *items) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = items[threadIdx.x];
}

void optsIn(float *items) {
  absent::Status<int> status =
      cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  stage<<<1, 32, 65536>>>(items);
}

void registers() {
  static float items[32];
  absent::Status<int> status = cudaHostRegister(items, sizeof items, 0);
  clear<<<1, 32>>>(items);
}

void enablesPeers() { absent::Status<int> status = cudaDeviceEnablePeerAccess(0, 0); }

struct Pair {
  float *first, *second;
  Pair() {
    cudaMalloc(&first, 128);
    cudaMalloc(&second, 128);
  }
  ~Pair() {
    cudaFree(first);
    absent::Status<int> status = cudaFree(second);
  }
};

int main() {
  cudaSetDevice(0);
  Pair buffers;
  cudaSetDevice(1);
  clear<<<1, 32>>>(buffers.first);
}
