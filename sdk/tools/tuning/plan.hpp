// What a sweep is to run: every variation with every seed.
#pragma once

#include <tumult/host.hpp>

#include "cli/arguments.hpp"

namespace tumult::cli {

struct Variation {
  std::vector<std::string> values;  ///< One for each varied key, as typed.
  Options options;
  Tick last_tick = 0;
  Document description{};
  /// Stands for all that decides its results, bar the seed. Finished runs are filed under it.
  std::string fingerprint{};
};

struct Plan {
  std::vector<std::uint64_t> seeds;
  std::vector<std::string> keys;
  std::vector<Variation> variations;

  /// Runs are numbered by variation, then by seed.
  std::size_t runs() const { return variations.size() * seeds.size(); }
  const Variation& variation_of(std::size_t run) const { return variations[run / seeds.size()]; }
  std::uint64_t seed_of(std::size_t run) const { return seeds[run % seeds.size()]; }
  /// "policy=greedy, gap=2min", with as little of each key as tells it from the others.
  std::string label(const Variation& variation) const;
};

/// From --seeds, --vary and --until. Loads every variation, so that bad content is refused before any run.
Plan make_plan(const Arguments& arguments, const char* usual_seeds);

/// The options for one run.
Options with_seed(Options options, std::uint64_t seed);

}  // namespace tumult::cli
