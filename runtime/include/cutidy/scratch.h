// Control of the current device's scratch pool. Needs no nvcc. Each function returns a CUDA status,
// for `cutidy::check`.
#pragma once

#include "detail/device.h"

namespace cutidy {

/// The most scratch that one call may take from the pool. A sort that would need more takes a
/// slower route, or fails if none fits. There is no limit at first.
[[nodiscard]] inline cudaError_t set_scratch_limit(std::size_t bytes) {
  detail::device_state *device = nullptr;
  CUTIDY_TRY_CUDA(detail::current_device(device));
  device->scratch_limit = bytes;
  return cudaSuccess;
}

/// The most that the pool keeps between calls: at first, a sixteenth of the GPU's memory. Waits for
/// the device.
[[nodiscard]] inline cudaError_t set_scratch_cache(std::size_t bytes) {
  detail::device_state *device = nullptr;
  CUTIDY_TRY_CUDA(detail::current_device(device));
  if (device->pool == nullptr)
    return cudaSuccess;
  CUTIDY_TRY_CUDA(device->set_scratch_cache(bytes));
  return device->trim_pool(bytes);
}

/// Waits for the device, and gives back all that the pool holds.
[[nodiscard]] inline cudaError_t release_scratch() {
  detail::device_state *device = nullptr;
  CUTIDY_TRY_CUDA(detail::current_device(device));
  return device->pool == nullptr ? cudaSuccess : device->trim_pool(0);
}

/// Stores how much memory the pool holds now.
[[nodiscard]] inline cudaError_t get_scratch_held(std::size_t &bytes) {
  detail::device_state *device = nullptr;
  CUTIDY_TRY_CUDA(detail::current_device(device));
  std::uint64_t held = 0;
  if (device->pool != nullptr)
    CUTIDY_TRY_CUDA(
        cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrReservedMemCurrent, &held));
  bytes = static_cast<std::size_t>(held);
  return cudaSuccess;
}

} // namespace cutidy
