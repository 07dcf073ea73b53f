// RUN: %check cuda-size-overflow --strict
#include <cassert>
#include <climits>

void *fromPool(size_t bytes);
__global__ void fill(float *out);

void parameters(int rows, int columns) {
  float *table, *copy;
  // CHECK: :[[@LINE+2]]:22: warning: this product in a size for '{{[a-zA-Z]+}}' overflows 32 bits
  // CHECK: note: it can be 65536 * 65536, which is 4294967296
  cudaMalloc(&table, rows * columns * sizeof(float));
  // FIXED: cudaMalloc(&table, static_cast<size_t>(rows) * columns * sizeof(float));
  cudaMalloc(&copy, rows * columns * sizeof(float));
}

void bytesInAnInt(int items) {
  // CHECK: :[[@LINE+1]]:15: warning: a size for '{{[a-zA-Z]+}}' is cut to 32 bits
  int bytes = items * sizeof(double);
  double *values;
  cudaMalloc(&values, bytes);
}

// Neither is much larger than the number that it is made from.
void noLarger(int items) {
  char *text, *padded;
  const int bytes = items * sizeof(char), rounded = (items + 1023) / 1024 * 1024;
  cudaMalloc(&text, bytes);
  cudaMalloc(&padded, rounded);
}

// No GPU has the memory for two billion blocks of work.
void blockForEach(float *out, int rows, int columns) { fill<<<rows * columns, 256>>>(out); }

void pooled(int rows, int columns) {
  // CHECK: :[[@LINE+1]]:24: warning: this product in a size for '{{[a-zA-Z]+}}' overflows 32 bits
  void *all = fromPool(rows * columns);
  fill<<<1, 32>>>(static_cast<float *>(all));
}

void grid(float *out, int rows, int columns) {
  // CHECK: :[[@LINE+1]]:11: warning: this product in the grid for '{{[a-zA-Z]+}}' overflows 32 bits
  fill<<<(rows * columns + 255) / 256, 256>>>(out);
}

void third(float *all, int rows, int columns) {
  // CHECK: :[[@LINE+1]]:25: warning: this product in an offset for '{{[a-zA-Z]+}}' overflows 32 bits
  fill<<<1, 32>>>(all + 2 * rows * columns);
  // FIXED: fill<<<1, 32>>>(all + 2 * static_cast<long long>(rows) * columns);
}

void asserted(float *out, int rows, int columns) {
  assert(rows <= 4096 && columns <= 4096);
  cudaMemset(out, 0, rows * columns * sizeof(float));
}

void guardedByDivision(float *out, int rows, int columns) {
  if (rows > INT_MAX / columns)
    return;
  cudaMemset(out, 0, rows * columns * sizeof(float));
}

void underALimit(float *out, int rows, int columns, int limit) {
  if (rows * columns <= limit)
    cudaMemset(out, 0, rows * columns * sizeof(float));
}

void smallFactor(float *out, int points) { cudaMemset(out, 0, 3 * points * sizeof(float)); }

void widened(float *out, int rows, int columns) {
  cudaMemset(out, 0, sizeof(float) * rows * columns);
}
