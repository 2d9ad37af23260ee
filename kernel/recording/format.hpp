// What the recorder and the replayer agree on.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

inline constexpr int recording_format = 2;

/// The hash of a state, with a few bits of each part's, which are enough to say where two states differ.
struct Fingerprint {
  static constexpr std::size_t bytes_per_part = 2;

  explicit Fingerprint(World& world);

  std::uint64_t whole;
  std::string parts;
};

/// The names of those parts, in order.
std::vector<std::string> part_names(World& world);

}  // namespace tumult::kernel
