// RUN: %check cuda-api-unchecked --config=%S/Inputs/chosen.yaml
void record(int status);
#define CHOSEN(call) record(call)
#define OTHER(call) do { if ((call) != cudaSuccess) abort(); } while (0)

void allocate(float **p) {
  OTHER(cudaSetDevice(0));
  cudaMalloc(p, 4);
  // CHECK: :[[@LINE-1]]:3: warning:
  // FIXED: CHOSEN(cudaMalloc(p, 4));
}
