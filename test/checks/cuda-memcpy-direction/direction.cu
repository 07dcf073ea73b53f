// RUN: %check cuda-memcpy-direction
__constant__ int table[4];
void mayRegister(int *memory);

void kinds() {
  int host[4], *device, *other, *pinned;
  cudaMalloc(&device, 16);
  cudaMalloc(&other, 16);
  cudaMallocHost(&pinned, 16);
  cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:3: warning: the copy is cudaMemcpyHostToDevice, but its destination is pageable host memory
  // FIXED: cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(&other, device, 8, cudaMemcpyDeviceToDevice);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: cudaMemcpy(other, device, 8, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(table, device, 16);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} its source is device memory
  cudaMemcpyToSymbol(table, host, 16);
  cudaMemcpy(host, device, 16, cudaMemcpyDefault);
  cudaMemcpy(pinned, device, 16, cudaMemcpyDeviceToDevice);
  mayRegister(host);
  cudaMemcpy(host, device, 16, cudaMemcpyDeviceToDevice);
}

void byFlag(bool resident) {
  int host[4], *device, *source = host;
  cudaMalloc(&device, 16);
  if (resident)
    cudaMalloc(&source, 16);
  cudaMemcpy(device, source, 16, resident ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice);
}
