// The level, as this plugin's functions, leaves and commands see it.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/services/navigation.hpp>

namespace tumult::navigation {

struct Level : Navigation {
  explicit Level(const Setup& setup) : agents(setup), axes(setup), reader(setup.part()) {}

  const Agents agents;
  const Axes axes;
  const Setup reader;  ///< It has the access that the provider's answers need.
};

inline Error both_provide(std::string_view one, std::string_view other) {
  return Error(join(backquoted(one), " and ", backquoted(other), " both provide navigation: load one of them"));
}

// What the plugin offers, a file each.
void pass_on_the_games_navigation(const Setup& setup);
void add_functions(const Setup& setup, const Level& level);
void add_doors(const Setup& setup, const Level& level);
void add_neighbour_queries(const Setup& setup, const Level& level);

}  // namespace tumult::navigation
