// Host code that nvcc accepts and Clang alone does not.
// RUN: cutidy %s -- -Xcompiler -fopenmp
// RUN: %nvcc -Xcompiler -fopenmp --cuda %s -o %t.ii

#if !__CUDACC__ || !defined(__NVCC__) || !defined(_OPENMP) || __CUDACC_VER_MAJOR__ < 12
#error nvcc's macros are missing
#endif

template <class Left, class Right> constexpr bool same = false;
template <class Both> constexpr bool same<Both, Both> = true;

bool without_includes(int rows, unsigned cap, size_t bytes, float loss) {
  static_assert(same<decltype(min(rows, cap)), unsigned>);
  static_assert(same<decltype(max(loss, 1.0)), double>);
  static_assert(same<decltype(min(bytes, bytes)), size_t>);
  cap = umin(cap, 2) + llmax(rows, 2);
  return isfinite(loss) && !isnan(loss) && time(nullptr) > 0 && rsqrtf(loss) > 0;
}

#include <algorithm>
#include <omp.h>

namespace beside_the_standard {
using namespace std;
int smallest(int a, int b, short c) { return min(a, b) + max(c, c) + min<long>(a, c); }
} // namespace beside_the_standard

template <class T> T max(T a, T b) { return a < b ? b : a; }
int beside_a_template(int a) { return max(a, omp_get_max_threads()); }
