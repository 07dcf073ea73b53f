// RUN: %check cuda-leak
#include <vector>

void keep(int *memory);

bool errorPath() {
  int *first, *second;
  if (cudaMalloc(&first, 16) != cudaSuccess)
    return false;
  if (cudaMalloc(&second, 16) != cudaSuccess) {
    return false;
    // CHECK: :[[@LINE-1]]:5: warning: the device memory of 'first' is lost on this error path
    // FIXED: cudaFree(first);
    // FIXED-NEXT: return false;
  }
  cudaFree(first);
  cudaFree(second);
  return true;
}

void regrow(int **out) {
  cudaMalloc(out, 16);
  cudaMalloc(out, 32);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} is lost when it is allocated again
}

void thrown(int count) {
  int *items;
  cudaMalloc(&items, 16);
  if (count < 0)
    throw count;
  // CHECK: :[[@LINE-1]]:5: warning: the device memory of 'items' is lost
  cudaFree(items);
}

int *silent(std::vector<int *> &all) {
  int *kept, *listed, *returned;
  cudaMalloc(&kept, 16);
  keep(kept);
  cudaMalloc(&listed, 16);
  all.push_back(listed);
  cudaMalloc(&returned, 16);
  return returned;
}

void addressGivenToCuda(cudaGraph_t graph, cudaKernelNodeParams node) {
  int *items;
  cudaMalloc(&items, 16);
  int *alias = items;
  void *arguments[] = {&items};
  node.kernelParams = arguments;
  cudaGraphAddKernelNode(nullptr, graph, nullptr, 0, &node);
  cudaFree(items);
}
