// RUN: %check_nvcc cuda-launch-config
__global__ void fill(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
__device__ int globalIndex() { return threadIdx.x + blockDim.x * blockIdx.x; }
__global__ void unguarded(int *out) { out[globalIndex()] = 1; }
__global__ void plane(int *out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = 0;
}
__global__ void oneBlock(int *out, int n) {
  int i = threadIdx.x;
  // FIXED: int i = blockIdx.x * blockDim.x + threadIdx.x;{{$}}
  if (i < n) out[i] = 2;
}
__global__ void cooperative(int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 3;
  __syncthreads();
}
__global__ void perBlock(int *out) { out[blockIdx.x] += blockIdx.x * blockDim.x + threadIdx.x; }
template <int Most> __global__ void __launch_bounds__(Most) bounded(int *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) out[i] = 4;
}
__global__ void rows(int *out) { out[blockIdx.y * gridDim.x + blockIdx.x] = 5; }
// FIXED: rows(int *out) { out[blockIdx.x * gridDim.y + blockIdx.y] = 5; }

void blocks(int *out) {
  int n = 4900;
  fill<<<1, n>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 4900 threads exceeds the limit of 1024
  // CHECK: :[[@LINE-3]]:{{.*}} note:
  // FIXED: fill<<<(n + 255) / 256, 256>>>(out, n);
  // SAFE: fill<<<(n + 255) / 256, 256>>>(out, n);
  fill<<<1, 2000>>>(out, 2020);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 2000 threads
  // FIXED: fill<<<(2000 + 255) / 256, 256>>>(out, 2020);
  // SAFE: fill<<<1, 2000>>>(out, 2020);
  unguarded<<<3, 2000>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 2000 threads
  // FIXED: unguarded<<<3 * 8, 250>>>(out);
  // SAFE: unguarded<<<3 * 8, 250>>>(out);
  oneBlock<<<1, n>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 4900 threads
  // FIXED: oneBlock<<<(n + 255) / 256, 256>>>(out, n);
  cooperative<<<1, 2048>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 2048 threads
  // CHECK: note: this kernel's threads work together
  // FIXED: cooperative<<<1, 2048>>>(out);
  perBlock<<<1, 2048>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 2048 threads
  // FIXED: perBlock<<<1, 2048>>>(out);
  bounded<128><<<2, 512>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 512 threads exceeds the kernel's launch bound of 128
  // FIXED: bounded<128><<<2 * 4, 128>>>(out, n);
  unguarded<<<1, dim3(2, 2, 128)>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 128 threads in z exceeds the limit of 64
  const int threads = 64, count = (100000 + threads - 1) / threads;
  fill<<<threads, count>>>(out, 100000);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 1563 threads
  // FIXED: fill<<<count, threads>>>(out, 100000);
}

void square(int *out, int width, int height) {
  dim3 block(64, 64);
  // FIXED: dim3 block(64, 16);
  // SAFE: dim3 block(64, 16);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  plane<<<grid, block>>>(out, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 4096 threads
}

void oneRow(int *out, int width, int height) {
  int across = 1024, down = 2;
  dim3 block(across, down);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  plane<<<grid, block>>>(out, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 2048 threads
  // CHECK-NOT: multiple of 1
  // FIXED: plane<<<dim3(grid.x, grid.y * block.y), block.x>>>
}

void grids(int *out) {
  int n = 100;
  fill<<<n / 256, 256>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: the grid's size in x is zero
  // FIXED: fill<<<(n + 256 - 1) / 256, 256>>>(out, n);
  unguarded<<<n / 256, 256>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: the grid's size in x is zero
  // FIXED: unguarded<<<n / 256, 256>>>(out);
  rows<<<dim3(4, 70000), 1>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: a grid of 70000 blocks in y exceeds the limit of 65535
  // FIXED: rows<<<dim3(70000, 4), 1>>>(out);
  void *arguments[] = {&out};
  cudaLaunchKernel((void *)cooperative, 1, 1025, arguments, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: a block of 1025 threads
}
