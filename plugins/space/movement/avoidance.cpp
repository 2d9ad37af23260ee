// Moves the agents that have a radius, so that they keep out of each other and out of walls.
#include "avoidance.hpp"

namespace tumult::movement {
namespace {

constexpr float largest_radius = 50;
constexpr float far_off = 1e30F;

// Seconds without getting nearer, after which a body...
constexpr float gathers_after = 1.5F;     ///< ...is content to stand with others who have the same goal.
constexpr float jostles_after = 1;        ///< ...tries other directions.
constexpr float forfeits_rank_after = 4;  ///< ...lets those whom it was pressing on press on it.
constexpr float forgets_its_rest_after = 8;

}  // namespace

Avoidance::Avoidance(const Setup& setup, const Walks& walks, Paths& paths)
    : walks_(walks),
      paths_(paths),
      setup_(setup),
      updates_(setup),
      steps_(static_cast<int>(std::min(std::ceil(setup.dt() / usual_step), most_steps))),
      seconds_(step_of(static_cast<float>(setup.dt()))),
      give_up_after_(setup.seconds("give_up_after", 30, "How long a walker waits for someone who will not make way")),
      scratch_(setup) {
  const double radius = setup.setting({"radius", "number 0..50", "A new agent's `radius`", "0"}).number();
  radius_ = setup.part().column<float>(walks.agents.table, "radius",
                                       "Metres. Agents with one keep out of each other; at 0 they do not",
                                       {.initial = radius});
  setup.reads_own(radius_);
}

void Avoidance::note_bodies(const Call& call) {
  const std::array changes{radius_.changes(), walks_.agents.table.changes()};
  if (std::exchange(widest_at_, changes) != changes) {
    float widest = 0;
    for (const float radius : radius_.all()) {
      if (radius > widest) [[unlikely]]
        widest = radius;
    }
    widest_ = std::min(widest, largest_radius);
  }
  if (widest_ == 0) return bodies_.all.clear();
  const float square = 2 * (2 * widest_ + looks_across);
  const std::size_t count = choose_bodies(call, square);

  const auto radius = radius_.all();
  const auto state = walks_.state.read().all();
  const auto destination = walks_.destination.read().all();
  const auto speed = walks_.speed.all();
  const auto position = paths_.position.read().all();
  const auto left_at = paths_.left_at.read().all();
  const auto mode = mode_.read().all();
  const auto step = step_.read().all();
  const auto heading = heading_.read().all();
  const auto rank = rank_.read().all();
  bodies_.all.resize(count);
  bodies_.positions.resize(count);
  body_of_row_.assign(radius.size(), no_row);
  for (Row body = 0; body < count; ++body) {
    // Bodies that are noted because a mover is near them lie far apart in the table.
    if (const Row later = rows_[std::min<std::size_t>(body + 12, count - 1)]; count < radius.size() / 2)
      prefetch_cells({&later, 1}, radius_, walks_.state, walks_.destination, walks_.speed, paths_.position,
                     paths_.left_at, mode_, step_, heading_, rank_);
    const Row row = rows_[body];
    const bool walks = state[row] == TUMULT_WALK_UNDER_WAY || state[row] == unplanned;
    const bool is_driven = mode[row] == driven || (mode[row] != unseen && position[row] != left_at[row]);
    const Body::Kind kind = !(speed[row] > 0) || (is_driven && !walks) ? Body::obstacle
                            : walks || rank[row] != 0                  ? Body::moving
                                                                       : Body::resting;
    const Planar goal = ground(walks || state[row] == TUMULT_WALK_ARRIVED ? destination[row] : position[row]);
    bodies_.all[body] = {kind == Body::moving ? rank[row] : 0,
                         Planar(step[row]),
                         Planar(heading[row]),
                         goal,
                         std::min(radius[row], largest_radius),
                         kind};
    bodies_.positions[body] = position[row];
    body_of_row_[row] = body;
  }
  bodies_.index.build(bodies_.positions, square);
}

// It chooses them all, unless the crowd is large and few of it are due. Then it chooses those whom the few may meet.
std::size_t Avoidance::choose_bodies(const Call& call, float square) {
  const auto radius = radius_.all();
  const auto alive = walks_.agents.alive.all();
  const auto awake = walks_.agents.awake.all();
  const auto position = paths_.position.read().all();
  rows_.resize(radius.size());
  bodies_.numbers.resize(radius.size());
  const std::span<const Row> due = updates_.moving(call, rows_.data());
  const bool few_are_due = radius.size() > chunk_rows && due.size() < radius.size() / 4;
  if (few_are_due) {
    watched_.clear(radius.size(), square);
    for (const Row row : due) {
      const float stride = walks_.speed[row] * std::max(walks_.pace.read()[row], 1.0F) * step_of(walks_.seconds(row));
      if (radius[row] > 0) watched_.add(ground(position[row]), reach_of(widest_, stride) + touching);
    }
  }
  std::size_t count = 0;
  std::uint32_t number = 0;
  std::array<std::uint32_t, 256> is_watched{};
  is_watched.fill(1);
  for (std::size_t first = 0; first < radius.size(); first += is_watched.size()) {
    const std::span some = position.subspan(first, std::min(is_watched.size(), radius.size() - first));
    if (few_are_due) watched_.holds(paths_.axes, some, is_watched.data());
    for (std::size_t row = first; row < first + some.size(); ++row) {
      // The dead and the unconscious lie on the ground, and are stepped over.
      if (!(radius[row] > 0) || !alive[row] || !awake[row]) continue;
      rows_[count] = static_cast<Row>(row);
      bodies_.numbers[count] = number++;
      count += is_watched[row - first];
    }
  }
  return count;
}

void Avoidance::step(const Call& call) {
  Scratch& scratch = scratch_[call];
  const auto state = walks_.state.all();
  const auto position = paths_.position.all();
  const auto left_at = paths_.left_at.all();
  scratch.due.resize(call.end() - call.begin());
  const std::span<Row> due = updates_.moving(call, scratch.due.data());
  scratch.planning.clear();
  for (const Row row : due) {
    const bool moved = state[row] == TUMULT_WALK_UNDER_WAY && position[row] != left_at[row];
    if ((!moved && state[row] != unplanned) || !has_body(row) || paths_.is_in_the_air(row)) continue;
    scratch.planning.push_back(row);
  }
  scratch.targets.clear();
  for (const Row row : scratch.planning) scratch.targets.push_back(paths_.leg_end[row]);
  paths_.plan(call, scratch.planning);
  for (std::size_t at = 0; at < scratch.planning.size(); ++at) {
    // One who has only strayed, and is given the same leg again, is no nearer for that.
    const Row row = scratch.planning[at];
    if (paths_.leg_end[row] != scratch.targets[at] || ticket_[row] != walks_.ticket[row]) closest_[row] = far_off;
  }

  const auto has_no_body = [this](Row row) { return !has_body(row); };
  const std::span<const Row> moving(due.begin(), std::remove_if(due.begin(), due.end(), has_no_body));
  const auto few_from = [&](std::size_t first) {
    const auto rest = moving.subspan(std::min(first, moving.size()));
    return rest.first(std::min(NeighbourSearch::most_seekers, rest.size()));
  };
  expect(few_from(0));
  for (std::size_t first = 0; first < moving.size(); first += NeighbourSearch::most_seekers) {
    expect(few_from(first + NeighbourSearch::most_seekers));
    step_together(call, few_from(first), scratch.search);
  }
}

void Avoidance::step_together(const Call& call, std::span<const Row> rows, NeighbourSearch& search) const {
  const auto is_walking = [state = walks_.state.all()](Row row) { return state[row] == TUMULT_WALK_UNDER_WAY; };
  std::array<float, NeighbourSearch::most_seekers> strides{};
  search.clear();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Row row = rows[at];
    const Body& body = body_of(row);
    const float speed = is_walking(row) ? walks_.speed[row] * walks_.pace[row] : walks_.speed[row];
    strides[at] = std::max(0.0F, speed * step_of(walks_.seconds(row)));
    const bool looks = is_walking(row) || body.kind != Body::obstacle;
    search.add(bodies_, body_of_row_[row], looks ? reach_of(body.radius, strides[at]) : 0);
  }
  search.sift(bodies_);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (is_walking(rows[at])) {
      walk(call, rows[at], strides[at], search.neighbours(bodies_, at));
    } else if (!paths_.is_in_the_air(rows[at])) {
      stand(call, rows[at], strides[at], search.neighbours(bodies_, at));
    }
  }
}

void Avoidance::expect(std::span<const Row> rows) const {
  prefetch_cells(rows, mode_, step_, heading_, rank_, rest_, ticket_, own_rank_, closest_, stalled_, walks_.speed,
                 walks_.pace, walks_.ticket, walks_.within);
  paths_.expect(rows);
}

// The older walk has the right of way, and anyone who walks has it over someone who is only going back to a place.
std::uint64_t Avoidance::rank_of(Row row, std::uint32_t began) const {
  const auto tie_break = static_cast<std::uint32_t>(scrambled(static_cast<tumult_id>(walks_.agents.table.id(row))));
  return std::uint64_t{~began} << 32U | tie_break | rank_shares | rank_hops;
}

Mover Avoidance::mover_toward(Row row, const Vec3& target, float stride) const {
  const Body& body = body_of(row);
  const Vec3& from = paths_.position[row];
  const float left = distance(from, target);
  const Planar wanted = (ground(target) - ground(from)) * (left > stride ? stride / left : 1);
  return {ground(from), body.goal, wanted, body.radius, stride, left};
}

void Avoidance::walk(const Call& call, Row row, float stride, std::span<const Neighbour> neighbours) const {
  if (std::exchange(ticket_[row], walks_.ticket[row]) != walks_.ticket[row]) {
    own_rank_[row] = rank_of(row, static_cast<std::uint32_t>(call.tick()));
    stalled_[row] = 0;
  }
  mode_[row] = walking;
  // In a crowd not everyone can touch each waypoint.
  const float near_enough = neighbours.empty() ? stride : std::max(stride, looks_across);
  if (!pass_waypoints(call, row, near_enough) || !paths_.may_pass(call, row)) {
    walks_.state[row] = unplanned;
    return put(row, paths_.position[row], {}, 0);
  }

  const Vec3 target = paths_.leg_end[row];
  const bool last = paths_.is_on_last_leg(row);
  Mover mover = mover_toward(row, target, stride);
  mover.rank = own_rank_[row];
  if (!neighbours.empty()) own_rank_[row] = mover.rank = rank_in_company(mover, neighbours);
  if (paths_.is_on_link(row)) {
    put(row, mover.left > stride ? part_way(paths_.position[row], target, stride / mover.left) : target, {},
        mover.rank);
    if (last && mover.left <= stride) arrive(row);
    return;
  }
  note_progress(row, mover.left);
  if (!neighbours.empty() && has_gathered(row, target, mover.goal, last, neighbours)) return arrive(row);
  const bool met_wall =
      neighbours.empty() ? move_alone(call, row, mover, target) : move_among(call, row, mover, target, neighbours);

  const Vec3& position = paths_.position[row];
  // A destination may be nearer to a wall than a body can stand.
  const bool stopped_short = met_wall && mover.left < stride + 1.5F * mover.radius && stalled_[row] > 0;
  const bool is_within = walks_.within[row] > 0 && distance(position, walks_.destination[row]) <= walks_.within[row];
  if (last && (position == target || stopped_short || is_within)) return arrive(row);
  if (met_wall && !paths_.level.straight(call, position, target)) walks_.state[row] = unplanned;
  if (stalled_[row] > 0) break_deadlock(call, row, neighbours);
}

// Turns to later waypoints while it may. False if it must plan again.
bool Avoidance::pass_waypoints(const Call& call, Row row, float within) const {
  const Vec3& position = paths_.position[row];
  const Row held = paths_.hold_door(call, row);
  while (!paths_.is_on_last_leg(row)) {
    const float left = distance(position, paths_.leg_end[row]);
    const float radius = body_of(row).radius;
    const bool on_link = paths_.is_on_link(row);
    const bool is_in_door = held != no_row && held + 1 == paths_.door[row];
    if (left > 1e-3F) {
      if (on_link || (left > within && !is_in_door) || (paths_.door[row] != 0 && !is_in_door)) break;
      const Vec3* next = paths_.next_waypoint(row);
      if (next != nullptr ? !paths_.level.straight(call, position, *next, radius / 2) : left > radius) break;
    }
    closest_[row] = far_off;
    if (!paths_.begin_next_leg(call, row)) return false;
  }
  return true;
}

void Avoidance::stand(const Call& call, Row row, float stride, std::span<const Neighbour> neighbours) const {
  const Vec3 position = paths_.position[row];
  const bool moved = mode_[row] != unseen && position != paths_.left_at[row];
  if (moved || mode_[row] == driven || !(walks_.speed[row] > 0)) {
    // Whatever moves it goes on doing so. Others need only know which way it is going.
    const Planar step = ground(position) - ground(paths_.left_at[row]);
    if (moved || mode_[row] == unseen) mode_[row] = moved ? driven : standing;
    put(row, rest_[row] = position, {}, 0);
    if (moved && step.length() < looks_across) step_[row] = step.pair();
    return;
  }
  // Someone who stands elsewhere than at its rest, and is not making way or going back, has settled there.
  if (std::exchange(mode_[row], standing) != standing || (rank_[row] == 0 && position != rest_[row])) {
    rest_[row] = position;
    closest_[row] = far_off;
  }
  if (position != rest_[row]) {
    note_progress(row, distance(position, rest_[row]));
    if (stalled_for(row) > forgets_its_rest_after ||
        has_gathered(row, rest_[row], ground(rest_[row]), true, neighbours)) {
      rest_[row] = position;
    }
  }
  const bool is_at_rest = position == rest_[row];
  if (is_at_rest && neighbours.empty()) return put(row, position, {}, 0);
  paths_.leave_link(row);

  Mover mover = mover_toward(row, rest_[row], stride);
  mover.rank = is_at_rest ? 0 : rank_of(row, UINT32_MAX);
  neighbours.empty() ? move_alone(call, row, mover, rest_[row]) : move_among(call, row, mover, rest_[row], neighbours);
  if (paths_.position[row] != position) paths_.hold_door(call, row);
}

bool Avoidance::move_alone(const Call& call, Row row, const Mover& mover, const Vec3& target) const {
  const Vec3& from = paths_.position[row];
  const bool reaches = mover.left <= mover.stride;
  const Vec3 to = reaches ? target : part_way(from, target, mover.stride / mover.left);
  const Planar heading = mover.wanted * (mover.stride > 0 ? 1 / mover.stride : 0);
  if (!paths_.level) {
    put(row, to, heading, mover.rank);
    return false;
  }
  const Vec3 end = paths_.level.slide(call, from, to, mover.radius);
  const bool met_wall = (ground(end) - ground(to)).length() > 1e-3F;
  // A body that starts against a wall is eased out of it, and not thrown.
  const float whole = (ground(end) - mover.at).length();
  put(row,
      !met_wall && reaches               ? to
      : met_wall && whole > mover.stride ? part_way(from, end, mover.stride / whole)
                                         : end,
      heading, mover.rank);
  return met_wall;
}

bool Avoidance::move_among(const Call& call, Row row, Mover mover, const Vec3& target,
                           std::span<const Neighbour> neighbours) const {
  const Planar straight_on = mover.wanted;
  if (mover.rank != 0 && stalled_for(row) > jostles_after) {
    const auto second = static_cast<std::uint64_t>(stalled_for(row) * 2);
    const float aside = 1.5F * signed_share(scrambled(mover.rank + second));
    mover.wanted = (mover.wanted + mover.wanted.turned() * aside).unit() * mover.wanted.length();
  } else if (const Planar veered = veer(mover, neighbours); veered != mover.wanted) {
    // In a narrow place there is no going round, and whoever is in the way must be pressed instead.
    const Vec3& here = paths_.position[row];
    const Vec3 ahead = paths_.axes.position((mover.at + veered.unit() * looks_across).pair(), paths_.axes.height(here));
    if (paths_.level.straight(call, here, ahead, mover.radius / 2)) mover.wanted = veered;
  }
  Intent intent = intend(mover, neighbours);
  if (intent.is_set_back) closest_[row] = far_off;
  AllowedSteps allowed(mover, neighbours);
  Planar step = allowed.nearest_to(intent.step);

  const Axes& axes = paths_.axes;
  const Vec3 from = paths_.position[row];
  const float climb =
      (axes.height(target) - axes.height(from)) * (mover.left > mover.stride ? mover.stride / mover.left : 1);
  const auto after = [&](Planar taken) { return axes.position((mover.at + taken).pair(), axes.height(from) + climb); };
  Vec3 end = after(step);
  bool met_wall = false;
  if (paths_.level && step != Planar{}) {
    end = paths_.level.slide(call, from, end, mover.radius);
    const Planar lost = mover.at + step - ground(end);
    met_wall = lost.length() > 1e-3F;
    if (!met_wall) end = axes.position((mover.at + step).pair(), axes.height(end));
    if (met_wall) {  // The wall becomes one more limit. What is then left of the step must still keep to the
                     // neighbours' limits.
      allowed.limit(lost.unit(), std::max(0.0F, lost.unit().dot(ground(end) - mover.at)));
      end = paths_.level.slide(call, from, after(allowed.nearest_to(intent.step)), mover.radius);
      const Planar slid = ground(end) - mover.at;
      step = allowed.shortened(slid);
      if (step != slid || slid.length() > mover.stride) {
        end = part_way(from, end, std::min(step.length(), mover.stride) / slid.length());
      }
      // Part of a step round a corner may cut it.
      if (step != slid &&
          (ground(paths_.level.slide(call, from, end, mover.radius)) - ground(end)).length() > 0.05F * mover.radius)
        end = from;
    }
  }
  // If it is held up against a wall, those whom it must press are along the wall.
  if (paths_.level && (step - intent.step).length() > mover.stride / 2) {
    const Planar along = ground(paths_.level.slide(call, from, after(intent.step), mover.radius)) - mover.at;
    if (intent.heading != Planar{} && along.length() > 0.05F * mover.stride) intent.heading = along.unit();
  }
  const bool reaches = !met_wall && mover.left <= mover.stride && step == straight_on;
  put(row, reaches ? target : end, intent.heading, intent.rank);
  return met_wall;
}

void Avoidance::put(Row row, const Vec3& to, Planar heading, std::uint64_t rank) const {
  Vec3& position = paths_.position[row];
  step_[row] = (ground(to) - ground(position)).pair();
  heading_[row] = heading.pair();
  rank_[row] = rank;
  paths_.left_at[row] = position = to;
}

void Avoidance::note_progress(Row row, float left) const {
  constexpr float headway = 0.05F;
  const bool is_nearer = left < closest_[row] - std::min(headway, left / 4);
  if (is_nearer) closest_[row] = left;
  stalled_[row] = is_nearer ? 0 : stalled_[row] + static_cast<std::uint32_t>(walks_.ticks(row));
}

// Whether it has come up against someone who stands on its target, or has been held up for a while: by anyone when it
// is all but there, or by someone who will not make way for having got there first.
bool Avoidance::has_gathered(Row row, const Vec3& target, Planar goal, bool last,
                             std::span<const Neighbour> neighbours) const {
  const Planar at = ground(paths_.position[row]);
  const bool is_held_up = stalled_for(row) > gathers_after;
  return std::ranges::any_of(neighbours, [&](const Neighbour& other) {
    if (other.gap > touching) return false;
    if (is_held_up && last && share_a_goal(at, ground(target), touching)) return true;
    if (other.body->kind == Body::moving) return false;
    const float radii = other.apart - other.gap;
    const Planar its_place = at + other.toward * other.apart;
    if (last && share_a_goal(its_place, ground(target), 0.99F * radii)) return true;
    return is_held_up && (last ? keeps_its_place(its_place, other.body->goal, goal, radii)
                               : share_a_goal(other.body->goal, goal, radii));
  });
}

void Avoidance::break_deadlock(const Call& call, Row row, std::span<const Neighbour> neighbours) const {
  const auto period = static_cast<std::uint32_t>(forfeits_rank_after / seconds_) + 1;
  if (stalled_[row] % period < walks_.ticks(row))
    own_rank_[row] = rank_of(row, static_cast<std::uint32_t>(call.tick()));
  // Those in a queue wait for as long as it takes. Only the one at its head can tell that it will never move.
  const auto is_walker = [](const Neighbour& other) {
    return other.gap < 2 * touching && other.body->rank >> 32U != 0;
  };
  const auto stands_fast = [](const Neighbour& other) {
    return other.gap < 2 * touching && other.body->kind != Body::moving;
  };
  if (stalled_for(row) < give_up_after_ || !(walks_.speed[row] * walks_.pace[row] > 0)) return;
  if (std::ranges::any_of(neighbours, stands_fast) || std::ranges::none_of(neighbours, is_walker))
    paths_.give_up(call, row);
}

void Avoidance::arrive(Row row) const {
  walks_.state[row] = TUMULT_WALK_ARRIVED;
  put(row, paths_.position[row], {}, 0);
}

}  // namespace tumult::movement
