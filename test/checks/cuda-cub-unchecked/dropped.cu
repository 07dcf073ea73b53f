// RUN: %check_nvcc cuda-cub-unchecked
#include <cub/device/device_reduce.cuh>
// FIXED: #include <cub/device/device_reduce.cuh>
// RUNTIME-NEXT: #include <cutidy/check.h>
// NATIVE-NEXT: #include <stdio.h>
// NATIVE-NEXT: #include <stdlib.h>
// NATIVE-NEXT: #define CHECK_CUDA_STATUS(call)

#ifdef DEBUGGING
#define DEBUG_ONLY(call) if ((call) != cudaSuccess) abort()
#else
#define DEBUG_ONLY(call) (void)(call)
#endif
#define THEN_SYNC(call, sync) call; if (sync) cudaDeviceSynchronize();
#define IGNORE(call) (void)(call)

void plain(void *temp, size_t bytes, int *in, int *out, bool wanted) {
  cub::DeviceReduce::Sum(temp, bytes, in, out, 8); // why
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cub::DeviceReduce::Sum' is dropped
  // RUNTIME: cutidy::check(cub::DeviceReduce::Sum(temp, bytes, in, out, 8)); // why
  // NATIVE: CHECK_CUDA_STATUS(cub::DeviceReduce::Sum(temp, bytes, in, out, 8)); // why
  if (wanted)
    cub::DeviceReduce::Sum<int *, int *>(temp, bytes, in, out, 9);
  // CHECK: :[[@LINE-1]]:5: warning: the status
  // NATIVE: CHECK_CUDA_STATUS((cub::DeviceReduce::Sum<int *, int *>(temp, bytes, in, out, 9)));
}

void macros(void *temp, size_t bytes, int *in, int *out) {
  DEBUG_ONLY(cub::DeviceReduce::Sum(temp, bytes, in, out, 1));
  // CHECK: :[[@LINE-1]]:14: warning: the status
  // CHECK: note: 'DEBUG_ONLY' does not look at its argument's result
  // RUNTIME: {{^}}  cutidy::check(cub::DeviceReduce::Sum(temp, bytes, in, out, 1));
  THEN_SYNC(cub::DeviceReduce::Sum(temp, bytes, in, out, 2), true)
  // CHECK: :[[@LINE-1]]:13: warning: the status
  // RUNTIME: THEN_SYNC(cutidy::check(cub::DeviceReduce::Sum(temp, bytes, in, out, 2)), true)
  CubDebug(cub::DeviceReduce::Sum(temp, bytes, in, out, 3));
  // CHECK: :[[@LINE-1]]:12: warning: the status
  // RUNTIME: {{^}}  cutidy::check(cub::DeviceReduce::Sum(temp, bytes, in, out, 3));
  IGNORE(cub::DeviceReduce::Sum(temp, bytes, in, out, 4));
  (void)cub::DeviceReduce::Sum(temp, bytes, in, out, 5);
}

bool stored(void *temp, size_t bytes, int *in, int *out) {
  cudaError_t unread = cub::DeviceReduce::Sum(temp, bytes, in, out, 1);
  // CHECK: :[[@LINE-1]]:24: warning: {{.*}} is stored in 'unread' and never read
  // RUNTIME: cudaError_t unread =
  // RUNTIME-NEXT: {{^}}  cutidy::check(unread);
  cudaError_t status = cub::DeviceReduce::Sum(nullptr, bytes, in, out, 2);
  // CHECK: :[[@LINE-1]]:24: warning: {{.*}} is stored in 'status' and overwritten before it is read
  status = cub::DeviceReduce::Sum(temp, bytes, in, out, 2);
  return status == cudaSuccess;
}

cudaError_t sum(void *temp, size_t &bytes, int *in, int *out) {
  return cub::DeviceReduce::Sum(temp, bytes, in, out, 1);
}

template <typename T> void neverInstantiated(void *temp, size_t bytes, T *in, int *raw) {
  cub::DeviceReduce::Sum(temp, bytes, in, in + 1, 1);
  // CHECK: :[[@LINE-1]]:3: warning: the status
  sum(temp, bytes, raw, raw + 1);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cub::DeviceReduce::Sum' is dropped
  // CHECK: note: this function returns it
}

cudaError_t read(void *temp, size_t bytes, int *in, int *out, cudaError_t *last) {
  cudaError_t asserted = cub::DeviceReduce::Sum(temp, bytes, in, out, 1);
#ifdef DEBUGGING
  assert(asserted == cudaSuccess);
#endif
  *last = cub::DeviceReduce::Sum(temp, bytes, in, out, 2);
  cudaError_t status = cudaSuccess;
  for (int i = 0; i < 3 && status == cudaSuccess; ++i) {
    status = cub::DeviceReduce::Sum(temp, bytes, in, out, i);
  }
  do {
    status = cub::DeviceReduce::Sum(temp, bytes, in, out, 3);
    if (bytes == 0) break;
    status = cub::DeviceReduce::Sum(temp, bytes, in, out, 4);
  } while (false);
  cudaError_t late;
  auto failed = [&] { return late != cudaSuccess; };
  late = cub::DeviceReduce::Sum(temp, bytes, in, out, 5);
  return failed() ? cudaErrorUnknown : status;
}
