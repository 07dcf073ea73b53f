// RUN: %check_nvcc cuda-device-pointer-on-host
#include <algorithm>
#include <cstring>

struct Route { int length, *stops; };

int accesses() {
  int *device, host[4];
  cudaMalloc(&device, 16);
  device[1] = 2;
  // CHECK: :[[@LINE-1]]:3: warning: host code writes to device memory
  // FIXED: thrust::device_pointer_cast(device)[1] = 2;
  memcpy(host, device, 16);
  // CHECK: :[[@LINE-1]]:16: warning: 'memcpy' reads device memory on the host
  std::fill(device, device + 4, 0);
  // CHECK: :[[@LINE-1]]:13: warning: 'fill' writes to device memory on the host
  Route *route;
  cudaMalloc(&route, sizeof(Route));
  cudaMalloc(&route->stops, 16);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMalloc' writes to device memory
  return *device;
  // CHECK: :[[@LINE-1]]:10: warning: host code reads device memory
  // FIXED: return static_cast<int>(*thrust::device_pointer_cast(device));
}

int silent() {
  int *device, *managed;
  Route *route;
  cudaMalloc(&device, 16);
  cudaMalloc(&route, sizeof(Route));
  cudaMallocManaged(&managed, 16);
  cudaMemset(&device[1], 0, sizeof device[1]);
  cudaMemset(&route->length, 0, sizeof(int));
  cudaPointerAttributes found;
  cudaPointerGetAttributes(&found, device);
  return found.type == cudaMemoryTypeHost ? *device : *managed;
}
