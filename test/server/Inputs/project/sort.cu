#include <thrust/sort.h>

void sortScores(float *scores, int count) {
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  cudaMemcpy(device, scores, count * sizeof(float), cudaMemcpyHostToDevice);
  thrust::sort(device, device + count);
  cudaMemcpy(scores, device, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device);
}
