#include "series.h"

#include <vector>

__global__ void count_up_kernel(int *numbers, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = i;
}

void count_up(int *numbers, int count) {
  count_up_kernel<<<(count + 127) / 128, 128>>>(numbers, count);
}

// No test calls this.
void clear(int *numbers, int count) {
  cudaMemset(numbers, 0, count * sizeof(int));
}

long sum(const int *numbers, int count) {
  std::vector<int> copy(count);
  if (cudaMemcpy(copy.data(), numbers, count * sizeof(int), cudaMemcpyDeviceToHost)) return -1;
  long total = 0;
  for (int number : copy) total += number;
  return total;
}
