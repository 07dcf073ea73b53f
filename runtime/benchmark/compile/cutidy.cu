#include <cutidy/sort.cuh>

void sort_pairs(float *keys, int *values, int count) {
  cutidy::sort_by_key(keys, keys + count, values);
}
