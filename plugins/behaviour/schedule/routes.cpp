// Reads roads, and cuts a trip into legs.
#include "routes.hpp"

namespace tumult::schedule {
namespace {

constexpr std::size_t most_roads = 2000;

}  // namespace

TripRoutes::TripRoutes(Setup& setup, Scenes& scenes) : scenes_(scenes) {
  typed_roads_ = setup.setting(
      {"roads",
       "list of object",
       "Ways between scenes that take a set time. Trips take the quickest chain of them.",
       "[]",
       {{"between", "list of text", "Its two ends. Numbered scenes get one road each."},
        {"takes", "calendar duration 1..2592000", "Calendar time from end to end."},
        {"via", "text", "The scene that its travellers are in; by default one named 'A-B road'.", optional}}});
}

void TripRoutes::connect(ContentReader& reader, double rate) {
  const Overworld& world = scenes_.overworld();
  seconds_per_metre_ = rate / world.speed;
  if (seconds_per_metre_ * world.side * (world.across + world.down) > 366 * calendar::day) {
    reader.error(world.typed_at, "crossing the overworld would take over a year of the calendar; raise its `speed`");
  }
  for (const Value typed : typed_roads_) read_road(reader, typed);
  streets_.read(reader, scenes_);
  if (!any()) return;
  node_of_scene_.assign(scenes_.size(), no_index);
  add_forks();
  for (const auto& [scene, nodes] : middles_) node_of_scene_[scene] = nodes.front();
  for (const auto& [scene, node] : ends_) node_of_scene_[scene] = node;
  street_entries_.resize(scenes_.size());
  find_gates();
}

void TripRoutes::read_road(ContentReader& reader, Value typed) {
  const Value between = typed["between"];
  if (between.size() != 2 || between.at(0).text() == between.at(1).text()) {
    return reader.error(typed.place(), "a road is `between` two different scenes");
  }
  const SceneRange starts = scenes_.expect_range(reader, between.at(0));
  const SceneRange ends = scenes_.expect_range(reader, between.at(1));
  if (road_of_edge_.size() / 2 + std::size_t{starts.count} * ends.count > most_roads) {
    return reader.error(typed.place(), "there are over 2,000 roads; give scenes doors on an `overworld` instead");
  }
  const std::string name =
      typed["via"] ? std::string(typed["via"].text()) : join(between.at(0).text(), "-", between.at(1).text(), " road");
  const SceneIndex road = scenes_.find_or_add_road(reader, name, typed.place());
  const auto seconds = static_cast<std::uint32_t>(std::llround(typed["takes"].number()));
  for (SceneIndex start = starts.first; start - starts.first < starts.count; ++start) {
    for (SceneIndex end = ends.first; end - ends.first < ends.count; ++end) {
      const RoadGraph::Node first = node_for(start);
      const RoadGraph::Node last = node_for(end);
      const RoadGraph::Node middle = roads_.add_node();
      const std::optional<Vec3>& a = scenes_[start].door;
      const std::optional<Vec3>& b = scenes_[end].door;
      point_of_node_.push_back(a && b ? std::optional(part_way(*a, *b, 0.5F)) : std::nullopt);
      middles_[road].push_back(middle);
      roads_.add_edge(first, middle, seconds / 2);
      roads_.add_edge(middle, last, seconds - seconds / 2);
      road_of_edge_.insert(road_of_edge_.end(), 2, road);
    }
  }
}

RoadGraph::Node TripRoutes::node_for(SceneIndex scene) {
  if (!ends_.contains(scene)) {
    ends_[scene] = roads_.add_node();
    point_of_node_.push_back(scenes_[scene].door);
  }
  return ends_[scene];
}

// A road that ends at another's `via` meets it half way.
void TripRoutes::add_forks() {
  for (const auto& [scene, middles] : middles_) {
    const auto end = ends_.find(scene);
    if (end == ends_.end()) continue;
    for (const RoadGraph::Node middle : middles) {
      if (roads_.are_neighbours(middle, end->second)) continue;  // It goes via one of its own ends.
      roads_.add_edge(end->second, middle, 0);
      road_of_edge_.push_back(scene);
    }
  }
}

std::span<const RoadGraph::Node> TripRoutes::nodes_of(SceneIndex scene) const {
  const RoadGraph::Node& first = node_of_scene_[scene];
  if (first == no_index) return {};
  const auto middles = middles_.find(scene);
  if (middles != middles_.end() && middles->second.front() == first) return middles->second;
  return {&first, 1};
}

void TripRoutes::find_gates() {
  gate_of_scene_.assign(scenes_.size(), no_index);
  std::vector<RoadGraph::Node> gates;
  std::vector<SceneIndex> scene_of_gate(point_of_node_.size(), no_index);
  for (SceneIndex scene = 0; scene < scenes_.size(); ++scene) {
    if (!scenes_.on_overworld(scene)) continue;
    gate_of_scene_[scene] = scene;
    for (const RoadGraph::Node node : nodes_of(scene)) {
      gates.push_back(node);
      scene_of_gate[node] = scene;
    }
  }
  const std::vector<RoadGraph::NextHop> steps = roads_.search(gates);
  for (SceneIndex scene = 0; scene < scenes_.size(); ++scene) {
    if (node_of_scene_[scene] == no_index) continue;
    RoadGraph::Node node = RoadGraph::nearest(nodes_of(scene), steps);
    while (steps[node].edge != no_index) node = roads_.across(steps[node].edge, node);
    gate_of_scene_[scene] = scene_of_gate[node];
  }
}

Moment TripRoutes::find(SceneIndex from, SceneIndex to, const std::optional<Vec3>& origin,
                        std::vector<TripLeg>& legs) const {
  legs.clear();
  if (!any() || scenes_.loads_with(from) == to || scenes_.loads_with(to) == from || from == to) return 0;
  const std::optional<Vec3> start = scenes_[from].kind == Scene::square ? origin : std::nullopt;
  const bool backwards = from > to && !start;
  if (backwards) std::swap(from, to);
  if (!by_road(from, to, legs) && gate_of_scene_[from] != no_index && gate_of_scene_[to] != no_index) {
    by_road(from, gate_of_scene_[from], legs);
    by_street(gate_of_scene_[from], gate_of_scene_[to], start, legs);
    by_road(gate_of_scene_[to], to, legs);
  }
  if (backwards) std::reverse(legs.begin(), legs.end());
  Moment seconds = 0;
  for (TripLeg& leg : legs) {
    if (backwards) std::swap(leg.from, leg.to);
    seconds += leg.seconds;
  }
  return seconds;
}

bool TripRoutes::by_road(SceneIndex from, SceneIndex to, std::vector<TripLeg>& legs) const {
  if (node_of_scene_[from] == no_index || node_of_scene_[to] == no_index) return false;
  const std::vector<RoadGraph::NextHop>& steps = roads_.toward(nodes_of(to));
  RoadGraph::Node node = RoadGraph::nearest(nodes_of(from), steps);
  if (steps[node].left == RoadGraph::unreachable) return false;
  while (steps[node].edge != no_index) {
    const std::uint32_t edge = steps[node].edge;
    const SceneIndex road = road_of_edge_[edge];
    // On a map, only a road with ground of its own is somewhere that can be walked.
    if (legs.empty() || legs.back().scene != road) {
      const bool placed = point_of_node_[node] && (!scenes_.navigation() || scenes_.has_ground(road));
      legs.push_back({road, 0, placed, point_of_node_[node].value_or(Vec3{})});
    }
    node = roads_.across(edge, node);
    legs.back().seconds += roads_.length(edge);
    legs.back().placed = legs.back().placed && point_of_node_[node];
    legs.back().to = point_of_node_[node].value_or(Vec3{});
  }
  return true;
}

const Streets::StreetEntry& TripRoutes::entry_of(SceneIndex scene) const {
  if (street_entries_[scene].stretch == no_index) street_entries_[scene] = streets_.entry_at(*scenes_[scene].door);
  return street_entries_[scene];
}

void TripRoutes::by_street(SceneIndex from, SceneIndex to, const std::optional<Vec3>& origin,
                           std::vector<TripLeg>& legs) const {
  points_.assign(1, origin.value_or(*scenes_[from].door));
  streets_.trace(origin ? streets_.entry_at(*origin) : entry_of(from), entry_of(to), points_);
  points_.push_back(*scenes_[to].door);
  double seconds = 0;
  for (std::size_t index = 1; index < points_.size(); ++index) {
    cross_squares(points_[index - 1], points_[index], seconds, legs);
  }
}

/// `seconds` runs on through a trip, so that rounding each leg to whole seconds loses nothing.
void TripRoutes::cross_squares(const Vec3& from, const Vec3& to, double& seconds, std::vector<TripLeg>& legs) const {
  const Overworld& world = scenes_.overworld();
  const double whole = ground_distance(world.axes, from, to) * seconds_per_metre_;
  const Vec2 start = world.axes.ground(from);
  const Vec2 end = world.axes.ground(to);
  std::array<std::uint32_t, 2> square{world.column_at(start[0]), world.row_at(start[1])};
  const std::array<std::uint32_t, 2> last{world.column_at(end[0]), world.row_at(end[1])};
  const auto share_at_edge = [&](std::size_t axis) {
    if (square[axis] == last[axis]) return 2.0F;
    const auto edge = static_cast<float>(square[axis] + (last[axis] > square[axis] ? 1 : 0)) * world.side;
    return std::clamp((edge - start[axis]) / (end[axis] - start[axis]), 0.0F, 1.0F);
  };
  for (float done = 0;;) {
    const std::array<float, 2> shares{share_at_edge(0), share_at_edge(1)};
    const std::size_t axis = shares[0] <= shares[1] ? 0 : 1;
    const float share = std::clamp(shares[axis], done, 1.0F);
    const auto before = static_cast<Moment>(std::floor(seconds + 0.5));
    seconds += whole * (share - done);
    const Moment taken = static_cast<Moment>(std::floor(seconds + 0.5)) - before;
    if (taken > 0) {
      legs.push_back(
          {square[1] * world.across + square[0], taken, true, part_way(from, to, done), part_way(from, to, share)});
    }
    if (square == last) return;
    square[axis] = last[axis] > square[axis] ? square[axis] + 1 : square[axis] - 1;
    done = share;
  }
}

}  // namespace tumult::schedule
