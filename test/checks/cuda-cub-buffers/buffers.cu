// RUN: %check cuda-cub-buffers
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

void overlap(void *temp, size_t bytes, int *keys, int count) {
  cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, keys, count);
  cub::DeviceRadixSort::SortKeys(temp, bytes, keys, keys, count);
  // CHECK: :[[@LINE-1]]:3: warning: 'cub::DeviceRadixSort::SortKeys' does not allow d_keys_in to overlap d_keys_out
  // FIXED: SortKeys(temp, bytes, thrust::device_vector<int>(thrust::device_pointer_cast(keys), thrust::device_pointer_cast(keys) + count).data().get(), keys, count);
  cub::DeviceRadixSort::SortKeys(temp, bytes, keys, keys + count, count);
  cub::DeviceScan::InclusiveSum(temp, bytes, keys, keys, 100);
  cub::DeviceScan::InclusiveSum(temp, bytes, keys, keys + 1, 100);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} does not allow d_in to overlap d_out
}

void bits(void *temp, size_t bytes, int *in, int *out, int end) {
  cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, 8, 0, 64);
  // CHECK: :[[@LINE-1]]:3: warning: end_bit is 64, but the keys have 32 bits
  cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, 8, 8, 8);
  // CHECK: :[[@LINE-1]]:3: warning: the range of bits from 8 to 8 is empty
  cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, 8, 0, end);
}

void stale(void *temp, size_t bytes, int *front, int *back, int *host) {
  cub::DoubleBuffer<int> keys(front, back);
  cub::DeviceRadixSort::SortKeys(temp, bytes, keys, 8);
  cudaMemcpy(host, front, 32, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: 'front' may not hold the sorted data
  if (keys.Current() != front)
    cudaMemcpy(front, back, 32, cudaMemcpyDeviceToDevice);
  cudaMemcpy(host, front, 32, cudaMemcpyDeviceToHost);
}
