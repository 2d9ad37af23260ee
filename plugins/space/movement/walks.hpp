// Each agent's one walk: where to, under which ticket, and how it stands.
#pragma once

#include <cmath>
#include <tumult/agents.hpp>
#include <tumult/services/movement.hpp>
#include <tumult/services/navigation.hpp>
#include <tumult/unstable/updates.hpp>

namespace tumult::movement {

using Ticket = Movement::Ticket;

/// What the column `walk` holds: a Progress, or this for a walk that is under way but has no path yet.
inline constexpr std::uint8_t unplanned = TUMULT_WALK_NO_WAY + 1;

/// What a walk's destination stands for.
struct Goal {
  enum Kind : std::uint8_t { position, middle_of_place, anywhere_in_place, stop_of_route };

  Kind kind = position;
  Symbol name{};  ///< Of the place. A stop's route is in `patrol_route`.
};

class Walks {
 public:
  /// `setup` gets the access that the functions below need.
  explicit Walks(const Setup& setup) : agents(setup), setup_(setup) {
    setup.reads_own(agents.position, agents.name);
    updates_.let_wake(setup);
  }

  static constexpr const char* impossible = "a walk needs a finite destination, and a pace of at least 0";
  static bool is_possible(const Walk& walk) {
    return std::isfinite(walk.to[0] + walk.to[1] + walk.to[2] + walk.within + walk.pace) && walk.pace >= 0;
  }

  Ticket go(Row row, const Walk& walk, Goal bound_for = {}) const {
    if (!is_possible(walk)) throw Error(impossible);
    // A walk that takes the place of another takes over the time that the other was owed. Any other sets out now.
    if (walked_until_ && !is_under_way(row) && stopped_at_[row] != now())
      walked_until_[row] = std::max(walked_until_[row], now() - 1);
    destination[row] = walk.to;
    within[row] = std::max(walk.within, 0.0F);
    pace[row] = walk.pace;
    state[row] = unplanned;
    goal[row] = bound_for.kind;
    goal_name[row] = bound_for.name;
    outdated[row] = false;
    return ticket[row] = std::max<Ticket>(ticket[row] + 1, 1);
  }

  Progress progress(Row row, Ticket held) const {
    if (held != ticket.read()[row]) return Progress::stopped;
    return state.read()[row] == unplanned ? Progress::under_way : Progress{state.read()[row]};
  }

  void stop(Row row, Ticket held) const {
    if (held != ticket[row]) return;
    if (stopped_at_ && is_under_way(row)) {
      stopped_at_[row] = now();
      // An agent moves in the tick before an update, so this is the soonest that it can make up the time.
      if (ticks_owed(row) > 0) updates_.wake_in(row, 2);
    }
    state[row] = TUMULT_WALK_STOPPED;
  }
  void stop(Row row) const { stop(row, ticket[row]); }

  /// The ticks that an agent's move in this tick stands for: those since its last, less any from before it set out.
  /// A save from before a patch brought the level of detail does not say when that was.
  Tick ticks(Row row) const {
    return walked_until_ ? std::min(now() - walked_until_[row], updates_.ticks(row) + 1) : 1;
  }
  float seconds(Row row) const { return static_cast<float>(ticks(row)) * tick_; }
  /// With a level of detail: those of them that went by before its walk was stopped, if they are above 0.
  Tick ticks_owed(Row row) const { return ticks(row) - (now() - stopped_at_[row] + 1); }
  /// Says that agents have had that time.
  void note_moved(std::span<const Row> rows) const {
    if (!walked_until_) return;
    for (const Row row : rows) walked_until_[row] = now();
  }

  /// Sets `stuck`, and publishes that there is no way to a position.
  void tell_of_no_way(const Call& call, const Navigation& level, Row row, const Vec3& to) const;

  tumult_scope* scope() const { return setup_.scope(); }

  const Agents agents;

 private:
  Tick now() const { return setup_.scope()->clock->tick; }
  bool is_under_way(Row row) const { return progress(row, ticket[row]) == Progress::under_way; }
  /// A column that exists only with a level of detail.
  Write<Tick> moment(const char* name, const char* help) const {
    return updates_ ? setup_.private_column<Tick>(agents.table, name, help, {.initial = -1}) : Write<Tick>();
  }

  Setup setup_;
  AgentUpdates updates_{setup_};
  float tick_ = static_cast<float>(setup_.dt());
  Write<Tick> walked_until_ = moment("walked_until", "The last tick of its moving that has been counted");
  Write<Tick> stopped_at_ = moment("walk_stopped_at", "The last tick in which a walk of its was stopped");
  Topic no_way_ = setup_.topic("movement.no_way", "A walk failed, and the one before it did not",
                               {{"agent", "integer", "Who"},
                                {"from", "list of number", "Where it stands"},
                                {"to", "list of number", "Where it was bound"},
                                {"text", "text", "The same in words"}});

 public:
  const Read<float> speed = setup_.part().column<float>(
      agents.table, "speed", "Metres a second at a pace of 1",
      {.initial = setup_.setting({"speed", "number 0..1000000", "A new agent's `speed`", "1.4"}).number()});
  const Write<Vec3> destination =
      setup_.guarded_column<Vec3>(agents.table, "destination", "Where its latest walk leads");
  const Write<std::uint8_t> state = setup_.guarded_column<std::uint8_t>(
      agents.table, "walk", "0 stopped, 1 under way, 2 arrived, 3 no way, 4 setting out");
  const Write<Ticket> ticket = setup_.guarded_column<Ticket>(agents.table, "walk_ticket", "Counts its walks");
  const Write<bool> stuck = setup_.guarded_column<bool>(agents.table, "stuck", "Whether its latest walk found no way");
  const Write<float> within = setup_.private_column<float>(agents.table, "walk_within", "How near is near enough");
  const Write<float> pace =
      setup_.private_column<float>(agents.table, "walk_pace", "Multiplies its speed on this walk");
  const Write<std::uint8_t> goal = setup_.private_column<std::uint8_t>(
      agents.table, "walk_goal", "0 a position, 1 a place's middle, 2 anywhere in a place, 3 a route's stop");
  const Write<Symbol> goal_name =
      setup_.private_column<Symbol>(agents.table, "walk_goal_name", "That place", {.names = place_names});
  const Write<bool> outdated =
      setup_.private_column<bool>(agents.table, "walk_outdated", "Whether a patch has moved that since it arrived");
  const Write<Symbol> patrol_route = setup_.private_column<Symbol>(
      agents.table, "patrol_route", "The route that it last patrolled", {.names = route_names});
  const Write<std::uint32_t> patrol_stop =
      setup_.private_column<std::uint32_t>(agents.table, "patrol_stop", "The stop that it is bound for");
};

// What the plugin offers, a file each.
void add_walking(const Setup& setup, const Walks& walks);
void add_leaves(const Setup& setup, const Walks& walks);

}  // namespace tumult::movement
