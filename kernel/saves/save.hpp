// Saves hold state alone: the clock and the tables, by name. Content comes from the scenario that loads them.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// The bytes lie in `into`.
std::string_view save_state(World& world, Buffer& into);
/// The bytes last until this is next called on this world.
inline std::string_view save_state(World& world) { return save_state(world, world.staging.saved); }
void save_to_file(World& world, const std::string& path);

/// If these throw, the world is as it was.
void load_state(World& world, std::string_view save);
void load_from_file(World& world, const std::string& path);

}  // namespace tumult::kernel
