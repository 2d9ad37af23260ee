// Finds the standing points of a mesh's places, and the stops of its routes.
#include "places.hpp"

namespace tumult::navmesh {
namespace {

constexpr double most_samples = 3e7;
/// An island is small beside one of this many times its area.
constexpr double much_larger = 10;

double area_of(const Mesh::Polygon& polygon) {
  double twice = 0;
  for (std::size_t corner = 2; corner < polygon.corners.size(); ++corner)
    twice += std::abs(normal_of({polygon.corners[0], polygon.corners[corner - 1], polygon.corners[corner]})[1]);
  return twice / 2;
}

}  // namespace

NamedPlaces::NamedPlaces(const Setup& setup, const MeshContent& content, const Mesh& mesh) : content_(content) {
  level_ = {sizeof(level_), 0, 1, {}, {}, nullptr, nullptr, 0, 0};
  if (!mesh.was_read()) return;
  std::vector<Box> boxes;
  for (const NamedBox& place : content.places) {
    add_place(setup, place, mesh);
    boxes.push_back(place.box);
  }
  tree_ = BoxTree(boxes);
  for (const Value route : content.routes) {
    std::vector<Vec3>& stops = stops_.emplace_back();
    for (const Value stop : route) {
      const Vec3 given = position_given(setup, stop);
      const auto ground = mesh.ground_at(given);
      if (!ground && !content.streamed) setup.error(stop.place(), "this stop is not on the ground");
      stops.push_back(swap_axes(content.axes, ground.value_or(given)));
    }
    if (stops.empty()) setup.error(route.place(), "a route needs at least one stop");
    routes_.push_back({route.raw()->key, reinterpret_cast<const float*>(stops.data()), stops.size()});
  }
  const Box bounds = mesh.own_tiles().empty() ? Box{} : mesh.own_bounds();
  std::ranges::copy(swap_axes(content.axes, bounds.low), level_.low);
  std::ranges::copy(swap_axes(content.axes, bounds.high), level_.high);
  level_.places = places_.data();
  level_.routes = routes_.data();
  level_.place_count = static_cast<std::uint32_t>(places_.size());
  level_.route_count = static_cast<std::uint32_t>(routes_.size());
}

Vec3 NamedPlaces::position_given(const Context& context, Value given) const {
  if (!given.is_text()) return content_.position(given);
  const auto found = by_name_.find(given.text());
  if (found != by_name_.end()) return swap_axes(content_.axes, std::to_array(places_[found->second].centre));
  context.unknown(given.place(), "place", given.text(), places_, &tumult_named_place::name);
  throw Error(given.place(), join("the mesh has no place called ", backquoted(given.text())));
}

void NamedPlaces::add_place(const Setup& setup, const NamedBox& place, const Mesh& mesh) {
  const std::string_view name = place.given.key();
  if (!by_name_.emplace(name, places_.size()).second)
    setup.error(place.given.key_place(), join("another area, point or door is called ", backquoted(name)));
  std::vector<StandingPoint> found = sample(place, mesh);
  if (!content_.streamed) drop_strays(found, mesh);
  std::vector<Vec3>& points = points_.emplace_back();
  for (const StandingPoint& point : found) points.push_back(point.at);
  const auto is_under_its_top = [&](const Vec3& lower, const Vec3& upper) {
    return lower[0] == upper[0] && lower[2] == upper[2] && upper[1] > place.box.high[1] - 2 * height_error;
  };
  if (std::ranges::adjacent_find(points, is_under_its_top) != points.end()) {
    setup.warn(
        place.given.key_place(),
        join(backquoted(name),
             " ends at the floor of the storey above, and so holds that too: make it lower, or higher if it should"));
  }
  if (points.empty()) {
    if (!content_.streamed)
      setup.error(place.given.key_place(), join(backquoted(name), " has no ground that can be walked on"));
    points.push_back(middle_of(place.box));
  }
  const Vec3 centre =
      std::ranges::min(points, {}, [&](const Vec3& point) { return distance_squared(point, middle_of(place.box)); });
  for (Vec3& point : points) point = swap_axes(content_.axes, point);
  tumult_named_place& named = places_.emplace_back(
      tumult_named_place{name.data(), place.kind, static_cast<std::uint32_t>(points.size()), {}, {}, {}});
  std::ranges::copy(swap_axes(content_.axes, centre), named.centre);
  std::ranges::copy(swap_axes(content_.axes, place.box.low), named.low);
  std::ranges::copy(swap_axes(content_.axes, place.box.high), named.high);
}

// An area has a point in the middle of each square metre, on each storey that it holds. A point, a door or a tiny area
// has one: the nearest to its middle.
std::vector<NamedPlaces::StandingPoint> NamedPlaces::sample(const NamedBox& place, const Mesh& mesh) {
  std::vector<StandingPoint> points;
  std::vector<StandingPoint> nearest;
  mesh.each_over(place.box, [&](const Mesh::Polygon& polygon) {
    if (polygon.is_disabled) return;
    if (const Vec3 point = mesh.nearest_on(polygon, middle_of(place.box)); holds(place.box, point))
      nearest.push_back({point, polygon.reference});
    if (place.kind != TUMULT_PLACE_AREA) return;
    const Box& box = polygon.box;
    const auto first = [&](std::size_t axis) {
      return static_cast<int>(std::ceil(std::max(box.low[axis], place.box.low[axis]) - 0.5F));
    };
    const auto last = [&](std::size_t axis) {
      return static_cast<int>(std::floor(std::min(box.high[axis], place.box.high[axis]) - 0.5F));
    };
    sampled_ += (last(0) - first(0) + 1.0) * (last(2) - first(2) + 1.0) + 1;
    if (sampled_ > most_samples)
      throw Error(place.given.key_place(), "the mesh's areas are too large, or overlap too much");
    for (int z = first(2); z <= last(2); ++z) {
      for (int x = first(0); x <= last(0); ++x) {
        const Vec3 lattice{static_cast<float>(x) + 0.5F, box.low[1], static_cast<float>(z) + 0.5F};
        const Vec3 point = mesh.nearest_on(polygon, lattice);
        if (point[0] == lattice[0] && point[2] == lattice[2] && holds(place.box, point))
          points.push_back({point, polygon.reference});
      }
    }
  });
  // Two polygons both hold a point on the edge between them.
  std::ranges::sort(points, {},
                    [](const StandingPoint& point) { return std::tuple(point.at[2], point.at[0], point.at[1]); });
  const auto are_one = [](const StandingPoint& a, const StandingPoint& b) { return distance(a.at, b.at) < 0.2F; };
  points.erase(std::unique(points.begin(), points.end(), are_one), points.end());
  if (!points.empty() || nearest.empty()) return points;
  return {std::ranges::min(nearest, {}, [&](const StandingPoint& point) {
    return std::pair(distance_squared(point.at, middle_of(place.box)), point.at);
  })};
}

void NamedPlaces::drop_strays(std::vector<StandingPoint>& points, const Mesh& mesh) {
  const Islands& islands = mesh.islands();
  std::map<std::uint32_t, std::size_t> counts;
  for (const StandingPoint& point : points) ++counts[islands.island_of(point.polygon)];
  if (counts.size() < 2) return;
  if (island_areas_.empty()) {
    // Whole square centimetres add up to the same in any order.
    mesh.each_over(everywhere, [&](const Mesh::Polygon& polygon) {
      island_areas_[islands.island_of(polygon.reference)] += std::floor(1e4 * area_of(polygon));
    });
  }
  const dtPolyRef main = std::ranges::max(points, {}, [&](const StandingPoint& point) {
                           return counts[islands.island_of(point.polygon)];
                         }).polygon;
  Islands::Scratch scratch;
  std::erase_if(points, [&](const StandingPoint& point) {
    return much_larger * island_areas_[islands.island_of(point.polygon)] < island_areas_[islands.island_of(main)] &&
           !islands.connected(main, point.polygon, scratch);
  });
}

}  // namespace tumult::navmesh
