// RUN: %exits 1 cutidy --checks=-*,cuda-size-mismatch %s | FileCheck %s --implicit-check-not=warning:
#include <thrust/device_vector.h>
#include <thrust/unique.h>

void distinct() {
  thrust::device_vector<int> items(100), none, few(10), nothing;
  thrust::unique_copy(items.begin(), items.end(), few.begin());
  thrust::unique_copy(nothing.begin(), nothing.end(), none.begin());
  thrust::unique_copy(items.begin(), items.end(), none.begin());
  // CHECK: :[[@LINE-1]]:3: warning: 'unique_copy' writes to a vector that is empty
}
