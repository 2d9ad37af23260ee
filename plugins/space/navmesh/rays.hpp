// What lies between the eyes of two who stand on the mesh: the level's triangles, and its doors.
#pragma once

#include "content.hpp"

namespace tumult::navmesh {

class RayCaster {
 public:
  RayCaster(const Setup& setup, const MeshContent& content, const LevelTables& tables)
      : content_(content), tables_(tables), hits_(setup) {
    std::vector<Box> boxes;
    for (const NamedBox& door : std::span(content.places).subspan(content.first_door)) {
      // A door's box need only be drawn on the floor, but the door is as tall as an agent.
      Box& box = boxes.emplace_back(door.box);
      box.high[1] = std::max(box.high[1], box.low[1] + content.height + content.step);
    }
    doors_ = BoxTree(boxes);
    door_boxes_ = std::move(boxes);
  }

  bool clear(const Vec3& from, const Vec3& to) const {
    const Line line = between_eyes(from, to);
    bool is_clear = true;
    each_door(line, [&](std::uint32_t door) { is_clear = is_clear && !tables_.is_closed(door); });
    if (is_clear) each_hit(line, [&](float) { return is_clear = false; });
    return is_clear;
  }

  /// Faces less than a metre apart along the line are the two sides of one wall.
  float muffling(const Call& call, const Vec3& from, const Vec3& to) {
    const Line line = between_eyes(from, to);
    std::vector<float>& hits = hits_[call];
    hits.clear();
    each_hit(line, [&](float share) {
      hits.push_back(share * distance(line.from, line.to));
      return true;
    });
    std::ranges::sort(hits);
    // The losses are few and of like size, so in doubles their sum is exact, whatever its order.
    double loss = 0;
    for (std::size_t at = 0; at < hits.size(); ++at)
      loss += at == 0 || hits[at] - hits[at - 1] > 1 ? tables_.wall_loss : 0;
    each_door(line, [&](std::uint32_t door) { loss += tables_.door_loss(tables_.door_rows()[door]); });
    return static_cast<float>(loss);
  }

 private:
  struct Line {
    Vec3 from;
    Vec3 to;
  };

  /// Its ends are in a set order, so that the answer is the same both ways.
  Line between_eyes(Vec3 from, Vec3 to) const {
    from[1] += 0.9F * content_.height;
    to[1] += 0.9F * content_.height;
    return from < to ? Line{from, to} : Line{to, from};
  }

  /// Someone who stands in a door is not hidden by it.
  template <class Visit>
  void each_door(const Line& line, const Visit& visit) const {
    doors_.search([&](const Box& box) { return crosses(line.from, line.to, box); },
                  [&](std::uint32_t door) {
                    if (!holds(door_boxes_[door], line.from) && !holds(door_boxes_[door], line.to)) visit(door);
                    return true;
                  });
  }

  /// Calls `visit(share of the way)` until it answers false. This is Moller and Trumbore's test, made a little generous
  /// so that no line slips between two triangles.
  template <class Visit>
  void each_hit(const Line& line, const Visit& visit) const {
    constexpr float slack = 1e-5F;
    const Vec3 run = offset_to(line.from, line.to);
    content_.geometry.tree.search([&](const Box& box) { return crosses(line.from, line.to, box); },
                                  [&](std::uint32_t index) {
                                    const Triangle& corners = content_.geometry.triangles[index];
                                    const Vec3 one = offset_to(corners[0], corners[1]);
                                    const Vec3 other = offset_to(corners[0], corners[2]);
                                    const Vec3 start = offset_to(corners[0], line.from);
                                    const float determinant = dot(one, cross(run, other));
                                    if (determinant == 0 || content_.see_through[index]) return true;
                                    const float along_one = dot(start, cross(run, other)) / determinant;
                                    const float along_other = dot(run, cross(start, one)) / determinant;
                                    const float share = dot(other, cross(start, one)) / determinant;
                                    const bool hits = along_one >= -slack && along_other >= -slack &&
                                                      along_one + along_other <= 1 + slack && share > 0 && share < 1;
                                    return !hits || visit(share);
                                  });
  }

  const MeshContent& content_;
  const LevelTables& tables_;
  std::vector<Box> door_boxes_;
  BoxTree doors_;
  PerWorker<std::vector<float>> hits_;
};

}  // namespace tumult::navmesh
