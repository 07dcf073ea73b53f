#include <stdio.h>

int main() {
  int size = 1;
  if (size < 4)
    fputs("past the end\n", stderr);
}
