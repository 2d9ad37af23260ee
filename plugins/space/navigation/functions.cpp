// What expressions can ask about the level.
#include <tumult/services/expressions.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

using Rows = std::span<const Row>;

std::uint32_t place_called(const Level& level, const Call& call, Symbol name) {
  const std::uint32_t place = level.find_place(name);
  if (place == TUMULT_NO_PLACE) throw Error(join("there is no place called ", backquoted(call.text(name))));
  return place;
}

/// Reports a misspelt place in one argument.
auto checks_place(const Level& level, std::size_t argument) {
  return [&level, argument](const Context& context, Place typed_at, const char* const* texts) {
    if (texts[argument] != nullptr) level.expect_place(context, texts[argument], typed_at);
  };
}

void add_place_functions(const Setup& setup, const Level& level) {
  const auto position = level.agents.position;
  const std::string table(level.agents.table.name());
  const Setup placed = setup.part();
  placed.reads_own(position);

  provide_function<bool, Symbol>(
      placed, {"in_area", "Whether the agent is in a place", table, {}, checks_place(level, 0)},
      [&level, position](Call& call, Rows rows, bool* results, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = level.distance_to(place_called(level, call, names[at]), position[rows[at]]) == 0;
        }
      });
  provide_function<double, Symbol>(
      placed, {"distance_to", "Metres in a straight line from the agent to a place", table, {}, checks_place(level, 0)},
      [&level, position](Call& call, Rows rows, double* results, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = level.distance_to(place_called(level, call, names[at]), position[rows[at]]);
        }
      });
  provide_function<bool, Vec3, Symbol>(
      setup.part(), {"in_area/2", "Whether a position is in a place", {}, {}, checks_place(level, 1)},
      [&level](Call& call, Rows rows, bool* results, const Vec3* positions, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = level.distance_to(place_called(level, call, names[at]), positions[at]) == 0;
        }
      });
  provide_function<Symbol, Vec3>(
      setup.part(),
      {.name = "area_at", .help = "The name of the smallest area over a position, or ''", .names = area_names},
      [&level](Call&, Rows rows, Symbol* results, const Vec3* positions) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const std::uint32_t area = level.area_at(positions[at]);
          results[at] = area != TUMULT_NO_PLACE ? symbol(level.places()[area].name) : Symbol::none;
        }
      });
  provide_function<Vec3, Symbol>(setup.part(), {"place", "The middle of a place", {}, {}, checks_place(level, 0)},
                                 [&level](Call& call, Rows rows, Vec3* results, const Symbol* names) {
                                   for (std::size_t at = 0; at < rows.size(); ++at) {
                                     results[at] = level.centre(place_called(level, call, names[at]));
                                   }
                                 });
  provide_function<Vec3, Symbol, double>(
      setup.part(),
      {"place/2",
       "A point in a place, picked by a number from 0 to 1 such as random()",
       {},
       {},
       checks_place(level, 0)},
      [&level](Call& call, Rows rows, Vec3* results, const Symbol* names, const double* shares) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const std::uint32_t place = place_called(level, call, names[at]);
          const double points = level.places()[place].points;
          const double index = shares[at] > 0 ? std::min(shares[at] * points, points - 1) : 0;
          results[at] = level.point_of(place, static_cast<std::uint32_t>(index));
        }
      });
}

void add_ground_functions(const Level& level) {
  const auto bytes = [](bool* results) { return reinterpret_cast<std::uint8_t*>(results); };
  provide_function<double, Vec3>(level.reader, {"light_at", "How well lit a position is, from 0 to 1"},
                                 [&level](Call& call, Rows rows, double* results, const Vec3* positions) {
                                   for (std::size_t at = 0; at < rows.size(); ++at) {
                                     float light = 0;
                                     level.light(call, {positions + at, 1}, &light);
                                     results[at] = light;
                                   }
                                 });
  provide_function<bool, Vec3>(level.reader, {"walkable", "Whether a position is on floor or in an unlocked door"},
                               [&level, bytes](Call& call, Rows rows, bool* results, const Vec3* positions) {
                                 level.walkable(call, {positions, rows.size()}, bytes(results));
                               });
  provide_function<bool, Vec3, Vec3>(
      level.reader, {"in_sight", "Whether no wall or closed door lies between two positions"},
      [&level, bytes](Call& call, Rows rows, bool* results, const Vec3* from, const Vec3* to) {
        level.sight(call, {from, rows.size()}, {to, rows.size()}, bytes(results));
      });
  provide_function<bool, Vec3, Vec3>(
      level.reader, {"reachable", "Whether there is a way between two positions"},
      [&level, bytes](Call& call, Rows rows, bool* results, const Vec3* from, const Vec3* to) {
        level.connected(call, {from, rows.size()}, {to, rows.size()}, bytes(results));
      });
  provide_function<double, Vec3, Vec3>(
      level.reader, {"path_length", "Metres along the path between two positions; a million million if there is none"},
      [&level](Call& call, Rows rows, double* results, const Vec3* from, const Vec3* to) {
        // It is finite, so that arithmetic on it is no fault, and it loses every comparison of nearness.
        constexpr double no_way = 1e12;
        std::array<tumult_path, 256> paths{};
        for (std::size_t first = 0; first < rows.size(); first += paths.size()) {
          const std::size_t count = std::min(paths.size(), rows.size() - first);
          level.paths(call, {from + first, count}, {to + first, count}, 0, nullptr, paths.data());
          for (std::size_t at = 0; at < count; ++at) *results++ = paths[at].length >= 0 ? paths[at].length : no_way;
        }
      });
}

}  // namespace

void add_functions(const Setup& setup, const Level& level) {
  add_place_functions(setup, level);
  add_ground_functions(level);
}

}  // namespace tumult::navigation
