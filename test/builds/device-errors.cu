// Errors that only device code can see leave a file whole.
// RUN: cutidy %s -- --extended-lambda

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

void host() {
  instantiated<<<1, 1>>>(1);
  apply<<<1, 1>>>([] __device__ { undeclared_on_device(); });
  apply<<<1, 1>>>(on_device);
  both_sides(1);
#pragma unroll
  {
  }
}
