// Errors that only device code can see leave a file whole.
// RUN: cutidy %s --checks=-cuda-host-callable-on-device -- --extended-lambda

struct Cell {
  float weight;
  __device__ Cell() : weight(0) {}
};

template <class T> __host__ __device__ int size_of(T value) { return value.size(); }
template <class T> struct Traits {
  typename T::type value;
};

__global__ void kernel(float *out) {
  __shared__ Cell cells[32];
  __intrinsic_of_a_later_toolkit(out);
  size_of(1);
  Traits<int> traits;
  [&] { *out = undeclared_in_lambda; }();
}

template <class T> __global__ void instantiated(T value) { value.missing(); }
template <class Callable> __global__ void apply(Callable callable) { callable(); }
__device__ void on_device() {}

__host__ __device__ float both_sides(float x) {
  asm("rcp.approx.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x;
}

// Definitions that do not repeat their declaration's side.
struct Lane {
  __device__ int index();
  __host__ __device__ int width();
};
int Lane::index() { return __popc(threadIdx.x); }
int Lane::width() { return 32; }
__global__ void declared(int *out);
void declared(int *out) { *out = __popc(threadIdx.x); }

template <class Callable> __global__ void broken(Callable callable) { callable.missing(); }
__device__ float device_only(int);

void host() {
  broken<<<1, 1>>>([] __device__ {});
  [[maybe_unused]] int size = sizeof(device_only(1));
  instantiated<<<1, 1>>>(1);
  apply<<<1, 1>>>([] __device__ { undeclared_on_device(); });
  apply<<<1, 1>>>(on_device);
  both_sides(1);
#pragma unroll
  {
  }
}
