#include <cstdio>
#include <cstdlib>
#include <cutidy/sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cutidy/cub.cuh>

class Grid {
public:
  explicit Grid(int cells) : cells_(cells) {
  }
  ~Grid() {
  }

  void order(unsigned *hashes, float *weights) {
    cutidy::sort_by_key(hashes, hashes + cells_, weights);
  }

private:
  int cells_;
};

static void make_plan(size_t most) {
  std::puts("planned");
}

static bool add_up(int *items, int count) {
  cutidy::run_cub([&](void *cub_temp, size_t &cub_bytes) {
    return cub::DeviceScan::InclusiveSum(cub_temp, cub_bytes, items, items, count + 1);
  });
  if (count > 9) {
    cutidy::run_cub([&](void *cub_temp, size_t &cub_bytes) {
      return cub::DeviceScan::InclusiveSum(cub_temp, cub_bytes, items, items, 9);
    });
    std::puts("twice");
  }
  return true;
}

bool run(int *items) {
  make_plan(100);
  return add_up(items, 99);
}
