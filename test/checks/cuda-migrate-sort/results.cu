// Each rewrite. With a GPU, the program must write the same bytes before and after.
// RUN: cp %s %t.cu && cutidy --checks='-*,cuda-migrate-sort' --fix --unsafe-fixes %t.cu -- -I%S/../Inputs --extended-lambda
// RUN: grep -v // %t.cu | FileCheck %s --implicit-check-not=thrust::sort --implicit-check-not=scratch
// RUN: %nvcc -I%S/../Inputs %t.cu -o %t.after %if !gpu %{ -ptx %}
// RUN: %if gpu %{ %nvcc -I%S/../Inputs %s -o %t.before && %t.before > %t.wanted && %t.after | cmp - %t.wanted %}

#include "buffers.cuh"
#include <cub/device/device_radix_sort.cuh>
#include <limits>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
// CHECK: #include <cutidy/{{sort|cub}}.cuh>

namespace scene {
struct Hit {
  int id, face;
  float depth;
};
} // namespace scene
using scene::Hit;

struct Deeper {
  __host__ __device__ bool operator()(const Hit &a, const Hit &b) const { return b.depth < a.depth; }
};
struct Smaller {
  __host__ __device__ bool operator()(float a, float b) const { return a * a < b * b; }
};

std::vector<float> with_nans(int n) {
  std::vector<float> items = scrambled<float>(n);
  items[n / 2] = std::numeric_limits<float>::quiet_NaN();
  items[n / 3] = -items[n / 2];
  return items;
}

void thrust_sorts(int n, cudaStream_t stream) {
  thrust::device_vector<float> vector = with_nans(n);
  thrust::sort(vector.begin(), vector.end());
  // CHECK: cutidy::sort(vector.begin(), vector.end());
  dump(vector.data().get(), n);

  float *keys = upload(with_nans(n));
  int *values = upload(numbered<int>(n));
  thrust::stable_sort_by_key(thrust::cuda::par.on(stream), keys, keys + n, values, thrust::greater<float>());
  // CHECK: cutidy::sort_by_key(cutidy::on(stream), keys, keys + n, values, thrust::greater<float>());
  dump(keys, n), dump(values, n);

  keys = upload(scrambled<float>(n));
  thrust::sort(thrust::cuda::par_nosync.on(stream), keys, keys + n, Smaller());
  // CHECK: cutidy::sort(cutidy::on(stream).async(), keys, keys + n, Smaller());
  dump(keys, n);

  std::vector<Hit> on_host;
  for (float depth : scrambled<float>(n)) on_host.push_back({int(on_host.size()), 7, depth});
  Hit *hits = upload(on_host);
  thrust::sort(thrust::device, hits, hits + n, Deeper());
  // CHECK: cutidy::sort_by(hits, hits + n, &scene::Hit::depth, cutidy::greater{});
  dump(hits, n);

  hits = upload(on_host);
  thrust::sort(thrust::device, hits, hits + n, [] __device__(Hit a, Hit b) { return a.depth > b.depth; });
  // CHECK: cutidy::sort_by(hits, hits + n, &scene::Hit::depth, cutidy::greater{});
  dump(hits, n);
}

void cub_pairs(int n) {
  float *keys = upload(with_nans(n)), *keys_out = upload(with_nans(n));
  int *values = upload(numbered<int>(n)), *values_out = upload(numbered<int>(n));
  void *scratch = nullptr;
  size_t scratch_bytes = 0;
  MUST(cub::DeviceRadixSort::SortPairsDescending(scratch, scratch_bytes, keys, keys_out, values, values_out, n));
  MUST(cudaMalloc(&scratch, scratch_bytes));
  MUST(cub::DeviceRadixSort::SortPairsDescending(scratch, scratch_bytes, keys, keys_out, values, values_out, n));
  // CHECK: cutidy::sort_by_key_copy(keys, keys + n, values, keys_out, values_out, cutidy::greater{});
  if (scratch) cudaFree(scratch);
  dump(keys, n), dump(keys_out, n), dump(values_out, n);
}

void cub_keys(int n, cudaStream_t stream) {
  float *keys = upload(with_nans(n)), *keys_out = upload(with_nans(n));
  size_t scratch_bytes;
  cub::DeviceRadixSort::SortKeys(nullptr, scratch_bytes, keys, keys_out, n);
  char *scratch;
  cudaMallocAsync((void **)&scratch, scratch_bytes, stream);
  cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, keys_out, n, 0, sizeof(float) * 8, stream);
  // CHECK: cutidy::sort_copy(cutidy::on(stream).async(), keys, keys + n, keys_out);
  cudaFreeAsync(scratch, stream);
  dump(keys_out, n);
}

void cub_low_bits(int n) {
  cub::DoubleBuffer<float> keys(upload(scrambled<float>(n)), upload(scrambled<float>(n)));
  void *scratch = nullptr;
  size_t scratch_bytes = 0;
  MUST(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, n, 0, 24));
  MUST(cudaMalloc(&scratch, scratch_bytes));
  MUST(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, n, 0, 24));
  // CHECK: cutidy::run_cub([&](void *cub_temp, size_t &cub_bytes) {
  // CHECK-NEXT: return cub::DeviceRadixSort::SortKeys(cub_temp, cub_bytes, keys, n, 0, 24);
  MUST(cudaFree(scratch));
  dump(keys.Current(), n);
}

int main() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  for (int n : {3, 1000, 4865, 300007}) {
    thrust_sorts(n, stream);
    cub_pairs(n);
    cub_keys(n, stream);
    cub_low_bits(n);
  }
}
