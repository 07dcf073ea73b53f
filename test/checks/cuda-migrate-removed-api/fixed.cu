// Every mechanical repair, in a program that then checks each against what the old name meant.
// RUN: cp %s %t.cu && cutidy --checks='-*,cuda-migrate-removed-api' --fix --unsafe-fixes %t.cu
// RUN: grep -v '//' %t.cu | FileCheck %s
// RUN: %nvcc %t.cu -o %t.exe %if !gpu %{ -ptx %}
// RUN: %if gpu %{ %t.exe %}

#include <cub/block/block_reduce.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <nvToolsExt.h>
#include <thrust/functional.h>
// CHECK: #include <thrust/iterator/counting_iterator.h>
// CHECK: #include <nvtx3/nvToolsExt.h>

#include <cstdio>

#define EXPECT(condition) ((condition) ? 0 : (std::printf("line %d\n", __LINE__), ++failures))
#define MUST(call) EXPECT((call) == cudaSuccess)
int failures = 0;
__device__ int device_failures;

struct Tag {};
struct Half : public thrust::unary_function<int, float> {
  // CHECK: struct Half {
  __host__ __device__ float operator()(int x) const { return x / 2.f; }
};
struct Before : thrust::binary_function<int, int, bool>, Tag {
  // CHECK: struct Before : Tag {
  __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};

__device__ int pick(cub::Int2Type<1>) { return 1; }
__device__ int pick(cub::Int2Type<2>) { return 2; }
// CHECK: int pick(cuda::std::integral_constant<int, 2>)

template <int Threads> __global__ void check_on_device() {
  int &failures = device_failures;
  __shared__ typename cub::BlockReduce<int, Threads>::TempStorage storage;
  int lane = threadIdx.x % 32;
  int most = cub::BlockReduce<int, Threads>(storage).Reduce(int(threadIdx.x), cub::Max());
  // CHECK: Reduce(int(threadIdx.x), cuda::maximum<>());
  cub::CTA_SYNC();
  cub::WARP_SYNC(~0u);
  // CHECK-NEXT: __syncthreads();
  // CHECK-NEXT: __syncwarp(~0u);
  EXPECT(threadIdx.x != 0 || most == Threads - 1);
  EXPECT(cub::LaneId() == lane && cub::WarpId() < 64);
  EXPECT(cub::LaneMaskLt() == (1u << lane) - 1 && cub::LaneMaskGe() == ~cub::LaneMaskLt());
  EXPECT(cub::LaneMaskLe() == (2u << lane) - 1 && cub::LaneMaskGt() == ~cub::LaneMaskLe());
  EXPECT(pick(cub::Int2Type<2>()) == 2);
}

void check_cccl() {
  EXPECT(cub::Sum()(2, 3.5) == 5.5 && cub::Difference()(2, 3) == -1 && cub::Division()(7, 2) == 3);
  EXPECT(cub::Equality()(2, 2) && cub::Inequality()(2, 3) && cub::Min()(2, 3) == 2);
  EXPECT(cub::DivideAndRoundUp(10, 4) == 3);
  // CHECK: cuda::ceil_div(10, 4) == 3
  int most = CUB_MAX(1 + 1, CUB_MIN(7, 5));
  // CHECK: int most = (((5 < 7 ? 5 : 7)) > (1 + 1) ? ((5 < 7 ? 5 : 7)) : (1 + 1));
  EXPECT(most == 5 && CUB_QUOTIENT_FLOOR(9, 4) == 2 && CUB_QUOTIENT_CEILING(9, 4) == 3);
  EXPECT(CUB_ROUND_UP_NEAREST(9, 4) == 12 && CUB_ROUND_DOWN_NEAREST(9, 4) == 8);

  cub::CountingInputIterator<int> numbers(5);
  cub::TransformInputIterator<int, Half, cub::CountingInputIterator<int>> halves(numbers, Half());
  // CHECK: thrust::transform_iterator<Half, thrust::counting_iterator<int>, int, int> halves
  cub::ConstantInputIterator<int> sevens(7);
  cub::DiscardOutputIterator<> nowhere;
  EXPECT(halves[2] == 3 && sevens[9] == 7 && nowhere + 1 != nowhere);
  EXPECT(thrust::not2(Before())(2, 2) && thrust::not1(Half())(0) && thrust::identity<>()(4) == 4);
}

int attribute(cudaDeviceAttr which) {
  int value = -1;
  MUST(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void check_properties(int device) {
  cudaDeviceProp first, second;
  MUST(cudaGetDeviceProperties(&first, device));
  // CHECK: MUST(cudaGetDeviceProperties(&first, device));
  // CHECK: MUST(cudaDeviceGetAttribute(&first_clockRate, cudaDevAttrClockRate, device));
  if (cudaGetDeviceProperties(&second, 0) != cudaSuccess) return;
  // CHECK: (void)cudaDeviceGetAttribute(&second_computeMode, cudaDevAttrComputeMode, 0);
  // CHECK: if (cudaGetDeviceProperties(&second, 0)
  EXPECT(first.clockRate > 0 && first.clockRate == attribute(cudaDevAttrClockRate));
  // CHECK: EXPECT(first_clockRate > 0 && first_clockRate ==
  EXPECT(first.memoryClockRate == attribute(cudaDevAttrMemoryClockRate));
  EXPECT(second.computeMode == attribute(cudaDevAttrComputeMode));
  EXPECT(second.kernelExecTimeoutEnabled == attribute(cudaDevAttrKernelExecTimeout));
  EXPECT(second.maxTexture1DLinear == attribute(cudaDevAttrMaxTexture1DLinearWidth));
  EXPECT(second.singleToDoublePrecisionPerfRatio == attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
  EXPECT(second.deviceOverlap == attribute(cudaDevAttrGpuOverlap));
}

// Compiled only: the tests use no managed memory.
void place(float *managed, size_t bytes, unsigned device) {
  cudaMemAdvise(managed, bytes, cudaMemAdviseSetAccessedBy, device);
  cudaMemPrefetchAsync(managed, bytes, cudaCpuDeviceId, 0);
}

int main() {
  nvtxMarkA("start");
  size_t stack = 0;
  cudaFuncCache cache;
  MUST(cudaThreadSetLimit(cudaLimitStackSize, 2048));
  MUST(cudaThreadGetLimit(&stack, cudaLimitStackSize));
  MUST(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
  MUST(cudaThreadGetCacheConfig(&cache));
  EXPECT(stack >= 2048 && cache == cudaFuncCachePreferL1);
  check_cccl();
  check_properties(0);

  check_on_device<64><<<1, 64>>>();
  MUST(cudaThreadSynchronize());
  int on_device = -1;
  MUST(cudaMemcpyFromSymbol(&on_device, device_failures, sizeof on_device));
  MUST(cudaThreadExit());
  // CHECK: MUST(cudaDeviceReset());
  return failures || on_device;
}
