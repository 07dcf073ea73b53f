// A program that asks whether the GPU can read ordinary host memory may go on to use it.
// RUN: cutidy %s -- '-DASK=Can = Device.pageableMemoryAccess'
// RUN: cutidy %s -- '-DASK=cudaDeviceGetAttribute(&Can\, cudaDevAttrPageableMemoryAccess\, 0)'
// RUN: %exits 1 cutidy %s -- '-DASK=Can = Device.managedMemory' | FileCheck %s
// RUN: %exits 1 cutidy %s -- '-DASK=Can = Own.pageableMemoryAccess' | FileCheck %s
#include <cstdlib>

struct Settings {
  int pageableMemoryAccess;
};

__global__ void write(int *out) { *out = 1; }

void run(const cudaDeviceProp &Device, const Settings &Own) {
  int Can = 0, *Out = nullptr;
  ASK;
  if (Can)
    Out = static_cast<int *>(malloc(sizeof(int)));
  else
    cudaMallocManaged(&Out, sizeof(int));
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cuda-host-pointer-on-device]
  write<<<1, 1>>>(Out);
}
