// The real `memory_map`. Driver functions are looked up at run time, so users need not link
// libcuda.
#pragma once

#include "device.h"
#include "validate.h"

#include <cuda.h>

namespace cutidy::detail {

/// Null if the driver lacks the function.
template <class Function> Function *driver_function(const char *name) {
  void *address = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t code =
      cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr);
#else
  const cudaError_t code = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr);
#endif
  if (code == cudaSuccess)
    return reinterpret_cast<Function *>(address);
  forget(code);
  return nullptr;
}

inline space classify(const cudaPointerAttributes &found, const void *pointer,
                      const device_state &device, bool capturing) {
  // Memory that a graph allocates looks the same as pageable memory until the graph runs.
  if (found.type == cudaMemoryTypeUnregistered)
    return capturing ? space::unknown : space::pageable;
  if (found.type == cudaMemoryTypeHost) {
    const bool moved = found.devicePointer != nullptr && found.devicePointer != pointer;
    return moved && !device.reads_pageable ? space::pinned_away : space::pinned;
  }
  const bool elsewhere = found.type == cudaMemoryTypeDevice && found.device != device.ordinal;
  return elsewhere && found.devicePointer == nullptr ? space::other_gpu : space::device;
}

class driver_memory_map final : public memory_map {
public:
  driver_memory_map(const device_state &device, bool capturing)
      : device_(device), capturing_(capturing) {}

  space space_of(std::uintptr_t address) const override {
    cudaPointerAttributes found{};
    const cudaError_t code = cudaPointerGetAttributes(&found, as_pointer(address));
    if (code == cudaSuccess)
      return classify(found, as_pointer(address), device_, capturing_);
    forget(code);
    return space::unknown;
  }

  std::uintptr_t end_of(std::uintptr_t address) const override {
    static const auto get_range =
        driver_function<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange");
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    if (get_range == nullptr || get_range(&base, &bytes, address) != CUDA_SUCCESS)
      return 0;
    return base + bytes;
  }

  bool is_mapping(std::uintptr_t address) const override {
    static const auto retain =
        driver_function<decltype(cuMemRetainAllocationHandle)>("cuMemRetainAllocationHandle");
    static const auto release = driver_function<decltype(cuMemRelease)>("cuMemRelease");
    CUmemGenericAllocationHandle handle = 0;
    if (retain == nullptr || release == nullptr ||
        retain(&handle, as_pointer(address)) != CUDA_SUCCESS)
      return false;
    release(handle);
    return true;
  }

  bool reads_pageable() const override { return device_.reads_pageable; }

private:
  static void *as_pointer(std::uintptr_t address) {
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
  }

  const device_state &device_;
  bool capturing_;
};

} // namespace cutidy::detail
