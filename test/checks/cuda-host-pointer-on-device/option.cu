// RUN: %exits 1 cutidy --checks=-*,cuda-host-pointer-on-device %s
// RUN: %check cuda-host-pointer-on-device --config=%S/Inputs/pageable.yaml
__global__ void write(int *out) { *out = 1; }

void onStack() {
  int value;
  write<<<1, 1>>>(&value);
}
