// RUN: %check_nvcc cuda-pointer-overwrite
#include <memory>
#include <vector>

void assignment(int count) {
  std::vector<float> host(count);
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  device = host.data();
  // CHECK: :[[@LINE-1]]:3: warning: assigning a host pointer to 'device' copies no data and loses its device allocation
  // CHECK: note: device memory is allocated for 'device' by 'cudaMalloc'
  // RUNTIME: cutidy::check(cudaMemcpy(device, host.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  // NATIVE: CHECK_CUDA_STATUS(cudaMemcpy(device, host.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  // SAFE: device = host.data();
}

void sizeHasChanged(int count) {
  float *host = new float[4], *device;
  cudaMalloc(&device, count * sizeof(float));
  count += 7;
  device = host;
  // CHECK: :[[@LINE-1]]:3: warning: assigning
  // FIXED: device = host;
}

void withoutAddress() {
  float *device = nullptr;
  cudaMalloc((void **)device, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMalloc' is given the value of 'device', not its address
  // FIXED: cudaMalloc((void **)&device, 64);
  // SAFE: cudaMalloc((void **)&device, 64);
}

void overNew() {
  float *items = new float[16];
  cudaMalloc(&items, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMalloc' overwrites 'items', the only pointer to a host allocation
}

static void byValue(float *target) { cudaMalloc(&target, 64); }
// CHECK: :[[@LINE-1]]:38: warning: 'target' is a copy of the caller's pointer
// FIXED: static void byValue(float *&target)
void caller(float *mine) { byValue(mine); }

void usedAsLocal(float *scratch) {
  cudaMalloc(&scratch, 64);
  cudaFree(scratch);
}

float *returned(float *made) {
  cudaMalloc(&made, 64);
  return made;
}

void wrapper(void *slot) { cudaMalloc((void **)slot, 64); }

void keptElsewhere(float *host) {
  float local[16], *device, *view;
  cudaMalloc(&device, 64);
  view = device;
  view = local;
  cudaFree(device);
  device = local;
}
