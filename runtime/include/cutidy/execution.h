// The optional first argument of every sort and of run_cub.
#pragma once

#include "error.h"

#include <cstddef>
#include <type_traits>

namespace cutidy {
namespace detail {

struct options {
  cudaStream_t stream = nullptr;
  bool blocking = true;
  bool audit = false;
  bool has_scratch = false;
  void *scratch = nullptr;
  std::size_t scratch_bytes = 0;
  std::size_t *query = nullptr;
};

} // namespace detail

/// Says where and how a call runs. `Result` is what the call returns: `void` if it throws, `status`
/// if not. Each member returns a changed copy.
template <class Result> class execution {
public:
  explicit execution(const detail::options &options) : options_(options) {}

  /// Return once the work is queued. Needed while the stream is captured into a graph.
  CUTIDY_NODISCARD execution async() const {
    execution changed = *this;
    changed.options_.blocking = false;
    return changed;
  }

  /// Check the result on the GPU, as CUTIDY_AUDIT=1 does for every sort.
  CUTIDY_NODISCARD execution audit() const {
    execution changed = *this;
    changed.options_.audit = true;
    return changed;
  }

  /// Use this device memory as scratch in place of the runtime's pool. Any alignment will do.
  CUTIDY_NODISCARD execution scratch(void *memory, std::size_t bytes) const {
    execution changed = *this;
    changed.options_.has_scratch = true;
    changed.options_.scratch = memory;
    changed.options_.scratch_bytes = bytes;
    return changed;
  }

  /// Check the arguments and store the scratch size of the fastest route, but change no data.
  CUTIDY_NODISCARD execution query_scratch(std::size_t &bytes) const {
    execution changed = *this;
    changed.options_.query = &bytes;
    return changed;
  }

  /// Return a `status` instead of throwing.
  CUTIDY_NODISCARD execution<status> nothrow() const { return execution<status>(options_); }

  const detail::options &options() const { return options_; }

private:
  detail::options options_;
};

/// Runs a call on `stream`, which must belong to the current device, and waits for it.
inline execution<void> on(cudaStream_t stream = nullptr) {
  detail::options options;
  options.stream = stream;
  return execution<void>(options);
}

namespace detail {

template <class T> struct is_execution : std::false_type {};
template <class Result> struct is_execution<execution<Result>> : std::true_type {};

/// Keeps the overloads that take no `execution` from claiming one as an iterator.
template <class T>
using unless_execution = typename std::enable_if<!is_execution<T>::value, int>::type;

} // namespace detail
} // namespace cutidy
