// RUN: %check cuda-missing-sync
__global__ void write(int *items) { items[threadIdx.x] = 1; }
__global__ void read(int *items, int *sum) { *sum = items[0]; }

int afterCopy(cudaStream_t stream) {
  int *pinned, *device, sum = 0;
  cudaMallocHost(&pinned, 64);
  cudaMalloc(&device, 64);
  cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDeviceToHost, stream);
  for (int i = 0; i < 16; ++i)
    sum += pinned[i];
  // CHECK: :[[@LINE-1]]:12: warning: the host reads pinned host memory that queued work may still be writing
  // CHECK: note: 'cudaMemcpyAsync' is queued here
  // FIXED: cutidy::check(cudaDeviceSynchronize());
  // FIXED-NEXT: for (int i = 0;
  return sum;
}

int wrongStream() {
  int *managed;
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMallocManaged(&managed, 64);
  write<<<1, 16, 0, first>>>(managed);
  cudaStreamSynchronize(second);
  return *managed;
  // CHECK: :[[@LINE-1]]:10: warning: the host reads managed memory
}

int silent(cudaStream_t stream, cudaEvent_t done) {
  int *pinned, *device, pageable;
  cudaMallocHost(&pinned, 64);
  cudaMalloc(&device, 64);
  cudaMemcpyAsync(&pageable, device, 4, cudaMemcpyDeviceToHost, stream);
  cudaMemcpyAsync(pinned, device, 32, cudaMemcpyDeviceToHost, stream);
  int sum = pageable + pinned[8];
  cudaEventRecord(done, stream);
  cudaEventSynchronize(done);
  read<<<1, 1>>>(pinned, device);
  return sum + pinned[0];
}
