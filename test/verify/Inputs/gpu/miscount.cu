// It expects the wrong sum, which no fix changes.
#include "series.h"

int main() {
  int count = 10, *numbers;
  cudaMalloc(&numbers, count * sizeof(int));
  count_up(numbers, count);
  return sum(numbers, count) != 55;
}
