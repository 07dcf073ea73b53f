// RUN: %check cuda-launch-unbounded
#include <cuda/std/type_traits>
#include <type_traits>

__global__ void work(float *values, int count);

// A number that is passed as a type is a constant, and no size of the data.
void eachTile(float *values, int count) {
  auto launch = [=](auto tile) { work<<<count / tile + 1, dim3(tile / 4, 4)>>>(values, tile); };
  launch(std::integral_constant<int, 64>());
  launch(cuda::std::integral_constant<int, 32>());
}

void tilesInY(float *values, int count, const std::integral_constant<int, 64> &tile) {
  // CHECK: :[[@LINE+1]]:3: warning: nothing bounds the grid's size in y
  work<<<dim3(1, count / tile() + 1), dim3(tile / 4, 4)>>>(values, tile);
}
