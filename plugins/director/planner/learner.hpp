// What each director has learned, kept in tables by the names of events and metrics.
#pragma once

#include "decision.hpp"
#include "filter.hpp"

namespace tumult {

/// A matrix is stored row after row.
template <std::size_t N>
inline constexpr std::uint32_t lanes_of<std::array<std::array<double, N>, N>> = N* N;

}  // namespace tumult

namespace tumult::director {

/// What is believed of one metric now.
struct Belief {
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
  Learner(const Setup& setup, const Knowledge& known);
  void restore();
  void restart(Row director);

  /// Says whether the coming observation of a metric is news.
  void note_freshness(std::uint32_t metric, bool fresh);
  /// Learns from a measurement, `elapsed` ticks after the last; 0 for a round's first.
  void observe(const Call& call, const Decision& decision, Tick elapsed);

  /// One for each metric.
  void beliefs(Row director, std::vector<Belief>& beliefs);
  /// How many of an event's occurrences have been watched.
  std::uint32_t watched(Id director, std::uint32_t event);
  /// An event's effect on a metric; none if it was not declared and may be only noise.
  std::optional<Spans> amounts(Id director, std::uint32_t event, std::uint32_t metric);

 private:
  struct Flight {
    std::uint32_t event;
    Spans arrived{};
    Spans partial{};
  };

  void gather_flights(const Call& call, const Decision& decision, Tick elapsed);
  Row belief_row(const Call& call, const Decision& decision, std::uint32_t metric);
  Filter filter_of(Row row, std::uint32_t metric) const;
  void seat_flights(Id director, Row row, std::uint32_t metric, Step& step);
  Effect lesson(Id director, std::uint32_t event, std::uint32_t metric);
  void keep_lessons(const Call& call, Id director, Row row, std::uint32_t metric);

  const Knowledge& known_;
  Write<double> players_seen_;
  Table belief_table_;
  RowIndex beliefs_;
  Write<Vector> mean_;
  Write<Matrix> covariance_;
  Write<Notes> notes_;
  Write<std::array<Symbol, most_sources>> sources_;
  Write<std::array<Symbol, slots>> seated_;
  Table lesson_table_;
  RowIndex lessons_;
  Write<Spans> amounts_;
  Write<SpanCovariance> doubts_;
  Write<bool> clear_;
  Write<std::uint32_t> watched_;
  std::vector<bool> fresh_;
  std::vector<Flight> flights_;
  std::vector<double> above_rest_;
};

}  // namespace tumult::director
