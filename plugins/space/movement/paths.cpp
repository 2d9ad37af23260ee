// Plans walkers' paths, and keeps them true when the ground changes.
#include "paths.hpp"

#include <limits>
#include <set>

#include "goals.hpp"

namespace tumult::movement {
namespace {

// These two are in the level's spacings.
constexpr float furthest_short_of_a_wall = 3;  ///< How far from a destination that cannot be stood on a walk may end.
constexpr float door_opens_within = 2;

// A game that ticks with its frames would feel a crowd's paths all at once. Its default lets them take a second.
std::size_t read_budget(const Setup& setup) {
  constexpr double short_tick = 0.05;
  const Value given =
      setup.setting({"path_budget", "integer 0..1024",
                     "The most paths to find in a tick for each 1,024 agents; 0 is no limit. By default, "
                     "1,024 a second if a tick is at most 50ms, and otherwise no limit",
                     optional});
  if (given) return static_cast<std::size_t>(given.integer());
  return setup.dt() <= short_tick ? static_cast<std::size_t>(std::ceil(chunk_rows * setup.dt())) : 0;
}

}  // namespace

Paths::Paths(const Setup& setup, const Walks& walks)
    : walks_(walks),
      setup_(setup),
      close_after_(setup.seconds("doors_close_after", 2, "How soon a door that a walker opened closes; 0s is never")),
      budget_(read_budget(setup)),
      scratch_(setup) {
  setup.inherit(walks.scope());
  setup.reads_own(agents_.alive, agents_.awake, agents_.name);
  setup.writes(position, facing);
}

void Paths::link(const Setup& setup) {
  level = Navigation(setup);
  covered_ = CoveredCells::find(setup);
  if (level.has_doors()) doorways_.emplace(setup, setup.to_ticks(close_after_));
}

void Paths::start(const Call& call) const {
  *planned_on_ = level.revision();
  // It must not follow a patch, as `restore` finds by it that the ground has changed.
  call.mark_random(planned_on_.raw(), 0, 1);
}

void Paths::restore(const Call& call) const {
  for (std::uint8_t& state : walks_.state.all()) state = std::min(state, unplanned);
  if (former_turns_->readable != nullptr) std::ranges::fill(trust_.all(), unknown);
  if (call.load().patched == 0) return;
  const bool same_ground = std::exchange(*planned_on_, level.revision()) == level.revision();
  for (Row row = 0; row < agents_.table.rows(); ++row) {
    if (!same_ground) find_footing(call, row, {});
    if (walks_.state[row] != TUMULT_WALK_UNDER_WAY) continue;
    if (!same_ground) walks_.state[row] = unplanned;
    // The door may have another row now.
    if (door[row] != 0 && trust_[row] != unknown)
      door[row] = level.door_at(waypoint(row, turn_[row] % page_waypoints)) + 1;
  }
  follow_goals(call, level, walks_);
}

void Paths::follow_ground(const Call& call) {
  sorted_covered_.clear();
  if (covered_) sorted_covered_.assign(covered_.all().begin(), covered_.all().end());
  if (std::exchange(*planned_on_, level.revision()) == level.revision() && sorted_covered_.empty()) return;
  std::ranges::sort(sorted_covered_);
  for (Row row = 0; row < agents_.table.rows(); ++row) {
    if (is_covered(position[row])) find_footing(call, row, way_out(call, position[row]));
    if (walks_.state[row] != TUMULT_WALK_UNDER_WAY) continue;
    trust_[row] = std::max<std::uint8_t>(trust_[row], to_be_checked);
    if (!is_on_link(row) && !level.straight(call, position[row], leg_end[row])) walks_.state[row] = unplanned;
  }
}

// Only on a grid can a wall be built over someone. A game's own grid does not say which cells have changed.
bool Paths::is_covered(const Vec3& at) const {
  const tumult_level& grid = level.level();
  const Vec2 ground = axes.ground(at);
  const Box bounds{std::to_array(grid.low), std::to_array(grid.high)};
  if (grid.flat == 0 || !(bounds.distance_to(axes.position(ground)) == 0)) return false;
  const auto along = [&](float metres) { return static_cast<std::uint16_t>(metres / grid.spacing); };
  return !covered_ ||
         std::ranges::binary_search(sorted_covered_, CoveredCells::Cell{along(ground[0]), along(ground[1])});
}

// The way out crosses only what has just been built, and no wall that was there before.
std::optional<Vec3> Paths::way_out(const Call& call, const Vec3& from) const {
  const float spacing = level.level().spacing;
  std::vector<Vec2> reached{axes.ground(from)};
  std::set<std::array<int, 2>> seen{{0, 0}};
  for (std::size_t next = 0; covered_ && next < reached.size() && is_covered(axes.position(reached[next])); ++next) {
    for (const Vec2 step : {Vec2{-1, 0}, Vec2{1, 0}, Vec2{0, -1}, Vec2{0, 1}}) {
      const Vec2 to{reached[next][0] + step[0] * spacing, reached[next][1] + step[1] * spacing};
      const auto cells = [&](std::size_t axis) {
        return static_cast<int>(std::lround((to[axis] - reached[0][axis]) / spacing));
      };
      if (!seen.insert({cells(0), cells(1)}).second) continue;
      if (level.walkable(call, axes.position(to))) return axes.position(to);
      if (is_covered(axes.position(to))) reached.push_back(to);
    }
  }
  return {};
}

void Paths::find_footing(const Call& call, Row row, const std::optional<Vec3>& side) const {
  // A tower stands on the cell that it blocks. Someone who is only held up on a walk must be able to go on with it.
  const bool is_fixed = !(walks_.speed[row] > 0) && walks_.progress(row, walks_.ticket[row]) != Progress::under_way;
  if (is_fixed || !agents_.alive[row] || is_in_the_air(row) || !level.is_solid(position[row])) return;
  if (const auto footing =
          level.nearest(call, position[row], std::numeric_limits<float>::max(), side ? &*side : nullptr)) {
    left_at[row] = leg_end[row] = position[row] = *footing;
    if (walks_.state[row] == TUMULT_WALK_UNDER_WAY) walks_.state[row] = unplanned;
  }
}

void Paths::find_paths(const Call& call, std::span<const Row> rows) {
  Scratch& scratch = scratch_[call];
  scratch.rows.assign(rows.begin(), rows.end());
  long_paths.forget_fresh(call);
  if (budget_ > 0 && level) keep_to_the_budget(scratch.rows);
  ask(call, scratch);
  // A destination in a wall or a locked door means the nearest footing to it that the walker can get to.
  std::erase_if(scratch.rows, [&](Row row) {
    Vec3& to = walks_.destination[row];
    const float reach = furthest_short_of_a_wall * level.level().spacing;
    const auto beside = level.walkable(call, to) ? std::nullopt : level.nearest(call, to, reach, &position[row]);
    if (!beside) give_up(call, row);
    to = beside.value_or(to);
    return !beside;
  });
  ask(call, scratch);
  for (const Row row : scratch.rows) give_up(call, row);
}

// Those who have waited longest go first.
void Paths::keep_to_the_budget(std::vector<Row>& rows) const {
  if (rows.size() > budget_) {
    std::ranges::sort(rows, {}, [this](Row row) { return std::pair(-waited_[row], row); });
    for (const Row row : std::span(rows).subspan(budget_)) {
      walks_.state[row] = unplanned;
      ++waited_[row];
    }
    rows.resize(budget_);
  }
  for (const Row row : rows) waited_[row] = 0;
}

// Sets out those of `scratch.rows` that have a way, and leaves the others there.
void Paths::ask(const Call& call, Scratch& scratch) const {
  if (scratch.rows.empty()) return;
  scratch.from.clear();
  scratch.to.clear();
  for (const Row row : scratch.rows) {
    scratch.from.push_back(position[row]);
    scratch.to.push_back(walks_.destination[row]);
  }
  scratch.waypoints.assign(scratch.rows.size() * page_waypoints, {});
  scratch.paths.resize(scratch.rows.size());
  level.paths(call, scratch.from, scratch.to, page_waypoints, scratch.waypoints.data(), scratch.paths.data());

  std::size_t failed = 0;
  for (std::size_t index = 0; index < scratch.paths.size(); ++index) {
    const Row row = scratch.rows[index];
    const tumult_path& path = scratch.paths[index];
    if (!(path.length >= 0) || path.waypoints == 0) {
      scratch.rows[failed++] = row;
      continue;
    }
    walks_.state[row] = TUMULT_WALK_UNDER_WAY;
    walks_.stuck[row] = false;
    left_at[row] = position[row];
    trust_[row] = sound;
    long_paths.drop(row);
    const auto known = std::span(scratch.waypoints).subspan(index * page_waypoints, page_waypoints);
    begin_page(call, row,
               keep_whole_path(call, row, path, scratch.whole_path).value_or(WaypointPage::of(path, known, 0)));
  }
  scratch.rows.resize(failed);
}

// Asks again for a path of many pages, with room for all of them, and gives the first. For a path of two pages that
// would save no search.
std::optional<WaypointPage> Paths::keep_whole_path(const Call& call, Row row, tumult_path path,
                                                   std::vector<Vec3>& waypoints) const {
  if (path.waypoints <= 2 * page_waypoints) return std::nullopt;
  // A path says of only its first 64 legs whether they are links, and a flat level has none.
  const std::uint32_t most =
      std::min(path.waypoints / page_waypoints + 1, level.level().flat != 0 ? 256U : 4U) * page_waypoints;
  waypoints.assign(most, {});
  level.paths(call, {&position[row], 1}, {&walks_.destination[row], 1}, most, waypoints.data(), &path);
  if (!(path.length >= 0) || path.waypoints == 0) return std::nullopt;
  for (std::uint32_t first = page_waypoints; first < std::min(path.waypoints, most); first += page_waypoints) {
    long_paths.add(call, row, WaypointPage::of(path, waypoints, first));
  }
  return WaypointPage::of(path, waypoints, 0);
}

void Paths::begin_page(const Call& call, Row row, const WaypointPage& page) const {
  waypoints_[row] = page.positions;
  links_[row] = page.links;
  turn_[row] = 0;
  turn_count_[row] = page.count;
  begin_leg(call, row);
}

const Vec3* Paths::next_waypoint(Row row) const {
  const std::uint32_t next = turn_[row] + 1U;
  const bool is_known = next < std::min<std::uint32_t>(turn_count_[row], page_waypoints) && trust_[row] != unknown;
  return is_known && (links_[row] >> next & 1U) == 0 ? &waypoint(row, next) : nullptr;
}

bool Paths::begin_next_leg(const Call& call, Row row) const {
  if (trust_[row] == unknown) return false;
  if (turn_[row] + 1U >= page_waypoints) {
    // Once the ground has changed, this is the time to look for a better way.
    const auto page = trust_[row] == sound ? long_paths.take(call, row) : std::nullopt;
    if (page) begin_page(call, row, *page);
    return page.has_value();
  }
  const Vec3& next = waypoint(row, turn_[row] + 1U);
  if (trust_[row] == to_be_checked && (next_waypoint(row) == nullptr || !level.straight(call, position[row], next)))
    return false;
  ++turn_[row];
  begin_leg(call, row);
  return true;
}

void Paths::begin_leg(const Call& call, Row row) const {
  const Vec3 from = position[row];
  Vec3 to = waypoint(row, turn_[row]);
  door[row] = level.door_at(to) + 1;
  const Vec2 offset{axes.ground(to)[0] - axes.ground(from)[0], axes.ground(to)[1] - axes.ground(from)[1]};
  const float along = std::sqrt(offset[0] * offset[0] + offset[1] * offset[1]);
  if (along > 0) facing[row] = {offset[0] / along, offset[1] / along};
  if (const float within = walks_.within[row]; within > 0 && is_on_last_leg(row) && !is_on_link(row)) {
    const float whole = distance(from, to);
    to = whole > within ? part_way(from, to, 1 - within / whole) : from;
  }
  // A walker keeps to the ground, so it could never reach a point above or below it.
  if (level.level().flat == 0) to[axes.up] = level.nearest(call, to, level.level().spacing).value_or(to)[axes.up];
  leg_end[row] = to;
}

bool Paths::may_pass(const Call& call, Row row) const {
  if (door[row] == 0 || !doorways_) return true;
  if (doorways_->is_locked(door[row] - 1)) return false;
  if (distance(position[row], leg_end[row]) <= door_opens_within * level.level().spacing) {
    doorways_->pass(call, agents_.table.id(row), door[row] - 1);
  }
  return true;
}

Row Paths::hold_door(const Call& call, Row row) const {
  const Row held = doorways_ && doorways_->are_any() ? level.door_at(position[row]) : no_row;
  if (held != no_row && !doorways_->is_locked(held)) doorways_->pass(call, agents_.table.id(row), held);
  return held;
}

void Paths::give_up(const Call& call, Row row) const {
  walks_.state[row] = TUMULT_WALK_NO_WAY;
  walks_.tell_of_no_way(call, level, row, walks_.destination[row]);
}

}  // namespace tumult::movement
