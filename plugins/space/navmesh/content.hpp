// What the scenario says of a navigation mesh: its geometry, the agent that it is made for, and what is named on it.
#pragma once

#include <tumult/services/navigation.h>

#include <tumult/unstable/level.hpp>

#include "geometry.hpp"

namespace tumult::navmesh {

/// How far the mesh may lie above or below the ground that it was baked from, in metres.
inline constexpr float height_error = 0.125F;

/// An area, a point or a door.
struct NamedBox {
  Value given;
  std::uint32_t kind = TUMULT_PLACE_AREA;
  Box box;
};

/// A jump or a ladder.
struct OffMeshLink {
  Value given;
  Vec3 from{};
  Vec3 to{};
  bool both_ways = true;
};

struct MeshContent {
  /// Declares the settings, and reads the geometry.
  explicit MeshContent(const Setup& setup);

  /// A position as content gives it, in Recast's axes.
  Vec3 position(Value given) const;
  /// The same for six numbers: two opposite corners.
  Box box(Value given) const;
  std::vector<LevelTables::Door> doors() const;
  std::vector<LevelTables::Area> areas() const;
  /// Whether `file` is given, and could not be read.
  bool lacks_geometry() const { return file && geometry.triangles.empty(); }

  Axes axes;
  Value file;
  Value baked;
  Value cache;
  Value cache_size;
  Value costs;
  Value routes;
  bool streamed = false;
  // Metres, but for the slope's degrees.
  float radius = 0;
  float height = 0;
  float step = 0;
  float slope = 0;
  float voxel = 0;
  float tile = 0;

  LevelGeometry geometry;
  std::vector<bool> see_through;  ///< By triangle.
  std::vector<NamedBox> places;   ///< The areas, then the points, then the doors.
  std::size_t first_door = 0;
  std::vector<OffMeshLink> links;

 private:
  void read_geometry(const Setup& setup, Value transparent);
  Box box_of(const Setup& setup, Value named, bool is_door) const;
};

}  // namespace tumult::navmesh
