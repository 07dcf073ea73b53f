// RUN: %exits 1 cutidy --checks=-*,cuda-kernel-race %s | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 1 cutidy --checks=-*,cuda-kernel-race --strict %s | FileCheck %s --check-prefixes=STRICT,CHECK

__global__ void gather(const float *in, float *out, int count) {
  __shared__ float rows[33 * 8];
  float *own = rows + threadIdx.x * 8;
  for (int i = 0; i < count; ++i)
    own[i] = in[threadIdx.x + 32 * i];
  // STRICT: :[[@LINE-1]]:5: warning: threads of 'gather' race on 'rows'
  out[threadIdx.x] = own[0];
}

void run(const float *in, float *out, int count) { gather<<<1, 32>>>(in, out, count); }

// A race that does not rest on the count is one whatever the callers pass.
__global__ void rotate(const float *in, float *out, int count) {
  __shared__ float rows[33 * 8];
  float *own = rows + threadIdx.x * 8;
  for (int i = 0; i < count; ++i)
    own[i] = in[threadIdx.x + 32 * i];
  __syncthreads();
  own[0] = in[threadIdx.x];
  out[threadIdx.x] = rows[(threadIdx.x + 1) % 32 * 8];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: threads of 'rotate' race on 'rows'
}

void runRotate(const float *in, float *out, int count) { rotate<<<1, 32>>>(in, out, count); }
