// The lines that trips across the overworld follow. They are content, so a trip never depends on which doors are open.
#pragma once

#include "graph.hpp"
#include "scenes.hpp"

namespace tumult::schedule {

class Streets {
 public:
  /// Where a point joins the nearest street.
  struct StreetEntry {
    std::uint32_t stretch = no_index;
    Vec3 point{};
  };

  void read(ContentReader& reader, const Scenes& scenes);

  StreetEntry entry_at(const Vec3& point) const;
  /// Appends the points of the shortest way from one ramp to another; none if no street joins them.
  void trace(const StreetEntry& from, const StreetEntry& to, std::vector<Vec3>& points) const;

 private:
  /// A street between two corners, with no other corner on it. Its index is that of its edge.
  using Stretch = std::array<RoadGraph::Node, 2>;

  Axes axes_;
  RoadGraph graph_;
  std::vector<Vec3> corners_;
  std::vector<Stretch> stretches_;
};

}  // namespace tumult::schedule
