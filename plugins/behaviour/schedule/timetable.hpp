// Where someone is, as a pure function of the time. Nothing is stepped, so skipping eight hours and waiting through
// them give the same answer, and people whom nobody asks about cost nothing.
//
// A person sets out when their plan names another scene, or earlier for an entry that says when to arrive.
// A trip is always finished; if the plan has moved on by then,
// the next begins at once.
#pragma once

#include "plans.hpp"
#include "routes.hpp"

namespace tumult::schedule {

/// A break in someone's routine: from `since` they stay in `from`, and at `until` they set out for `to`, if that
/// differs, and then for wherever their plan says.
struct Detour {
  SceneIndex from = no_index;
  SceneIndex to = no_index;
  Moment since = 0;
  Moment until = 0;  ///< With `forever`, they are in `from` at any time that is asked about.
  std::optional<Vec3> position{};
};

/// All that a person's whereabouts depend on.
struct Routine {
  const DayPlan* plan;
  const SceneIndex* places;  ///< By role. With no home they are nowhere, and any other that they lack is home.
  Moment shift = 0;          ///< How much later than the plan says they do everything.
  Moment longest_trip = 0;
  std::uint16_t own_conditions = 0;  ///< Which of the plan's conditions on the person hold.
  std::optional<Detour> detour{};
};

/// Where the plan wants someone.
struct Destination {
  SceneIndex place = no_index;
  const PlanEntry* entry = nullptr;  ///< Null in a gap between entries.

  Symbol activity() const { return entry != nullptr ? entry->activity : Symbol::none; }
};

struct Trip {
  SceneIndex from = no_index;
  std::optional<Vec3> origin{};
  Moment began = 0;
  Moment ends = 0;
  Moment leg_ends = 0;
  std::optional<Vec3> leg_end{};
};

struct Whereabouts {
  SceneIndex scene = no_index;  ///< The scene, road or square that they are in.
  SceneIndex place = no_index;  ///< Where they stay, which may be a part of a square, or where they are bound.
  const PlanEntry* entry = nullptr;
  bool held = false;               ///< Whether a detour keeps them there.
  std::optional<Vec3> position{};  ///< Only when they are held or on a trip, and it is known.
  std::optional<Trip> trip{};

  bool in(SceneIndex asked) const { return scene == asked || (place == asked && !trip); }
  Symbol spot() const { return entry != nullptr ? entry->spot : Symbol::none; }
  Symbol activity() const { return entry != nullptr ? entry->activity : Symbol::none; }
};

class Timetable {
 public:
  /// How many changes of plan to look back through, for someone who never stays anywhere for long.
  static constexpr int most_moves_recalled = 32;

  Timetable(const Almanac& almanac, const Scenes& scenes, const TripRoutes& routes, const PlanConditions& conditions)
      : almanac_(almanac), scenes_(scenes), routes_(routes), conditions_(conditions) {}

  Destination destination(const Routine& routine, Moment when) const {
    return planned(routine, routine.plan->punctual ? appointment(routine, when) : when, when);
  }

  Whereabouts locate(const Routine& routine, Moment when) const;
  /// The earliest moment whose conditions `locate` needs for `when`; or `forever`.
  Moment looks_back_to(const Routine& routine, Moment when) const;
  /// Whether they are in a scene. It gives what `locate` does, sooner.
  bool is_in(const Routine& routine, SceneIndex scene, Moment when) const {
    if (routine.longest_trip != 0 || routine.detour || scenes_[scene].kind == Scene::square) {
      return locate(routine, when).in(scene);
    }
    return destination(routine, when).place == scene;
  }

  /// The first moment after `when` at which `now`, their whereabouts then, may change; or `forever`.
  Moment next_review(const Routine& routine, const Whereabouts& now, Moment when) const;
  /// The first moment in (after, last] at which the plan names another scene; or `forever`.
  Moment next_move(const Routine& routine, Moment after, Moment last) const;

  /// The same for another scene or activity, or the beginning or end of their detour.
  Moment next_stretch(const Routine& routine, Moment after, Moment last) const;

  /// Lists each scene that they can ever be in, once, and returns the longest trip that they can make.
  Moment reach(const Routine& routine, std::vector<SceneIndex>& scenes) const;

 private:
  static SceneIndex place_of(const Routine& routine, const PlanEntry& entry) {
    if (entry.scene != no_index) return entry.scene;
    return routine.places[routine.places[entry.role] != no_index ? entry.role : 0];
  }
  /// What the plan says of one moment, with conditions as they are at another.
  Destination planned(const Routine& routine, Moment when, Moment as_of) const {
    const std::int64_t day = calendar::day_number(when - routine.shift);
    const Moment time = when - routine.shift - day * calendar::day;
    for (const PlanEntry& entry : routine.plan->entries) {
      if (!entry.covers(almanac_, day, time)) continue;
      if (entry.condition == no_index || (entry.own_bit != 0 ? (routine.own_conditions & entry.own_bit) != 0
                                                             : conditions_.holds(entry.condition, as_of))) {
        return {place_of(routine, entry), &entry};
      }
    }
    return {routine.places[0]};
  }
  Moment appointment(const Routine& routine, Moment when) const;
  Moment departure_for(const Routine& routine, Moment edge, Moment as_of) const;
  Whereabouts staying(Destination destination) const {
    return {scenes_.loads_with(destination.place), destination.place, destination.entry};
  }
  Detour last_certain(const Routine& routine, const Detour* detour, Moment when) const;
  Whereabouts play_forward(const Routine& routine, const Detour& start, Moment when) const;
  Whereabouts on_the_way(const Routine& routine, Trip trip, SceneIndex to, Moment when) const;
  Moment next_edge(const Routine& routine, Moment after) const;
  Moment last_edge(const Routine& routine, Moment upto) const;
  Moment last_move(const Routine& routine, Moment after, Moment last) const;

  const Almanac& almanac_;
  const Scenes& scenes_;
  const TripRoutes& routes_;
  const PlanConditions& conditions_;
  // Scratch: only serial systems and commands ask.
  mutable std::vector<TripLeg> legs_, measured_legs_;
  mutable std::vector<SceneIndex> places_;
  mutable std::vector<std::uint8_t> listed_;
};

}  // namespace tumult::schedule
