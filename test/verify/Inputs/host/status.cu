#include <stdio.h>
#include <stdlib.h>

#define MUST(call) \
  if (call) fprintf(stderr, "%s:%d: the call failed\n", __FILE__, __LINE__), exit(3)

int works() { return 0; }
int fails() { return 1; }

int main() {
  works( );
  fails( );
}
