// The plugin `navigation`: what content can say about a level, whoever provides it.
#include <tumult/plugin.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

void link(const Setup& setup, Level& level) {
  const auto providers = setup.providers<tumult_navigation>(TUMULT_NAVIGATION);
  if (providers.size() > 1) throw both_provide(providers[0].name, providers[1].name);
  if (!providers.empty() && providers[0].functions->paths == nullptr) {
    throw Error(join(backquoted(providers[0].name), " provides navigation with no function `paths`"));
  }
  static_cast<Navigation&>(level) = Navigation(level.reader);
  for (const char* set : {place_names, area_names, route_names}) setup.name_set(set);
  for (const tumult_named_place& place : level.places()) {
    setup.intern(place.name);
    setup.name(place_names, place.name);
    if (place.kind == TUMULT_PLACE_AREA) setup.name(area_names, place.name);
  }
  for (const tumult_route& route : level.routes()) setup.name(route_names, route.name);
}

struct NavigationPlugin {
  explicit NavigationPlugin(Setup& setup) : level(setup) {
    // It comes before the stage at which others look for a provider.
    setup.part().on_connect(&pass_on_the_games_navigation, TUMULT_STAGE_LINK - 1);
    setup.on_connect([this](Setup& own) { link(own, level); }, TUMULT_STAGE_LINK);
    add_functions(setup, level);
    add_doors(setup.part(), level);
    add_neighbour_queries(setup, level);
  }

  Level level;
};

}  // namespace
}  // namespace tumult::navigation

TUMULT_PLUGIN("navigation", tumult::navigation::NavigationPlugin,
              "Functions, leaves and commands about places, doors and who is near, for any kind of level",
              "agents queries")
