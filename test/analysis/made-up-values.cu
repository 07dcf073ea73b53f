// Clang makes up values and sizes in place of those that have errors. No finding rests on them.
// RUN: %exits 2 cutidy %s | FileCheck %s --implicit-check-not=warning:
#include <absent/library.h>

__global__ void idle() {}

constexpr int Constant = absent::threads<int>();
int variable = absent::threads<int>();
enum { Enumerator = absent::threads<int>(), Next };
struct Plain {
  static constexpr int Threads = absent::threads<int>();
};
template <class T> struct Shape {
  static constexpr int Threads = absent::threads<T>();
};
struct Options {
  int threads = 0;
  Options() : threads(absent::threads<int>()) {}
};

void constant() { idle<<<1, Constant>>>(); }
void enumerator() { idle<<<1, Enumerator>>>(); }
void nextEnumerator() { idle<<<1, Next - 1>>>(); }
void member() { idle<<<1, Plain::Threads>>>(); }
void memberOfTemplate() { idle<<<1, Shape<int>::Threads>>>(); }
void constructed() { idle<<<1, Options().threads>>>(); }
void local() {
  cudaStream_t stream = absent::stream<int>();
  idle<<<1, 1, 0, stream>>>();
}

typedef Absent Real;
struct Record {
  Absent member;
};

void fill() {
  void *items;
  cudaMalloc(&items, 8 * sizeof(Real));
  cudaMemset(items, 0, 64);
  cudaMalloc(&items, 8 * sizeof(Record));
  cudaMemset(items, 0, 64);
}

__global__ void clear(Real *items) { items[threadIdx.x] = 0; }

void narrow() {
  Real *items;
  cudaMalloc(&items, 64);
  clear<<<1, 32>>>(items);
}

int main() {
  idle<<<1, variable>>>();
  idle<<<1, 0>>>();
  // CHECK: :[[@LINE-1]]:3: warning: the block's size in x is zero
}
