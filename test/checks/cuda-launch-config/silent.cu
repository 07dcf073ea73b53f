// Correct launches that look wrong.
// RUN: %check cuda-launch-config
#include <algorithm>

__global__ void touch(int *out) { *out = 1; }

#if __CUDA_ARCH__ >= 700
constexpr int MostThreads = 1024;
#else
constexpr int MostThreads = 256;
#endif
__global__ void __launch_bounds__(MostThreads) byArchitecture(int *out) { *out = 1; }

__global__ void onOldDevices(int *out) {
#if __CUDA_ARCH__ >= 300
  *out = __shfl_sync(~0u, *out, 0);
#else
  extern __shared__ int exchange[];
  exchange[threadIdx.x] = *out;
#endif
}
__global__ void ifSeveralWarps(int *out) {
  extern __shared__ int sums[];
  if (blockDim.x > 32) sums[threadIdx.x / 32] = *out;
}
template <bool Staged> __global__ void byTemplate(int *out) {
  extern __shared__ int tile[];
  int *target = Staged ? tile : out;
  if (!Staged) return;
  tile[threadIdx.x] = *target;
}
__global__ void unusedTile(int *out) {
  __shared__ int never[8192];
  extern __shared__ int used[];
  used[0] = *out;
}
__global__ void large(int *out) {
  extern __shared__ int big[];
  big[0] = *out;
}

void prepare() { cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); }
void afterPrepare(int *out) { large<<<1, 32, 90000>>>(out); }

static void launch(int *out, int n) {
  if (n == 0) return;
  if (n <= 1024) touch<<<1, n>>>(out);
  else touch<<<(n + 255) / 256, 256>>>(out);
}

void all(int *out, const cudaDeviceProp &device) {
  touch<<<dim3(2147483647, 65535, 65535), dim3(4, 4, 64)>>>(out);
  touch<<<1, std::min(5000, device.maxThreadsPerBlock)>>>(out);
  int threads = 4096;
  while (threads > device.maxThreadsPerBlock) threads /= 2;
  touch<<<1, threads>>>(out);
  for (int size = 32; size <= 4096; size *= 2)
    if (size <= device.maxThreadsPerBlock) touch<<<1, size>>>(out);
  launch(out, 0);
  launch(out, 5000);
  byArchitecture<<<1, 1024>>>(out);
  onOldDevices<<<1, 32>>>(out);
  ifSeveralWarps<<<1, 32>>>(out);
  byTemplate<false><<<1, 32>>>(out);
  unusedTile<<<1, 32, 40000>>>(out);
}
