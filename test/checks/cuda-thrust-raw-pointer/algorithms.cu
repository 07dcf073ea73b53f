// RUN: %check_nvcc cuda-thrust-raw-pointer
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>
// RUNTIME: #include <cutidy/sort.cuh>
// FIXED-DAG: #include <thrust/execution_policy.h>

int *allocate(int count) {
  int *made = nullptr;
  cudaMalloc(&made, count * sizeof(int));
  return made;
}

void sorts(int count) {
  int *keys = allocate(count);
  thrust::sort(keys, keys + count); // why
  // CHECK: :[[@LINE-1]]:3: warning: 'keys' points to device memory, but 'thrust::sort' takes a raw pointer for host memory
  // CHECK: note: device memory is allocated for 'made' by 'cudaMalloc'
  // CHECK: note: returned from 'allocate'
  // RUNTIME: cutidy::sort(keys, keys + count); // why
  // NATIVE: thrust::sort(thrust::device, keys, keys + count); // why
  // SAFE: cutidy::sort(keys, keys + count); // why
}

int others(int count, int *unknown) {
  int *values = allocate(count);
  thrust::fill(values, values + count, 1);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: thrust::fill(thrust::device, values, values + count, 1);
  // SAFE: thrust::fill(thrust::device, values
  thrust::swap_ranges(values, values + count, unknown);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: thrust::swap_ranges(thrust::device, values, values + count, unknown);
  // SAFE: thrust::swap_ranges(values
  return thrust::reduce(thrust::host, values, values + count);
  // CHECK: :[[@LINE-1]]:10: warning: {{.*}} has a host policy
  // FIXED: return thrust::reduce(thrust::device, values, values + count);
}

void copies(int count) {
  int *values = allocate(count), host[8];
  thrust::copy(values, values + 8, host);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: thrust::copy(thrust::device_pointer_cast(values), thrust::device_pointer_cast(values + 8), host);
  thrust::host_vector<int> copy(values, values + count);
  // CHECK: :[[@LINE-1]]:28: warning:
  // FIXED: copy(thrust::device_pointer_cast(values), thrust::device_pointer_cast(values + count));
}

// A fix would break the caller that passes host memory.
static void zero(int *items) { thrust::fill(items, items + 8, 0); }
// CHECK: :[[@LINE-1]]:32: warning:
// FIXED: static void zero(int *items) { thrust::fill(items, items + 8, 0); }
void both() {
  int host[8];
  zero(host);
  zero(allocate(8));
}

void silent(int *d_unknown, int count, bool onDevice) {
  thrust::fill(d_unknown, d_unknown + count, 0);
  int *values = allocate(count), *managed, host[8];
  cudaMallocManaged(&managed, 32);
  thrust::fill(managed, managed + 8, 0);
  thrust::fill(thrust::device, values, values + count, 0);
  thrust::device_ptr<int> marked(values);
  thrust::fill(marked, marked + count, 0);
  thrust::copy(host, host + 8, marked);
  int *either = onDevice ? values : host;
  if (!onDevice)
    thrust::fill(either, either + 8, 0);
}
