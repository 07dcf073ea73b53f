// A throw that nothing catches ends the program, as exit() does.
// RUN: cutidy --checks=-*,cuda-leak %s
// RUN: %exits 1 cutidy --checks=-*,cuda-leak %s -- -DCATCHES | FileCheck %s

void step(int count) {
  int *items;
  cudaMalloc(&items, 16);
  if (count < 2)
    throw count;
  // CHECK: :[[@LINE-1]]:5: warning: the device memory of 'items' is lost
  cudaFree(items);
}

int main(int count, char **) {
#ifdef CATCHES
  try {
    step(count);
  } catch (int) {
  }
#endif
  step(count);
}
