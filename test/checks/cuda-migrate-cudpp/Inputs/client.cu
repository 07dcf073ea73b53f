#include <cstdio>
#include <cstdlib>
#include <cudpp.h>

#define CHECKED(call)                                                                              \
  do {                                                                                             \
    CUDPPResult code = (call);                                                                     \
    if (code != CUDPP_SUCCESS)                                                                     \
      std::exit(code);                                                                             \
  } while (0)

static void require(CUDPPResult code, const char *step) {
  if (code == CUDPP_SUCCESS)
    return;
  std::printf("%s failed\n", step);
  std::exit(1);
}

class Grid {
public:
  explicit Grid(int cells) : library_(0), cells_(cells), plan_(0) {
    require(cudppCreate(&library_), "create");

    CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_UINT};
    config.options = CUDPP_OPTION_KEY_VALUE_PAIRS;
    CHECKED(cudppPlan(library_, &plan_, config, cells, 1, 0));
  }
  ~Grid() {
    if (plan_)
      cudppDestroyPlan(plan_);
    cudppDestroy(library_);
  }

  void order(unsigned *hashes, float *weights) {
    CHECKED(cudppRadixSort(plan_, hashes, weights, cells_));
  }

private:
  CUDPPHandle library_;
  int cells_;
  CUDPPHandle plan_;
};

static CUDPPHandle library, totals;

static void make_plan(CUDPPHandle *plan, size_t most, CUDPPDatatype type) {
  CUDPPConfiguration config;
  config.algorithm = CUDPP_SCAN;
  config.op = CUDPP_ADD;
  config.datatype = type;
  config.options = CUDPP_OPTION_INCLUSIVE;
  cudppPlan(library, plan, config, most, 1, 0);
  std::puts("planned");
}

static bool add_up(CUDPPHandle plan, int *items, int count) {
  CUDPPResult result = cudppScan(plan, items, items, count + 1);
  if (result != CUDPP_SUCCESS) {
    std::printf("error %d\n", result);
    return false;
  }
  if (count > 9)
    if (cudppScan(plan, items, items, 9) == CUDPP_SUCCESS)
      std::puts("twice");
    else
      return false;
  return true;
}

bool run(int *items) {
  cudppCreate(&library);
  make_plan(&totals, 100, CUDPP_INT);
  return add_up(totals, items, 99);
}
