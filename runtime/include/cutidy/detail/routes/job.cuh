// What the routes share. A route is one way to sort, in the two phases of workspace.h.
#pragma once

#include "../items.cuh"
#include "../workspace.h"

#include <cub/util_device.cuh>

namespace cutidy::detail {

/// What a route works on. `in` is `out` for a sort in place, and is otherwise only read.
template <class Order, class Value> struct sort_job {
  using key = typename Order::item;

  columns<key, Value> in, out;
  Order order;
  cudaStream_t stream;
  int multiprocessors;

  bool in_place() const { return in.keys == out.keys; }
  sort_job operator+(std::size_t items) const {
    return {in + items, out + items, order, stream, multiprocessors};
  }
};

/// Launches a kernel that calls `follow_previous_kernel`, early where that call has an effect.
template <class... Parameters, class... Arguments>
cudaError_t launch_early(void (*kernel)(Parameters...), std::size_t blocks, unsigned threads,
                         cudaStream_t stream, const Arguments &...arguments) {
  int compiled_for = 0;
  CUTIDY_TRY_CUDA(cub::PtxVersion(compiled_for));
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t shape{unsigned(blocks), threads, 0,
                                 stream,           &early,  compiled_for >= 900 ? 1U : 0U};
  return cudaLaunchKernelEx(&shape, kernel, arguments...);
}

} // namespace cutidy::detail
