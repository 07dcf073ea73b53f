// What the analysis follows, and where it keeps silent, seen through one check.
// RUN: %check cuda-device-pointer-on-host
#include <array>
#include <utility>
#include <vector>

struct Item { int field; };
Item *onDevice() {
  Item *made;
  cudaMalloc(&made, 64);
  return made;
}
bool opaque();
void mayChange(Item **pointer);

int oneBranch(bool flag) {
  Item host, *p = flag ? onDevice() : &host;
  return p->field;
  // CHECK: :[[@LINE-1]]:10: warning:
}

int correlated(int mode) {
  Item host, *p = &host;
  bool resident = mode == 2 || mode == 5;
  if (resident)
    p = onDevice();
  for (int i = 0; i < mode; ++i)
    host.field = i;
  switch (mode) {
  case 2:
  case 5:
    return 0;
  default:
    return p->field;
  }
}

int uncorrelated() {
  Item host, *p = opaque() ? onDevice() : &host;
  return opaque() ? 0 : p->field;
}

int changedElsewhere() {
  Item *p = onDevice();
  mayChange(&p);
  return p->field;
}

int afterLoops(int turns) {
  Item *front = onDevice(), *back = onDevice();
  while (turns--)
    std::swap(front, back);
  return front->field;
  // CHECK: :[[@LINE-1]]:10: warning:
}

int containers() {
  std::array<Item *, 2> both;
  std::vector<Item *> list(2);
  Item host;
  for (Item *&each : both)
    each = onDevice();
  list[0] = &host;
  list[1] = both[1];
  auto [near, far] = std::make_pair(list[0], list[1]);
  return near->field + far->field;
  // CHECK: :[[@LINE-1]]:24: warning:
}

int growing() {
  std::vector<Item *> list;
  Item host;
  list.push_back(&host);
  list.push_back(onDevice());
  return list[0]->field + list.back()->field;
  // CHECK: :[[@LINE-1]]:27: warning:
}

int captures() {
  Item host, *p = &host;
  auto early = [p] { return p->field; };
  auto late = [&] { return p->field; };
  // CHECK: :[[@LINE-1]]:28: warning:
  p = onDevice();
  return early() + late();
}

struct Base {
  virtual Item *get() { return &own; }
  Item own;
};
struct Derived : Base {
  Item *get() override { return onDevice(); }
};
int virtualCalls(Base &unknown) {
  Base base;
  Derived derived;
  Base *pointers[] = {&base, &derived};
  int sum = unknown.get()->field + pointers[0]->get()->field;
  return sum + pointers[1]->get()->field;
  // CHECK: :[[@LINE-1]]:16: warning:
}

int fallback() {
  Item host, *p = &host;
  if (cudaMalloc(&p, 64) != cudaSuccess)
    return p->field;
  return 0;
}

int recursive(Item *p, int depth) { return depth ? recursive(p + 1, depth - 1) : 0; }
int callsRecursive() { return recursive(onDevice(), 3); }
