// Large sorts of keys as real programs have them, and of keys made to mislead, beside CUB.
#include "measure.cuh"

namespace bench {
namespace {

constexpr std::size_t counts[] = {500000, 2000000, 8000000, 30000000, 100000000};

template <class Key> void measure(const char *type, spread kind, speed_ups &all) {
  std::printf("| %s, %s |", type, name_of(kind));
  for (const std::size_t count : counts) {
    const pair_data<Key> data(count, kind);
    Key *keys = data.keys.begin(), *keys_end = data.keys.end();
    int *values = data.values.begin();
    cutidy::sort_by_key(cutidy::on().audit(), keys, keys_end, values);
    const std::vector<double> times =
        medians([&] { data.reset(); },
                {[&] { cutidy::sort_by_key(keys, keys_end, values); }, cub_radix_sort(data, false),
                 cub_radix_sort(data, true)},
                count > 10000000 ? 2 : 5);
    const double cub = std::min(times[1], times[2]);
    std::printf(" %.0f / %.0f (%.2f) |", times[0], cub, all.add(cub / times[0]));
  }
  std::puts("");
}

void start_table() {
  std::printf("\n| keys: cutidy / CUB (speed-up) |");
  for (const std::size_t count : counts)
    std::printf(" %zu |", count);
  std::puts("\n|---|---|---|---|---|---|");
}

template <class Integer, class Float>
void real_keys(const char *integer, const char *real, speed_ups &all) {
  measure<Integer>(integer, spread::uniform, all);
  measure<Float>(real, spread::normal, all);
  for (const spread kind :
       {spread::skewed, spread::small_range, spread::hashes, spread::packed, spread::in_order})
    measure<Integer>(integer, kind, all);
}

} // namespace

void keys() {
  speed_ups real, hostile;
  start_table();
  real_keys<std::uint32_t, float>("uint32", "float", real);
  real_keys<std::uint64_t, double>("uint64", "double", real);
  real.report("CUB", 1.6, 1 / 1.05);

  start_table();
  for (const spread kind :
       {spread::nearly_sorted, spread::few_values, spread::clusters, spread::runs_of_5000,
        spread::runs_of_9000, spread::runs_of_100000, spread::all_digits,
        spread::five_values_a_digit, spread::two_common_values_a_digit}) {
    measure<std::uint32_t>("uint32", kind, hostile);
    measure<std::uint64_t>("uint64", kind, hostile);
  }
  hostile.report("CUB", 0, 1 / 1.1);
}

} // namespace bench
