// How this round's players differ from the usual ones: in how much harm events do them, and how fast they recover.
//
// A Kalman filter on the logarithms of those two factors. Each round begins from their mean and covariance over the
// rounds before, so a game whose parties are all alike soon stops adapting, and one factor can speak for the other.
#pragma once

#include "director_table.hpp"

namespace tumult::director {

class Party {
 public:
  enum Trait : std::size_t { harm, recovery };

  explicit Party(const DirectorTable& directors) : directors_(directors) {}

  double factor(Row director, Trait trait) const { return math::exp(traits_.read()[director][trait]); }
  /// The same over all rounds, this one included.
  double usual_factor(Row director, Trait trait) const;

  /// `taught` says whether content has told the director of earlier rounds.
  void begin_round(Row director, bool taught) const;
  /// Lets some steps pass, in which players may come and go, tire or improve.
  void age(Row director, double steps) const;
  /// Takes evidence about a trait's logarithm: the sums of surprise * slope / variance and of slope^2 / variance.
  void observe(Row director, Trait trait, double score, double information) const;

 private:
  using Pair = std::array<double, 2>;

  double weight_of_round(Row director) const;

  const DirectorTable& directors_;
  Write<Pair> traits_ = directors_.hidden<Pair>("party", "The logarithms of this party's harm and recovery factors");
  Write<Pair> variance_ = directors_.hidden<Pair>("party_variance", "How unsure those are");
  Write<double> covariance_ = directors_.hidden<double>("party_covariance", "How their errors go together");
  Write<Pair> usual_ = directors_.hidden<Pair>("usual_party", "Their means over earlier rounds");
  Write<Pair> spread_ = directors_.hidden<Pair>("parties_variance", "Their variances between rounds");
  Write<double> together_ = directors_.hidden<double>("parties_covariance", "Their covariance between rounds");
  Write<double> rounds_ = directors_.hidden<double>("parties", "How many earlier rounds taught it something");
  Write<bool> observed_ = directors_.hidden<bool>("party_observed", "Whether this round has");
};

}  // namespace tumult::director
