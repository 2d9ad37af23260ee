// Runs packages in two steps. A route is settled first, changing nothing, and only then taken; so what a look shows is
// what a run does, and a route that fails leaves no trace. The one exception is an option that acts, and whose `if` an
// earlier option's effects have made false: its package picks again.
#pragma once

#include "library.hpp"

namespace tumult::packages {

struct RankedOption {
  std::uint32_t index;
  double score;
};

/// One package on a route, and what was picked from it.
struct RouteStep {
  const Package* package;
  const PackageOption* option = nullptr;  ///< Null if it had nothing to pick.
  std::size_t depth = 0;                  ///< The steps that it called follow it, and are deeper.
  bool gives_value = false;               ///< Its value is the route's.
  bool leads_to_offer = false;
  std::string line{};  ///< Once it is taken by a command, the JSON members of its text as it then read.
};

struct PackageRoute {
  /// Makes it empty, and keeps its memory.
  void clear() {
    steps.clear();
    taken = 0;
    value = "null";
    offering = nullptr;
    offers.clear();
    chosen = nullptr;
    lesson.clear();
  }

  bool keeps_lines = true;
  std::vector<RouteStep> steps{};
  std::size_t taken = 0;       ///< How many of the steps have had their effects, and so are in the profile's tallies.
  std::string value = "null";  ///< As JSON.
  const Package* offering = nullptr;  ///< Where it stops for the player to choose.
  std::vector<RankedOption> offers{};
  const PackageOption* chosen = nullptr;  ///< The option among the steps that the player chose...
  std::vector<Memes::Option> lesson{};    ///< ...and its memes, then those of the offers passed over.
};

/// A route that content has made impossible to follow.
struct RouteFault : Error {
  RouteFault(Place at, const std::string& reason) : Error(at, reason), place(at), text(reason) {}

  Place place;
  std::string text;
};

/// One profile, with the parameters of the command at hand.
struct PackageContext {
  const Call& call;
  Row profile;
  Batch row;
};

class PackageRunner {
 public:
  explicit PackageRunner(Setup& setup);
  void connect(Setup& setup);

  Memes memes;
  PackageLibrary library;
  Read<Symbol> profile_names;

  PackageContext bind(const Call& call, Row profile, Value with = {}) {
    return {call, profile, library.bind(call, profile, with)};
  }
  /// The profile's row, with the random numbers of this run of a package.
  Batch row_for(const PackageContext& context, const Package& package) const;
  /// Why an option cannot be offered now; empty if it can.
  std::string_view refusal(const PackageContext& context, const Package& package, const PackageOption& option) const;
  /// The JSON members of an option's text as it reads now.
  std::string line_of(const PackageContext& context, const Package& package, const PackageOption& option) const;
  /// The first `count` options that can be offered, in the package's order of preference. They last until the next
  /// call. The `settled` steps count as taken.
  const std::vector<RankedOption>& rank(const PackageContext& context, const Package& package, std::size_t count,
                                        std::span<const RouteStep> settled = {});

  /// Follows a package, and those it calls, as far as it goes with no choice by the player.
  PackageRoute look(const PackageContext& context, const Package& package);
  void look(const PackageContext& context, const Package& package, PackageRoute& route);
  /// Goes on from a route's offer with the option at that place in it.
  void choose(const PackageContext& context, PackageRoute& route, std::size_t place);
  /// Has the route's effects, and then ranks afresh any offer that it ends in.
  void take(const PackageContext& context, PackageRoute& route);
  /// Tells listeners what a route takes and offers.
  void publish(const PackageContext& context, const PackageRoute& route, bool only_offers = false) const;

 private:
  void follow(const PackageContext& context, const Package& package, bool gives_value, PackageRoute& route);
  void follow(const PackageContext& context, const RouteStep& step, PackageRoute& route);
  bool still_holds(const PackageContext& context, const RouteStep& step) const;
  void pick_again(const PackageContext& context, PackageRoute& route, std::size_t index);
  void act(const PackageContext& context, const PackageRoute& route, RouteStep& step) const;
  /// Fills `uses_` for the package's options.
  void count_uses(const PackageContext& context, const Package& package, std::span<const RouteStep> settled);
  void score_by_use(const PackageContext& context, const Package& package);
  void draw_by_liking(const PackageContext& context, const Package& package);
  [[noreturn]] void refuse_runaway() const;

  Topic lines_;
  Topic steps_;
  std::vector<double> scores_;
  std::vector<tumult_tally> uses_;
  std::vector<RankedOption> best_;
  std::vector<std::pair<std::uint32_t, std::size_t>> used_;
  std::vector<const Package*> chain_;
};

/// Declares the setting `players`, and the system and outcomes of simulated players.
void add_players(const Setup& setup, PackageRunner& runner);

}  // namespace tumult::packages
