// In a program, only the user's input and what is kept in 64 bits may be any size.
// RUN: %exits 1 cutidy --checks=-*,cuda-index-overflow --strict %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <cstdlib>

__global__ void fromUser(char *out, int width) {
  const int row = blockIdx.x;
  out[row * width + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:7: warning: this product in an index of 'fromUser'
}
__global__ void ofWindow(char *out, int width) {
  const int row = blockIdx.x;
  out[row * width + threadIdx.x] = 0;
}

struct Window {
  int width, height;
};
void draw(const Window &window) {
  char *out;
  cudaMalloc(&out, size_t(window.width) * window.height);
  ofWindow<<<window.height, 32>>>(out, window.width);
}

__global__ void ofModel(char *out, int width) {
  const int row = blockIdx.x;
  out[row * width + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:7: warning: this product in an index of 'ofModel'
}
struct Model {
  size_t rows, width;
};
void train(const Model &model) {
  char *out;
  cudaMalloc(&out, model.rows * model.width);
  ofModel<<<model.rows, 32>>>(out, model.width);
}

int main(int, char **argv) {
  const int width = atoi(argv[1]), height = atoi(argv[2]);
  char *out;
  cudaMalloc(&out, size_t(width) * height);
  fromUser<<<height, 32>>>(out, width);
}
