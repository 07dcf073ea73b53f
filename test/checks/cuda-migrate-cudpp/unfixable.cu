// Near misses: each is explained, and the file is left as it is.
// RUN: cp %s %t.cu
// RUN: %exits 1 cutidy --checks='-*,cuda-migrate-cudpp' --fix --unsafe-fixes %t.cu > %t.log
// RUN: FileCheck %s --input-file=%t.log --implicit-check-not=warning: && diff %s %t.cu

#include <cudpp.h>

extern CUDPPHandle library;
int *next_array();

void foreign_plan(CUDPPHandle plan, int *keys) {
  cudppRadixSort(plan, keys, 0, 8);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudppRadixSort' is from CUDPP, which does not build on CUDA 13
  // CHECK: note: its plan may come from code that is not in this file
}

void unset_options(int *keys, int *values) {
  CUDPPHandle plan;
  CUDPPConfiguration config;
  config.algorithm = CUDPP_SORT_RADIX;
  config.datatype = CUDPP_INT;
  cudppPlan(library, &plan, config, 8, 1, 0);
  cudppRadixSort(plan, keys, values, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: :[[@LINE-3]]:3: note: its plan is made here
  // CHECK: note: the plan's configuration is read while 'options' is unset
}

void chosen_type(CUDPPDatatype type, void *keys) {
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, type, CUDPP_OPTION_KEYS_ONLY};
  cudppPlan(library, &plan, config, 8, 1, 0);
  cudppRadixSort(plan, keys, 0, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: {{.*}} of the plan's configuration is only known at run time
}

// Other files may call it with another type.
void one_caller_here(void *keys) { chosen_type(CUDPP_INT, keys); }

void chosen_direction(bool down, int *keys) {
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_INT, CUDPP_OPTION_KEYS_ONLY};
  if (down) config.options |= CUDPP_OPTION_BACKWARD;
  cudppPlan(library, &plan, config, 8, 1, 0);
  cudppRadixSort(plan, keys, 0, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: {{it runs with plans that differ|'options' .* only known at run time}}
}

void calls_that_do_nothing(short *keys, unsigned *values, int *numbers) {
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_SHORT, 0};
  cudppPlan(library, &plan, config, 8, 1, 0);
  cudppRadixSort(plan, keys, values, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: cudppRadixSort leaves CUDPP_SHORT data as it is
  cudppScan(plan, numbers, numbers, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: the plan is not for CUDPP_SCAN, so the call fails
}

void awkward_calls(unsigned *keys, unsigned *values, bool wanted) {
  CUDPPHandle plan;
  CUDPPConfiguration config = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_UINT, 0};
  cudppPlan(library, &plan, config, 8, 1, 0);
  cudppRadixSort(plan, next_array(), values, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: an argument has side effects
  cudppRadixSort(plan, keys, NULL, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: the plan reads an array that the call passes as null
  cudppSort(plan, keys, values, 18, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: it may sort by only some of the key's bits
  if (wanted && cudppRadixSort(plan, keys, values, 8)) abort();
  // CHECK: :[[@LINE-1]]:17: warning:
  // CHECK: note: the call is inside a macro or a larger expression
  cudppSegmentedScan(plan, keys, keys, values, 8);
  // CHECK: :[[@LINE-1]]:3: warning:
  // CHECK: note: use cub::DeviceScan's ByKey forms
}
