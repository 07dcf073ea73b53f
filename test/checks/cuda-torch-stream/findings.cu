// RUN: %check cuda-torch-stream -- %packages
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <cuda_runtime.h>

template <class T> __global__ void twice(T *items, int64_t n) { items[threadIdx.x] *= 2; }

void plain(at::Tensor x) {
  // CHECK: :[[@LINE+3]]:3: warning: kernel 'twice' works on 'x' in the default stream, not in PyTorch's current stream
  // SAFE: twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 32);
  // FIXED: twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 32);
  twice<<<1, 32>>>(x.data_ptr<float>(), 32);
}

void dispatched(const at::Tensor &x) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "twice", [&] {
    // CHECK: :[[@LINE+3]]:5: warning: kernel 'twice' works on 'x'
    // SAFE: twice<scalar_t><<<1, 32, 64, at::cuda::getCurrentCUDAStream()>>>(
    // FIXED: twice<scalar_t><<<1, 32, 64, at::cuda::getCurrentCUDAStream()>>>(
    twice<scalar_t><<<1, 32, 64, 0>>>(x.data_ptr<scalar_t>(), 32);
  });
}

// Moving the launch alone would part it from the copy, so a plain --fix moves neither.
float with_scratch(at::Tensor x, float *scratch) {
  float result;
  // CHECK: :[[@LINE+3]]:3: warning: kernel 'twice' works on 'x'
  // SAFE: twice<<<2, 32>>>(
  // FIXED: twice<<<2, 32, 0, at::cuda::getCurrentCUDAStream()>>>(
  twice<<<2, 32>>>(x.data_ptr<float>(), 32);
  // CHECK: :[[@LINE+2]]:3: warning: 'cudaMemcpy' works on 'x' in the default stream
  // FIXED: c10::cuda::memcpy_and_sync(&result, x.data_ptr(), 4, cudaMemcpyDeviceToHost, at::cuda::getCurrentCUDAStream());
  cudaMemcpy(&result, x.data_ptr(), 4, cudaMemcpyDeviceToHost);
  return result;
}

// CHECK: :[[@LINE+3]]:3: warning: kernel 'twice' works on 'x'
#define AGAIN(t) twice<<<1, 32>>>(t.data_ptr<float>(), 32)
void beside_a_macro(at::Tensor x) {
  AGAIN(x);
  // CHECK: :[[@LINE+3]]:3: warning: kernel 'twice' works on 'x'
  // SAFE: twice<<<3, 32>>>(
  // FIXED: twice<<<3, 32, 0, at::cuda::getCurrentCUDAStream()>>>(
  twice<<<3, 32>>>(x.data_ptr<float>(), 32);
}

void fills(at::Tensor x) {
  // CHECK: :[[@LINE+2]]:3: warning: 'cudaMemset' works on 'x'
  // FIXED: cudaMemsetAsync(x.data_ptr(), 0, 4, at::cuda::getCurrentCUDAStream());
  cudaMemset(x.data_ptr(), 0, 4);
  // CHECK: :[[@LINE+2]]:3: warning: 'cudaMemsetAsync' works on 'x'
  // FIXED: cudaMemsetAsync(x.data_ptr(), 1, 4, at::cuda::getCurrentCUDAStream());
  cudaMemsetAsync(x.data_ptr(), 1, 4);
}

void named_default(at::Tensor x) {
  auto stream = at::cuda::getDefaultCUDAStream();
  // CHECK: :[[@LINE+1]]:3: warning: kernel 'twice' works on 'x' in the default stream
  twice<<<1, 32, 0, stream>>>(x.data_ptr<float>(), 32);
}

// The inputs may not be ready, however long it waits afterwards.
void own_stream(at::Tensor x) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  // CHECK: :[[@LINE+1]]:3: warning: kernel 'twice' works on 'x' in a stream of its own
  twice<<<1, 32, 0, stream>>>(x.data_ptr<float>(), 32);
  cudaStreamSynchronize(stream);
}

void current(at::Tensor x, cudaStream_t given, float *raw) {
  twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 32);
  twice<<<1, 32, 0, given>>>(x.data_ptr<float>(), 32);
  twice<<<1, 32>>>(raw, 32);
}

void waits_on_both_sides(at::Tensor x, float *result) {
  at::cuda::getCurrentCUDAStream().synchronize();
  twice<<<1, 32>>>(x.data_ptr<float>(), 32);
  cudaMemcpy(result, x.data_ptr(), 4, cudaMemcpyDeviceToHost);
}

void uses_events(at::Tensor x, cudaEvent_t ready) {
  cudaEventRecord(ready, at::cuda::getCurrentCUDAStream());
  cudaStreamWaitEvent(0, ready);
  twice<<<1, 32>>>(x.data_ptr<float>(), 32);
}

template <int Threads> static void sized(const at::Tensor &x) {
  twice<<<1, Threads>>>(x.data_ptr<float>(), Threads);
  // CHECK: :[[@LINE-1]]:3: warning: kernel 'twice' works on
  // FIXED: twice<<<1, Threads, 0, at::cuda::getCurrentCUDAStream()>>>
}

void one_finding_for_all_sizes(at::Tensor x) {
  sized<32>(x);
  sized<64>(x);
}

int main() {
  at::Tensor x = at::zeros({32}, at::kCUDA);
  twice<<<1, 32>>>(x.data_ptr<float>(), 32);
}
