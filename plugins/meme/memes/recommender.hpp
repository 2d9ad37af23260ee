// Learns from choices and scores options, in the usual way or through a meme plugin.
#pragma once

#include "profiles.hpp"

namespace tumult::memes {

class Recommender {
 public:
  explicit Recommender(Setup& setup);
  void connect(Setup& setup);
  void restore(Call& call) const;
  /// Declares what scoring needs. It has scratch memory, so those who score take turns.
  void allow_reading(const Setup& setup) const;

  /// Says what profiles may count besides memes.
  void add_option_id(Symbol id);

  MemeLibrary library;
  Profiles profiles;

  /// Starts a list of options for `add`, `learn` and `listed`.
  void begin(Row profile);
  void add(std::span<const MemeStrength> option);
  void add(Option option) { add(library.spread(option, edits_)); }
  void add_thing(Meme thing) { add(library.spread(thing, {}, edits_)); }
  tumult_choices listed(const Call& call, bool capped);

  /// The first option listed was chosen over the rest.
  void learn(const CellWriter& cells, double weight, Symbol cause);
  void give(const CellWriter& cells, Row profile, const Strengths& gifts, Symbol cause);
  void score(const Call& call, Row profile, std::span<const Option> options, double* scores);
  /// The likings furthest from zero, in that order.
  Amounts strongest(const Call& call, Row profile, std::size_t count) const;

 private:
  void publish(const Call& call, Row profile, Symbol cause);

  Setup setup_;
  std::vector<Symbol> option_ids_;
  bool relative_;
  Topic changed_;
  Provider<tumult_meme> learner_;
  Provider<tumult_meme> scorer_;

  Row profile_ = 0;
  Edits edits_;
  std::vector<Trait> traits_;
  std::vector<std::uint32_t> starts_;
  std::vector<Meme> met_;             ///< The memes of the listed options, each once.
  std::vector<std::uint32_t> place_;  ///< By meme, its place in `met_`.
  std::vector<double> changes_;
  std::vector<double> liking_;  ///< By meme; all zero between rankings.
};

/// Declares the commands, the expression functions and the lean of the director's picks.
void add_commands(const Setup& setup, Recommender& recommender);
void add_functions(const Setup& setup, const Recommender& recommender);
void add_lean(const Setup& setup, Recommender& recommender);

}  // namespace tumult::memes
