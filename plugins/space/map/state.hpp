// A map as a running world has it: its content, its tables, and what answers questions about them.
#pragma once

#include <tumult/agents.hpp>

#include "pathfinder.hpp"
#include "sight.hpp"

namespace tumult::map {

struct MapState {
  explicit MapState(Setup& setup);
  void start(Call& call) const { restore(call); }
  void restore(Call& call) const;

  float light_at(Cell cell) const;
  void light_at(std::span<const Vec3> positions, float* levels) const;
  /// A Setup that may read all that the answers depend on.
  Setup reader(const Setup& setup) const;

  Agents agents;
  Layout layout;
  const Grid& grid = layout.grid;
  Doors doors;
  LineOfSight sight;
  Pathfinder pathfinder;

  Table areas;
  Write<Symbol> area_name;
  Write<float> area_light;
  Write<float> light;
};

// What the plugin offers, a file each.
void provide_service(const Setup& setup, MapState& state);
void add_commands(const Setup& setup, MapState& state);
void add_vocabulary(const Setup& setup, MapState& state);
void add_neighbour_queries(const Setup& setup, const MapState& state);

}  // namespace tumult::map
