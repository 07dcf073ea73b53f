// Keys that lead the adaptive sorts into each of their decisions, and into the wrong ones.
#pragma once

#include "harness.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace support {

template <class Key> struct named_keys {
  std::string name;
  std::vector<Key> keys;
};

/// `Key` is a signed integer of 32 or 64 bits. One block can finish a run of `capacity` ties.
template <class Key>
std::vector<named_keys<Key>> hostile_keys(std::size_t count, std::size_t capacity) {
  using bits = std::uint64_t;
  constexpr unsigned width = 8 * sizeof(Key), half = width / 2;
  constexpr bits low_half = (bits(1) << half) - 1, odd = 0x9e3779b97f4a7c15;
  std::mt19937_64 random(count);
  std::vector<named_keys<Key>> all;
  const auto add = [&](const std::string &name, auto key_at) {
    if (name.find(harness::wanted_keys()) == std::string::npos)
      return false;
    all.push_back({name, std::vector<Key>(count)});
    for (std::size_t i = 0; i < count; ++i)
      all.back().keys[i] = static_cast<Key>(key_at(i));
    return true;
  };
  const auto add_shuffled = [&](const std::string &name, auto key_at) {
    if (add(name, key_at))
      std::shuffle(all.back().keys.begin(), all.back().keys.end(), random);
  };

  add("uniform", [&](bits) { return random(); });
  add("constant", [&](bits) { return odd; });
  add("in order", [](bits i) { return i / 3 - 1000; });
  add("reversed", [](bits i) { return 1000 - i / 3; });
  for (const std::size_t place : {std::size_t(1), std::size_t(32), capacity % count, count - 1})
    add("in order but for item " + std::to_string(place),
        [=](bits i) { return i == place ? i - 2 : i; });
  add("one digit", [&](bits) { return random() % 256 << 8; });
  add("three digits", [&](bits) { return random() % (1 << 24); });
  add("around zero", [&](bits) { return random() % 2001 - 1000; });
  add("a range of 256 across a carry", [&](bits) { return 0xffff80 + random() % 256; });
  add("a range of 257 across a carry", [&](bits) { return 0xffff80 + random() % 257; });
  add("one outlier",
      [&](bits i) { return i == count / 2 ? bits(1) << (width - 2) : random() % 999; });
  add("two fields", [&](bits) { return random() % 700 << half | random() % 5000; });
  add("skewed", [&](bits) { return random() >> (64 - width + random() % width); });
  add("one common key", [&](bits) { return random() % 10 == 0 ? odd : random(); });
  for (const bits distinct : {bits(40), bits(count / 12 + 1)})
    add(std::to_string(distinct) + " hashes",
        [&](bits) { return (random() % distinct + 1) * odd; });

  // The lanes of a warp then share a few counters. The rare digits take any value.
  for (const auto &digits : {std::pair<bits, bits>{2, 0}, {4, 0}, {2, 20}})
    add(std::to_string(digits.first) + " common digits" +
            (digits.second != 0 ? " and rare ones" : ""),
        [&](bits) {
          bits key = 0;
          for (unsigned byte = 0; byte < sizeof(Key); ++byte) {
            const bits drawn = random();
            key = key << 8 |
                  (drawn % 100 < digits.second ? drawn >> 56 : (drawn >> 32) % digits.first * 85);
          }
          return key;
        });

  add("few keys and rare neighbours",
      [&](bits i) { return (random() % 9 + 1) * odd + (i % 50000 == 7 ? i % 251 : 0); });

  // Each leading digit looks random, but together they leave runs of ties.
  const auto in_run = [=](bits run, bits rest) { return (run * odd) << half | (rest & low_half); };
  for (const std::size_t run :
       {std::size_t(50), capacity / 2, capacity - 1, capacity, capacity + 1, 3 * capacity})
    add_shuffled("runs of " + std::to_string(run),
                 [&](bits i) { return in_run(i / run, random()); });
  // Too few for a sample to see.
  for (const std::size_t run : {capacity - 1, capacity, capacity + 1})
    add_shuffled("one run of " + std::to_string(run),
                 [&](bits i) { return i < run ? in_run(7, random()) : random(); });
  add_shuffled("long runs, some constant", [&](bits i) {
    return in_run(i / (2 * capacity), i / (2 * capacity) % 2 == 0 ? odd : random());
  });
  add_shuffled("runs that differ in their last bits",
               [&](bits i) { return in_run(i / 300, i % 300 == 0 ? random() : random() % 64); });
  return all;
}

} // namespace support
