#include <thrust/execution_policy.h>
#include <thrust/sort.h>

void sort_pairs(float *keys, int *values, int count) {
  thrust::sort_by_key(thrust::device, keys, keys + count, values);
}
