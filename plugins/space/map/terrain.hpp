// A map as a running world has it: its content, its tables, and what answers questions about them.
#pragma once

#include <tumult/agents.hpp>

#include "pathfinder.hpp"
#include "sight.hpp"

namespace map {

struct Terrain {
  explicit Terrain(tumult::Setup& setup);
  void start(tumult::Call& call) const { restore(call); }
  void restore(tumult::Call& call) const;

  float light_at(Cell cell) const;
  void light_at(std::span<const Vec3> positions, float* levels) const;
  /// A Setup that may read all that the answers depend on.
  tumult::Setup reader(const tumult::Setup& setup) const;

  tumult::Agents agents;
  Atlas atlas;
  const Grid& grid = atlas.grid;
  Doors doors;
  Sight sight;
  Pathfinder pathfinder;

  tumult::Table areas;
  tumult::Write<tumult::Symbol> area_name;
  tumult::Write<float> area_light;
  tumult::Write<float> light;
};

// What the plugin offers, a file each.
void provide_service(const tumult::Setup& setup, Terrain& terrain);
void add_commands(const tumult::Setup& setup, Terrain& terrain);
void add_vocabulary(const tumult::Setup& setup, Terrain& terrain);
void add_neighbour_queries(const tumult::Setup& setup, const Terrain& terrain);

}  // namespace map
