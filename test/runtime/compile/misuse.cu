// Each case must fail to compile, with the words that CMakeLists.txt looks for.
#include <cutidy/sort.cuh>

#include <thrust/iterator/reverse_iterator.h>

bool wider(float left, float right) { return left > right; }

void misuse(float *keys, const float *fixed, double *wide) {
  cutidy::sort(keys, keys + 5, wider);
  cutidy::sort(fixed, fixed + 5);
  cutidy::sort_copy(keys, keys + 5, wide);
  cutidy::sort(thrust::make_reverse_iterator(keys + 5), thrust::make_reverse_iterator(keys));
}
