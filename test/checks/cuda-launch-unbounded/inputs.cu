// A size is reported only if some input that passes the tests before the launch makes it fail.
// RUN: %exits 1 cutidy --checks=-*,cuda-launch-unbounded %s | FileCheck %s --implicit-check-not=warning:
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

__global__ void work() {}
int maxThreads();
int blocksFor(int items, int threads);

void neverZero(int count, int64_t wide, unsigned all, unsigned fixed, int rows, int columns) {
  work<<<(count - 1) / 128 + 1, 128>>>();
  if (wide != 0)
    work<<<(wide + 255) / 256, 256>>>();
  if (const unsigned rest = all - fixed)
    work<<<(rest + 127) / 128, 128>>>();
  if (rows * columns != 0)
    work<<<rows, 32>>>();
}

static int defaultThreads = 256;

void notInputs(int choice, int count) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  work<<<device.multiProcessorCount * device.maxThreadsPerMultiProcessor / 256, 256>>>();
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, work);
  work<<<grid, block>>>();
  const int sizes[] = {32, 64, 128};
  work<<<sizes[choice], sizes[choice]>>>();
  work<<<dim3(sqrt(1.0 * count)), defaultThreads>>>();
  work<<<dim3(1, blocksFor(count, 16)), 16>>>();
}

void bounded(int n, const std::string &text) {
  if (n <= 0)
    return;
  const int limit = maxThreads();
  work<<<1, n < limit ? n : limit>>>();
  work<<<1, std::min(n, limit)>>>();
  if (text.size() > 0 && text.size() <= 1024)
    work<<<1, text.size()>>>();
}

void besideRunTimeBlock(long columns, long rows) {
  dim3 block(std::min<unsigned>(std::max(columns / 2, 1L), 128));
  block.y = std::min<unsigned>(rows, 128 / block.x);
  work<<<dim3(1, (rows + block.y - 1) / block.y), block>>>();
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in y
}

bool isContiguous();

void collapsedOnOnePath(int columns, int rows, int planes, int turns) {
  if (isContiguous())
    for (int turn = 0; turn < turns; ++turn)
      columns *= rows, rows = planes, planes = 1;
  work<<<dim3(1, rows), 32>>>();
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in y
}

void amongManyPaths(int rows, int planes, int a, int b, int c) {
  if (isContiguous())
    rows = planes;
  if (a > 0)
    a = 1;
  if (b > 0)
    b = 1;
  if (c > 0)
    c = 1;
  work<<<dim3(1, rows), 32>>>();
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in y
}

bool fits(int threads);

void judgedOutOfSight(int threads) {
  if (fits(threads))
    work<<<1, threads>>>();
}

void oneOfTwo(int blocks) {
  if (blocks == -1 || blocks == 2)
    work<<<blocks, 32>>>();
}

void boundedFactors(int a, int b) {
  if (a > 0 && a <= 1000 && b > 0 && b <= 1000)
    work<<<dim3(1, 1, a * b), 32>>>();
  // CHECK: :[[@LINE-1]]:5: warning: nothing bounds the grid's size in z
}

static int roundUp(int v, int m) { return v + (v % m == 0 ? 0 : m - v % m); }

void zero(int rows) {
  work<<<roundUp(rows, 16) / 16, 64>>>();
  // CHECK: :[[@LINE-1]]:3: warning: the grid's size in x can be zero
}

void roundedDown(int count) {
  if (count > 0)
    work<<<count / 32, 32>>>();
  // CHECK: :[[@LINE-1]]:5: warning: the grid's size in x can be zero
}

template <class Kernel> void launch(Kernel kernel, dim3 grid) { kernel<<<grid, 32>>>(); }

void throughWrapper(int rows) {
  launch(work, dim3(1, rows));
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in y
  // CHECK: :[[@LINE-5]]:65: note: 'work' is launched here
  launch(work, dim3(1, 1, rows));
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in z
}

__global__ void sample(cudaTextureObject_t) {}

void overImage(cudaTextureObject_t image, int rows, int copies) {
  sample<<<dim3(1, rows / 16 + 1), 32>>>(image);
  sample<<<dim3(1, copies), 32>>>(image);
  // CHECK: :[[@LINE-1]]:3: warning: nothing bounds the grid's size in y
}
