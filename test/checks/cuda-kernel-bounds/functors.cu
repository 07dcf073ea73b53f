// RUN: %check cuda-kernel-bounds
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

struct Length {
  const int *starts;
  __device__ int operator()(int row) const { return starts[row + 1] - starts[row]; }
  // CHECK-DAG: :[[@LINE-1]]:53: warning: 'Length' reads past the end of 'starts'
  // CHECK-DAG: note: this call runs it for the indices 0 to 99
  // CHECK-DAG: note: the call for index 99 reads bytes 400 to 403
};

int total() {
  int *starts;
  cudaMalloc(&starts, 100 * sizeof(int));
  const auto lengths = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Length{starts});
  return thrust::reduce(thrust::device, lengths, lengths + 100);
}

void clear(int n) {
  int *v;
  cudaMalloc(&v, n * sizeof(int));
  thrust::counting_iterator<int> first(0);
  thrust::for_each(thrust::device, first, first + n, [=] __device__(int i) { v[i] = 0; });
  thrust::for_each_n(thrust::device, first, n + 1, [=] __device__(int i) { v[i] = 1; });
  // CHECK-DAG: :[[@LINE-1]]:76: warning: the lambda writes past the end of 'v'
}

void differences(int n) {
  int *v, *steps;
  cudaMalloc(&v, n * sizeof(int));
  cudaMalloc(&steps, n * sizeof(int));
  thrust::tabulate(thrust::device, steps, steps + n, [=] __device__(int i) { return v[i + 1]; });
  // CHECK-DAG: :[[@LINE-1]]:85: warning: the lambda reads past the end of 'v'
}
