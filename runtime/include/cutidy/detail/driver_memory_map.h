// The real `memory_map`.
#pragma once

#include "device.h"
#include "driver.h"
#include "validate.h"

namespace cutidy::detail {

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

/// Answers about the first few addresses of a call, which may check an argument more than once.
template <class Answer> class remembered {
public:
  template <class Ask> Answer get(std::uintptr_t address, Ask ask) {
    for (unsigned i = 0; i < count_; ++i)
      if (addresses_[i] == address)
        return answers_[i];
    const Answer answer = ask();
    if (count_ < capacity) {
      addresses_[count_] = address;
      answers_[count_++] = answer;
    }
    return answer;
  }

private:
  static constexpr unsigned capacity = 6;
  std::uintptr_t addresses_[capacity] = {};
  Answer answers_[capacity] = {};
  unsigned count_ = 0;
};

struct driver_answers {
  remembered<space> spaces;
  remembered<std::uintptr_t> ends;
};

class driver_memory_map final : public memory_map {
public:
  driver_memory_map(const device_state &device, bool capturing, driver_answers &answers)
      : device_(device), capturing_(capturing), answers_(answers) {}

  space space_of(std::uintptr_t address) const override {
    return answers_.spaces.get(address, [&] {
      cudaPointerAttributes found{};
      const cudaError_t code = cudaPointerGetAttributes(&found, as_pointer(address));
      if (code == cudaSuccess)
        return classify(found, as_pointer(address), device_, capturing_);
      forget(code);
      return space::unknown;
    });
  }

  std::uintptr_t end_of(std::uintptr_t address) const override {
    return answers_.ends.get(address, [&] { return allocation_end(address); });
  }

  bool is_mapping(std::uintptr_t address) const override { return is_mapped_piece(address); }
  bool reads_pageable() const override { return device_.reads_pageable; }

private:
  const device_state &device_;
  bool capturing_;
  driver_answers &answers_;
};

} // namespace cutidy::detail
