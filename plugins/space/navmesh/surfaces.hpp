// What the content makes of a polygon: which door it is in, and what it costs to cross.
#pragma once

#include <DetourNavMeshQuery.h>

#include <charconv>

#include "content.hpp"

namespace tumult::navmesh {

inline constexpr std::uint32_t no_door = UINT32_MAX;

class Surfaces {
 public:
  struct Surface {
    std::uint32_t door = no_door;
    float cost = 1;
  };

  explicit Surfaces(const MeshContent& content) : content_(content) {
    baked_costs_.fill(1);
    for (const Value cost : content.costs) {
      std::size_t id = baked_costs_.size();
      const auto parsed = std::from_chars(cost.key().data(), cost.key().data() + cost.key().size(), id);
      if (*parsed.ptr != '\0' || id >= baked_costs_.size())
        throw Error(cost.key_place(), "an area id is a number from 0 to 63");
      baked_costs_[id] = add_cost(cost);
    }
    std::vector<Box> boxes;
    for (const NamedBox& place : content.places) {
      boxes.push_back(place.box);
      if (const Value cost = place.given["cost"]) add_cost(cost);
    }
    places_ = BoxTree(boxes);
    boxes.erase(boxes.begin(), boxes.begin() + static_cast<std::ptrdiff_t>(content.first_door));
    doors_ = BoxTree(boxes);
  }

  /// What the game's area id alone says. That is all for a link, which is in no box.
  Surface as_baked(unsigned char baked_area) const { return {no_door, baked_costs_[baked_area]}; }

  /// A polygon is in whichever boxes hold its middle.
  Surface at(const Vec3& middle, unsigned char baked_area) const {
    Surface surface = as_baked(baked_area);
    std::pair smallest(std::numeric_limits<float>::max(), std::uint32_t{0});
    places_.each_over({middle, middle}, [&](std::uint32_t index) {
      const NamedBox& place = content_.places[index];
      if (index >= content_.first_door)
        surface.door = std::min(surface.door, static_cast<std::uint32_t>(index - content_.first_door));
      const Vec3 size = offset_to(place.box.low, place.box.high);
      if (!place.given["cost"] || std::pair(size[0] * size[2], index) > smallest) return;
      smallest = {size[0] * size[2], index};
      surface.cost = place.given["cost"].real();
    });
    return surface;
  }

  bool has_door_over(const Box& box) const {
    bool found = false;
    doors_.each_over(box, [&](std::uint32_t) { found = true; });
    return found;
  }

  /// Detour has a cost for each of 64 area ids. Each of our costs takes two, so that a path shows where a door begins.
  unsigned char area_id(const Surface& surface) const {
    const auto index = std::ranges::find(costs_, surface.cost) - costs_.begin();
    return static_cast<unsigned char>(2 * index + (surface.door != no_door ? 1 : 0));
  }
  /// Detour's estimate holds only if nothing costs less than 1.
  void set_costs(dtQueryFilter& filter) const {
    for (std::size_t id = 0; id < 2 * costs_.size(); ++id)
      filter.setAreaCost(static_cast<int>(id), costs_[id / 2] / std::ranges::min(costs_));
  }

 private:
  float add_cost(Value given) {
    if (std::ranges::count(costs_, given.real()) == 0) costs_.push_back(given.real());
    if (2 * costs_.size() > DT_MAX_AREAS) throw Error(given.place(), "a mesh may have at most 32 different costs");
    return given.real();
  }

  const MeshContent& content_;
  std::array<float, DT_MAX_AREAS> baked_costs_{};
  std::vector<float> costs_{1};
  BoxTree places_;
  BoxTree doors_;
};

}  // namespace tumult::navmesh
