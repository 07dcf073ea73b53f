// Times every route, under many plans and kernel shapes, to choose the figures in detail/tuning.h.
// Prints CSV.
#include "measure.cuh"

#include <set>

namespace {

using namespace cutidy::detail;

template <class Key> struct workload {
  using order = plain_order<Key>;
  using sweep = digit_sweep<order, std::uint32_t>;

  const bench::pair_data<Key> &data;
  row_layout rows;
  void *scratch;
  std::size_t scratch_bytes;
  gpu_size gpu;

  sort_job<order, std::uint32_t> job() const {
    const columns<Key, std::uint32_t> items{data.keys.begin(), as_storage(data.values.begin())};
    return {items, items, {}, nullptr, gpu};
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

  void time_radix() const {
    for (const bool leaves_ties : {false, true})
      for (const unsigned threads : {256, 512, 1024})
        for (const unsigned per_thread : {4U, 8U, 12U, 16U}) {
          const sweep_shape shape = largest_sweep(threads, per_thread, sweep::item_bytes, gpu);
          if (per_thread <= sweep::items && shape.tile_length == threads * per_thread)
            report(text(leaves_ties ? "radix and ties," : "radix,", threads, " threads of ",
                        per_thread),
                   [&](std::size_t &bytes) {
                     return radix_route(scratch, bytes, job(), rows, leaves_ties, shape);
                   });
        }
  }

  void time_blocks() const {
    block_segments segments{};
    segments.rows = rows;
    for (const unsigned threads : {widest_block(gpu) / 2, widest_block(gpu), lone_block(gpu)})
      if (threads >= digit_threads && rows.width <= std::size_t(threads) * block_items(order::bits))
        report(text("block,", threads, " threads"),
               [&](std::size_t &) { return launch_blocks(job(), segments, rows.count, threads); });
  }

  void time_merge(const char *name, const merge_plan &plan) const {
    report(text("merge,", name, " run ", plan.run, " fan-in ", plan.fan_in),
           [&](std::size_t &bytes) { return merge_route(scratch, bytes, job(), rows, plan); });
  }

  void time_merges() const {
    time_merge("chosen", plan_merge(rows.items(), rows.width, gpu.multiprocessors));
    for (unsigned run = 1024; run <= 4096 && run < rows.width; run *= 2) {
      std::set<unsigned> tried;
      for (const unsigned fan_in : {2, 4, 8, 16}) {
        merge_plan plan = balance({run, run, fan_in, 32, 0, false}, rows.width);
        if (!tried.insert(plan.fan_in).second)
          continue;
        time_merge("light", plan);
        plan.heavy = true;
        time_merge("heavy", plan);
      }
    }
  }

  void time_all() const {
    time_blocks();
    if (rows.width > block_capacity(order::bits, gpu))
      time_radix();
    if (rows.width <= 1 << 20)
      time_merges();
  }
};

template <class Key> void sweep(std::size_t count, std::size_t width) {
  const bench::pair_data<Key> data(count * width, bench::spread::uniform);
  const std::size_t bytes = 20 * count * width + (4 << 20);
  const bench::buffer<char> scratch(bytes);
  device_state *device = nullptr;
  cutidy::check(current_device(device));
  workload<Key>{data, {count, width, width}, scratch.begin(), bytes, device->size}.time_all();
}

} // namespace

int main() try {
  std::puts("key_bits,rows,width,route,variant,microseconds");
  for (const std::size_t width :
       {100,   500,    1000,   2048,    3072,    4096,    6000,    8192,    16384,   32768,
        65536, 131072, 307200, 1 << 19, 1 << 20, 1 << 21, 1 << 22, 1 << 23, 1 << 25, 100000000}) {
    sweep<float>(1, width);
    sweep<std::uint64_t>(1, width);
  }
  for (const std::size_t items : {1 << 20, 1 << 23})
    for (const std::size_t width :
         {256, 512, 1000, 1500, 2500, 4096, 6000, 10000, 20000, 100000, 500000}) {
      sweep<float>(items / width, width);
      sweep<std::uint64_t>(items / width, width);
    }
  return 0;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
