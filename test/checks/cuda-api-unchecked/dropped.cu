// RUN: %check_nvcc cuda-api-unchecked
// A licence.

// About the first function.
void report(const char *step);
// RUNTIME: // A licence.
// RUNTIME-EMPTY:
// RUNTIME-NEXT: #include <cutidy/check.h>
// RUNTIME-NEXT: // About the first function.

static bool failed() { return cudaGetLastError() != cudaSuccess; }
__global__ void kernel() {}

void dropped(float **p, float *host) {
  cudaMalloc(p, 4);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaMalloc' is dropped [cuda-api-unchecked]
  // RUNTIME: cutidy::check(cudaMalloc(p, 4));
  // NATIVE: CHECK_CUDA_STATUS(cudaMalloc(p, 4));
  kernel<<<1, 1>>>();
  if (failed()) return;
  for (int i = 0; i < 2; ++i, cudaDeviceSynchronize()) report("step");
  // CHECK: :[[@LINE-1]]:31: warning: the status of 'cudaDeviceSynchronize'
  // RUNTIME: ++i, cutidy::check(cudaDeviceSynchronize()))
  // NATIVE: ++i, cudaDeviceSynchronize())
  int count = 0;
  cudaGetDeviceCount(&count);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaGetDeviceCount'
  // FIXED: {{^}}  cudaGetDeviceCount(&count);
}

struct Guard {
  ~Guard() { cudaDeviceSynchronize(); }
  // CHECK: :[[@LINE-1]]:14: warning: the status
  // FIXED: ~Guard() { cudaDeviceSynchronize(); }
};

void silent(float **p, cudaStream_t stream) {
  cudaMalloc(p, 4);
  cudaMemset(*p, 0, 4);
  if (failed()) return;
  (void)cudaStreamSynchronize(stream);
  cudaStreamQuery(stream);
  cudaGetLastError();
  cudaFree(*p);
  cudaStreamDestroy(stream);
}
