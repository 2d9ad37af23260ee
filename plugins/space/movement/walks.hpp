// Each agent's one walk: where to, under which ticket, and how it stands.
#pragma once

#include <cmath>
#include <tumult/agents.hpp>
#include <tumult/services/movement.hpp>

namespace movement {

using tumult::Call;
using tumult::Progress;
using tumult::Row;
using tumult::Vec3;
using Ticket = tumult::Movement::Ticket;

/// What the column `walk` holds: a Progress, or this for a walk that is under way but has no path yet.
inline constexpr std::uint8_t unplanned = TUMULT_WALK_NO_WAY + 1;

class Walks {
 public:
  /// `setup` gets the access that the functions below need.
  explicit Walks(const tumult::Setup& setup) : agents(setup), setup_(setup) {}

  /// Defines a column of the agents that only this plugin writes.
  template <class T>
  static tumult::Write<T> own(const tumult::Setup& setup, tumult::Table table, const char* name, const char* help) {
    return setup.column<T>(table, name, help, {.guarded = true});
  }

  Ticket go(Row row, const tumult::Walk& walk, const tumult::Place& asked_at = {}) const {
    if (!std::isfinite(walk.to[0] + walk.to[1] + walk.to[2] + walk.within + walk.pace) || walk.pace < 0) {
      throw tumult::Error(asked_at, "a walk needs a finite destination, and a pace of at least 0");
    }
    destination[row] = walk.to;
    within[row] = std::max(walk.within, 0.0F);
    pace[row] = walk.pace;
    state[row] = unplanned;
    return ticket[row] = std::max<Ticket>(ticket[row] + 1, 1);
  }

  Progress progress(Row row, Ticket held) const {
    if (held != ticket.read()[row]) return Progress::stopped;
    return state.read()[row] == unplanned ? Progress::under_way : Progress{state.read()[row]};
  }

  void stop(Row row, Ticket held) const {
    if (held == ticket[row]) state[row] = TUMULT_WALK_STOPPED;
  }
  void stop(Row row) const { stop(row, ticket[row]); }

  tumult_scope* scope() const { return setup_.scope(); }

  const tumult::Agents agents;

 private:
  tumult::Setup setup_;

 public:
  const tumult::Write<Vec3> destination = own<Vec3>(setup_, agents.table, "destination", "Where its latest walk leads");
  const tumult::Write<std::uint8_t> state =
      own<std::uint8_t>(setup_, agents.table, "walk", "0 stopped, 1 under way, 2 arrived, 3 no way, 4 setting out");
  const tumult::Write<Ticket> ticket = own<Ticket>(setup_, agents.table, "walk_ticket", "Counts its walks");
  const tumult::Write<float> within = own<float>(setup_, agents.table, "walk_within", "How near is near enough");
  const tumult::Write<float> pace = own<float>(setup_, agents.table, "walk_pace", "Multiplies its speed on this walk");
};

// What the plugin offers, a file each.
void add_walking(const tumult::Setup& setup, const Walks& walks);
void add_leaves(const tumult::Setup& setup, const Walks& walks);

}  // namespace movement
