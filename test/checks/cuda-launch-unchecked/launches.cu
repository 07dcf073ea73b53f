// RUN: %check_nvcc cuda-launch-unchecked
__global__ void step(int *state) { ++*state; }
static bool launched() { return cudaGetLastError() == cudaSuccess; }
#define STEP(state) step<<<1, 1>>>(state)

void unchecked(int *state, bool twice) {
  step<<<1, 1>>>(state); // first
  // CHECK: :[[@LINE-1]]:3: warning: nothing reads this launch's error before other CUDA work
  // FIXED: step<<<1, 1>>>(state); // first
  // RUNTIME-NEXT: {{^}}  cutidy::check_launch();
  // NATIVE-NEXT: {{^}}  CHECK_CUDA_STATUS(cudaGetLastError());
  cudaMemset(state, 0, 4);
  if (twice)
    STEP(state);
  // CHECK: :[[@LINE-1]]:5: warning: nothing reads
  // RUNTIME: if (twice) {
  // RUNTIME-NEXT: {{^}}    STEP(state);
  // RUNTIME-NEXT: {{^}}    cutidy::check_launch();
  // RUNTIME-NEXT: {{^}}  }
  cudaMemset(state, 0, 4);
}

static void enqueue(int *state) { step<<<1, 1>>>(state); }

bool checkedByCaller(int *state, bool debugging) {
  enqueue(state);
  if (!launched()) return false;
  step<<<1, 1>>>(state);
  if (cudaPeekAtLastError() != cudaSuccess) return false;
  step<<<1, 1>>>(state);
  if (debugging && !launched()) return false;
  return cudaMemset(state, 0, 4) == cudaSuccess;
}

int main() {
  for (int *state = nullptr; !state; ++state) step<<<1, 1>>>(state);
  // CHECK: :[[@LINE-1]]:47: warning: nothing reads
  // RUNTIME: ++state) { step<<<1, 1>>>(state); cutidy::check_launch(); }
}
