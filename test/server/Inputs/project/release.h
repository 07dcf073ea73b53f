#pragma once
#include <cstdlib>

template <class T> void release(T *items) {
  free(items);
}
