// A navigation mesh as a running world has it: its content, its tables, and what answers questions about them.
#pragma once

#include "places.hpp"
#include "rays.hpp"

namespace tumult::navmesh {

struct MeshState {
  explicit MeshState(const Setup& setup)
      : content(setup),
        tables(setup, content.doors(), content.areas()),
        mesh(setup, content, tables),
        places(setup, content, mesh),
        rays(setup, content, tables) {}

  /// Converts from the world's axes to Recast's, or back.
  Vec3 swapped(const Vec3& position) const { return swap_axes(content.axes, position); }

  MeshContent content;
  LevelTables tables;
  Mesh mesh;
  NamedPlaces places;
  RayCaster rays;
};

// What the plugin offers, a file each.
void provide_navigation(const Setup& setup, MeshState& state);
void add_streaming(const Setup& setup, MeshState& state);
void add_picture(const Setup& setup, const MeshState& state);

}  // namespace tumult::navmesh
