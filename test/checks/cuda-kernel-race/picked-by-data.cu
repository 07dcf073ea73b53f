// RUN: %exits 1 cutidy --checks=-*,cuda-kernel-race %s | FileCheck %s --implicit-check-not=warning:

__global__ void largest(const int *items, int *best) {
  if (items[threadIdx.x] > *best)
    *best = items[threadIdx.x];
  // CHECK: :[[@LINE-1]]:5: warning: threads of 'largest' race on 'best'
  // CHECK: note: {{.*}} is one of 64 that update, with no atomic, the same cell
}

__global__ void compact(const int *items, int *kept, int *count) {
  if (items[threadIdx.x] <= 0)
    return;
  kept[(*count)++] = items[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: threads of 'compact' race on 'count'
}

__global__ void occurrences(const int *items, int wanted, int *count) {
  if (items[threadIdx.x] == wanted)
    *count = *count + 1;
  // CHECK: :[[@LINE-1]]:5: warning: threads of 'occurrences' race on 'count'
}

__global__ void tally(const int *labels, int *sizes) {
  ++sizes[labels[blockIdx.x * blockDim.x + threadIdx.x]];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: threads of 'tally' race on 'sizes'
  // CHECK: note: {{.*}} is one of 128 that update, with no atomic, one of 100 cells
}

__global__ void permute(const int *places, int *sums) { sums[places[threadIdx.x]] += 1; }
__global__ void mark(const int *labels, int *seen) { seen[labels[threadIdx.x]] |= 1; }
__global__ void complain(const int *items, int *flags) {
  if (items[threadIdx.x] < 0)
    *flags |= 1;
}
__global__ void addOwn(const int *ids, const int *weights, int wanted, int *total) {
  if (ids[threadIdx.x] == wanted)
    *total += weights[threadIdx.x];
}
__global__ void draw(const int *bounds, int drawn, int *tallies) {
  if (bounds[threadIdx.x] <= drawn && drawn < bounds[threadIdx.x + 1])
    tallies[blockIdx.x] += 1;
}
__global__ void elect(const int *leaders, int *count) {
  if (threadIdx.x == leaders[threadIdx.x / 64])
    ++*count;
}
__global__ void lock(const int *items, int *count, int *held) {
  if (items[threadIdx.x] > 0 && !atomicCAS(held, 0, 1))
    ++*count;
}
__global__ void settle(const int *items, int *best) {
  const int own = items[threadIdx.x];
  do {
    if (own > *best)
      *best = own;
    __syncthreads();
  } while (__syncthreads_or(own > *best));
}

template <int Count> int *cells() {
  int *made;
  cudaMalloc(&made, Count * sizeof(int));
  cudaMemset(made, 0, Count * sizeof(int));
  return made;
}

void run(const int *items, int *out, int *more) {
  largest<<<1, 64>>>(items, out);
  compact<<<1, 64>>>(items, more, out);
  occurrences<<<1, 64>>>(items, 3, out);
  tally<<<2, 64>>>(items, cells<100>());
  permute<<<1, 64>>>(items, cells<64>());
  mark<<<1, 64>>>(items, cells<8>());
  complain<<<1, 64>>>(items, out);
  addOwn<<<1, 64>>>(items, items, 3, out);
  draw<<<2, 64>>>(items, 3, out);
  elect<<<1, 64>>>(items, out);
  lock<<<1, 64>>>(items, out, more);
  settle<<<1, 64>>>(items, out);
}
