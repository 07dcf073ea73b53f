// RUN: %exits 1 cutidy --checks=-*,cuda-graph-capture %s | FileCheck %s --implicit-check-not=warning:
// REQUIRES: math-libraries
#include <cublas_v2.h>

__global__ void touch(int *items) { *items = 1; }

cudaStream_t lane() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void twice() {
  cudaStream_t stream = lane();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  // CHECK: :[[@LINE-1]]:3: warning: this stream is already being captured
}

void awaits(int *items) {
  cudaStream_t stream = lane(), other = lane();
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  touch<<<1, 1, 0, other>>>(items);
  cudaEventRecord(ready, other);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamWaitEvent(stream, ready, cudaEventWaitExternal);
  cudaStreamWaitEvent(stream, ready);
  // CHECK: :[[@LINE-1]]:3: warning: a stream that is being captured waits for an event that was recorded outside
}

void norms(const float *items, float *onDevice) {
  cudaStream_t stream = lane();
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  float onHost;
  cublasSnrm2(handle, 100, items, 1, &onHost);
  // CHECK: :[[@LINE-1]]:3: warning: 'cublasSnrm2{{.*}}' waits for work that is being captured
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSnrm2(handle, 100, items, 1, onDevice);
}
