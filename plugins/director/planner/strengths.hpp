// How strong an event is in a given state of the game, beside its average.
//
// Each occurrence is measured: the change that the filters put down to it, along its declared chaos. Those amounts are
// regressed on each metric's level at the start, and Bayes' rule weighs "it depends on that one" against "on none".
#pragma once

#include "decision.hpp"
#include "party.hpp"

namespace tumult::director {

/// An event's strength as a line in one metric's level above rest.
struct Dependence {
  static constexpr double strongest = 3;

  std::uint32_t metric = 0;
  double base = 1;
  double slope = 0;

  double at(double above_rest) const { return std::clamp(base + slope * above_rest, 0.0, strongest); }
};

class Strengths {
 public:
  Strengths(const DecisionContext& context, const Party& party) : context_(context), party_(party) {}

  Dependence dependence(Id director, std::uint32_t event) const;
  /// What this round's party makes of the event.
  double party_factor(Row director, std::uint32_t event) const;
  /// The strength that the event's latest occurrence was expected to have.
  double expected(Id director, std::uint32_t event) const;
  /// The same, corrected by what has been seen of it so far.
  double apparent(Id director, std::uint32_t event) const;

  /// Begins to measure an occurrence, which started at these levels and should have arrived by `settles`; with 0,
  /// it only notes what is expected of it.
  void begin(const Call& call, Row director, const Start& start, Tick settles, std::span<const double> above_rest);
  /// Adds what a step was expected to bring to a metric, and what it seems to have brought; nothing if that is unknown.
  void add(Id director, std::uint32_t event, std::uint32_t metric, double expected, std::optional<double> seen) const;
  /// Ends a step of an event in flight, and learns from its occurrence once that has settled.
  void end_step(const Call& call, Row director, std::uint32_t event) const;

  /// Removes what is kept of each event for which `outdated(director, event)` holds.
  template <class Outdated>
  void forget(const Call& call, Outdated outdated) const {
    for (const auto& [owner, event] : {std::pair(owner_, event_), std::pair(level_owner_, level_event_)}) {
      for (Row row = 0; row < owner.table().rows(); ++row) {
        if (outdated(owner[row], event[row])) call.remove(owner.table(), owner.table().id(row));
      }
    }
  }

 private:
  template <class T = double>
  Write<T> column(const Write<Id>& owner, const char* name, const char* help, const char* names = "") const {
    return setup_.guarded_column<T>(owner.table(), name, help, {.names = names});
  }
  Row find(Id director, std::uint32_t event) const;
  void learn(Row director, std::uint32_t event, Row row) const;
  void choose_dependence(Id director, std::uint32_t event, Row row) const;

  const DecisionContext& context_;
  const Party& party_;
  Setup setup_ = context_.directors.setup;

  // Amounts are shares of the event's declared chaos.
  Write<Id> owner_ = Directors::child_table(setup_, "strengths", "How strong each event's occurrences have been");
  Write<Symbol> event_ = column<Symbol>(owner_, "event", "Which event", "event");
  Index<Id, Symbol> by_event_{setup_, owner_, event_};
  Write<double> strength_ = column(owner_, "strength", "The strength expected of the latest occurrence");
  Write<double> size_ = column(owner_, "size", "Its size");
  Write<Tick> settles_ = column<Tick>(owner_, "settles", "When it will have arrived; 0 if it is not being measured");
  Write<double> foreseen_ = column(owner_, "foreseen", "What was expected of it so far");
  Write<double> seen_ = column(owner_, "seen", "What has arrived so far");
  Write<double> most_seen_ = column(owner_, "most_seen", "The most that that has been");
  Write<double> count_ = column(owner_, "count", "How many have been measured, the oldest counting for less");
  Write<double> mean_ = column(owner_, "mean", "Their mean amount, for the usual party");
  Write<double> scatter_ = column(owner_, "scatter", "The sum of their squared differences from it");
  Write<double> unexplained_ =
      column(owner_, "unexplained", "The variance of an amount about the line, over the mean's square");
  Write<Symbol> depends_on_ =
      column<Symbol>(owner_, "depends_on", "The metric on which its strength most likely depends", "metric");
  Write<double> base_ = column(owner_, "base", "Its strength with that metric at rest");
  Write<double> slope_ = column(owner_, "slope", "What each 1 of that metric adds to its strength");

  Write<Id> level_owner_ =
      Directors::child_table(setup_, "start_levels", "Each metric's level when each event started");
  Write<Symbol> level_event_ = column<Symbol>(level_owner_, "event", "Which event", "event");
  Index<Id, Symbol, Symbol> levels_{setup_, level_owner_, level_event_,
                                    column<Symbol>(level_owner_, "metric", "Which metric", "metric")};
  Write<double> level_ = column(level_owner_, "level", "Above rest, at the latest start");
  Write<double> mean_level_ = column(level_owner_, "mean", "Its mean over the measured occurrences");
  Write<double> level_scatter_ = column(level_owner_, "scatter", "The sum of its squared differences from that");
  Write<double> joint_scatter_ =
      column(level_owner_, "joint_scatter", "The sum of those differences times the amounts'");
};

}  // namespace tumult::director
