// Without extended lambdas, a fix writes a functor.
// RUN: %check cuda-host-callable-on-device -- -std=c++17
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

namespace geometry {
struct Point {
  float x, y;
  bool operator<(const Point &other) const { return x < other.x; }
  // FIXED: __host__ __device__ bool operator<(const Point &other) const
};
bool lower(const Point &a, const Point &b) { return a.y < b.y; }
// FIXED: __host__ __device__ bool lower(
// FIXED-EMPTY:
// FIXED-NEXT: struct lower_functor {
// FIXED-NEXT: __host__ __device__ bool operator()(const Point &a, const Point &b) const { return lower(a, b); }
// FIXED-NEXT: };
// FIXED-NEXT: } // namespace geometry
} // namespace geometry

// FIXED: struct order_functor {
// FIXED-NEXT: template <typename Argument1, typename Argument2>
// FIXED-NEXT: operator()(const Argument1 &a, const Argument2 &b) const { return a.y > b.y; }
// FIXED: // Sorts four times.
// FIXED-NEXT: void order(
// Sorts four times.
void order(geometry::Point *points) {
  thrust::sort(thrust::device, points, points + 8, geometry::lower);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: points + 8, geometry::lower_functor());
  thrust::sort(thrust::device, points, points + 9, &geometry::lower);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: points + 9, geometry::lower_functor());
  thrust::sort(thrust::device, points, points + 8, [](const auto &a, const auto &b) { return a.y > b.y; });
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: points + 8, order_functor());
  thrust::sort(thrust::device, points, points + 8);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} the 'operator<' of 'Point' is compiled only for the host
}
