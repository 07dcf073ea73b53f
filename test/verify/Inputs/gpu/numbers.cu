// The block is too large, so the kernel never runs.
#include "series.h"

__global__ void set_ones(int *numbers, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = 1;
}

int main() {
  int count = 4900, *numbers;
  if (cudaMalloc(&numbers, count * sizeof(int))) return 2;
  set_ones<<<1, count>>>(numbers, count);
  return sum(numbers, count) != count;
}
