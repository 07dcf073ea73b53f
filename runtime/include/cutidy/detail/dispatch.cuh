// Picks the fastest route for a checked job, and a leaner one when its scratch is not to be had.
#pragma once

#include "routes/indirect.cuh"
#include "routes/ragged.cuh"

#include <vector>

namespace cutidy::detail {
inline namespace CUTIDY_TARGETS {

inline bool lacked_scratch(const status &outcome) {
  return outcome.cause() == cause::out_of_memory;
}

/// Runs `route(temp, bytes, job, rows)` on `batch` rows at a time, all in the same scratch.
template <class Job, class Route>
status in_batches(const call &current, const Job &job, row_layout rows, std::size_t batch,
                  Route route) {
  return detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
    if (temp == nullptr) {
      // A short last batch may be planned differently, and need scratch where a full one does not.
      std::size_t last_bytes = 0;
      if (rows.count % batch != 0)
        CUTIDY_TRY_CUDA(route(temp, last_bytes, job, {rows.count % batch, rows.width, rows.pitch}));
      CUTIDY_TRY_CUDA(route(temp, bytes, job, {batch, rows.width, rows.pitch}));
      bytes = larger(bytes, last_bytes);
      return cudaSuccess;
    }
    for (std::size_t row = 0; row < rows.count; row += batch)
      CUTIDY_TRY_CUDA(route(temp, bytes, job + row * rows.pitch,
                            {smaller(batch, rows.count - row), rows.width, rows.pitch}));
    return cudaSuccess;
  });
}

/// The merge route, on as many rows at a time as there is scratch for.
template <class Job> status merge_rows(const call &current, const Job &job, row_layout rows) {
  for (std::size_t batch = rows.count;; batch /= 2) {
    status outcome =
        detail::in_batches(current, job, rows, batch,
                           [](void *temp, std::size_t &bytes, const Job &part, row_layout some) {
                             return detail::merge_route(temp, bytes, part, some);
                           });
    if (!lacked_scratch(outcome) || batch == 1)
      return outcome;
  }
}

/// Whether the radix kernels can move these items as they are.
template <class Order, class Value>
inline constexpr bool sorts_directly = Order::is_plain && sizeof(Value) <= largest_direct_value;

/// A comparator always takes the merge route, and never cub::DeviceMergeSort, which has a race on
/// compute capability 9.0 and later in CCCL 2.8.0 to 3.0.2.
template <class Order, class Value>
status dispatch(const call &current, const sort_job<Order, Value> &job, row_layout rows) {
  if constexpr (sorts_directly<Order, Value>) {
    for (const bool leaves_ties : {true, false}) {
      status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
        return detail::number_route(temp, bytes, job, rows, leaves_ties);
      });
      if (!lacked_scratch(outcome))
        return outcome;
    }
  } else if constexpr (Order::is_numeric) {
    if (sorts_indirectly(rows.count, rows.width)) {
      status outcome = detail::in_batches(
          current, job, rows, 1,
          [](void *temp, std::size_t &bytes, const sort_job<Order, Value> &part, row_layout row) {
            return detail::indirect_route(temp, bytes, part, std::uint32_t(row.width));
          });
      if (!lacked_scratch(outcome))
        return outcome;
    }
  }
  return detail::merge_rows(current, job, rows);
}

/// Ragged segments when scratch is short: as many at a time as fit, and at the least the longest.
template <class Job>
status merge_ragged_in_batches(const call &current, const Job &job, const ragged_layout &segments) {
  std::vector<char> copy((segments.count + 1) * segments.offsets.bytes);
  CUTIDY_TRY(current.read(copy.data(), segments.offsets.first, copy.size()));
  any_integers offsets = segments.offsets;
  offsets.first = copy.data();
  const auto offset = [&](std::size_t number) { return static_cast<std::size_t>(offsets[number]); };
  std::size_t longest = 1;
  for (std::size_t number = 0; number < segments.count; ++number)
    longest = larger(longest, offset(number + 1) - offset(number));
  const merge_plan plan = plan_merge(segments.items(), longest, job.gpu.multiprocessors);

  for (std::size_t room = segments.items();;) {
    room = larger(room / 2, longest);
    status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
      if (temp == nullptr)
        return detail::merge_route(temp, bytes, job, ragged_layout{{}, 0, 0, room, 0, longest},
                                   plan);
      for (std::size_t first = 0, last = 0; first < segments.count; first = last) {
        while (last < segments.count && offset(last + 1) - offset(first) <= room)
          ++last;
        const ragged_layout some{
            segments.offsets + first, last - first, offset(first), offset(last), 0, longest};
        if (some.items() > 0)
          CUTIDY_TRY_CUDA(detail::merge_route(temp, bytes, job, some, plan));
      }
      return cudaSuccess;
    });
    if (!lacked_scratch(outcome) || room == longest)
      return outcome;
  }
}

template <class Order, class Value>
status dispatch(const call &current, const sort_job<Order, Value> &job,
                const ragged_layout &segments) {
  if constexpr (sorts_directly<Order, Value>) {
    if (segments.has_equal_lengths())
      return detail::dispatch(current, job + segments.begin, segments.as_rows());
    status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
      return detail::ragged_number_route(temp, bytes, job, segments);
    });
    if (!lacked_scratch(outcome))
      return outcome;
  }
  status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
    return detail::merge_route(temp, bytes, job, segments);
  });
  if (lacked_scratch(outcome) && !current.capturing)
    return detail::merge_ragged_in_batches(current, job, segments);
  return outcome;
}

} // namespace CUTIDY_TARGETS
} // namespace cutidy::detail
