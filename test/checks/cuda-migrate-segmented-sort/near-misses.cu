// RUN: cp %s %t.cu
// RUN: %exits 1 cutidy --checks='-*,cuda-migrate-segmented-sort' --fix --unsafe-fixes %t.cu > %t.log
// RUN: FileCheck %s --input-file=%t.log --implicit-check-not=warning: && diff %s %t.cu

#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/sort.h>

using Keys = thrust::device_ptr<float>;
struct Near {
  int row;
  __device__ bool operator()(float a, float b) const { return a * row < b * row; }
};
int next_width();

void not_rows(Keys k, Keys v, int rows, int w, const int *starts, cudaStream_t *streams, float *h) {
  for (int r = 0; r < rows; ++r) thrust::sort(k, k + w);
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * 8, k + r * 8 + 16);
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * w, k + r * w + r);
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * r, k + r * r + 1);
  for (int r = 0; r < rows; ++r) thrust::sort(k + starts[r], k + starts[r + 1]);
  for (int r = 0; r < rows; r += 2) thrust::sort(k + r * w, k + r * w + w);
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * w, k + r * w + next_width());
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * w, k + r * w + w, Near{r});
  for (int r = 0; r < rows; ++r) thrust::sort_by_key(k + r * w, k + r * w + w, v);
  for (int r = 0; r < rows; ++r) thrust::sort_by_key(k + r * w, k + r * w + w, k + r * w + w);
  for (int r = 0; r < rows; ++r) thrust::sort(thrust::cuda::par.on(streams[r]), k + r * w, k + r * w + w);
  for (int r = 0; r < rows; ++r) thrust::sort(h + r * w, h + r * w + w);
  for (int r = 0; r < rows; ++r)
    if (r != 3) thrust::sort(k + r * w, k + r * w + w);
}

void order_matters(Keys k, int rows, int w, int pitch) {
  for (int r = 0; r < rows; ++r) thrust::sort(k + r * pitch, k + r * pitch + w);
  // CHECK: :[[@LINE-1]]:3: warning: this loop sorts one row at a time
  // CHECK: note: the rows overlap unless 'pitch' is at least 'w'
  for (int r = 0; r < rows; ++r) {
    // CHECK: :[[@LINE-1]]:3: warning:
    thrust::sort(k + r * w, k + r * w + w);
    k[r * w + w] = k[r * w];
    // CHECK: :[[@LINE-1]]:5: note: this statement may depend on the order of the sorts
  }
  for (int r = 1; r < rows; ++r) {
    // CHECK: :[[@LINE-1]]:3: warning:
    const float least = k[r * w - w];
    thrust::fill(k + r * w, k + r * w + w, least);
    // CHECK: :[[@LINE-1]]:5: note: this statement may depend
    thrust::sort(k + r * w, k + r * w + w);
  }
  for (int r = 0; r < rows; ++r) {
    // CHECK: :[[@LINE-1]]:3: warning:
    int at = r * w;
    if (r == 5) at = 0;
    // CHECK: :[[@LINE-1]]:5: note: this statement may depend
    thrust::sort(k + at, k + at + w);
  }
}
