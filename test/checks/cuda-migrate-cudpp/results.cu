// Each rewrite against a host reference of what CUDPP does, bit for bit, in both fix styles.
// RUN: cp %s %t.runtime.cu && cp %s %t.native.cu
// RUN: cutidy --checks='-*,cuda-migrate-cudpp' --fix --unsafe-fixes %t.runtime.cu -- -I%S/../Inputs
// RUN: cutidy --checks='-*,cuda-migrate-cudpp' --fix --unsafe-fixes --fix-style=native %t.native.cu -- -I%S/../Inputs
// RUN: grep -v // %t.runtime.cu | FileCheck %s --check-prefix=RUNTIME --implicit-check-not=cudpp --implicit-check-not=CUDPP
// RUN: grep -v // %t.native.cu | FileCheck %s --check-prefix=NATIVE --implicit-check-not=cutidy
// RUN: %nvcc -I%S/../Inputs %t.runtime.cu -o %t.runtime %if !gpu %{ -ptx %}
// RUN: %nvcc -I%S/../Inputs %t.native.cu -o %t.native %if !gpu %{ -ptx %}
// RUN: %if gpu %{ %t.runtime && %t.native %}

#include "buffers.cuh"
#include <algorithm>
#include <cfloat>
#include <climits>
#include <cudpp.h>
#include <functional>

static int failures = 0;

template <class T> static void expect(int line, const T *device, const std::vector<T> &wanted) {
  if (std::memcmp(download(device, wanted.size()).data(), wanted.data(), wanted.size() * sizeof(T)))
    std::printf("line %d differs\n", line), ++failures;
}
#define EXPECT(device, wanted) expect(__LINE__, device, wanted)

template <class T> static std::vector<T> reversed(std::vector<T> items) {
  std::reverse(items.begin(), items.end());
  return items;
}

template <class T> struct Sorted {
  std::vector<T> keys;
  std::vector<unsigned> order;
  explicit Sorted(const std::vector<T> &input) : order(numbered<unsigned>(input.size())) {
    std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) { return input[a] < input[b]; });
    for (unsigned from : order) keys.push_back(input[from]);
  }
};

template <class T, class Op> static std::vector<T> scanned(std::vector<T> items, bool exclusive, T total, Op op) {
  for (T &item : items) {
    T before = total;
    total = op(total, item);
    item = exclusive ? before : total;
  }
  return items;
}

static void sorts(CUDPPHandle library, int n) {
  const std::vector<float> floats = scrambled<float>(n);
  const std::vector<int> ints = scrambled<int>(n);
  const Sorted<float> by_float(floats);
  const Sorted<int> by_int(ints);
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_FLOAT, CUDPP_OPTION_KEY_VALUE_PAIRS};

  float *keys = upload(floats);
  unsigned *values = upload(numbered<unsigned>(n));
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppRadixSort(plan, (void *)keys, (void *)values, n);
  // RUNTIME: cutidy::sort_by_key(keys, keys + n, values);
  // NATIVE: thrust::stable_sort_by_key(thrust::device, keys, keys + n, values);
  EXPECT(keys, by_float.keys), EXPECT(values, by_float.order);

  keys = upload(floats), values = upload(numbered<unsigned>(n));
  config.options |= CUDPP_OPTION_BACKWARD;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppRadixSort(plan, keys, values, n);
  // RUNTIME: cutidy::sort_by_key(keys, keys + n, values);
  // RUNTIME-NEXT: thrust::reverse(thrust::device, keys, keys + n);
  // RUNTIME-NEXT: thrust::reverse(thrust::device, values, values + n);
  EXPECT(keys, reversed(by_float.keys)), EXPECT(values, reversed(by_float.order));

  keys = upload(floats), values = upload(numbered<unsigned>(n));
  config.algorithm = CUDPP_SORT_MERGE;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppMergeSort(plan, keys, values, n);
  // RUNTIME: cutidy::sort_by_key(keys, keys + n, values);
  // RUNTIME-NEXT: EXPECT
  EXPECT(keys, by_float.keys), EXPECT(values, by_float.order);

  keys = upload(floats), values = upload(numbered<unsigned>(n));
  CUDPPConfiguration old_config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_FLOAT, CUDPP_OPTION_BACKWARD};
  cudppPlan(&plan, old_config, n, 1, 0);
  cudppSort(plan, keys, values, 32, n);
  // RUNTIME: cutidy::sort_by_key(keys, keys + n, values);
  // RUNTIME-NEXT: EXPECT
  EXPECT(keys, by_float.keys), EXPECT(values, by_float.order);

  void *untyped = upload(ints);
  config.algorithm = CUDPP_SORT_RADIX;
  config.datatype = CUDPP_INT;
  config.options = CUDPP_OPTION_KEYS_ONLY | CUDPP_OPTION_BACKWARD;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppRadixSort(plan, untyped, 0, n);
  // RUNTIME: cutidy::sort(static_cast<int *>(untyped), static_cast<int *>(untyped) + n, cutidy::greater{});
  EXPECT((int *)untyped, reversed(by_int.keys));
  cudppDestroyPlan(plan);
}

static void scans(CUDPPHandle library, int n) {
  const std::vector<float> floats = scrambled<float>(n);
  const std::vector<unsigned char> odd(n, 3);
  const float *in = upload(floats);
  float *out = upload(floats);
  unsigned char *bytes = upload(odd);
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SCAN, CUDPP_ADD, CUDPP_FLOAT, CUDPP_OPTION_EXCLUSIVE};

  cudppPlan(library, &plan, config, n, 1, 0);
  cudppScan(plan, out, in, n);
  // RUNTIME: cutidy::run_cub([&](void *cub_temp, size_t &cub_bytes) {
  // RUNTIME-NEXT: return cub::DeviceScan::ExclusiveSum(cub_temp, cub_bytes, in, out, n);
  // NATIVE: thrust::exclusive_scan(thrust::device, in, in + n, out, static_cast<float>(0), cuda::std::plus<float>{});
  EXPECT(out, scanned(floats, true, 0.f, std::plus<float>()));

  config.op = CUDPP_MAX;
  config.options = CUDPP_OPTION_EXCLUSIVE | CUDPP_OPTION_BACKWARD;
  std::vector<float> nonzero = floats;
  for (float &item : nonzero) item += .5f;
  in = upload(nonzero);
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppScan(plan, out, in, n);
  // RUNTIME: ExclusiveScan(cub_temp, cub_bytes, thrust::make_reverse_iterator(in + n), thrust::make_reverse_iterator(out + n), cuda::maximum<float>{}, cuda::std::numeric_limits<float>::lowest(), n);
  EXPECT(out, reversed(scanned(reversed(nonzero), true, -FLT_MAX, [](float a, float b) { return std::max(a, b); })));

  config.op = CUDPP_MULTIPLY;
  config.datatype = CUDPP_UCHAR;
  config.options = 0;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppScan(plan, bytes, bytes, n);
  // RUNTIME: InclusiveScan(cub_temp, cub_bytes, bytes, bytes, cuda::std::multiplies<unsigned char>{}, n);
  EXPECT(bytes, scanned<unsigned char>(odd, false, 1, std::multiplies<unsigned char>()));
}

static void reductions(CUDPPHandle library, int n) {
  const std::vector<int> ints = scrambled<int>(n);
  const std::vector<unsigned> odd(n, 3);
  int *in = upload(ints), *out = upload(ints);
  unsigned *factors = upload(odd);
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_REDUCE, CUDPP_ADD, CUDPP_INT, 0};

  cudppPlan(library, &plan, config, n, 1, 0);
  cudppReduce(plan, out, in, n);
  // RUNTIME: cub::DeviceReduce::Sum(cub_temp, cub_bytes, in, out, n);
  // NATIVE: thrust::fill_n(thrust::device, out, 1, thrust::reduce(thrust::device, in, in + n,
  EXPECT(out, std::vector<int>{scanned(ints, false, 0, std::plus<int>()).back()});

  config.op = CUDPP_MIN;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppReduce(plan, out, in, n);
  EXPECT(out, std::vector<int>{*std::min_element(ints.begin(), ints.end())});

  config.op = CUDPP_MULTIPLY;
  config.datatype = CUDPP_UINT;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppReduce(plan, out, factors, n);
  // RUNTIME: Reduce(cub_temp, cub_bytes, factors, reinterpret_cast<unsigned *>(out), n, cuda::std::multiplies<unsigned>{}, static_cast<unsigned>(1));
  EXPECT((unsigned *)out, std::vector<unsigned>{scanned(odd, false, 1u, std::multiplies<unsigned>()).back()});
}

static void compactions(CUDPPHandle library, int n) {
  const std::vector<int> ints = scrambled<int>(n);
  std::vector<unsigned> flags;
  std::vector<int> kept;
  for (int item : ints) {
    flags.push_back(item % 3 != 1);
    if (flags.back()) kept.push_back(item);
  }
  int *in = upload(ints), *out = upload(ints);
  unsigned *valid = upload(flags);
  size_t *count = upload(std::vector<size_t>{SIZE_MAX});
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_COMPACT, CUDPP_ADD, CUDPP_INT, CUDPP_OPTION_FORWARD};

  cudppPlan(library, &plan, config, n, 1, 0);
  cudppCompact(plan, out, count, in, valid, n);
  // RUNTIME: cub::DeviceSelect::Flagged(cub_temp, cub_bytes, in, valid, out, count, n);
  // NATIVE: thrust::fill_n(thrust::device, count, 1, thrust::copy_if(thrust::device, in, in + n, valid, out, cuda::std::identity{}) - out);
  EXPECT(out, kept), EXPECT(count, std::vector<size_t>{kept.size()});

  config.options = CUDPP_OPTION_BACKWARD;
  cudppPlan(library, &plan, config, n, 1, 0);
  cudppCompact(plan, out, count, in, valid, n);
  EXPECT(out, reversed(kept)), EXPECT(count, std::vector<size_t>{kept.size()});
}

int main() {
  CUDPPHandle library;
  cudppCreate(&library);
  for (int n : {1, 1000, 100003}) {
    sorts(library, n);
    // RUNTIME: {{^}}    sorts(n);
    scans(library, n);
    reductions(library, n);
    compactions(library, n);
  }
  cudppDestroy(library);
  return failures != 0;
}
