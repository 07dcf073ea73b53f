// Times every route, under many plans and kernel shapes, to choose the figures in detail/tuning.h.
// Prints CSV.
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

  template <class Route> void report(const std::string &variant, Route route) const {
    const bench::action sort = [&] {
      std::size_t bytes = scratch_bytes;
      cutidy::check(route(bytes));
      cutidy::check(cudaStreamSynchronize(nullptr));
    };
    std::printf("%zu,%zu,%zu,%s,%.1f\n", 8 * sizeof(Key), rows.count, rows.width, variant.c_str(),
                bench::medians([&] { data.reset(); }, {sort}, 2)[0]);
  }

  template <unsigned Threads, unsigned Items> void time_row_radix() const {
    if constexpr (sizeof(Key) * Threads * Items < 47 << 10)
      report(text("row_radix,", Threads, " threads of ", Items), [&](std::size_t &bytes) {
        return row_radix_route<Threads, Items>(scratch, bytes, job(), rows);
      });
  }

  void time_radix() const {
    if (rows.count == 1)
      report("cub_radix,", [&](std::size_t &bytes) {
        return cub_radix_route(scratch, bytes, job(), std::uint32_t(rows.width));
      });
    if (rows.width > block_radix_capacity) {
      time_row_radix<256, 8>();
      time_row_radix<256, 16>();
      time_row_radix<384, 12>();
      time_row_radix<384, 18>();
      time_row_radix<512, 8>();
    } else if constexpr (sizeof(Key) <= 4) {
      report("block_radix,",
             [&](std::size_t &bytes) { return block_radix_route(scratch, bytes, job(), rows); });
    }
  }

  template <unsigned TileItems> void time_merge(const merge_plan &plan) const {
    using sorter = tile_sorter<TileItems, plain_order<Key, false>, std::uint32_t>;
    const unsigned threads =
        larger(plan.block, divide_up(plan.run, TileItems * warp_size) * warp_size);
    if (threads <= tile_threads && sorter::shared_bytes(threads) <= 48 << 10)
      report(text("merge,items ", TileItems, " block ", plan.block, " run ", plan.run, " fan-in ",
                  plan.fan_in, plan.heavy ? " heavy" : ""),
             [&](std::size_t &bytes) {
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

  void time_all() const {
    time_radix();
    if (rows.width <= 1 << 21)
      time_plans<tile_items>();
    if (rows.width <= tile_capacity) {
      time_plans<tile_items - 2>();
      time_plans<tile_items + 2>();
    }
  }
};

template <class Key> void sweep(std::size_t count, std::size_t width) {
  const bench::pair_data<Key> data(count * width, bench::spread::uniform);
  const std::size_t bytes = 20 * count * width + (1 << 20);
  const bench::buffer<char> scratch(bytes);
  workload<Key>{data, {count, width, width}, scratch.begin(), bytes}.time_all();
}

} // namespace

int main() try {
  std::puts("key_bits,rows,width,route,variant,microseconds");
  for (const std::size_t width : {1000, 2048, 3072, 4096, 5120, 16384, 32768, 65536, 131072, 307200,
                                  1 << 19, 1 << 20, 1 << 21, 1 << 22, 1 << 23, 1 << 24}) {
    sweep<std::uint16_t>(1, width);
    sweep<float>(1, width);
    sweep<std::uint64_t>(1, width);
  }
  for (const std::size_t items : {1 << 20, 1 << 23})
    for (const std::size_t width :
         {32, 128, 1000, 2500, 3072, 4096, 5120, 6000, 10000, 20000, 100000, 500000}) {
      sweep<std::uint16_t>(items / width, width);
      sweep<float>(items / width, width);
      sweep<std::uint64_t>(items / width, width);
    }
  return 0;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
