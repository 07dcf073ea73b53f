#include "support/harness.h"

#include <cuda_runtime_api.h>

#include <cstdio>

int main(int argc, char **argv) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("skipped: no GPU");
    return harness::skipped;
  }
  return harness::run(argc, argv);
}
