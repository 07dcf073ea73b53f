// A long table of numbers does not use up the budget of the functions that consult it.
// RUN: %exits 1 cutidy %s 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not="too large"

#define TIMES_4(X, N) X(4 * (N)) X(4 * (N) + 1) X(4 * (N) + 2) X(4 * (N) + 3)
#define TIMES_16(X, N) TIMES_4(X, 4 * (N)) TIMES_4(X, 4 * (N) + 1) TIMES_4(X, 4 * (N) + 2) TIMES_4(X, 4 * (N) + 3)
#define TIMES_64(X, N) TIMES_16(X, 4 * (N)) TIMES_16(X, 4 * (N) + 1) TIMES_16(X, 4 * (N) + 2) TIMES_16(X, 4 * (N) + 3)

struct Tuning {
  int threads, items;
};

#define ROW(N) if (shape == (N)) return {32, (N)};
static Tuning tuning(int shape) {
  TIMES_64(ROW, 0) TIMES_64(ROW, 1) TIMES_64(ROW, 2) TIMES_64(ROW, 3)
  return {32, 1};
}

static int doubled(int n) { return 2 * n; }

__global__ void kernel(int) {}

#define LAUNCH(N) kernel<<<1, doubled(16)>>>(tuning(shapes[N]).items);
void run(const int *shapes) {
  TIMES_64(LAUNCH, 0)
  // A cheap calculation is still followed.
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}2048{{.*}} [cuda-launch-config]
  kernel<<<1, doubled(1024)>>>(0);
}
