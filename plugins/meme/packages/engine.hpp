// Runs packages in two steps. A route is settled first, changing nothing, and only then taken; so what a look shows is
// what a run does, and a route that fails leaves no trace.
#pragma once

#include "library.hpp"

namespace packages {

struct Ranked {
  std::uint32_t index;
  double score;
};

struct Route {
  std::vector<const Option*> taken{};
  std::string value = "null";         ///< As JSON.
  const Package* offering = nullptr;  ///< Where it stops for the player to choose.
  std::vector<Ranked> offers{};
  const Option* chosen = nullptr;               ///< The one of `taken` that the player chose...
  std::vector<tumult::Memes::Option> lesson{};  ///< ...and its memes, then those of the offers passed over.
};

/// One profile, with the parameters of the command at hand.
struct Visit {
  const tumult::Call& call;
  tumult::Row profile;
  tumult::Batch row;
};

class Engine {
 public:
  explicit Engine(tumult::Setup& setup);
  void connect(tumult::Setup& setup);

  Library library;
  tumult::Memes memes;
  tumult::Read<tumult::Symbol> profile_names;

  Visit visit(const tumult::Call& call, tumult::Row profile, tumult::Value with = {}) {
    return {call, profile, library.bind(call, profile, with)};
  }
  /// Why an option cannot be offered now; empty if it can.
  std::string_view refusal(const Visit& visit, const Option& option) const;
  /// The first `count` options that can be offered, in the package's order of preference.
  std::vector<Ranked> rank(const Visit& visit, const Package& package, std::size_t count);

  /// Follows a package, and those it calls, as far as it goes with no choice by the player.
  Route look(const Visit& visit, const Package& package);
  /// Goes on from a route's offer with the option at that place in it.
  void choose(const Visit& visit, Route& route, std::size_t place);
  /// Has the route's effects, and then ranks afresh any offer that it ends in.
  void take(const Visit& visit, Route& route);
  /// Tells listeners what a route takes and offers.
  void publish(const Visit& visit, const Route& route) const;

 private:
  void follow(const Visit& visit, const Package& package, Route& route);
  void follow(const Visit& visit, const Option& option, Route& route);
  void score_by_use(const Visit& visit, const Package& package);
  [[noreturn]] void refuse_runaway() const;

  tumult::Topic lines_;
  tumult::Topic steps_;
  std::vector<double> scores_;
  std::vector<const Package*> chain_;
};

/// Declares the setting `players`, and the system and outcomes of simulated players.
void add_players(const tumult::Setup& setup, Engine& engine);

}  // namespace packages
