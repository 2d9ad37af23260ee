// Learns from choices and scores options, in the usual way or through a meme plugin.
#pragma once

#include "profiles.hpp"

namespace memes {

class Mind {
 public:
  explicit Mind(tumult::Setup& setup);
  void connect(tumult::Setup& setup);
  /// Declares what scoring and reading likings need. Looking fills caches, so those who look take turns.
  void allow_reading(const tumult::Setup& setup) const;

  Catalogue catalogue;
  Profiles profiles;

  /// Starts a list of options for `add`, `learn` and `listed`.
  void begin(tumult::Row profile);
  void add(std::span<const Link> option);
  void add(Option option) { add(catalogue.spread(option, edits_)); }
  void add_thing(Meme thing) { add(catalogue.spread(thing, {}, edits_)); }
  tumult_choices listed(bool capped);

  /// The first option listed was chosen over the rest.
  void learn(const tumult::Call& call, double weight, tumult::Symbol cause);
  void give(const tumult::Call& call, tumult::Row profile, const Links& gifts, tumult::Symbol cause);
  void score(const tumult::Call& call, tumult::Row profile, std::span<const Option> options, double* scores);
  /// The likings furthest from zero, in that order.
  Amounts strongest(tumult::Row profile, std::size_t count);

 private:
  void publish(const tumult::Call& call, tumult::Row profile, tumult::Symbol cause);

  bool relative_;
  tumult::Topic changed_;
  tumult::Provider<tumult_meme> learner_;
  tumult::Provider<tumult_meme> scorer_;

  tumult::Row profile_ = 0;
  Edits edits_;
  std::vector<tumult::Trait> traits_;
  std::vector<std::uint32_t> starts_;
  std::vector<Meme> met_;             ///< The memes of the listed options, each once.
  std::vector<std::uint32_t> place_;  ///< By meme, its place in `met_`.
  std::vector<double> changes_;
  std::vector<double> liking_;  ///< By meme; all zero between rankings.
};

/// Declares the commands, the expression functions and the lean of the director's picks.
void add_commands(const tumult::Setup& setup, Mind& mind);
void add_functions(const tumult::Setup& setup, Mind& mind);
void add_lean(const tumult::Setup& setup, Mind& mind);

}  // namespace memes
