// The way from one scene to another: by road if roads join them, else across the overworld, else in no time.
// The way back is always the same way, so a person's scene tables need only one of the two.
#pragma once

#include <map>

#include "streets.hpp"

namespace tumult::schedule {

/// A part of a trip that stays in one scene.
struct TripLeg {
  SceneIndex scene = no_index;
  Moment seconds = 0;
  bool placed = false;  ///< Whether `from` and `to` mean anything.
  Vec3 from{}, to{};
};

class TripRoutes {
 public:
  TripRoutes(Setup& setup, Scenes& scenes);
  /// `rate` is calendar seconds per second of walking.
  void connect(ContentReader& reader, double rate);

  /// Whether any trip takes time.
  bool any() const { return !road_of_edge_.empty() || scenes_.overworld(); }
  /// Whether a road or the overworld leads to a scene, or it is itself a road.
  bool joins(SceneIndex scene) const { return node_of_scene_[scene] != no_index || scenes_.on_overworld(scene); }
  /// Fills `legs` and returns their seconds. `origin` is where in `from` the trip begins; only a square heeds it.
  Moment find(SceneIndex from, SceneIndex to, const std::optional<Vec3>& origin, std::vector<TripLeg>& legs) const;

 private:
  void read_road(ContentReader& reader, Value typed);
  RoadGraph::Node node_for(SceneIndex scene);
  void add_forks();
  /// Where a trip by road may begin or end in a scene: at the roads that end there, or else half way along any that
  /// go via it.
  std::span<const RoadGraph::Node> nodes_of(SceneIndex scene) const;
  void find_gates();
  bool by_road(SceneIndex from, SceneIndex to, std::vector<TripLeg>& legs) const;
  void by_street(SceneIndex from, SceneIndex to, const std::optional<Vec3>& origin, std::vector<TripLeg>& legs) const;
  void cross_squares(const Vec3& from, const Vec3& to, double& seconds, std::vector<TripLeg>& legs) const;
  const Streets::StreetEntry& entry_of(SceneIndex scene) const;

  Scenes& scenes_;
  Value typed_roads_;
  double seconds_per_metre_ = 1;

  // A road is two edges and a node between them, from which someone who is found on it sets out.
  RoadGraph roads_;
  std::vector<SceneIndex> road_of_edge_;
  std::vector<std::optional<Vec3>> point_of_node_;
  std::unordered_map<SceneIndex, RoadGraph::Node> ends_;
  std::map<SceneIndex, std::vector<RoadGraph::Node>> middles_;
  std::vector<RoadGraph::Node> node_of_scene_;  ///< The first of `nodes_of`, or `no_index`.
  /// For each scene, the nearest one that is on the overworld.
  std::vector<SceneIndex> gate_of_scene_;

  Streets streets_;
  mutable std::vector<Streets::StreetEntry> street_entries_;
  mutable std::vector<Vec3> points_;
};

}  // namespace tumult::schedule
