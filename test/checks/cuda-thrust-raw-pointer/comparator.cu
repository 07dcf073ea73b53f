// RUN: %check cuda-thrust-raw-pointer
#include <thrust/sort.h>

struct Match { float gap; };
bool wider(Match left, Match right) { return left.gap > right.gap; }
// FIXED: __host__ __device__ bool wider(Match left, Match right)
// SAFE: {{^}}bool wider(

void rank() {
  Match *matches;
  cudaMalloc(&matches, 64 * sizeof(Match));
  thrust::sort(matches, matches + 64, wider);
  // CHECK: :[[@LINE-1]]:3: warning: 'matches' points to device memory
  // RUNTIME: cutidy::sort(matches, matches + 64, [] __host__ __device__
  // NATIVE: thrust::sort(thrust::device, matches, matches + 64, [] __host__ __device__
  // SAFE: thrust::sort(matches, matches + 64, wider);
}
