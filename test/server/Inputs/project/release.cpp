#include "release.h"
#include <cuda_runtime_api.h>

void scratch() {
  void *items;
  cudaMalloc(&items, 64);
  release(items);
}
