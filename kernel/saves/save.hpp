// Saves hold the clock and the tables, by name, and what the content said of them. The rules come from the scenario
// that loads them.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// The bytes lie in `into`.
std::string_view save_state(World& world, Buffer& into);
/// The bytes last until this is next called on this world.
inline std::string_view save_state(World& world) { return save_state(world, world.staging.saved); }
/// The same, with no text that nothing holds. That takes a look at every symbol, so it is for saves that are kept.
std::string_view tidy_save(World& world);
void save_to_file(World& world, const std::string& path);

/// What a load did.
struct LoadReport {
  /// Writes the members of the record `state.load`.
  void write(Json& out) const;

  bool patched = false;
  std::vector<std::string> changes{};
  std::uint32_t warnings = 0;  ///< How many of those are.
};

/// If these throw, the world is as it was.
LoadReport load_state(World& world, std::string_view save);
void load_from_file(World& world, const std::string& path);

}  // namespace tumult::kernel
