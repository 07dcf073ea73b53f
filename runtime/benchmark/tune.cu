// Times the merge route under many plans and kernel shapes, beside CUB's radix sort, to choose the
// figures in detail/tuning.h. Prints CSV; run 0 stands for the radix sort of each row.
#include "measure.cuh"

#include <set>

namespace {

using namespace cutidy::detail;

template <class Key> struct workload {
  const bench::pair_data<Key> &data;
  row_layout rows;
  void *scratch;
  std::size_t scratch_bytes;

  sort_job<plain_order<Key, false>, std::uint32_t> job() const {
    const columns<Key, std::uint32_t> items{data.keys.begin(), as_storage(data.values.begin())};
    return {items, items, {}, nullptr, 0};
  }

  template <class Route>
  void report(unsigned items_each, const merge_plan &plan, Route route) const {
    const bench::action sort = [&] {
      std::size_t bytes = scratch_bytes;
      cutidy::check(route(bytes));
      cutidy::check(cudaStreamSynchronize(nullptr));
    };
    std::printf("%zu,%zu,%zu,%u,%u,%u,%u,%u,%u,%.1f\n", 8 * sizeof(Key), rows.count, rows.width,
                items_each, plan.heavy ? 4 : 2, plan.run, plan.fan_in, plan.passes(rows.width),
                plan.block, bench::medians([&] { data.reset(); }, {sort}, 2)[0]);
  }

  void time_radix() const {
    report(0, {UINT_MAX, 0, 0, 0, 0, false}, [&](std::size_t &bytes) {
      return radix_route(scratch, bytes, job(), std::uint32_t(rows.width));
    });
  }

  template <unsigned TileItems> void time_merge(const merge_plan &plan) const {
    using sorter = tile_sorter<TileItems, plain_order<Key, false>, std::uint32_t>;
    const unsigned threads =
        larger(plan.block, divide_up(plan.run, TileItems * warp_size) * warp_size);
    if (threads <= tile_threads && sorter::shared_bytes(threads) <= 48 << 10)
      report(TileItems, plan, [&](std::size_t &bytes) {
        return merge_route<TileItems>(scratch, bytes, job(), rows, rows.width, plan);
      });
  }

  template <unsigned TileItems> void time_plans() const {
    const auto width = unsigned(rows.width);
    for (const unsigned block : {64, 128, 256, 512})
      time_merge<TileItems>({width, width, 2, block, 0, false});

    for (unsigned run = 1024; run <= 4096 && run < width; run *= 2) {
      std::set<unsigned> tried;
      for (const unsigned fan_in : {2, 3, 4, 6, 8, 12, 16, 32}) {
        merge_plan plan = balance({run, run, fan_in, 32, 0, false}, rows.width);
        if (!tried.insert(plan.fan_in).second)
          continue;
        time_merge<TileItems>(plan);
        plan.heavy = true;
        time_merge<TileItems>(plan);
      }
    }
  }

  template <unsigned... TileItems> void time_all() const {
    if (rows.count == 1)
      time_radix();
    (time_plans<TileItems>(), ...);
  }
};

template <class Key> void sweep(std::initializer_list<std::pair<std::size_t, std::size_t>> shapes) {
  for (const auto &[count, width] : shapes) {
    const bench::pair_data<Key> data(count * width, bench::spread::uniform);
    const std::size_t bytes = 16 * count * width + (1 << 20);
    const bench::buffer<char> scratch(bytes);
    workload<Key>{data, {count, width, width}, scratch.begin(), bytes}
        .template time_all<7, 9, 11>();
  }
}

} // namespace

int main() try {
  std::puts("key_bits,rows,width,tile_items,merge_items,run,fan_in,passes,block,microseconds");
  sweep<float>({{1, 100},     {1, 1000},     {1, 2048},     {1, 3000},    {1, 4096},
                {1, 4900},    {1, 16384},    {1, 32768},    {1, 65536},   {1, 131072},
                {1, 307200},  {1, 524288},   {1, 786432},   {1, 1 << 20}, {1, 1500000},
                {1, 1 << 21}, {8, 100000},   {64, 20000},   {16, 4096},   {64, 4096},
                {256, 4096},  {1024, 1000},  {16384, 128},  {262144, 32}, {1000000, 4},
                {4096, 4096}, {1024, 20000}, {128, 100000}, {16, 1 << 20}});
  sweep<std::uint64_t>({{1, 1000},
                        {1, 4096},
                        {1, 65536},
                        {1, 307200},
                        {1, 1 << 20},
                        {1, 1 << 21},
                        {1, 3 << 20},
                        {256, 4096},
                        {16384, 128}});
  sweep<std::uint8_t>({{1, 16384}, {1, 32768}, {1, 65536}, {1, 131072}});
  sweep<std::uint16_t>({{1, 65536}, {1, 131072}, {1, 307200}, {1, 524288}});
  return 0;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
