// RUN: %exits 1 cutidy --checks=-*,cuda-wrong-device %s | FileCheck %s --implicit-check-not=warning:
#include <vector>

__global__ void touch() {}
struct Card {
  int id;
  cudaStream_t stream;
};
struct Guard {
  explicit Guard(int device);
};
static void choose(int device) { cudaSetDevice(device); }

void byIndex(cudaStream_t *streams, cudaStream_t *ofOne, int count, int few) {
  for (int i = 0; i < count; ++i) {
    cudaSetDevice(i);
    cudaStreamCreate(&streams[i]);
  }
  for (int i = 0; i < count; ++i)
    cudaStreamCreate(&ofOne[i]);
  for (int i = 0; i < count; ++i)
    touch<<<1, 1, 0, streams[i]>>>();
  // CHECK: :[[@LINE-1]]:5: warning: this loop launches on the streams of several devices and never changes the current one
  // CHECK: note: each stream is made with its own device current
  for (int i = 0; i < count; ++i)
    touch<<<1, 1, 0, ofOne[i]>>>();
  for (int i = 0; i < few; ++i)
    touch<<<1, 1, 0, streams[i]>>>();
  for (int i = 0; i < count; ++i)
    cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:5: warning: this loop has a turn for each device, but waits for the current one in all of them
  for (int i = 0; i < count; ++i) {
    choose(i);
    cudaDeviceSynchronize();
  }
}

void byItem(std::vector<Card> &cards) {
  for (Card &card : cards) {
    cudaSetDevice(card.id);
    cudaStreamCreate(&card.stream);
  }
  for (Card &card : cards)
    touch<<<1, 1, 0, card.stream>>>();
  // CHECK: :[[@LINE-1]]:5: warning: this loop launches on the streams of several devices
  for (Card &card : cards) {
    Guard guard(card.id);
    touch<<<1, 1, 0, card.stream>>>();
  }
  for (Card &card : cards) {
    choose(card.id);
    touch<<<1, 1, 0, card.stream>>>();
  }
  for (Card &card : cards)
    if (card.id == 0)
      touch<<<1, 1, 0, card.stream>>>();
}
