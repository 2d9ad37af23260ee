// What each director believes of each metric: the saved state of its Kalman filters, a row each.
#pragma once

#include "model.hpp"

namespace tumult {

/// A matrix is stored row after row.
template <std::size_t N>
inline constexpr std::uint32_t lanes_of<std::array<std::array<double, N>, N>> = N* N;

}  // namespace tumult

namespace tumult::director {

/// How many events' effects can be learned at once.
inline constexpr std::size_t slots = 6;
// The unknowns are the level, then the drift for each cause, then each slot's effect in each span.
inline constexpr std::size_t first_cause = 1;
inline constexpr std::size_t first_effect = first_cause + std::tuple_size_v<Causes>;
inline constexpr std::size_t unknowns = first_effect + slots * spans;

using Vector = std::array<double, unknowns>;
using Matrix = std::array<Vector, unknowns>;
using SlotEffects = std::array<double, slots * spans>;

/// Its members are made in order, and each defines its column.
struct BeliefTable {
  template <class T = double>
  Write<T> column(const char* name, const char* help, const char* names = "") const {
    return setup.guarded_column<T>(owner.table(), name, help, {.names = names});
  }
  /// In a restore hook: fills the columns from a save of format 1, which packed them into two.
  void migrate() const;

  Setup setup;
  Write<Id> owner = Directors::child_table(setup, "beliefs", "What each director believes of each metric");
  Write<Symbol> metric = column<Symbol>("metric", "Which metric", "metric");
  Index<Id, Symbol> by_metric{setup, owner, metric};

  Write<double> level = column("level", "Its true level");
  Write<Causes> drift = column<Causes>("drift", "How much each cause moves it in a step");
  Write<SlotEffects> effects = column<SlotEffects>("effects", "What each slot's event adds in each span");
  Write<Matrix> covariance = column<Matrix>("covariance", "How unsure the level, the drift and the effects are");
  Write<std::array<Symbol, most_sources>> sources =
      column<std::array<Symbol, most_sources>>("sources", "The metrics that may feed it", "metric");
  Write<std::array<Symbol, slots>> slot_events =
      column<std::array<Symbol, slots>>("in_flight", "The event in each slot", "event");

  Write<Spans> habit = column<Spans>("habit", "How declared chaos has arrived in it, less what is usual in any game");
  Write<double> rest = column("rest", "The level from which drift is counted");
  Write<double> lowest = column("lowest", "The lowest reading believed");
  Write<double> usual_players = column("usual_players", "The number of players first seen");
  Write<double> reading_variance = column("reading_variance", "The variance of a reading");
  Write<double> step_variance = column("step_variance", "The variance of a step's change");
  Write<double> mean_jump = column("mean_jump", "The mean, for each step, of the jumps that nothing explains");
  Write<double> outlier_share = column("outlier_share", "The share of jumps that the next reading took back");
  Write<double> last_surprise = column("last_surprise", "The latest surprise in deviations, if it was no jump");
  Write<double> last_jump = column("last_jump", "The latest surprise, if it was a jump");
  Write<double> readings = column("readings", "How many readings it has learned from");
  Write<double> to_skip = column("to_skip", "How many more readings to follow without learning, after an absurd jump");
  Write<bool> doubting = column<bool>("doubting", "Whether the latest jump waits for another reading to bear it out");
  Write<bool> tracking = column<bool>("tracking", "Whether this round has had a reading");

  const tumult_column* former_estimates = setup.former_column(owner.table(), "estimates");
  const tumult_column* former_notes = setup.former_column(owner.table(), "notes");
};

}  // namespace tumult::director
