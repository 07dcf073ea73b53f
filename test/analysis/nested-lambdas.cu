// In a template that nothing instantiates, a lambda does not list what the lambdas in it capture.
// RUN: %exits 1 cutidy %s | FileCheck %s --implicit-check-not=warning:
#define CALL(...) [&] { return __VA_ARGS__(); }()

template <class T> __global__ void idle() {}

template <class T> void sets() {
  int threads = 0, unset = 0;
  cudaStream_t stream;
  CALL([&] {
    threads = sizeof(T);
    cudaStreamCreate(&stream);
  });
  idle<int><<<1, threads, 0, stream>>>();
  idle<int><<<1, unset>>>();
  // CHECK: :[[@LINE-1]]:3: warning: the block's size in x is zero
}

template <class T> float records() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  CALL([&] {
    cudaEventRecord(start);
    idle<T><<<1, 1>>>();
    cudaEventRecord(stop);
  });
  cudaDeviceSynchronize();
  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  return elapsed;
}
