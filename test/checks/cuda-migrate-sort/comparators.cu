// Only a comparison of one plain member becomes sort_by.
// RUN: cp %s %t.cu && cutidy --checks='-*,cuda-migrate-sort' --fix --unsafe-fixes %t.cu -- --extended-lambda
// RUN: grep -v // %t.cu | FileCheck %s
// RUN: %exits 1 cutidy --checks='-*,cuda-migrate-sort' --fix-style=native %s -- --extended-lambda | FileCheck %s --check-prefix=NATIVE
// NATIVE: note: the rewrite uses the cutidy runtime, which --fix-style=native rules out

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

typedef struct {
  float low, high;
  unsigned flag : 1;
} Span;

template <class T> struct ByLow {
  __device__ bool operator()(const T &a, const T &b) const { return a.low < b.low; }
};

void run(Span *s, int *ids) {
  thrust::sort(thrust::device, s, s + 9, ByLow<Span>());
  // CHECK: cutidy::sort_by(s, s + 9, &Span::low);
  thrust::sort(thrust::device, s, s + 9, [] __device__(auto a, auto b) { return b.high > a.high; });
  // CHECK-NEXT: cutidy::sort_by(s, s + 9, &Span::high);
  thrust::sort_by_key(thrust::device, s, s + 9, ids, ByLow<Span>());
  // CHECK-NEXT: cutidy::sort_by_key(s, s + 9, ids, ByLow<Span>());
  thrust::sort(thrust::device, s, s + 9, [] __device__(Span a, Span b) { return a.high < b.low; });
  // CHECK-NEXT: cutidy::sort(s, s + 9, []
  thrust::sort(thrust::device, s, s + 9, [] __device__(Span a, Span b) { return a.flag < b.flag; });
  // CHECK-NEXT: cutidy::sort(s, s + 9, []
  thrust::sort(thrust::device, s, s + 9, [] __device__(Span a, Span b) { return int(a.low) < int(b.low); });
  // CHECK-NEXT: cutidy::sort(s, s + 9, []
}

template <class T> void generic(T *items) { thrust::sort(thrust::device, items, items + 9, ByLow<T>()); }
// CHECK: { cutidy::sort(items, items + 9, ByLow<T>()); }
template void generic(Span *);
