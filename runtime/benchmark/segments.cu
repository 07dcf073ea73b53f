#include "measure.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <random>

namespace bench {
namespace {

/// Returns the speed-up by offsets over the best CUB call. `width` is 0 unless the segments are
/// equal rows.
double measure(const std::string &name, const std::vector<int> &cuts, int width, spread kind) {
  const int count = int(cuts.size()) - 1, items = cuts.back();
  const pair_data<float> data(items, kind);
  const buffer<int> offsets(cuts.size());
  int *begins = offsets.begin(), *values = data.values.begin(),
      *other_values = data.other_values.begin();
  float *keys = data.keys.begin(), *other_keys = data.other_keys.begin();
  cutidy::check(cudaMemcpy(begins, cuts.data(), cuts.size() * sizeof(int), cudaMemcpyDefault));

  const auto by_offsets = [&](const cutidy::execution<void> &how) {
    cutidy::segmented_sort_by_key(how, keys, values, cutidy::offsets(begins, count));
  };
  const auto ours = [&](const cutidy::execution<void> &how) {
    if (width == 0)
      by_offsets(how);
    else
      cutidy::segmented_sort_by_key(how, keys, values, cutidy::rows(count, width));
  };
  std::size_t scratch = 0;
  ours(cutidy::on().query_scratch(scratch));
  ours(cutidy::on().audit());

  const std::vector<double> times = medians(
      [&] { data.reset(); },
      {[&] { ours(cutidy::on()); }, [&] { by_offsets(cutidy::on()); },
       preallocated([=](void *temp, std::size_t &bytes) {
         return cub::DeviceSegmentedSort::StableSortPairs(
             temp, bytes, keys, other_keys, values, other_values, items, count, begins, begins + 1);
       }),
       preallocated([=](void *temp, std::size_t &bytes) {
         return cub::DeviceSegmentedRadixSort::SortPairs(
             temp, bytes, keys, other_keys, values, other_values, items, count, begins, begins + 1);
       })},
      7);
  const double best = std::min(times[2], times[3]);
  std::printf("| %s | %s | %.0f | %.0f | %.0f | %.2f | %.2f |\n", name.c_str(),
              width == 0 ? "" : std::to_string(std::lround(times[0])).c_str(), times[1], times[2],
              times[3], best / times[1], mebibytes(scratch));
  return best / times[1];
}

double measure_rows(int count, int width, spread kind = spread::uniform) {
  std::vector<int> cuts(count + 1);
  for (int row = 0; row <= count; ++row)
    cuts[row] = row * width;
  const std::string suffix = kind == spread::uniform ? "" : std::string(", ") + name_of(kind);
  return measure(cutidy::detail::text(count, " x ", width, suffix), cuts, width, kind);
}

/// About so many items, in segments of `length(u)` for uniform `u` in (0, 1].
template <class Length> double measure_ragged(const char *name, int items, Length length) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run times the same input
  std::vector<int> cuts = {0};
  while (cuts.back() < items)
    cuts.push_back(cuts.back() + int(length((double(random()) + 1) * 0x1p-32)));
  return measure(cutidy::detail::text(cuts.size() - 1, " of ", name), cuts, 0, spread::uniform);
}

} // namespace

void segments() {
  std::puts(
      "\n| segments | as rows | as offsets | DeviceSegmentedSort | DeviceSegmentedRadixSort | "
      "offsets x best CUB | scratch |\n|---|---|---|---|---|---|---|");
  speed_ups all;
  for (const auto &[count, width] : {std::pair{8, 100000},
                                     {64, 20000},
                                     {256, 4096},
                                     {1024, 1000},
                                     {16384, 128},
                                     {262144, 32},
                                     {1024, 20000},
                                     {4096, 4096},
                                     {512, 100000},
                                     {1000000, 4},
                                     {100, 50},
                                     {2048, 9000}})
    all.add(measure_rows(count, width));
  all.add(measure_rows(64, 20000, spread::nearly_sorted));
  all.add(measure_rows(64, 20000, spread::few_values));
  all.add(measure_ragged("0 to 8", 4000000, [](double u) { return 9 * u; }));
  all.add(measure_ragged("0 to 64", 4000000, [](double u) { return 64 * u; }));
  all.add(measure_ragged("0 to 64", 12000, [](double u) { return 64 * u; }));
  all.add(measure_ragged("0 to 100", 30000000, [](double u) { return 100 * u; }));
  all.add(measure_ragged("0 to 2,000", 4000000, [](double u) { return 2000 * u; }));
  all.add(measure_ragged("0 to 2,000", 100000, [](double u) { return 2000 * u; }));
  all.add(measure_ragged("0 to 5,000", 250000, [](double u) { return 5000 * u; }));
  all.add(measure_ragged("4,000 to 5,800", 16000000, [](double u) { return 4000 + 1800 * u; }));
  all.add(measure_ragged("0 to 12,000", 600000, [](double u) { return 12000 * u; }));
  all.add(measure_ragged("0 to 12,000", 16000000, [](double u) { return 12000 * u; }));
  all.add(measure_ragged("0 to 50,000", 4000000, [](double u) { return 50000 * u; }));
  all.add(measure_ragged("0 to 200,000", 50000000, [](double u) { return 200000 * u; }));
  all.add(measure_ragged("a power law", 4000000, [](double u) { return std::min(8 / u, 1e6); }));
  all.report("the best CUB call", 1, 1);
}

} // namespace bench
