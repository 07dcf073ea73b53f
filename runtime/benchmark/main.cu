// Prints the tables of docs/runtime-speed.md. Before a sort is timed, its result is audited.
#include "measure.cuh"

#include <cub/version.cuh>

int main() try {
  cudaDeviceProp gpu{};
  cutidy::check(cudaGetDeviceProperties(&gpu, 0));
  std::printf("%s, CUDA %d.%d, CCCL %d.%d.%d. Times in microseconds, scratch in MiB.\n", gpu.name,
              CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, CUB_MAJOR_VERSION,
              CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  bench::pairs();
  bench::structs();
  bench::segments();
  return 0;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
