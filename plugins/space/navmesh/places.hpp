// The places and routes of a mesh, with their standing points, in the world's axes.
#pragma once

#include <tumult/services/navigation.h>

#include "mesh.hpp"

namespace tumult::navmesh {

class NamedPlaces {
 public:
  /// Reports each place or stop that has no ground.
  NamedPlaces(const Setup& setup, const MeshContent& content, const Mesh& mesh);
  NamedPlaces(const NamedPlaces&) = delete;
  NamedPlaces& operator=(const NamedPlaces&) = delete;

  const tumult_level& level() const { return level_; }
  const Vec3& point(std::uint32_t place, std::uint32_t index) const { return points_[place][index]; }
  /// A position or the name of a place, in Recast's axes. It throws if that is neither.
  Vec3 position_given(const Context& context, Value given) const;

  /// The smallest of the places that hold a position for which `suits(place)`, or TUMULT_NO_PLACE.
  template <class Suits>
  std::uint32_t smallest_at(const Vec3& position, const Suits& suits) const {
    const Vec3 inner = swap_axes(content_.axes, position);
    std::pair smallest(UINT32_MAX, TUMULT_NO_PLACE);
    tree_.each_over({inner, inner}, [&](std::uint32_t place) {
      if (suits(place)) smallest = std::min(smallest, {places_[place].points, place});
    });
    return smallest.second;
  }

 private:
  struct StandingPoint {
    Vec3 at;
    dtPolyRef polygon;
  };

  std::vector<StandingPoint> sample(const NamedBox& place, const Mesh& mesh);
  /// Leaves out those on the tops of crates and the like: small islands to which there is no way from the rest.
  void drop_strays(std::vector<StandingPoint>& points, const Mesh& mesh);
  void add_place(const Setup& setup, const NamedBox& place, const Mesh& mesh);

  const MeshContent& content_;
  std::map<std::string_view, std::uint32_t> by_name_;
  std::vector<tumult_named_place> places_;
  std::vector<std::vector<Vec3>> points_;
  std::vector<std::vector<Vec3>> stops_;
  std::vector<tumult_route> routes_;
  std::map<std::uint32_t, double> island_areas_;
  BoxTree tree_;
  tumult_level level_{};
  double sampled_ = 0;
};

}  // namespace tumult::navmesh
