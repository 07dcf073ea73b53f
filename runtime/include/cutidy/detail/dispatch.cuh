// Picks the fastest route for a checked job, and a leaner one when its scratch is not to be had.
#pragma once

#include "routes/indirect.cuh"

#include <vector>

namespace cutidy::detail {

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
                             return detail::merge_route(temp, bytes, part, some, some.width);
                           });
    if (!lacked_scratch(outcome) || batch == 1)
      return outcome;
  }
}

template <class Order, class Value>
status dispatch(const call &current, const sort_job<Order, Value> &job, row_layout rows) {
  if constexpr (Order::is_numeric) {
    if constexpr (Order::is_plain && sizeof(Value) <= largest_direct_value) {
      status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
        return detail::number_route<true>(temp, bytes, job, rows);
      });
      if (!lacked_scratch(outcome))
        return outcome;
    } else if (sorts_indirectly(rows.count, rows.width)) {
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

/// A whole array. With a comparator this is CUB's merge sort, as in Thrust.
template <class Order, class Value>
status dispatch(const call &current, const sort_job<Order, Value> &job, std::size_t count) {
  if constexpr (Order::is_numeric)
    return detail::dispatch(current, job, row_layout{1, count, count});
  else
    return detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
      return detail::comparison_route(temp, bytes, job, count);
    });
}

/// Ragged segments when scratch is short: as many at a time as fit, and at the least the longest.
template <class Job, class Offset>
status merge_ragged_in_batches(const call &current, const Job &job,
                               ragged_layout<Offset> segments) {
  std::vector<Offset> offsets(segments.count + 1);
  CUTIDY_TRY(cudaMemcpyAsync(offsets.data(), segments.offsets, offsets.size() * sizeof(Offset),
                             cudaMemcpyDefault, job.stream));
  CUTIDY_TRY(cudaStreamSynchronize(job.stream));
  const auto offset = [&](std::size_t number) { return static_cast<std::size_t>(offsets[number]); };
  std::size_t longest = 1;
  for (std::size_t number = 0; number < segments.count; ++number)
    longest = larger(longest, offset(number + 1) - offset(number));
  const merge_plan plan = plan_merge(segments.items(), longest, job.multiprocessors);

  for (std::size_t room = segments.items();;) {
    room = larger(room / 2, longest);
    status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
      if (temp == nullptr)
        return detail::merge_route(temp, bytes, job, ragged_layout<Offset>{nullptr, 0, 0, room},
                                   longest, plan);
      for (std::size_t first = 0, last = 0; first < segments.count; first = last) {
        while (last < segments.count && offset(last + 1) - offset(first) <= room)
          ++last;
        const ragged_layout<Offset> some{segments.offsets + first, last - first, offset(first),
                                         offset(last)};
        if (some.items() > 0)
          CUTIDY_TRY_CUDA(detail::merge_route(temp, bytes, job, some, longest, plan));
      }
      return cudaSuccess;
    });
    if (!lacked_scratch(outcome) || room == longest)
      return outcome;
  }
}

template <class Job, class Offset>
status dispatch(const call &current, const Job &job, ragged_layout<Offset> segments,
                std::size_t longest) {
  status outcome = detail::run_two_phase(current, [&](void *temp, std::size_t &bytes) {
    return detail::merge_route(temp, bytes, job, segments, longest);
  });
  if (lacked_scratch(outcome) && !current.capturing)
    return detail::merge_ragged_in_batches(current, job, segments);
  return outcome;
}

} // namespace cutidy::detail
