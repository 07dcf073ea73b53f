// RUN: %check cuda-host-callable-on-device
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sort.h>

int calls;
bool counted(int a, int b) { return ++calls, a < b; }
bool throws(int a, int b) { return a == b ? throw 1 : a < b; }
bool elsewhere(int a, int b);
int flip(int);
__device__ bool greater(int a, int b) { return a > b; }
struct Holder {
  bool (*rule)(int, int);
  __device__ bool operator()(int a, int b) const { return rule(a, b); }
};
__global__ void apply(int *out, bool (*rule)(int, int)) { *out = rule(1, 2); }

void faults(int *keys) {
  thrust::sort(thrust::device, keys, keys + 8, counted);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} calls 'counted'
  thrust::sort(thrust::device, keys, keys + 8, throws);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} calls 'throws'
  thrust::sort(thrust::device, keys, keys + 8, elsewhere);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} calls 'elsewhere'
  int compared = 0;
  thrust::sort(thrust::device, keys, keys + 8, [&](int a, int b) { return ++compared, a < b; });
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} this lambda
  thrust::sort(thrust::device, keys, keys + 8, Holder{elsewhere});
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} calls 'elsewhere'
  apply<<<1, 1>>>(keys, elsewhere);
  // CHECK: :[[@LINE-1]]:3: warning: the kernel runs on the device, but calls 'elsewhere'
  apply<<<1, 1>>>(keys, &greater);
  // CHECK: :[[@LINE-1]]:3: warning: 'apply' is given the address of 'greater'
  auto flipped = thrust::make_transform_iterator(keys, flip);
  thrust::is_sorted(thrust::device, flipped, flipped + 8);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} calls 'flip'
}

#ifdef __CUDA_ARCH__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif
struct ByMacro {
  BOTH_SIDES bool operator()(int a, int b) const { return a < b; }
};
struct BySide {
  __host__ __device__ bool operator()(int a, int b) const {
#ifdef __CUDA_ARCH__
    return a < b;
#else
    return elsewhere(a, b);
#endif
  }
};
struct Inherits : ByMacro {};
struct Constexpr {
  constexpr bool operator()(int a, int b) const { return a < b; }
};
__device__ bool less(int a, int b) { return a < b; }
__device__ bool (*lessOnDevice)(int, int) = less;

void silent(int *keys, int *onHost) {
  thrust::sort(thrust::host, onHost, onHost + 8, counted);
  thrust::sort(thrust::device, keys, keys + 8, ByMacro());
  thrust::sort(thrust::device, keys, keys + 8, Inherits());
  thrust::sort(thrust::device, keys, keys + 8, BySide());
  thrust::sort(thrust::device, keys, keys + 8, Constexpr());
  thrust::sort(thrust::device, keys, keys + 8, [] BOTH_SIDES(int a, int b) { return a < b; });
  thrust::sort(thrust::device, keys, keys + 8, [] __device__(int a, int b) { return a < b; });
  bool (*rule)(int, int) = elsewhere;
  cudaMemcpyFromSymbol(&rule, lessOnDevice, sizeof rule);
  apply<<<1, 1>>>(keys, rule);
}
