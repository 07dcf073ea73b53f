// The last row of a table of configurations often marks input that it is never given.
// RUN: %exits 1 cutidy %s | FileCheck %s --implicit-check-not=warning:
__global__ void kernel() {}

struct Shape {
  int threads;
};
static Shape shapeFor(int version) {
  if (version >= 50)
    return {256};
  return {-1};
}
static int threadsFor(int kind) {
  switch (kind) {
  case 1:
    return 128;
  case 2:
    return 256;
  }
  return 0;
}

void onlyTheMarkerIsSmall(int version, int kind) {
  if (int threads = shapeFor(version).threads; threads <= 32)
    kernel<<<1, threads>>>();
  if (int threads = threadsFor(kind); threads <= 32)
    kernel<<<1, threads>>>();
}

void askedForByName() {
  // CHECK: :[[@LINE+1]]:3: warning: the block's size in x is zero
  kernel<<<1, threadsFor(3)>>>();
}

static int blocksFor(int items) { return items / 256; }
void computed(bool wanted) {
  if (wanted)
    // CHECK: :[[@LINE+1]]:5: warning: the grid's size in x is zero
    kernel<<<blocksFor(100), 256>>>();
}
