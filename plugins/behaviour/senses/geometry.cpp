// Traces rays on the map. A sound takes the quieter of two losses: straight through walls, or round by the openings.
#include "geometry.hpp"

#include <algorithm>
#include <tumult/neighbours.hpp>

namespace senses {

Geometry::Geometry(const Setup& setup)
    : choice_(setup.setting({"geometry", "one of map|host|open",
                             "What blocks sight and sound: by default the map, or with no map the host's answers",
                             optional})),
      night_vision_(
          setup.setting({"night_vision", "number 0..1", "The share of its range that sight keeps in the dark", "0.1"})
              .real()),
      round_corners_(
          setup
              .setting({"round_corners", "number 0..1000",
                        "Within this many metres of its source, a sound also follows the map's openings", "20"})
              .real()) {}

void Geometry::connect(const Setup& setup) {
  map_ = Map(setup);
  if (choice_.text() == "map" && !map_) setup.error(choice_.place(), "there is no map: add the plugin `map`");
  uses_map_ = map_ && (!choice_ || choice_.text() == "map");
  asks_host_ = !uses_map_ && choice_.text() != "open";
}

void Geometry::look(const Call& call, Rays& rays) const {
  rays.clear.assign(rays.from.size(), 1);
  if (uses_map_ && !rays.from.empty()) map_.sight(call, rays.from, rays.to, rays.clear.data());
}

void Geometry::listen(const Call& call, Rays& rays) const {
  rays.loss.assign(rays.from.size(), 0);
  if (!uses_map_ || rays.from.empty()) return;
  map_.muffling(call, rays.from, rays.to, rays.loss.data());
  for (std::size_t ray = 0; ray < rays.from.size(); ++ray) {
    if (rays.clear[ray] != 0 || distance(rays.from[ray], rays.to[ray]) > round_corners_) continue;
    rays.loss[ray] = std::min(rays.loss[ray], loss_through_openings(call, rays.from[ray], rays.to[ray]));
  }
}

float Geometry::loss_through_openings(const Call& call, const Vec3& listener, const Vec3& source) const {
  constexpr std::uint32_t most_turns = 16;
  std::array<std::uint32_t, most_turns> turns{};
  tumult_map_path path{};
  map_.paths(call, {&listener, 1}, {&source, 1}, most_turns, turns.data(), &path);
  if (path.length <= 0 || path.turns > most_turns) return static_cast<float>(math::infinity);

  // The longer way costs what the same distance would in the open.
  const double detour = std::max(1.0F, path.length / std::max(distance(listener, source), 0.01F));
  auto loss = static_cast<float>(20 * math::log(detour) / math::log(10));
  const float cell = map_.layout().cell;
  for (const std::uint32_t turn : std::span(turns).first(path.turns)) {
    const std::uint32_t x = turn % 65536;
    const std::uint32_t y = turn / 65536;
    if (map_.door_at(x, y) == no_row) continue;
    // One of the two lines across a door's cell goes through the doorway, and the other along its wall.
    const Vec3 door{(static_cast<float>(x) + 0.5F) * cell, (static_cast<float>(y) + 0.5F) * cell, 0};
    const std::array<Vec3, 2> from{{{door[0] - cell, door[1], 0}, {door[0], door[1] - cell, 0}}};
    const std::array<Vec3, 2> to{{{door[0] + cell, door[1], 0}, {door[0], door[1] + cell, 0}}};
    std::array<float, 2> across{};
    map_.muffling(call, from, to, across.data());
    loss += std::min(across[0], across[1]);
  }
  return loss;
}

void Geometry::lighting(const Call& call, std::span<const Vec3> positions, float* shares) const {
  if (!uses_map_) {
    std::fill_n(shares, positions.size(), 1.0F);
    return;
  }
  map_.light(call, positions, shares);
  for (float& share : std::span(shares, positions.size())) share = 1 - (1 - night_vision_) * (1 - share);
}

}  // namespace senses
