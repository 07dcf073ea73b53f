// RUN: %check cuda-torch-device -- %packages
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>
// SAFE: #include <ATen/DeviceGuard.h>

__global__ void clear(float *items) { items[threadIdx.x] = 0; }

static void launch(const torch::Tensor &t) {
  // CHECK-DAG: :[[@LINE+1]]:3: warning: kernel 'clear' runs on the current device, which need not be that of 'input'
  clear<<<1, 32>>>(t.data_ptr<float>());
}

// SAFE:      void unguarded(torch::Tensor x) {
// SAFE-NEXT:   const at::OptionalDeviceGuard device_guard(at::device_of(x));
// SAFE-NEXT:   TORCH_CHECK
// FIXED:      void unguarded(torch::Tensor x) {
// FIXED-NEXT:   const at::OptionalDeviceGuard device_guard(at::device_of(x));
// FIXED-NEXT:   TORCH_CHECK
void unguarded(torch::Tensor x) {
  TORCH_CHECK(x.device().is_cuda());
  auto y = torch::empty({32}, x.options());
  // CHECK-DAG: :[[@LINE+1]]:3: warning: kernel 'clear' runs on the current device, which need not be that of 'x'
  clear<<<1, 32>>>(y.data_ptr<float>());
  clear<<<1, 32>>>(x.data_ptr<float>());
}

// FIXED:      void registered(const torch::Tensor &input) {
// FIXED-NEXT:   const at::OptionalDeviceGuard device_guard(at::device_of(input));
void registered(const torch::Tensor &input) {
  launch(input.relu());
}

void wrapped(const torch::Tensor &w) {
  // CHECK-DAG: :[[@LINE+1]]:3: warning: kernel 'clear' runs on the current device, which need not be that of 'w'
  clear<<<1, 32>>>(w.data_ptr<float>());
}

void bind(pybind11::module_ &m) {
  m.def("registered", &registered);
  m.def("wrapped", TORCH_FN(wrapped));
}

void unnamed(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  c10::cuda::CUDAGuard(x.device());
  // CHECK-DAG: :[[@LINE+2]]:3: warning: kernel 'clear' runs on the current device
  // CHECK-DAG: :[[@LINE-2]]:3: note: this guard has no name, and so ends at once
  clear<<<1, 32>>>(x.data_ptr<float>());
}

void guarded(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  const c10::cuda::CUDAGuard guard(x.device());
  clear<<<1, 32>>>(x.data_ptr<float>());
}

void sets_device(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  cudaSetDevice(x.get_device());
  clear<<<1, 32>>>(x.data_ptr<float>());
}

void enter_device_of(const torch::Tensor &x);
void helped(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  enter_device_of(x);
  clear<<<1, 32>>>(x.data_ptr<float>());
}

// Its caller tests the tensor, and may hold the guard.
void launcher(torch::Tensor x) { clear<<<1, 32>>>(x.data_ptr<float>()); }

void on_current_device(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  auto y = torch::empty({32}, torch::kCUDA);
  clear<<<1, 32>>>(y.data_ptr<float>());
}

template <int Threads> static void launch_with(const torch::Tensor &t) {
  // CHECK-DAG: :[[@LINE+1]]:3: warning: kernel 'clear' runs on the current device, which need not be that of 'chosen'
  clear<<<1, Threads>>>(t.data_ptr<float>());
}

// SAFE:      void once_for_all_cases(torch::Tensor chosen, int threads) {
// SAFE-NEXT:   const at::OptionalDeviceGuard device_guard(at::device_of(chosen));
void once_for_all_cases(torch::Tensor chosen, int threads) {
  TORCH_CHECK(chosen.is_cuda());
  if (threads == 32)
    launch_with<32>(chosen);
  else
    launch_with<64>(chosen);
}
