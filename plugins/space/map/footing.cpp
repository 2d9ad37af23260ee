// Where on the grid a body can stand and step.
#include "footing.hpp"

namespace tumult::map {
namespace {

/// A wider body counts as this wide, in cells, so that it fits wherever a path goes.
constexpr float widest_radius = 0.45F;

/// Moves a point, in cells, to at least `radius` from a blocked cell beside its own.
void push_out(Vec2& point, Cell blocked, float radius) {
  const auto left = static_cast<float>(blocked.x);
  const auto top = static_cast<float>(blocked.y);
  const Vec2 touch{std::clamp(point[0], left, left + 1), std::clamp(point[1], top, top + 1)};
  Vec2 away{point[0] - touch[0], point[1] - touch[1]};
  float length = std::sqrt(away[0] * away[0] + away[1] * away[1]);
  if (length >= radius) return;
  if (length == 0) {  // It is on the very edge, which can only be its own cell's left or top.
    away = {point[0] == left + 1 ? 1.0F : 0.0F, point[1] == top + 1 ? 1.0F : 0.0F};
    length = 1;
  }
  point = {touch[0] + away[0] / length * radius, touch[1] + away[1] / length * radius};
}

/// A quick test that suffices for most steps: the box round one touches at most four cells, and they are all floor.
bool is_in_the_open(const MapState& state, const Vec3& from, const Vec3& to, float clearance) {
  const Grid& grid = state.grid;
  const Vec2 one = grid.in_cells(from);
  const Vec2 other = grid.in_cells(to);
  const float margin = clearance + 0.01F;
  const Vec2 low{std::min(one[0], other[0]) - margin, std::min(one[1], other[1]) - margin};
  const Vec2 high{std::max(one[0], other[0]) + margin, std::max(one[1], other[1]) + margin};
  const bool is_small = margin > 0 && std::abs(one[0] - other[0]) + std::abs(one[1] - other[1]) + 2 * margin < 1;
  if (!is_small || low[0] < 0 || low[1] < 0 || high[0] >= static_cast<float>(grid.width) ||
      high[1] >= static_cast<float>(grid.height))
    return false;
  const auto at = [&](float x, float y) { return state.floor.has({static_cast<int>(x), static_cast<int>(y)}); };
  return at(low[0], low[1]) && at(high[0], low[1]) && at(low[0], high[1]) && at(high[0], high[1]);
}

}  // namespace

// Looks at ever larger squares round the nearest cell of the grid, until none further out can be nearer.
std::optional<Vec3> nearest_footing(const Call& call, MapState& state, const Vec3& position, float reach,
                                    const Vec3* from) {
  const Grid& grid = state.grid;
  const auto connected = state.pathfinder.connections(call);
  const auto suits = [&](Cell cell) {
    return from != nullptr ? connected(grid.cell_of(*from), cell) : state.is_walkable(cell);
  };
  if (suits(grid.cell_of(position))) return position;
  const Vec2 at = grid.in_cells(position);
  if (!std::isfinite(at[0] + at[1])) return std::nullopt;
  const Cell centre{static_cast<int>(std::clamp(at[0], 0.0F, static_cast<float>(grid.width - 1))),
                    static_cast<int>(std::clamp(at[1], 0.0F, static_cast<float>(grid.height - 1)))};
  const float most = reach / grid.metres + 0.5F;
  std::optional<Vec3> best;
  std::pair best_rank(std::numeric_limits<float>::infinity(), 0.0F);
  const auto consider = [&](Cell cell) {
    const Vec2 offset{static_cast<float>(cell.x) + 0.5F - at[0], static_cast<float>(cell.y) + 0.5F - at[1]};
    if (std::max(std::abs(offset[0]), std::abs(offset[1])) > most || !suits(cell)) return;
    const Vec3 middle = grid.middle(cell, grid.axes.height(position));
    const std::pair rank(offset[0] * offset[0] + offset[1] * offset[1],
                         from != nullptr ? distance_squared(middle, *from) : 0);
    if (rank >= best_rank) return;
    best_rank = rank;
    best = middle;
  };
  consider(centre);
  for (int ring = 1; ring < std::max(grid.width, grid.height); ++ring) {
    const float nearest = static_cast<float>(ring) - 0.5F;
    if (nearest > most || nearest * nearest > best_rank.first) break;
    for (int along = -ring; along < ring; ++along) {
      for (const Cell offset : {Cell{along, -ring}, Cell{ring, along}, Cell{-along, ring}, Cell{-ring, -along}}) {
        consider(centre + offset);
      }
    }
  }
  return best;
}

bool is_straight(const MapState& state, const Vec3& from, const Vec3& to, float radius) {
  const Grid& grid = state.grid;
  const std::array ends{grid.cell_of(from), grid.cell_of(to)};
  if (grid.is_solid(ends[0]) || !state.is_walkable(ends[1])) return false;
  const std::uint8_t dearest = std::max(grid.cost(ends[0]), grid.cost(ends[1]));
  return grid.sweep(from, to, std::min(radius, widest_radius * grid.metres), [&](Cell cell) {
    if (!grid.is_door(cell)) return grid.is_floor(cell) && grid.cost(cell) <= dearest;
    return std::ranges::any_of(
        ends, [&](Cell end) { return grid.is_door(end) && state.doors.number_at(end) == state.doors.number_at(cell); });
  });
}

// Goes in steps too short to cross a cell, along one axis at a time, so that it slips through no diagonal join.
Vec3 slide(const MapState& state, const Vec3& from, const Vec3& to, float radius) {
  const Grid& grid = state.grid;
  const float clearance = std::min(radius / grid.metres, widest_radius);
  if (is_in_the_open(state, from, to, clearance)) return to;
  const Cell start = grid.cell_of(from);
  if (grid.is_solid(start)) return from;
  const auto is_free = [&](Cell cell) { return state.is_walkable(cell) || cell == start; };
  if (grid.sweep(from, to, clearance * grid.metres, is_free)) return to;

  const auto cell_of = [](const Vec2& point) {
    return Cell{static_cast<int>(std::floor(point[0])), static_cast<int>(std::floor(point[1]))};
  };
  Vec2 point = grid.in_cells(from);
  const Vec2 whole{grid.in_cells(to)[0] - point[0], grid.in_cells(to)[1] - point[1]};
  const float longest = std::abs(whole[0]) + std::abs(whole[1]);
  if (!(longest < most_side)) return from;
  const int steps = 1 + static_cast<int>(longest / widest_radius);
  for (int step = 0; step < steps; ++step) {
    for (const std::size_t axis : {0, 1}) {
      Vec2 moved = point;
      moved[axis] += whole[axis] / static_cast<float>(steps);
      if (is_free(cell_of(moved))) point = moved;
    }
    const Cell cell = cell_of(point);
    for (const auto& steps_out : {straight_steps, diagonal_steps}) {
      for (const Cell out : steps_out) {
        if (!is_free(cell + out)) push_out(point, cell + out, clearance);
      }
    }
  }
  const Vec3 end = grid.axes.position({point[0] * grid.metres, point[1] * grid.metres}, grid.axes.height(from));
  return is_free(grid.cell_of(end)) ? end : from;
}

}  // namespace tumult::map
