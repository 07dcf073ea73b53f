// Correct, but it checks no status and prints a time.
#include "series.h"

#include <cstdio>
#include <ctime>

int main() {
  int count = 1000, *numbers;
  cudaMalloc(&numbers, count * sizeof(int));
  count_up(numbers, count);
  cudaDeviceSynchronize();
  long total = sum(numbers, count);
  std::printf("ticks %ld, total %ld\n", long(std::clock()), total);
}
