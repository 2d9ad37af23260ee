// Cuts streets into stretches where they meet, and finds ways along them.
#include "streets.hpp"

#include <map>

namespace tumult::schedule {
namespace {

constexpr std::size_t most_street_lines = 2000;
constexpr std::size_t most_corners = 4000;
/// Lines that pass this near each other, in metres, meet.
constexpr float meeting_gap = 0.05F;

/// Streets are worked out with z up. This turns a position of the world into one of those, and back.
Vec3 swap_up(const Axes& axes, const Vec3& point) { return Axes().position(axes.ground(point), axes.height(point)); }

struct StreetLine {
  Vec3 from, to;
  Place typed_at;
  std::vector<std::pair<float, Vec3>> cuts{};  ///< By the share of its length.

  /// The share of its length at which it comes nearest to a point.
  float nearest(const Vec3& point) const {
    const float x = to[0] - from[0];
    const float y = to[1] - from[1];
    const float squared = x * x + y * y;
    return squared > 0 ? std::clamp(((point[0] - from[0]) * x + (point[1] - from[1]) * y) / squared, 0.0F, 1.0F) : 0;
  }
  bool touches(const Vec3& point) const {
    return ground_distance({}, part_way(from, to, nearest(point)), point) <= meeting_gap;
  }
  void cut(const Vec3& point) { cuts.emplace_back(nearest(point), point); }
};

void cut_where_they_meet(StreetLine& a, StreetLine& b) {
  bool met = false;
  for (const auto& [line, end] : {std::pair(&a, b.from), {&a, b.to}, {&b, a.from}, {&b, a.to}}) {
    if (!line->touches(end)) continue;
    line->cut(end);
    met = true;
  }
  const auto side = [&](const Vec3& point) {
    return (b.to[0] - b.from[0]) * (point[1] - b.from[1]) - (b.to[1] - b.from[1]) * (point[0] - b.from[0]);
  };
  if (met || (side(a.from) < 0) == (side(a.to) < 0)) return;
  const Vec3 crossing = part_way(a.from, a.to, side(a.from) / (side(a.from) - side(a.to)));
  if (!b.touches(crossing)) return;
  a.cut(crossing);
  b.cut(crossing);
}

/// The first thing other than open ground that a line runs through; empty if there is none.
std::string obstacle_on(const StreetLine& line, const Scenes& scenes) {
  if (!scenes.navigation()) return {};
  const auto steps =
      1 + static_cast<std::uint32_t>(2 * ground_distance({}, line.from, line.to) / scenes.navigation().level().spacing);
  for (std::uint32_t step = 0; step <= steps; ++step) {
    const Vec3 point = swap_up(scenes.overworld().axes,
                               part_way(line.from, line.to, static_cast<float>(step) / static_cast<float>(steps)));
    if (scenes.blocked(point)) return "a wall";
    if (const Scene& scene = scenes[scenes.at(point)]; scene.kind != Scene::square)
      return join("the area of ", scene.name);
  }
  return {};
}

std::vector<StreetLine> read_lines(ContentReader& reader, const Scenes& scenes) {
  std::vector<StreetLine> lines;
  for (const Value street : scenes.overworld().streets) {
    if (street.size() < 2) reader.error(street.place(), "a street is a list of two or more points");
    std::optional<Vec3> last;
    for (const Value typed : street) {
      const Vec3 given = scenes.read_standing_place(reader, typed).point;
      const Vec3 point = swap_up(scenes.overworld().axes, given);
      if (!scenes.overworld().holds(given)) reader.error(typed.place(), "this point is off the overworld");
      if (last) lines.push_back({*last, point, typed.place(), {{0.0F, *last}, {1.0F, point}}});
      last = point;
    }
  }
  return lines;
}

std::uint32_t centimetres(const Vec3& a, const Vec3& b) {
  return static_cast<std::uint32_t>(std::llround(ground_distance({}, a, b) * 100));
}

}  // namespace

void Streets::read(ContentReader& reader, const Scenes& scenes) {
  const Place typed_at = scenes.overworld().streets.place();
  axes_ = scenes.overworld().axes;
  std::vector<StreetLine> lines = read_lines(reader, scenes);
  if (lines.size() > most_street_lines) reader.error(typed_at, "streets are at most 2,000 straight lines in all");
  if (reader.failed()) return;

  std::map<Vec2, RoadGraph::Node> known;
  const auto corner_at = [&](const Vec3& point) {
    const auto [found, added] = known.emplace(Vec2{point[0], point[1]}, static_cast<RoadGraph::Node>(corners_.size()));
    if (added) {
      graph_.add_node();
      corners_.push_back(point);
    }
    return found->second;
  };
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    for (auto other = line + 1; other != lines.end(); ++other) cut_where_they_meet(*line, *other);
    std::sort(line->cuts.begin(), line->cuts.end());
    RoadGraph::Node last = corner_at(line->cuts.front().second);
    for (const auto& cut : line->cuts) {
      const RoadGraph::Node next = corner_at(cut.second);
      if (next == last) continue;
      graph_.add_edge(last, next, centimetres(corners_[last], corners_[next]));
      stretches_.push_back({last, next});
      last = next;
    }
    if (corners_.size() > most_corners)
      return reader.error(typed_at, "streets have at most 4,000 corners and junctions");
    if (const std::string obstacle = obstacle_on(*line, scenes); !obstacle.empty()) {
      reader.context().warn(line->typed_at, join("the street runs through ", obstacle, " on its way to this point"));
    }
  }
  for (const StreetLine& line : lines) {
    if (graph_.toward(0)[corner_at(line.from)].left != RoadGraph::unreachable) continue;
    return reader.context().warn(line.typed_at,
                                 "this street is not joined to the first, so trips between them are straight");
  }
}

Streets::StreetEntry Streets::entry_at(const Vec3& position) const {
  const Vec3 point = swap_up(axes_, position);
  StreetEntry best;
  float least = std::numeric_limits<float>::infinity();
  for (std::uint32_t index = 0; index < stretches_.size(); ++index) {
    const StreetLine line{corners_[stretches_[index][0]], corners_[stretches_[index][1]], {}};
    const Vec3 foot = part_way(line.from, line.to, line.nearest(point));
    const float metres = ground_distance({}, foot, point);
    if (metres < least) {
      least = metres;
      best = {index, foot};
    }
  }
  return best;
}

void Streets::trace(const StreetEntry& from, const StreetEntry& to, std::vector<Vec3>& points) const {
  if (from.stretch == no_index || to.stretch == no_index) return;
  if (from.stretch == to.stretch) {
    points.insert(points.end(), {swap_up(axes_, from.point), swap_up(axes_, to.point)});
    return;
  }
  std::uint64_t least = RoadGraph::unreachable;
  Stretch ends{};
  for (const RoadGraph::Node first : stretches_[from.stretch]) {
    for (const RoadGraph::Node last : stretches_[to.stretch]) {
      const std::uint64_t length = std::uint64_t{graph_.toward(last)[first].left} +
                                   centimetres(from.point, corners_[first]) + centimetres(corners_[last], to.point);
      if (length < least) {
        least = length;
        ends = {first, last};
      }
    }
  }
  if (least == RoadGraph::unreachable) return;
  const std::vector<RoadGraph::NextHop>& steps = graph_.toward(ends[1]);
  points.push_back(swap_up(axes_, from.point));
  for (RoadGraph::Node node = ends[0]; node != ends[1]; node = graph_.across(steps[node].edge, node)) {
    points.push_back(swap_up(axes_, corners_[node]));
  }
  points.insert(points.end(), {swap_up(axes_, corners_[ends[1]]), swap_up(axes_, to.point)});
}

}  // namespace tumult::schedule
