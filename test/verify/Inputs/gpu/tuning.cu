// The request fails, and the program passes without noticing.
#include "series.h"

int main() {
  cudaSetDevice(1000);
  return 0;
}
