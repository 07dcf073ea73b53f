// RUN: %exits 1 cutidy --checks=-*,cuda-library-call %s | FileCheck %s --implicit-check-not=warning:

void recordsTheWrongOne(float *time) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  cudaEventRecord(start);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(time, start, stop);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaEventElapsedTime' is given 'stop', which is never recorded
  cudaEventDestroy(stop);
}

void recordsInOtherWays(float *time, int which) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEvent_t copies[] = {start};
  cudaEventRecord(copies[which]);
  [&] { cudaEventRecord(stop); }();
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(time, start, stop);
}
