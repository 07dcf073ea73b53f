// RUN: %exits 1 cutidy --checks=-*,cuda-async-lifetime %s | FileCheck %s --implicit-check-not=warning:
#include <cstdio>
#include <vector>

static void CUDART_CB show(void *data) { std::printf("%d\n", *static_cast<int *>(data)); }
static void CUDART_CB tell(void *data) { *static_cast<volatile int *>(data) = 1; }
static void finish(cudaStream_t stream) { cudaStreamSynchronize(stream); }
struct Finisher {
  ~Finisher();
};

void eachTurn(cudaStream_t stream, int count) {
  for (int i = 0; i < count; ++i) {
    int tag = i;
    cudaLaunchHostFunc(stream, show, &tag);
    // CHECK: :[[@LINE-1]]:5: warning: 'show' is given the address of 'tag', which may be gone before the stream runs it
  }
  cudaStreamSynchronize(stream);
}

void waits(cudaStream_t stream, int tag) {
  cudaLaunchHostFunc(stream, show, &tag);
  finish(stream);
}

void spins(cudaStream_t stream) {
  volatile int done = 0;
  cudaLaunchHostFunc(stream, tell, const_cast<int *>(&done));
  while (!done) {
  }
}

void destructorWaits(cudaStream_t stream, int tag) {
  Finisher last;
  cudaLaunchHostFunc(stream, show, &tag);
}

__global__ void sample(cudaTextureObject_t texture) {}

void destroyed(const cudaResourceDesc *resource, const cudaTextureDesc *how) {
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, resource, how, nullptr);
  cudaDestroyTextureObject(texture);
  cudaCreateTextureObject(&texture, resource, how, nullptr);
  sample<<<1, 1>>>(texture);
  cudaDestroyTextureObject(texture);
  sample<<<1, 1>>>(texture);
  // CHECK: :[[@LINE-1]]:3: warning: 'texture' is used after 'cudaDestroyTextureObject' destroyed it
}

void uploadsLater() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  int *items;
  cudaMalloc(&items, 400);
  cudaStreamCreate(&stream);
  {
    std::vector<int> host(100);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(items, host.data(), 400, cudaMemcpyHostToDevice, stream);
    cudaStreamEndCapture(stream, &graph);
  }
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  // CHECK: :[[@LINE-1]]:3: warning: the graph's 'cudaMemcpyAsync' uses 'host', which was freed after the capture
}
