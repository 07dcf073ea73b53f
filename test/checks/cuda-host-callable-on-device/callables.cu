// RUN: %check_nvcc cuda-host-callable-on-device
#include <cmath>
#include <functional>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/transform.h>

static float square(float x) { return x * x; }
float distance(float x);
float distance(float x) { return std::sqrt(square(x)); }
// FIXED: __host__ __device__ static float square(float x)
// FIXED-NEXT: __host__ __device__ float distance(float x);
// FIXED-NEXT: __host__ __device__ float distance(float x) {

struct Halve {
  __host__ float operator()(float x) const { return x / 2; }
  // FIXED: __host__ __device__ float operator()(float x) const { return x / 2; }
};
template <typename Op> void apply(float *data, Op op) {
  thrust::transform(thrust::device, data, data + 8, data, op);
  // CHECK: :[[@LINE-1]]:3: warning: 'thrust::transform' runs on the device, but 'Halve' is compiled only for the host
}

__device__ float negated(float x) { return -x; }
float tripled(float x) { return 3 * x; }
// FIXED: __host__ __device__ float tripled(
struct Triple {
  __host__ __device__ float operator()(float x) const { return tripled(x); }
};

void indirect(float *data) {
  thrust::transform(thrust::device, data, data + 8, data, negated);
  // CHECK: :[[@LINE-1]]:3: warning: 'transform' is given the address of 'negated' as the host sees it
  // FIXED: data, [] __device__(float x) -> float { return negated(x); });
  thrust::transform(thrust::device, data, data + 8, data, Triple());
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} its functor calls 'tripled', which is compiled only for the host
}

void repairs(float *data, float offset) {
  apply(data, Halve());
  thrust::transform(thrust::device, data, data + 8, data, distance);
  // CHECK: :[[@LINE-1]]:3: warning: 'thrust::transform' runs on the device, but calls 'distance' through its address on the host
  // FIXED: data, [] __host__ __device__(float x) { return distance(x); });
  thrust::for_each(thrust::device, data, data + 8, [&](float &x) { x += offset; });
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} but this lambda is compiled only for the host
  // FIXED: data + 8, [=] __host__ __device__(float &x) { x += offset; });
}
