// Compiled without exceptions, and linked with files that have them.
#include "support/harness.h"

#include <cutidy/check.h>

#include <csignal>

TEST(abort, prints_the_message) {
  // CTest matches the output, and would count death by a signal as a failure whatever it was.
  std::signal(SIGABRT, [](int) { std::_Exit(0); });
  cutidy::check(cudaErrorInvalidValue);
  EXPECT(!"check returned");
}
