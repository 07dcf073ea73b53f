// Argsort and top-k of normal floats, with 64-bit positions. beside_torch.py adds PyTorch's times.
#include "measure.cuh"

namespace bench {
namespace {

void measure(int count, int width, int k) {
  const cutidy::rows rows(count, width);
  const pair_data<float> data(std::size_t(count) * width, spread::normal);
  const buffer<std::int64_t> indices(data.count);
  float *keys = data.keys.begin(), *best = data.other_keys.begin();
  const auto argsort = [&](const cutidy::execution<void> &how) {
    cutidy::segmented_argsort(how, keys, indices.begin(), rows);
  };
  const auto top_k = [&](const cutidy::execution<void> &how) {
    cutidy::segmented_top_k(how, keys, k, best, indices.begin(), rows);
  };
  std::size_t scratch[2] = {};
  argsort(cutidy::on().query_scratch(scratch[0]));
  top_k(cutidy::on().query_scratch(scratch[1]));
  argsort(cutidy::on().audit());
  top_k(cutidy::on().audit());
  const std::vector<double> times =
      medians([] {}, {[&] { argsort(cutidy::on()); }, [&] { top_k(cutidy::on()); }}, 7);
  std::printf("| %d | %d | %d | %.0f | %.0f | %.2f | %.2f |\n", count, width, k, times[0], times[1],
              mebibytes(scratch[0]), mebibytes(scratch[1]));
}

} // namespace

void positions() {
  std::puts("\n| rows | width | k | argsort | top-k | argsort's scratch | top-k's scratch |\n"
            "|---|---|---|---|---|---|---|");
  measure(1, 1 << 24, 1000);
  measure(64, 131072, 1000);
  measure(256, 4096, 1000);
  measure(8, 100000, 1000);
  measure(262144, 32, 8);
  measure(1, 131072, 1024);
  measure(32, 50257, 50);
  measure(4096, 1024, 10);
  measure(16384, 256, 8);
  measure(1024, 32000, 2048);
  measure(1, 10000000, 10000);
  measure(64, 600000, 50000);
}

} // namespace bench
