// Must fail to compile: a kernel that called this functor would do nothing.
#include <cutidy/sort.cuh>

struct on_host {
  bool operator()(float left, float right) const { return left > right; }
};

void misuse(float *keys) { cutidy::sort(keys, keys + 5, on_host()); }
