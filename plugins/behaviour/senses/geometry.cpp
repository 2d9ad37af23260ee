// Traces rays in the level. A sound takes the quieter of two losses: straight through walls, or round by the openings.
#include "geometry.hpp"

#include <algorithm>

namespace tumult::senses {

SenseGeometry::SenseGeometry(const Setup& setup)
    : setup_(setup.part()),
      choice_(setup.setting({"geometry", "one of map|host|open",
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

void SenseGeometry::connect() {
  navigation_ = Navigation(setup_);
  if (choice_.text() == "map" && !navigation_.has_sight()) {
    setup_.error(choice_.place(), "there is no map: add the plugin `map`");
  }
  uses_level_ = navigation_.has_sight() && (!choice_ || choice_.text() == "map");
  asks_host_ = !uses_level_ && choice_.text() != "open";
}

void SenseGeometry::look(const Call& call, RayBatch& rays) const {
  rays.clear.assign(rays.from.size(), 1);
  if (uses_level_ && !rays.from.empty()) navigation_.sight(call, rays.from, rays.to, rays.clear.data());
}

void SenseGeometry::listen(const Call& call, RayBatch& rays) const {
  rays.loss.assign(rays.from.size(), 0);
  if (!uses_level_ || rays.from.empty()) return;
  navigation_.muffling(call, rays.from, rays.to, rays.loss.data());
  for (std::size_t ray = 0; ray < rays.from.size(); ++ray) {
    if (rays.clear[ray] != 0 || distance(rays.from[ray], rays.to[ray]) > round_corners_) continue;
    rays.loss[ray] = std::min(rays.loss[ray], navigation_.loss_round_corners(call, rays.from[ray], rays.to[ray]));
  }
}

void SenseGeometry::lighting(const Call& call, std::span<const Vec3> positions, float* shares) const {
  if (!uses_level_) {
    std::fill_n(shares, positions.size(), 1.0F);
    return;
  }
  navigation_.light(call, positions, shares);
  for (float& share : std::span(shares, positions.size())) share = 1 - (1 - night_vision_) * (1 - share);
}

}  // namespace tumult::senses
