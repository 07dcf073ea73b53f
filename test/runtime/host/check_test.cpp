// Compiled as C++11 by the host compiler, as check.h promises.
#include "support/harness.h"

#include <cutidy/check.h>

namespace {

template <class Call> cutidy::error thrown_by(Call call) {
  try {
    call();
  } catch (const cutidy::error &thrown) {
    return thrown;
  }
  return cutidy::error(cutidy::status());
}

} // namespace

TEST(check, passes_success) {
  EXPECT(thrown_by([] { cutidy::check(cudaSuccess); }).cause() == cutidy::cause::none);
  EXPECT(thrown_by([] { cutidy::check(cutidy::status()); }).cause() == cutidy::cause::none);
}

TEST(check, names_the_caller_and_the_error) {
  const int line = __LINE__ + 1;
  const cutidy::error thrown = thrown_by([] { cutidy::check(cudaErrorInvalidValue); });
  EXPECT(thrown.code() == cudaErrorInvalidValue);
  EXPECT(thrown.cause() == cutidy::cause::cuda);
  EXPECT(std::string(thrown.what()).rfind("cutidy: ", 0) == 0);
  EXPECT_SAYS(thrown.what(), "check_test.cpp:" + std::to_string(line) + ": check: ");
  EXPECT_SAYS(thrown.what(), "cudaErrorInvalidValue");
}

TEST(check, takes_a_wrappers_location) {
  EXPECT_SAYS(thrown_by([] { cutidy::check(cudaErrorUnknown, {"solver.cu", 12}); }).what(),
              "cutidy: solver.cu:12: ");
}

TEST(check, explains_a_missing_gpu_or_kernel_image) {
  EXPECT(thrown_by([] { cutidy::check(cudaErrorNoDevice); }).cause() == cutidy::cause::no_device);
  const cutidy::error thrown = thrown_by([] { cutidy::check(cudaErrorNoKernelImageForDevice); });
  EXPECT(thrown.cause() == cutidy::cause::no_kernel_image);
  EXPECT_SAYS(thrown.what(), "-arch=");
}
