// Statements under OpenACC and OpenMP offload directives are not host code.
// RUN: %exits 1 cutidy %s | FileCheck %s --implicit-check-not=warning:

__global__ void write(float *out) { *out = 1; }
static void clear(float *items, int i) { items[i] = 0; }

float regions(int n) {
  float *device, host[8];
  cudaMalloc(&device, n * sizeof(float));
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < n; ++i)
    device[i] = 1;
#ifdef _OPENACC
#  pragma acc kernels \
      deviceptr(device)
#endif
  {
    clear(device, 0);
  }
#pragma omp target teams distribute is_device_ptr(device)
  for (int i = 0; i < n; ++i)
    device[i] += 1;
  _Pragma("omp target is_device_ptr(device)")
  device[0] = 2;
#pragma acc host_data use_device(host)
  write<<<1, 1>>>(host);
#pragma omp target data map(host) \
    use_device_addr(host)
  write<<<1, 1>>>(host);

  // These only move data, or stay on the host.
#pragma omp target data map(host)
  // CHECK: :[[@LINE+1]]:3: warning: host code writes to device memory
  device[1] = 3;
#pragma omp target update to(host)
  // CHECK: :[[@LINE+1]]:3: warning: host code writes to device memory
  device[2] = 3;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    // CHECK: :[[@LINE+1]]:5: warning: host code writes to device memory
    device[i] = 4;
  // CHECK: :[[@LINE+1]]:10: warning: host code reads device memory
  return device[0];
}
