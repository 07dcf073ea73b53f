// RUN: %check_nvcc cuda-narrow-accumulator
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

struct Root {
  __host__ __device__ double operator()(int x) const { return sqrt(double(x)); }
};
struct IsPositive {
  __host__ __device__ int operator()(float x) const { return x > 0; }
};

void faults(float *f, double *d, long long *wide, int *counts) {
  f[0] = thrust::reduce(f, f + 8, 0);
  // CHECK: :[[@LINE-1]]:10: warning: 'thrust::reduce' accumulates 'float' values in 'int'
  // FIXED: thrust::reduce(f, f + 8, 0.0f);
  // SAFE: thrust::reduce(f, f + 8, 0.0f);
  auto total = thrust::reduce(wide, wide + 8, 0, thrust::plus<long long>());
  // CHECK: :[[@LINE-1]]:16: warning: 'thrust::reduce' accumulates 'long long' values in 'int'
  // FIXED: wide + 8, static_cast<long long>(0),
  // SAFE: wide + 8, 0,
  d[0] = total + thrust::inner_product(d, d + 8, d, 1.f);
  // CHECK: :[[@LINE-1]]:18: warning: {{.*}} 'double' values in 'float'
  // FIXED: d + 8, d, 1.);
  thrust::exclusive_scan(d, d + 8, d, 0);
  // CHECK: :[[@LINE-1]]:3: warning: 'thrust::exclusive_scan' accumulates 'double' values in 'int'
  // FIXED: thrust::exclusive_scan(d, d + 8, d, 0.0);
  d[1] = thrust::transform_reduce(counts, counts + 8, Root(), 0, thrust::plus<double>());
  // CHECK: :[[@LINE-1]]:10: warning: {{.*}} 'double' values in 'int'
}

template <typename T> T sum(T *data) { return thrust::reduce(data, data + 8, 0); }
// CHECK: :[[@LINE-1]]:47: warning:
// FIXED: data + 8, static_cast<T>(0));

void silent(float *f, double *d, size_t *sizes, int *counts, unsigned *flags) {
  f[0] = sum(f) + sum(d) + sum(counts);
  d[0] = thrust::reduce(f, f + 8, 0.0) + thrust::reduce(f, f + 8);
  f[1] = thrust::reduce(counts, counts + 8, 0.0f) + thrust::reduce(flags, flags + 8, 0);
  counts[0] = thrust::transform_reduce(f, f + 8, IsPositive(), 0, thrust::plus<int>());
  int small = thrust::reduce(sizes, sizes + 8, 0);
  thrust::exclusive_scan(sizes, sizes + 8, counts, small);
  thrust::exclusive_scan_by_key(f, f + 8, counts, counts, 0);
}
