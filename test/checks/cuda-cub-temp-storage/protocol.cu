// RUN: %check_nvcc cuda-cub-temp-storage
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

void neverAllocated(int *in, int *out, int count) {
  void *temp = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(temp, bytes, in, out, count);
  cub::DeviceReduce::Sum(temp, bytes, in, out, count);
  // CHECK: :[[@LINE-1]]:3: warning: the temporary storage is still null
  // FIXED: cutidy::run_cub([&](void *storage, size_t &storage_bytes) { return cub::DeviceReduce::Sum(storage, storage_bytes, in, out, count); });
}

cudaError_t fewerItems(int *in, int *out, int count, cudaStream_t stream) {
  void *temp = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, count);
  cudaMalloc(&temp, bytes);
  return cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, 2 * count, 0, 32, stream);
  // CHECK: :[[@LINE-1]]:10: warning: {{.*}} its size was asked for fewer items
  // FIXED: return cutidy::run_cub(cutidy::on(stream).nothrow(), [&]{{.*}}.code();
}

void allocatedFirst(int *in, int *out, int count) {
  void *temp;
  size_t bytes = 0;
  cudaMalloc(&temp, bytes);
  cub::DeviceReduce::Sum(nullptr, bytes, in, out, count);
  cub::DeviceReduce::Sum(temp, bytes, in, out, count);
  // CHECK: :[[@LINE-1]]:3: warning: the temporary storage is smaller than the size
}

void silent(int *in, int *out, int count, void *given, size_t givenBytes) {
  size_t sorting = 0, summing = 0;
  void *temp = nullptr;
  cub::DeviceRadixSort::SortKeys(temp, sorting, in, out, count);
  cub::DeviceReduce::Sum(temp, summing, in, out, count);
  cudaMalloc(&temp, std::max(sorting, summing));
  cub::DeviceRadixSort::SortKeys(temp, sorting, in, out, count / 2);
  cub::DeviceReduce::Sum(temp, sorting, in, out, count);
  cub::DeviceReduce::Sum(given, givenBytes, in, out, count);

  void *twice = nullptr;
  for (int pass = 0; pass < 2; ++pass) {
    cub::DeviceReduce::Sum(twice, summing, in, out, count);
    if (pass == 0)
      cudaMalloc(&twice, summing);
  }
}
