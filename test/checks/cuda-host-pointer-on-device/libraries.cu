// RUN: %check cuda-host-pointer-on-device
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <vector>

struct Lookup {
  const int *table, *unused;
  __device__ int operator()(int i) const { return table[i]; }
};

void policy() {
  std::vector<int> keys(8);
  thrust::sort(thrust::device, keys.begin(), keys.end());
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} points to pageable host memory, which 'thrust::sort' cannot reach
  // FIXED: thrust::sort(keys.begin(), keys.end());
}

void wrapped() {
  int host[8] = {}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  thrust::device_ptr<int> keys(host);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} but 'thrust::device_ptr' has the device use it
  // FIXED: thrust::device_ptr<int> keys(device);
}

void functor(thrust::device_vector<int> &items, int *onDevice) {
  int table[8] = {};
  thrust::transform(items.begin(), items.end(), items.begin(), Lookup{onDevice, table});
  thrust::transform(items.begin(), items.end(), items.begin(), Lookup{table, onDevice});
  // CHECK: :[[@LINE-1]]:3: warning: member 'table' points to pageable host memory
}

void output(void *temp, size_t bytes, int *in) {
  int sum;
  cub::DeviceReduce::Sum(nullptr, bytes, in, &sum, 8);
  cub::DeviceReduce::Sum(temp, bytes, in, &sum, 8);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} which 'cub::DeviceReduce::Sum' cannot reach
}

void silent(thrust::device_vector<int> &items) {
  int host[8] = {};
  thrust::copy(host, host + 8, items.begin());
  thrust::sort(thrust::host, host, host + 8);
  thrust::sort(host, host + 8);
}
