#include "support/harness.h"

#include <cutidy/detail/tuning.h>
#include <cutidy/detail/workspace.h>

using namespace cutidy::detail;

TEST(plan, keeps_the_kernels_preconditions_at_every_size) {
  for (const int multiprocessors : {1, 20, 132, 400})
    for (const std::size_t rows : {1, 7, 1000})
      for (std::size_t width = 1; width < std::size_t(1) << 36; width += width / 16 + 1) {
        harness::describe(text(rows, " x ", width, " on ", multiprocessors));
        const merge_plan plan = plan_merge(rows * width, width, multiprocessors);
        EXPECT(plan.run <= plan.whole && plan.whole <= tile_capacity);
        EXPECT(plan.run % (4 * merge_threads) == 0);
        EXPECT(2 <= plan.fan_in && plan.fan_in <= max_fan_in);
        EXPECT(0 < plan.window && plan.window <= plan.run && plan.block <= tile_threads);
      }
}

TEST(plan, chooses_only_methods_that_can_take_the_rows) {
  for (const int multiprocessors : {1, 132, 4000})
    for (const int bits : {8, 16, 32, 64})
      for (const std::size_t rows : {1, 1000})
        for (std::size_t width = 1; width < std::size_t(1) << 36; width += width / 16 + 1) {
          harness::describe(text(rows, " x ", width, ", ", bits, " bits, on ", multiprocessors));
          const method chosen = choose_method(rows, width, bits, multiprocessors);
          EXPECT(chosen != method::block_radix || (bits <= 32 && width <= block_radix_capacity));
          EXPECT(chosen != method::row_radix || (bits > 8 && width <= widest_row_radix));
          EXPECT(!sorts_indirectly(rows, width) ||
                 (width > block_radix_capacity && width <= largest_narrow_count));
        }
}

TEST(plan, counts_passes) {
  const merge_plan plan{4608, 4096, 4, 256, 4096, false};
  EXPECT(plan.passes(4608) == 0);
  EXPECT(plan.passes(4609) == 1);
  EXPECT(plan.passes(16384) == 1);
  EXPECT(plan.passes(16385) == 2);
}

TEST(plan, narrows_the_merge_without_adding_a_pass) {
  const merge_plan wide{1024, 1024, 16, 256, 1024, false};
  EXPECT(balance(wide, std::size_t(16) * 1024).fan_in == 16);
  EXPECT(balance(wide, std::size_t(17) * 1024).fan_in == 5);
}

TEST(scratch, is_carved_into_aligned_parts) {
  alignas(scratch_alignment) static char memory[3 * scratch_alignment];
  carver real(memory), measured(nullptr);
  EXPECT(real.take<char>(1) == memory);
  EXPECT(static_cast<void *>(real.take<int>(65)) == memory + scratch_alignment);
  EXPECT(measured.take<char>(1) == nullptr && measured.take<int>(65) == nullptr);
  EXPECT(real.used() == sizeof memory && measured.used() == sizeof memory);
}

TEST(scratch, of_the_caller_is_aligned_and_never_overrun) {
  alignas(scratch_alignment) static char memory[1024];
  const call current(cutidy::on().scratch(memory + 1, 1023).options());
  workspace fits(current), too_large(current);
  EXPECT(fits.acquire(768).ok() && fits.get() == memory + scratch_alignment);
  EXPECT(too_large.acquire(769).cause() == cutidy::cause::out_of_memory);
}

TEST(scratch, over_the_limit_is_refused) {
  device_state device;
  device.scratch_limit = 100;
  call current(cutidy::on().options());
  current.device = &device;
  EXPECT_SAYS(workspace(current).acquire(101).message(), "set_scratch_limit");
}
