// What each director has learned, kept in tables by the names of events and metrics.
#pragma once

#include "decision.hpp"
#include "filter.hpp"
#include "strengths.hpp"

namespace tumult::director {

/// What is believed of one metric now.
struct MetricEstimate {
  double level = 0;
  double rest = 0;
  double floor = 0;
  double noise = 0;
  double wobble = 0;
  Causes drift{};  ///< With the players as they are, and without the sources that may be only noise.
  bool seen = false;
};

class Learner {
 public:
  Learner(const Setup& setup, const DecisionContext& context);
  void restore(const Call& call);
  void restart(Row director);

  /// Learns from a measurement, `elapsed` ticks after the last; 0 for a round's first.
  void observe(const Call& call, const Decision& decision, Tick elapsed);

  /// One for each metric, for a party that recovers by this factor.
  void beliefs(Row director, double recovery, std::vector<MetricEstimate>& beliefs);
  /// How many of an event's occurrences have been watched.
  std::uint32_t watched(Id director, std::uint32_t event);
  /// An event's effect on a metric; none if it was not declared and may be only noise.
  std::optional<Spans> amounts(Id director, std::uint32_t event, std::uint32_t metric);

  const Party& party() const { return party_; }
  const Strengths& strengths() const { return strengths_; }

 private:
  struct ArrivingEvent {
    std::uint32_t event;
    Spans arrived{};
    Spans partial{};
    std::optional<std::size_t> slot{};  ///< In the filter that is being advanced.
  };

  /// A weighted sum of arrivals.
  struct Tally {
    Spans sum{};
    double weight = 0;

    void add(const Spans& amounts, double counts_for);
    Spans mean() const;
  };

  template <class T>
  Write<T> lesson_column(const char* name, const char* help, const char* names = "") const {
    return beliefs_.setup.guarded_column<T>(lesson_owner_.table(), name, help, {.names = names});
  }
  /// Forgets what was learned with steps of another length, or of what is gone or is now declared otherwise.
  void follow_patch(const Call& call);
  /// The tick by which nearly all of an occurrence's effect is expected.
  Tick settles(Id director, const Start& start);
  void gather_arriving(const Call& call, const Decision& decision, Tick elapsed);
  Row belief_row(const Call& call, const Decision& decision, std::uint32_t metric);
  KalmanFilter filter_of(Row row, std::uint32_t metric) const;
  void assign_slots(Id director, Row row, std::uint32_t metric, KalmanFilter& filter, Observation& step);
  /// Learns from all the events seen how declared chaos arrives in this game, for those that have not been seen.
  void learn_habits(Id director);
  /// The share of declared chaos that is expected to arrive in each span.
  Spans arrival(Id director, std::uint32_t metric) const;
  Effect lesson(Id director, std::uint32_t event, std::uint32_t metric);
  void keep_lessons(const Call& call, Id director, Row row, std::uint32_t metric, const KalmanFilter& filter);

  const DecisionContext& context_;
  Write<double> players_seen_;
  Write<Tick> step_;
  BeliefTable beliefs_;
  Write<Id> lesson_owner_;
  Write<Symbol> lesson_event_;
  Write<Symbol> lesson_metric_;
  Index<Id, Symbol, Symbol> lessons_;
  Write<double> declared_;
  Write<Spans> amounts_;
  Write<SpanCovariance> doubts_;
  Write<bool> clear_;
  Write<std::uint32_t> watched_;
  Party party_;
  Strengths strengths_;
  std::vector<ArrivingEvent> arriving_;
  std::vector<double> above_rest_;
  std::vector<Tally> habits_;
};

}  // namespace tumult::director
