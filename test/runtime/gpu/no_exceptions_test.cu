// Compiled without exceptions, and linked with files that have them and make the same calls.
#include "support/gpu.cuh"

#include <cutidy/cub.cuh>

using namespace support;

static_assert(CUTIDY_EXCEPTIONS == 0);

TEST(no_exceptions, sorts_and_returns_failures) {
  const sort_case<float> input(random_keys<float>(10000), ascending());
  EXPECT(input.sorts_pairs([](float *keys, float *keys_end, int *values) {
    cutidy::status outcome = cutidy::sort_by_key(cutidy::on().nothrow(), keys_end, keys, values);
    EXPECT(outcome.cause() == cutidy::cause::bad_size);
    outcome =
        cutidy::run_cub(cutidy::on().nothrow(), [](void *, std::size_t &) { return cudaSuccess; });
    EXPECT(outcome.ok());
    cutidy::sort_by_key(keys, keys_end, values);
  }));
}
