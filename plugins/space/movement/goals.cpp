// Has walks follow the places and routes that a patch moves.
#include "goals.hpp"

namespace tumult::movement {
namespace {

/// A patrol keeps to the stop that it was bound for, whichever of the route's that now is.
bool finds_its_stop(const Navigation& level, const Walks& walks, Row row) {
  const auto stops = stops_of(level, walks.patrol_route[row]);
  std::uint32_t& stop = walks.patrol_stop[row];
  if (stop < stops.size() && stops[stop] == walks.destination[row]) return true;
  const auto found = std::ranges::find(stops, walks.destination[row]);
  if (found != stops.end()) stop = static_cast<std::uint32_t>(found - stops.begin());
  return found != stops.end();
}

bool leads_to_goal(const Navigation& level, const Walks& walks, Row row) {
  if (walks.goal[row] == Goal::stop_of_route) return finds_its_stop(level, walks, row);
  const std::uint32_t place = level.find_place(walks.goal_name[row]);
  if (place == TUMULT_NO_PLACE) return false;
  const bool any_point_suits = walks.goal[row] == Goal::anywhere_in_place && level.places()[place].points > 1;
  return any_point_suits ? level.distance_to(place, walks.destination[row]) == 0
                         : level.centre(place) == walks.destination[row];
}

std::optional<Vec3> position_of_goal(const Call& call, const Navigation& level, const Walks& walks, Row row) {
  if (walks.goal[row] == Goal::stop_of_route) {
    const auto stops = stops_of(level, walks.patrol_route[row]);
    return stops.empty() ? std::nullopt : std::optional(stops[walks.patrol_stop[row] %= stops.size()]);
  }
  const std::uint32_t place = level.find_place(walks.goal_name[row]);
  if (place == TUMULT_NO_PLACE) return std::nullopt;
  if (walks.goal[row] == Goal::middle_of_place) return level.centre(place);
  return somewhere_in_reach(call, level, place, walks.agents.position[row],
                            {call, symbol("movement.goals"), walks.agents.table.id(row)});
}

}  // namespace

Vec3 somewhere_in_reach(const Call& call, const Navigation& level, std::uint32_t place, const Vec3& from, Dice draws) {
  Vec3 to = level.somewhere_in(place, draws.word());
  for (int tries = level.places()[place].points > 1 ? 16 : 0; tries > 0 && !level.connected(call, from, to); --tries) {
    to = level.somewhere_in(place, draws.word());
  }
  return to;
}

std::span<const Vec3> stops_of(const Navigation& level, Symbol route) {
  for (const tumult_route& each : level.routes()) {
    if (symbol(each.name) == route) return {reinterpret_cast<const Vec3*>(each.stops), each.stop_count};
  }
  return {};
}

void follow_goals(const Call& call, const Navigation& level, const Walks& walks) {
  for (Row row = 0; row < walks.agents.table.rows(); ++row) {
    const Progress progress = walks.progress(row, walks.ticket[row]);
    const bool may_go_on = progress == Progress::under_way || progress == Progress::arrived;
    if (!may_go_on || walks.goal[row] == Goal::position) continue;
    walks.outdated[row] = !leads_to_goal(level, walks, row);
    if (walks.outdated[row] && progress == Progress::under_way) turn_to_goal(call, level, walks, row);
  }
}

void turn_to_goal(const Call& call, const Navigation& level, const Walks& walks, Row row) {
  const std::optional<Vec3> to = position_of_goal(call, level, walks, row);
  walks.destination[row] = to.value_or(walks.destination[row]);
  walks.state[row] = to ? unplanned : std::uint8_t{TUMULT_WALK_STOPPED};
  walks.outdated[row] = false;
}

}  // namespace tumult::movement
