// RUN: %exits 1 cutidy %s | FileCheck %s --implicit-check-not=warning:
#include <vector>

enum Type { Int32, Int64 };
struct Buffer {
  void *items;
  Type type;
};
Type configured();

static void upload(void *to, const Buffer &from, size_t n) {
  if (from.type == Int64)
    cudaMemcpy(to, static_cast<long *>(from.items), n * sizeof(long), cudaMemcpyHostToDevice);
  else
    cudaMemcpy(to, static_cast<int *>(from.items), n * sizeof(int), cudaMemcpyHostToDevice);
}

void tagUnknown(void *to, size_t n) {
  std::vector<int> items(n);
  upload(to, {items.data(), configured()}, n);
}

void switched(const void *from, Type type) {
  void *items;
  cudaMalloc(&items, 100 * sizeof(int));
  switch (type) {
  case Int32:
    cudaMemcpy(items, from, 100 * sizeof(int), cudaMemcpyHostToDevice);
    break;
  case Int64:
    cudaMemcpy(items, from, 100 * sizeof(long), cudaMemcpyHostToDevice);
  }
}

void tagKnownToBeWrong(void *to, size_t n) {
  std::vector<int> items(n);
  Buffer from{items.data(), Int64};
  if (from.type == Int64)
    // CHECK: :[[@LINE+1]]:5: warning: 'cudaMemcpy' runs past the end
    cudaMemcpy(to, from.items, n * sizeof(long), cudaMemcpyHostToDevice);
}

void typedUnderFlag(void *to, bool wanted) {
  int items[8] = {};
  if (wanted)
    // CHECK: :[[@LINE+1]]:5: warning: 'cudaMemcpy' runs past the end
    cudaMemcpy(to, items, 8 * sizeof(long), cudaMemcpyHostToDevice);
}
