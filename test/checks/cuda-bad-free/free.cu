// RUN: %check cuda-bad-free
#include <cstdlib>
#include <memory>

__global__ void touch(int *items) { *items = 1; }
void giveUp();

void wrongDeallocator() {
  int *pinned, *host = new int[4];
  cudaMallocHost(&pinned, 16);
  free(pinned);
  // CHECK: :[[@LINE-1]]:3: warning: 'free' cannot free 'pinned', which is pinned host memory
  // FIXED: cudaFreeHost(pinned);
  cudaFree(host);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaFree' cannot free 'host'
  // FIXED: delete[] host;
}

void misuse(bool early) {
  int *device, *other;
  cudaMalloc(&device, 16);
  cudaMalloc(&other, 16);
  cudaFree(other + 1);
  // CHECK: :[[@LINE-1]]:3: warning: 'other' no longer points to the start of its allocation
  if (early)
    cudaFree(device);
  touch<<<1, 1>>>(device);
  // CHECK: :[[@LINE-1]]:3: warning: 'device' is used after it was freed
  // CHECK: note: it is freed here by 'cudaFree'
}

void inLoop(int turns) {
  int *device;
  cudaMalloc(&device, 16);
  for (int turn = 0; turn < turns; ++turn)
    cudaFree(device);
  // CHECK: :[[@LINE-1]]:5: warning: 'device' is freed a second time
}

struct Release {
  void operator()(int *memory) const { cudaFree(memory); }
  // CHECK: :[[@LINE-1]]:40: warning: 'memory' is freed a second time
};
void owned() {
  int *device;
  cudaMalloc(&device, 16);
  std::unique_ptr<int, Release> owner(device);
  cudaFree(owner.get());
}

void defaultDeleter() {
  int *device;
  cudaMalloc(&device, 16);
  std::unique_ptr<int[]> owner(device);
}
// CHECK: warning: 'delete[]' cannot free

struct Buffer {
  int *items = nullptr;
  Buffer() { cudaMalloc(&items, 16); }
  Buffer(Buffer &&from) : items(std::exchange(from.items, nullptr)) {}
  ~Buffer() { cudaFree(items); }
};
Buffer make() {
  Buffer made;
  return made;
}
void silent(int turns, bool failed) {
  Buffer first = make(), second = std::move(first);
  touch<<<1, 1>>>(second.items);
  int *device;
  cudaMalloc(&device, 16);
  if (failed) {
    cudaFree(device);
    giveUp();
  }
  for (int turn = 0; turn < turns; ++turn) {
    touch<<<1, 1>>>(device);
    if (turn == turns - 1)
      cudaFree(device);
  }
}

void allocatedByGraph(cudaGraphExec_t graph, int *made) {
  for (int turn = 0; turn < 2; ++turn) {
    cudaGraphLaunch(graph, nullptr);
    touch<<<1, 1>>>(made);
    cudaFree(made);
  }
}

void advancedInLoop(int turns, const bool *wanted) {
  int *cursor, *rewound;
  cudaMalloc(&cursor, 4096);
  cudaMalloc(&rewound, 4096);
  for (int turn = 0; turn < turns; ++turn) {
    if (wanted[turn])
      ++cursor;
    rewound += 2;
  }
  cudaFree(cursor);
  // CHECK: :[[@LINE-1]]:3: warning: 'cursor' no longer points to the start
  rewound -= 2 * turns;
  cudaFree(rewound);
}

void sizedByPath(bool a, bool b, bool c) {
  int count = a ? 8 : 16, *device, *spare = nullptr, *extra = nullptr;
  cudaMalloc(&device, count);
  if (b)
    cudaMalloc(&spare, 4);
  if (c)
    cudaMalloc(&extra, 4);
  cudaFree(device + 1);
  // CHECK: :[[@LINE-1]]:3: warning: 'device' no longer points to the start
}

void share(const std::shared_ptr<int> &owner);
void stillShared() {
  int *device;
  cudaMalloc(&device, 16);
  std::shared_ptr<int> owner(device, cudaFree);
  share(owner);
  owner.reset();
  touch<<<1, 1>>>(device);
}
