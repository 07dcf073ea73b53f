#include "support/harness.h"

#include <cutidy/detail/driver_memory_map.h>
#include <cutidy/detail/validate.h>

#include <vector>

namespace {

using cutidy::cause;
using cutidy::detail::region;
using cutidy::detail::space;

struct block {
  std::uintptr_t begin, end;
  space where;
  bool is_mapping;
};

class fake_map final : public cutidy::detail::memory_map {
public:
  fake_map(std::initializer_list<block> blocks, bool reads_pageable = false)
      : blocks_(blocks), reads_pageable_(reads_pageable) {}

  space space_of(std::uintptr_t address) const override { return find(address).where; }
  std::uintptr_t end_of(std::uintptr_t address) const override { return find(address).end; }
  bool is_mapping(std::uintptr_t address) const override { return find(address).is_mapping; }
  bool reads_pageable() const override { return reads_pageable_; }

  cutidy::status check(std::initializer_list<region> ranges) const {
    return cutidy::detail::validate_regions(*this, ranges);
  }

private:
  block find(std::uintptr_t address) const {
    for (const block &candidate : blocks_)
      if (candidate.begin <= address && address < candidate.end)
        return candidate;
    return {0, 0, space::pageable, false};
  }

  std::vector<block> blocks_;
  bool reads_pageable_;
};

region floats(const char *name, std::uintptr_t address, std::size_t count, bool written = true) {
  return {name, address, 4, 4, 1, count, count, written};
}

region pitched(const char *name, std::uintptr_t address, std::size_t rows, std::size_t width,
               std::size_t pitch) {
  return {name, address, 4, 4, rows, width, pitch, true};
}

const block first_block{1000, 2000, space::device, false};

} // namespace

TEST(validate, classifies_what_cuda_says_of_a_pointer) {
  char here = 0, there = 0;
  const auto space_of = [&](cudaMemoryType type, int owner, void *on_device,
                            bool capturing = false) {
    cudaPointerAttributes found{};
    found.type = type;
    found.device = owner;
    found.devicePointer = on_device;
    return cutidy::detail::classify(found, &here, cutidy::detail::device_state(), capturing);
  };
  EXPECT(space_of(cudaMemoryTypeManaged, 0, &here) == space::device);
  EXPECT(space_of(cudaMemoryTypeManaged, 1, &here) == space::device);
  EXPECT(space_of(cudaMemoryTypeDevice, 1, &here) == space::device);
  EXPECT(space_of(cudaMemoryTypeDevice, 1, nullptr) == space::other_gpu);
  EXPECT(space_of(cudaMemoryTypeHost, 1, &here) == space::pinned);
  EXPECT(space_of(cudaMemoryTypeHost, 0, &there) == space::pinned_away);
  EXPECT(space_of(cudaMemoryTypeUnregistered, -2, nullptr) == space::pageable);
  EXPECT(space_of(cudaMemoryTypeUnregistered, -2, nullptr, true) == space::unknown);
}

TEST(validate, accepts_a_range_up_to_the_last_byte_and_no_further) {
  const fake_map map{first_block};
  EXPECT(map.check({floats("keys", 1000, 250)}).ok());
  EXPECT(map.check({floats("keys", 1996, 1)}).ok());
  const cutidy::status refused = map.check({floats("keys", 1200, 201)});
  EXPECT(refused.cause() == cause::out_of_bounds);
  EXPECT_SAYS(refused.message(), "'keys' needs 804 bytes (201 items)");
  EXPECT_SAYS(refused.message(), "ends after 800");
}

TEST(validate, refuses_pageable_memory_unless_the_gpu_reads_it) {
  EXPECT(fake_map({}).check({floats("values", 8, 1)}).cause() == cause::host_pointer);
  EXPECT(fake_map({}, true).check({floats("values", 8, 1 << 20)}).ok());
}

TEST(validate, refuses_pointers_that_this_gpu_cannot_use) {
  const fake_map map{
      first_block, {3000, 4000, space::other_gpu, false}, {5000, 6000, space::pinned_away, false}};
  EXPECT_SAYS(map.check({floats("keys", 0, 1)}).message(), "null");
  EXPECT_SAYS(map.check({floats("keys", 1002, 1)}).message(), "not aligned");
  EXPECT_SAYS(map.check({floats("keys", 3000, 1)}).message(), "another GPU");
  EXPECT_SAYS(map.check({floats("keys", 5000, 1)}).message(), "cudaHostGetDevicePointer");
}

TEST(validate, refuses_nothing_without_evidence) {
  EXPECT(fake_map({{1000, 2000, space::unknown, false}}).check({floats("keys", 1000, 999)}).ok());
}

TEST(validate, ignores_empty_and_absent_ranges) {
  EXPECT(fake_map({}).check({floats("keys", 0, 0), floats(nullptr, 8, 5)}).ok());
}

TEST(validate, refuses_sizes_that_wrap_around) {
  const fake_map map({}, true);
  EXPECT(map.check({floats("keys", 1000, SIZE_MAX / 4)}).cause() == cause::out_of_bounds);
  EXPECT(map.check({pitched("keys", 1000, 5, 1, SIZE_MAX / 16 + 1)}).cause() ==
         cause::out_of_bounds);
}

TEST(validate, does_not_join_allocations_that_touch) {
  const fake_map map{first_block, {2000, 3000, space::device, false}};
  EXPECT(map.check({floats("keys", 1000, 251)}).cause() == cause::out_of_bounds);
}

TEST(validate, joins_virtual_mappings_until_a_hole) {
  const fake_map map{{1000, 2000, space::device, true},
                     {2000, 3000, space::device, true},
                     {4000, 5000, space::device, true}};
  EXPECT(map.check({floats("keys", 1000, 500)}).ok());
  EXPECT(map.check({floats("keys", 1000, 1000)}).cause() == cause::out_of_bounds);
  EXPECT(map.check({pitched("keys", 1000, 2, 250, 750)}).ok());
  EXPECT(map.check({pitched("keys", 1000, 2, 251, 750)}).cause() == cause::out_of_bounds);
}

TEST(validate, joins_pinned_parts_of_one_buffer) {
  const block low{1000, 2000, space::pinned, false}, high{2000, 3000, space::pinned, false};
  EXPECT(fake_map({low, high}).check({floats("keys", 1000, 500)}).ok());
  EXPECT(fake_map({low, high}).check({floats("keys", 1000, 501)}).cause() == cause::out_of_bounds);
  EXPECT(fake_map({low, high}, true).check({floats("keys", 1000, 501)}).ok());
}

TEST(validate, refuses_overlap_only_with_a_written_range) {
  const fake_map map{first_block};
  EXPECT(map.check({floats("keys", 1000, 100), floats("values", 1400, 100)}).ok());
  EXPECT(map.check({floats("keys", 1000, 100, false), floats("values", 1000, 100, false)}).ok());
  const cutidy::status refused =
      map.check({floats("first", 1000, 100, false), floats("out", 1396, 100)});
  EXPECT(refused.cause() == cause::overlap);
  EXPECT_SAYS(refused.message(), "'first' and 'out' overlap");
}

TEST(validate, lets_pitched_arrays_interleave) {
  const fake_map map{first_block};
  EXPECT(map.check({pitched("keys", 1000, 10, 10, 20), pitched("values", 1040, 10, 10, 20)}).ok());
  EXPECT(
      map.check({pitched("keys", 1000, 10, 10, 20), pitched("values", 1044, 10, 10, 20)}).cause() ==
      cause::overlap);
}

TEST(validate, needs_no_padding_after_the_last_row) {
  EXPECT(fake_map({first_block}).check({pitched("keys", 1000, 3, 50, 100)}).ok());
}

TEST(validate, refuses_bad_row_sizes) {
  using cutidy::detail::validate_rows;
  EXPECT(validate_rows(0, 0, 0).ok());
  EXPECT(validate_rows(1, 5, 0).ok());
  EXPECT(validate_rows(-1, 5, 5).cause() == cause::bad_size);
  EXPECT(validate_rows(2, -5, 5).cause() == cause::bad_size);
  EXPECT_SAYS(validate_rows(2, 5, 4).message(), "pitch of 4");
}
