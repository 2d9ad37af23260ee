// Works out whereabouts by looking back to a moment when they were certain, and playing the trips since.
#include "timetable.hpp"

namespace tumult::schedule {
namespace {

/// The first moment after another at which an entry begins or ends. The plan must have entries.
Moment next_window_edge(const Routine& routine, Moment after) {
  const std::vector<Moment>& edges = routine.plan->edges;
  const Moment time = calendar::time_of_day(after - routine.shift);
  const auto later = std::upper_bound(edges.begin(), edges.end(), time);
  return after - time + (later != edges.end() ? *later : edges.front() + calendar::day);
}

}  // namespace

Whereabouts Timetable::locate(const Routine& routine, Moment when) const {
  if (routine.places[0] == no_index) return {};
  const Detour* detour = routine.detour ? &*routine.detour : nullptr;
  if (detour != nullptr && when < detour->until) {
    if (when >= detour->since || detour->until == forever) {
      return {scenes_.loads_with(detour->from), detour->from, nullptr, true, detour->position};
    }
    detour = nullptr;
  }
  if (routine.longest_trip == 0) return staying(destination(routine, when));

  const Detour start = last_certain(routine, detour, when);
  return start.until == when && start.from == start.to && detour == nullptr ? staying(destination(routine, when))
                                                                            : play_forward(routine, start, when);
}

Moment Timetable::looks_back_to(const Routine& routine, Moment when) const {
  const Detour* detour = routine.detour ? &*routine.detour : nullptr;
  if (routine.longest_trip == 0 || (detour != nullptr && when < detour->until)) return forever;
  return last_certain(routine, detour, when).until - 2 * routine.longest_trip;
}

/// Where and when someone was last known to be. Whoever has had one destination for as long as two trips has finished
/// any trip, and made the one to it.
Detour Timetable::last_certain(const Routine& routine, const Detour* detour, Moment when) const {
  Moment certain = when;
  for (int moves = 0; moves < most_moves_recalled; ++moves) {
    const Moment earliest = certain - 2 * routine.longest_trip;
    const bool after_detour = detour != nullptr && detour->until >= earliest;
    const Moment move = last_move(routine, after_detour ? detour->until : earliest, certain);
    if (move == long_ago && after_detour) return *detour;
    if (move == long_ago) break;
    certain = move - 1;
  }
  const SceneIndex place = destination(routine, certain).place;
  return {place, place, certain, certain};
}

Whereabouts Timetable::play_forward(const Routine& routine, const Detour& start, Moment when) const {
  Trip trip{.from = start.from, .origin = start.position, .began = start.until};
  SceneIndex to = start.to != start.from ? start.to : destination(routine, trip.began).place;
  while (true) {
    if (to == trip.from) {
      trip.ends = next_move(routine, trip.began, when);
      if (trip.ends == forever) return staying(destination(routine, when));
    } else {
      trip.ends = trip.began + routes_.find(trip.from, to, trip.origin, legs_);
      if (trip.ends > when) return on_the_way(routine, trip, to, when);
    }
    trip = {.from = to, .began = trip.ends};
    to = destination(routine, trip.began).place;
  }
}

Whereabouts Timetable::on_the_way(const Routine& routine, Trip trip, SceneIndex to, Moment when) const {
  auto leg = legs_.begin();
  for (trip.leg_ends = trip.began + leg->seconds; trip.leg_ends <= when; trip.leg_ends += leg->seconds) ++leg;
  const Destination wanted = destination(routine, when);
  Whereabouts found{leg->scene, to, wanted.place == to ? wanted.entry : nullptr};
  if (leg->placed) {
    const float left = static_cast<float>(trip.leg_ends - when) / static_cast<float>(leg->seconds);
    found.position = scenes_.clear_of_walls(part_way(leg->to, leg->from, left));
    trip.leg_end = scenes_.clear_of_walls(leg->to);
  }
  found.trip = trip;
  return found;
}

/// When someone must set out to be in time for the entry that begins at an edge; the edge, if it asks for no such
/// thing.
Moment Timetable::departure_for(const Routine& routine, Moment edge, Moment as_of) const {
  const Destination goal = planned(routine, edge, as_of);
  if (goal.entry == nullptr || !goal.entry->punctual || goal.entry->from != calendar::time_of_day(edge - routine.shift))
    return edge;
  for (Moment from = edge - routine.longest_trip; from < edge;) {
    const Moment until = next_window_edge(routine, from);
    const Moment latest = edge - routes_.find(planned(routine, from, as_of).place, goal.place, {}, measured_legs_);
    if (latest < until) return std::max(from, latest);
    from = until;
  }
  return edge;
}

/// The time of arrival for which someone has already set out; or else `when`.
Moment Timetable::appointment(const Routine& routine, Moment when) const {
  for (Moment edge = next_window_edge(routine, when); edge <= when + routine.longest_trip;
       edge = next_window_edge(routine, edge)) {
    if (departure_for(routine, edge, when) <= when) return edge;
  }
  return when;
}

Moment Timetable::next_edge(const Routine& routine, Moment after) const {
  if (routine.plan->edges.empty()) return forever;
  Moment next = next_window_edge(routine, after);
  for (Moment edge = next; routine.plan->punctual && edge <= next + routine.longest_trip;
       edge = next_window_edge(routine, edge)) {
    if (const Moment leaves = departure_for(routine, edge, after); leaves > after) next = std::min(next, leaves);
  }
  for (const std::uint32_t condition : routine.plan->conditions) {
    next = std::min(next, conditions_.next_change(condition, after));
  }
  return next;
}

Moment Timetable::last_edge(const Routine& routine, Moment upto) const {
  const std::vector<Moment>& edges = routine.plan->edges;
  if (edges.empty()) return long_ago;
  const Moment time = calendar::time_of_day(upto - routine.shift);
  const auto later = std::upper_bound(edges.begin(), edges.end(), time);
  Moment last = upto - time + (later != edges.begin() ? *(later - 1) : edges.back() - calendar::day);
  for (Moment edge = upto; routine.plan->punctual && edge < upto + routine.longest_trip;) {
    edge = next_window_edge(routine, edge);
    if (const Moment leaves = departure_for(routine, edge, upto); leaves <= upto) last = std::max(last, leaves);
  }
  for (const std::uint32_t condition : routine.plan->conditions) {
    last = std::max(last, conditions_.last_change(condition, upto));
  }
  return last;
}

Moment Timetable::next_move(const Routine& routine, Moment after, Moment last) const {
  for (Moment edge = next_edge(routine, after); edge <= last; edge = next_edge(routine, edge)) {
    if (destination(routine, edge).place != destination(routine, edge - 1).place) return edge;
  }
  return forever;
}

Moment Timetable::next_stretch(const Routine& routine, Moment after, Moment last) const {
  const Destination first = destination(routine, after);
  Moment edge = next_edge(routine, after);
  for (; edge <= last; edge = next_edge(routine, edge)) {
    const Destination next = destination(routine, edge);
    if (next.place != first.place || next.activity() != first.activity()) break;
  }
  if (!routine.detour || routine.detour->since == routine.detour->until || after >= routine.detour->until) return edge;
  return std::min(edge, after < routine.detour->since ? routine.detour->since : routine.detour->until);
}

/// The last moment in (after, last] at which the plan named another scene; or `long_ago`.
Moment Timetable::last_move(const Routine& routine, Moment after, Moment last) const {
  for (Moment edge = last_edge(routine, last); edge > after; edge = last_edge(routine, edge - 1)) {
    if (destination(routine, edge).place != destination(routine, edge - 1).place) return edge;
  }
  return long_ago;
}

Moment Timetable::next_review(const Routine& routine, const Whereabouts& now, Moment when) const {
  if (now.scene == no_index) return forever;
  Moment next = next_edge(routine, when);
  if (now.trip) next = std::min(next, now.trip->leg_ends);
  if (now.held) return std::min(next, routine.detour->until);
  return routine.detour && when < routine.detour->since ? std::min(next, routine.detour->since) : next;
}

Moment Timetable::reach(const Routine& routine, std::vector<SceneIndex>& scenes) const {
  scenes.clear();
  if (routine.places[0] == no_index) return 0;
  const Detour* detour = routine.detour ? &*routine.detour : nullptr;
  if (detour != nullptr && detour->until == forever) {
    scenes.push_back(scenes_.loads_with(detour->from));
    return 0;
  }

  listed_.resize(scenes_.size());
  const auto list = [&](SceneIndex scene) {
    if (std::exchange(listed_[scene], 1) == 0) scenes.push_back(scene);
  };
  Moment longest = 0;
  const auto list_trip = [&](SceneIndex from, SceneIndex to, const std::optional<Vec3>& origin) {
    longest = std::max(longest, routes_.find(from, to, origin, legs_));
    for (const TripLeg& leg : legs_) list(leg.scene);
  };

  places_.assign(1, routine.places[0]);
  for (const PlanEntry& entry : routine.plan->entries) {
    const SceneIndex place = place_of(routine, entry);
    if (std::find(places_.begin(), places_.end(), place) == places_.end()) places_.push_back(place);
  }
  for (std::size_t index = 0; index < places_.size(); ++index) {
    list(scenes_.loads_with(places_[index]));
    for (std::size_t other = 0; other < index && routes_.any(); ++other) list_trip(places_[other], places_[index], {});
    if (detour != nullptr)
      list_trip(detour->to, places_[index], detour->to == detour->from ? detour->position : std::nullopt);
  }
  if (detour != nullptr) {
    list(scenes_.loads_with(detour->from));
    list(scenes_.loads_with(detour->to));
    list_trip(detour->from, detour->to, detour->position);
  }
  for (const SceneIndex scene : scenes) listed_[scene] = 0;
  return longest;
}

}  // namespace tumult::schedule
