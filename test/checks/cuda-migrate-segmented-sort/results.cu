// Each rewrite. With a GPU, the program must write the same bytes before and after.
// RUN: cp %s %t.cu && cutidy --checks='-*,cuda-migrate-segmented-sort' --fix --unsafe-fixes %t.cu -- -I%S/../Inputs
// RUN: grep -v // %t.cu | FileCheck %s --implicit-check-not=thrust::sort
// RUN: %nvcc -I%S/../Inputs %t.cu -o %t.after %if !gpu %{ -ptx %}
// RUN: %if gpu %{ %nvcc -I%S/../Inputs %s -o %t.before && %t.before > %t.wanted && %t.after | cmp - %t.wanted %}

#include "buffers.cuh"
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#define PADDING 3

void rank_rows(int rows, int width, cudaStream_t stream) {
  const int n = rows * (width + PADDING);
  thrust::device_vector<float> scores = scrambled<float>(n);
  thrust::device_ptr<int> ranks(upload(numbered<int>(n)));
  for (int row = 0; row < rows; ++row) {
    const int at = row * width;
    thrust::stable_sort_by_key(scores.begin() + at, scores.begin() + at + width, ranks + at, thrust::greater<float>());
  }
  // CHECK: ranks(upload
  // CHECK-NEXT: cutidy::segmented_sort_by_key(scores.begin(), ranks, cutidy::rows(rows, width), thrust::greater<float>());
  // CHECK-NEXT: dump
  dump(scores.data().get(), n), dump(ranks.get(), n);

  float *keys = upload(scrambled<float>(n));
  int *columns = upload(numbered<int>(n));
  for (int row = 1; row < rows; row++) {
    int *first = &columns[row * (width + PADDING)];
    float *begin = keys + row * (width + PADDING);
    thrust::sequence(thrust::cuda::par.on(stream), first, first + width);
    thrust::sort_by_key(thrust::cuda::par.on(stream), begin, begin + width, first, thrust::greater<float>());
    MUST(cudaDeviceSynchronize());
  }
  // CHECK: for (int row = 1; row < rows; row++) {
  // CHECK-NEXT: int *first =
  // CHECK-NEXT: thrust::sequence(
  // CHECK-NEXT: }
  // CHECK-NEXT: cutidy::segmented_sort_by_key(cutidy::on(stream), keys + PADDING + width, columns + PADDING + width, cutidy::rows(1 < rows ? rows - 1 : 0, width, PADDING + width), thrust::greater<float>());
  // CHECK-NEXT: MUST(cudaDeviceSynchronize());
  dump(keys, n), dump(columns, n);

  keys = upload(scrambled<float>(n));
  for (size_t i = 0; i != rows; i += 1)
    thrust::sort(thrust::device_pointer_cast(keys + i * width), thrust::device_ptr<float>(keys) + (i + 1) * width);
  // CHECK: cutidy::segmented_sort(keys, cutidy::rows(rows, width));
  dump(keys, n);
}

struct Cell {
  int id;
  float cost;
};
struct Cheaper {
  __host__ __device__ bool operator()(Cell a, Cell b) const { return a.cost < b.cost; }
};

void order_cells(int rows, int width) {
  std::vector<Cell> on_host;
  for (float cost : scrambled<float>(rows * width)) on_host.push_back({int(on_host.size()), cost});
  Cell *cells = upload(on_host);
  for (int row = 0; row < rows; ++row)
    thrust::sort(thrust::device, cells + row * width, cells + row * width + width, Cheaper());
  // CHECK: cutidy::segmented_sort_by(cells, cutidy::rows(rows, width), &Cell::cost);
  dump(cells, rows * width);
}

int main() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  for (int rows : {1, 8, 70})
    for (int width : {1, 31, 3000, 20000}) {
      rank_rows(rows, width, stream);
      order_cells(rows, width);
    }
}
