// A page of host memory into which a checking kernel writes its verdict. That spares the call an
// allocation, a clear and a copy, which together take longer than a small sort.
#pragma once

#include "device.h"

#include <vector>

namespace cutidy::detail {

class mailbox {
public:
  static constexpr std::size_t bytes = 4096;

  mailbox() {
    const std::lock_guard<std::mutex> hold(shelf().lock);
    if (shelf().pages.empty())
      shelf().pages.push_back(new page);
    page_ = shelf().pages.back();
    shelf().pages.pop_back();
  }

  ~mailbox() {
    const std::lock_guard<std::mutex> hold(shelf().lock);
    shelf().pages.push_back(page_);
  }

  mailbox(const mailbox &) = delete;
  mailbox &operator=(const mailbox &) = delete;

  /// Stores the address for the kernel. The page is the runtime's own and is registered with CUDA,
  /// rather than allocated by it, so that it outlives a device reset.
  template <class T> cudaError_t open(T *&on_device) const {
    cudaPointerAttributes found{};
    CUTIDY_TRY_CUDA(cudaPointerGetAttributes(&found, page_));
    on_device = static_cast<T *>(found.devicePointer);
    if (found.type == cudaMemoryTypeHost && on_device != nullptr)
      return cudaSuccess;
    if (found.type == cudaMemoryTypeUnregistered) {
      const outside_capture relaxed;
      CUTIDY_TRY_CUDA(
          cudaHostRegister(page_, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
    }
    return cudaHostGetDevicePointer(reinterpret_cast<void **>(&on_device), page_, 0);
  }

  /// The kernel's words are there once the stream has been waited for.
  template <class T> T *contents() const { return reinterpret_cast<T *>(page_); }

private:
  struct alignas(bytes) page {
    unsigned char memory[bytes];
  };

  struct idle_pages {
    std::mutex lock;
    std::vector<page *> pages;
  };

  /// Never destroyed, like the devices' state.
  static idle_pages &shelf() {
    static idle_pages &idle = *new idle_pages;
    return idle;
  }

  page *page_;
};

} // namespace cutidy::detail
