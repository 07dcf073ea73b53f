// A kernel template is instantiated only when a check asks, after the parse has ended. This one
// makes Clang declare __builtin_memcpy then, for the implicit assignment.

// RUN: rm -rf %t && mkdir %t && cp %s %t/a.cu && cd %t && touch .git
// RUN: %exits 1 cutidy a.cu | FileCheck %s
// CHECK: warning: {{.*}}[cuda-host-pointer-on-device]

struct Tag {
  __device__ Tag &operator=(const Tag &) { return *this; }
};
template <typename T> struct Row {
  T values[4];
  Tag tag;
};

template <typename T> __global__ void fill(T *out) {
  Row<T> row = {}, copy;
  copy = row;
  out[threadIdx.x] = copy.values[0];
}

void run() {
  float host[32] = {};
  fill<<<1, 32>>>(host);
}
