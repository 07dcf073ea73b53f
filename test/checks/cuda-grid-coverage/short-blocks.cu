// RUN: %exits 1 cutidy --checks=-*,cuda-grid-coverage %s | FileCheck %s --implicit-check-not=warning:

__global__ void row(float *matrix, int columns) {
  if (threadIdx.x < columns)
    matrix[(size_t)blockIdx.x * columns + threadIdx.x] *= 2;
}

__global__ void withRest(float *items, int n) {
  if (threadIdx.x < n)
    items[threadIdx.x] = 0;
  for (int i = threadIdx.x + blockDim.x; i < n; i += blockDim.x)
    items[i] = 0;
}

__global__ void twoEach(float *items, int n) {
  if (threadIdx.x < n) {
    items[threadIdx.x] = 0;
    items[threadIdx.x + blockDim.x] = 0;
  }
}

__global__ void looseGuard(float *items, int n) {
  if (threadIdx.x < n)
    items[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

void capped(float *matrix, int columns) {
  row<<<10, min(columns, 1024)>>>(matrix, columns);
  // CHECK: :[[@LINE-1]]:3: warning: this launch has too few threads in a block for the range that 'row' guards
}

void fixed(float *items) {
  row<<<1, 256>>>(items, 400);
  // CHECK: :[[@LINE-1]]:3: warning: this launch has too few threads in a block
  // CHECK: note: this guard admits indices below 400, but a block has 256 threads, and each takes one
  withRest<<<1, 256>>>(items, 400);
  twoEach<<<1, 256>>>(items, 512);
  looseGuard<<<4, 256>>>(items, 1024);
}

void callersKeepItSmall(float *matrix, int columns) { row<<<10, 256>>>(matrix, columns); }

void tested(float *matrix, int columns) {
  if (columns <= 1024)
    row<<<10, min(columns, 1024)>>>(matrix, columns);
}
