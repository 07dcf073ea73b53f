// RUN: %exits 1 cutidy --checks=-*,cuda-uninitialized %s | FileCheck %s --implicit-check-not=warning:

template <int Cleared> __global__ void count(const unsigned *items, unsigned *out) {
  __shared__ unsigned bins[256];
  for (int i = threadIdx.x; i < Cleared; i += blockDim.x)
    bins[i] = 0;
  __syncthreads();
  atomicAdd(&bins[items[threadIdx.x] & 255], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    out[i] = bins[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'count' reads 'bins' where nothing has written it
}

__global__ void countFew(const unsigned *items, unsigned *out) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[items[threadIdx.x] & 255], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

// The threads that return leave their part of the tile unwritten, and the loop is too long to run.
__global__ void weigh(const float *weights, float *out, int n) {
  __shared__ float tile[64];
  const int own = blockIdx.x * 64 + threadIdx.x;
  if (own >= n)
    return;
  float sum = 0;
  for (int start = 0; start < 65536; start += 64) {
    tile[threadIdx.x] = weights[start + threadIdx.x];
    __syncthreads();
    for (int i = 63; i >= 0; --i)
      sum += tile[i];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'weigh' reads 'tile' where nothing has written it
    __syncthreads();
  }
  out[own] = sum;
}

__global__ void least(const int *items, int *low) { atomicMin(low, items[threadIdx.x]); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'least' updates 'low' where nothing has written it
__global__ void pickOne(const int *items, int *one) { atomicExch(one, items[threadIdx.x]); }

void run(const unsigned *items, unsigned *out, const float *weights, float *sums) {
  count<128><<<1, 128>>>(items, out);
  countFew<<<1, 128>>>(items, out);
  weigh<<<2, 64>>>(weights, sums, 100);
}

void fresh(const int *items) {
  int *low, *one;
  cudaMalloc(&low, sizeof(int));
  cudaMalloc(&one, sizeof(int));
  least<<<1, 64>>>(items, low);
  pickOne<<<1, 64>>>(items, one);
}
