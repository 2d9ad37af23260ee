// A robust Kalman filter for one metric. Its unknowns are the metric's true level, its drift, and the effects of the
// few events now in flight. Keeping them in one covariance lets it share a change out among overlapping events by how
// unsure it is of each, at a cost that does not grow with the number of events.
#pragma once

#include "model.hpp"

namespace tumult::director {

/// How many events' effects can be learned at once.
inline constexpr std::size_t slots = 6;
inline constexpr std::size_t first_cause = 1;
inline constexpr std::size_t first_effect = first_cause + std::tuple_size_v<Causes>;
inline constexpr std::size_t unknowns = first_effect + slots * spans;

using Vector = std::array<double, unknowns>;
using Matrix = std::array<Vector, unknowns>;

/// The numbers that a filter keeps beside its estimates.
enum Note : std::size_t {
  rest,           ///< The level from which drift is counted.
  lowest,         ///< The lowest reading believed.
  usual_players,  ///< The number of players first seen.
  noise,          ///< The variance of a reading.
  wobble,         ///< The variance of a step's change.
  trouble,        ///< The mean, for each step, of the jumps that nothing explains.
  fickleness,     ///< The share of jumps that the next reading took back.
  last_surprise,  ///< The latest surprise in deviations, if it was no jump.
  last_jump,      ///< The latest surprise, if it was a jump.
  doubting,       ///< 1 if that jump was set aside until another reading bears it out.
  astray,         ///< How many more readings to follow without learning, after an absurd jump.
  tracking,       ///< 1 once this round has had a reading.
  readings,       ///< How many it has learned from.
  note_count,
};
using Notes = std::array<double, note_count>;

/// What happened since the last measurement, and the new one.
struct Step {
  double length = 0;                   ///< In steps.
  Causes causes{};                     ///< Their totals over that time.
  std::array<Spans, slots> arrived{};  ///< The share of each span that passed, times the event's size.
  std::array<Spans, slots> partial{};  ///< The variance of that, if each span's amount came at one unknown moment.
  double known = 0;                    ///< The change from events that have no slot.
  double upheaval = 0;                 ///< The share of the players who came or went.
  std::optional<double> reading;
  double floor = 0;
  double ceiling = 0;
};

class Filter {
 public:
  Filter(const Trend& trend, Vector& mean, Matrix& covariance, Notes& notes)
      : trend_(trend), mean_(mean), covariance_(covariance), notes_(notes) {}

  /// Takes on the trend's first beliefs.
  void begin();
  /// Forgets what was learned of one cause.
  void reset_cause(std::size_t cause);
  /// Takes a round's first reading.
  void settle(double reading);
  void load(std::size_t slot, const Effect& effect);
  Effect unload(std::size_t slot) const;
  void advance(const Step& step);

 private:
  void isolate(std::size_t unknown);
  double unevenness(std::size_t slot, const Step& step) const;
  void predict(const Step& step);
  /// Whether a jump should wait for a second reading.
  bool doubt(double surprise, bool jump);
  void correct(double surprise, double variance);
  /// Returns the part of the excess variance that it gave to effects.
  double widen_effects(double excess);
  void suspect(const Step& step, double surprise);
  void tune_noise(double deviations);

  const Trend& trend_;
  Vector& mean_;
  Matrix& covariance_;
  Notes& notes_;
  Vector slopes_{};        ///< How the level just predicted depends on each unknown.
  double unforeseen_ = 0;  ///< The variance of that step, were every unknown known.
};

}  // namespace tumult::director
