// The kinds of keys that the benchmark sorts.
#pragma once

#include <cutidy/sort.cuh>

namespace bench {

enum class spread {
  uniform,
  normal,
  skewed,
  small_range,
  hashes,
  packed,
  in_order,
  nearly_sorted,
  few_values,
  // These are made to mislead a sort by leading bits.
  clusters,
  runs_of_5000,
  runs_of_9000,
  runs_of_100000,
  all_digits,
  // These make the lanes of a warp share a few counters.
  five_values_a_digit,
  two_common_values_a_digit
};

inline const char *name_of(spread kind) {
  const char *const names[] = {"uniform",
                               "normal",
                               "skewed",
                               "small range",
                               "hashes",
                               "packed fields",
                               "in order",
                               "nearly sorted",
                               "16 values",
                               "tight clusters",
                               "runs of 5,000",
                               "runs of 9,000",
                               "runs of 100,000",
                               "one bit a digit",
                               "five values a digit",
                               "two common values a digit"};
  return names[int(kind)];
}

__device__ inline double fraction(std::uint64_t bits) { return double(bits >> 11) * 0x1p-53; }

/// Uniform floats lie in [0, 1), and uniform integers use every bit. Floats are only ever uniform,
/// normal, nearly sorted or of few values.
template <class Key> __device__ Key make_key(std::size_t i, std::size_t count, spread kind) {
  using cutidy::detail::scramble;
  constexpr unsigned width = 8 * sizeof(Key), half = width / 2;
  std::uint64_t bits = scramble(i);
  const std::uint64_t more = scramble(bits);
  const auto in_runs = [&](std::size_t length, std::uint64_t low) {
    const std::uint64_t run = bits % (count / length + 1) * 0x9e3779b97f4a7c15;
    return Key(run << half | low >> (64 - half));
  };
  const auto by_digit = [&](auto digit_from) {
    std::uint64_t key = 0;
    for (unsigned digit = 0; digit < sizeof(Key); ++digit)
      key = key << 8 | digit_from(scramble(more + digit));
    return Key(key);
  };
  switch (kind) {
  case spread::normal:
    return Key(sqrt(-2 * log(1 - fraction(bits))) * cospi(2 * fraction(more)));
  case spread::skewed: // Zipf's law: every magnitude is as likely as the next.
    return Key(exp2(fraction(bits) * (width - 1)));
  case spread::small_range:
    return Key(bits % (width == 64 ? 1 << 24 : 50000));
  case spread::hashes: // Of identifiers that occur four times on average.
    bits = scramble(bits % (count / 4 + 1));
    break;
  case spread::packed: // A row and a column.
    return Key(bits % (width == 64 ? 1000000 : 3000) << half |
               more % (width == 64 ? 1000000 : 3000));
  case spread::in_order:
    bits = UINT64_MAX / count * i;
    break;
  case spread::nearly_sorted:
    bits = bits % 100 == 0 ? bits : UINT64_MAX / count * i;
    break;
  case spread::few_values:
    bits = scramble(bits % 16);
    break;
  case spread::clusters:
    return in_runs(2000, more % 100 == 0 ? more : more >> (half - 6));
  case spread::runs_of_5000:
    return in_runs(5000, more);
  case spread::runs_of_9000:
    return in_runs(9000, more);
  case spread::runs_of_100000:
    return in_runs(100000, more);
  case spread::all_digits:
    return Key(bits & 0x0101010101010101);
  case spread::five_values_a_digit:
    return by_digit([](std::uint64_t drawn) { return drawn % 5 * 63; });
  case spread::two_common_values_a_digit: // A fifth of the digits have any value.
    return by_digit([](std::uint64_t drawn) { return drawn % 5 == 0 ? drawn >> 56 : drawn >> 63; });
  case spread::uniform:
    break;
  }
  if constexpr (std::is_floating_point_v<Key>)
    return Key(fraction(bits));
  else
    return Key(bits >> (64 - width));
}

} // namespace bench
