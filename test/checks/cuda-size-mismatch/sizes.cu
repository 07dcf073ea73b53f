// RUN: %check cuda-size-mismatch
#include <typeinfo>
#include <vector>

void allocatedByCount(const float *host, int rows, int width) {
  float *device;
  cudaMalloc(&device, rows * width);
  // CHECK: :[[@LINE-1]]:3: warning: this allocation is given a number of items, but takes bytes
  // FIXED: cudaMalloc(&device, (rows * width) * sizeof(*device));
  // SAFE: sizeof(*device)
  cudaMemcpy(device, host, sizeof(float) * width * rows, cudaMemcpyHostToDevice);
}

void wrongType(const double *host, int count) {
  double *device;
  cudaMalloc(&device, count * sizeof(float));
  // CHECK: :[[@LINE-1]]:3: warning: the size of this allocation counts 'float', but it holds 'double'
  // FIXED: cudaMalloc(&device, count * sizeof(*device));
  cudaMemcpy(device, host, count * sizeof(double), cudaMemcpyHostToDevice);
}

void uses(int *host, int count) {
  int *device;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemset(device, 0, count);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemset' takes bytes, but is given the number of items in 'device'
  // FIXED: cudaMemset(device, 0, count * sizeof(*device));
  cudaMemset(device + 1, 0, count * sizeof(int));
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemset' runs past the end of 'device'
  cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:3: warning: 'sizeof' gives the size of the pointer 'host'
  std::vector<int> few(3);
  cudaMemcpy(few.data(), device, 4 * sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} it needs 16 bytes, and there are 12
  cudaMemcpy(device, &few, count * sizeof(int), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemcpy' is given the address of a vector
  // FIXED: cudaMemcpy(device, few.data(), count
}

void silent(int count, int other, size_t bytes) {
  int *device, first, *four;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemset(device, 0, other * sizeof(int));
  for (int half = 0; half < 2; ++half)
    cudaMemset(device + half * (count / 2), 0, count / 2 * sizeof(int));
  cudaMalloc(&four, 4 * sizeof(int));
  cudaMemcpy(&first, four, 4, cudaMemcpyDeviceToHost);
  cudaMalloc(&device, bytes);
  cudaMemset(device, 0, bytes);
  cudaMalloc(&device, 4 * bytes);
  cudaMemset(device, 0, bytes);
}

template <typename Real> void byType() {
  Real *one;
  cudaMalloc(&one, sizeof(Real));
  if (typeid(Real) == typeid(double))
    cudaMemset(one, 0, sizeof(double));
}
template void byType<float>();
