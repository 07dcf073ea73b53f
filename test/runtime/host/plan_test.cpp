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

namespace {

/// From compute capability 5.0 to 9.0.
const gpu_size gpus[] = {
    {1, 44 << 10}, {40, 60 << 10}, {82, 95 << 10}, {108, 159 << 10}, {132, 223 << 10}};

} // namespace

TEST(plan, chooses_only_methods_that_can_take_the_rows) {
  for (const gpu_size &gpu : gpus)
    for (const int bits : {8, 16, 32, 64})
      for (const std::size_t rows : {1, 1000})
        for (std::size_t width = 1; width < std::size_t(1) << 36; width += width / 16 + 1) {
          harness::describe(
              text(rows, " x ", width, ", ", bits, " bits, on ", gpu.multiprocessors));
          const method chosen = choose_method(rows, width, bits, gpu);
          EXPECT(chosen != method::warp || width <= warp_size);
          EXPECT(chosen != method::block ||
                 width <= std::size_t(block_threads(width, bits, gpu)) * block_items(bits));
          EXPECT(chosen != method::radix ||
                 width <= std::size_t(longest_radix_segment) * max_fan_in);
          EXPECT(!sorts_indirectly(rows, width) || width <= longest_radix_segment);
        }
}

TEST(plan, fits_the_radix_tile_into_shared_memory) {
  for (const gpu_size &gpu : gpus)
    for (const unsigned item_bytes : {5, 12, 16, 28})
      for (const std::size_t rows : {1, 1000})
        for (std::size_t width = 3073; width <= longest_radix_segment; width += width / 4) {
          harness::describe(
              text(rows, " x ", width, " of ", item_bytes, " on ", gpu.multiprocessors));
          const unsigned most = sweep_items(4, item_bytes);
          const sweep_shape shape = plan_sweep(rows, width, most, item_bytes, gpu);
          EXPECT(0 < shape.tile_length && shape.tile_length <= shape.threads * most);
          EXPECT(shape.tile_length % group_length == 0);
          EXPECT(shape.tile_length * item_bytes + 16 * shape.threads + 16 <= gpu.shared_bytes);
        }
}

TEST(plan, gives_top_k_a_block_that_holds_every_level) {
  for (const gpu_size &gpu : gpus)
    for (const std::size_t rows : {1, 100000})
      for (const std::size_t k : {1, 7, 1024, 1025, 2048, 2049, 4096})
        for (std::size_t width = k; width <= largest_narrow_count; width += width / 8 + 1) {
          harness::describe(text(k, " of ", rows, " x ", width, " on ", gpu.multiprocessors));
          const select_plan plan = plan_select(rows, width, k, true, gpu);
          const std::size_t top = ((width - 1) >> plan.height * plan.fan_bits) + 1;
          const std::size_t room = std::size_t(plan.threads) * select_items;
          EXPECT(k <= top && top <= room);
          EXPECT(plan.height == 0 || k << plan.fan_bits <= room);
        }
}

TEST(plan, gives_the_buckets_a_sample_and_tables_that_fit) {
  for (const gpu_size &gpu : gpus)
    for (const int bits : {32, 64})
      for (const std::size_t rows : {1, 9, 1000})
        for (std::size_t width = 1; width < 1 << 21; width += width / 64 + 1) {
          if (!sorts_in_buckets(rows, width, bits, gpu))
            continue;
          harness::describe(
              text(rows, " x ", width, ", ", bits, " bits, on ", gpu.multiprocessors));
          const bucket_plan plan = plan_buckets(rows, width, bits, gpu);
          EXPECT(2 <= plan.buckets && plan.buckets <= most_buckets);
          EXPECT(0 < plan.samples_each &&
                 plan.buckets * plan.samples_each <= block_capacity(bits, gpu));
          EXPECT(width <= std::size_t(most_dealt_tiles) * dealt_tile_length);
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
