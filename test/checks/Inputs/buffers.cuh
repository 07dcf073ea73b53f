// Device arrays for the migrations' GPU tests.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define MUST(call)                                                                                 \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess) {                                                                   \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(status));                          \
      std::exit(2);                                                                                \
    }                                                                                              \
  } while (0)

template <class T> T *upload(const std::vector<T> &items) {
  T *device = nullptr;
  MUST(cudaMalloc(&device, items.size() * sizeof(T)));
  MUST(cudaMemcpy(device, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> std::vector<T> download(const T *device, size_t count) {
  std::vector<T> items(count);
  MUST(cudaDeviceSynchronize());
  MUST(cudaMemcpy(items.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return items;
}

/// Whole numbers around zero with many ties. Floats have zeros of both signs.
template <class T> std::vector<T> scrambled(size_t count, int distinct = 101) {
  std::vector<T> items(count);
  for (size_t i = 0; i < count; ++i) {
    T number = T(int((i * 2654435761u >> 7) % distinct) - distinct / 2);
    items[i] = i % 3 ? number : T(-number);
  }
  return items;
}

template <class T> std::vector<T> numbered(size_t count) {
  std::vector<T> items(count);
  for (size_t i = 0; i < count; ++i)
    items[i] = T(i);
  return items;
}

/// Writes an array's bytes to standard output, for comparison with another build's.
template <class T> void dump(const T *device, size_t count) {
  std::fwrite(download(device, count).data(), sizeof(T), count, stdout);
}
