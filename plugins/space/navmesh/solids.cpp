// See solids.hpp.
#include "solids.hpp"

#include <optional>

namespace tumult::navmesh {
namespace {

constexpr std::uint32_t no_piece = UINT32_MAX;

/// The height of a triangle straight above or below a point. A point under an edge is under one of the two triangles
/// that share it, as both work that edge out in the same way.
std::optional<float> height_at(const Triangle& corners, const Vec3& point) {
  bool inside = false;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const auto [from, to] = std::minmax(corners[corner], corners[(corner + 1) % 3]);
    if ((from[2] > point[2]) == (to[2] > point[2])) continue;
    if (point[0] < from[0] + (point[2] - from[2]) / (to[2] - from[2]) * (to[0] - from[0])) inside = !inside;
  }
  const Vec3 normal = normal_of(corners);
  if (!inside || normal[1] == 0) return {};
  return point[1] + dot(normal, offset_to(point, corners[0])) / normal[1];
}

std::uint32_t root_of(std::vector<std::uint32_t>& parents, std::uint32_t item) {
  while (parents[item] != item) item = parents[item] = parents[parents[item]];
  return item;
}

}  // namespace

template <class Visit>
void Solids::each_around(const Vec3& point, const Visit& visit) const {
  const std::span<const std::uint32_t> above = pieces_above(point, everywhere.high[1]);
  for (auto first = above.begin(); first != above.end();) {
    const auto last = std::upper_bound(first, above.end(), *first);
    const Piece& piece = pieces_[*first];
    if ((last - first) % 2 == 1 && piece.is_solid && navmesh::holds(piece.box, point)) visit(*first);
    first = last;
  }
}

Solids::Solids(const MeshContent& content) : geometry_(content.geometry) {
  find_closed_pieces();
  for (std::uint32_t index = 0; index < pieces_.size(); ++index) {
    Piece& piece = pieces_[index];
    Vec3 foot = middle_of(piece.box);
    foot[1] = piece.box.low[1] - content.step;
    // A low thing leaves no headroom inside it anyway.
    piece.is_solid = piece.is_solid && piece.box.high[1] - foot[1] >= content.height &&
                     std::ranges::any_of(pieces_above(foot, piece.box.high[1]),
                                         [index](std::uint32_t other) { return other != index; });
  }
  if (std::ranges::none_of(pieces_, &Piece::is_solid)) return;
  for (std::uint32_t index = 0; index < pieces_.size(); ++index) spare_what_holds(pieces_[index].box, index);
  for (const NamedBox& place : content.places) spare_what_holds(place.box, no_piece);
  for (const OffMeshLink& link : content.links) {
    for (const Vec3& end : {link.from, link.to}) spare_what_holds({end, end}, no_piece);
  }
  std::vector<Box> boxes;
  for (const Piece& piece : pieces_) {
    if (piece.is_solid) boxes.push_back(piece.box);
  }
  solids_ = BoxTree(boxes);
  count_ = boxes.size();
}

void Solids::find_closed_pieces() {
  const std::vector<Triangle>& triangles = geometry_.triangles;
  std::vector<Vec3> corners;
  for (const Triangle& triangle : triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

  std::vector<std::uint32_t> parents(corners.size());
  std::iota(parents.begin(), parents.end(), 0);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (const Triangle& triangle : triangles) {
    std::array<std::uint32_t, 3> numbers{};
    for (std::size_t corner = 0; corner < 3; ++corner)
      numbers[corner] =
          static_cast<std::uint32_t>(std::ranges::lower_bound(corners, triangle[corner]) - corners.begin());
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = edges.emplace_back(std::minmax(numbers[corner], numbers[(corner + 1) % 3]));
      parents[root_of(parents, to)] = root_of(parents, from);
    }
    piece_of_.push_back(numbers[0]);
  }

  std::vector<std::uint32_t> piece_by_root(corners.size(), no_piece);
  const auto piece_with = [&](std::uint32_t corner) {
    std::uint32_t& piece = piece_by_root[root_of(parents, corner)];
    if (piece == no_piece) {
      piece = static_cast<std::uint32_t>(pieces_.size());
      pieces_.emplace_back();
    }
    return piece;
  };
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
    const std::uint32_t piece = piece_with(corner);
    add_to(pieces_[piece].box, corners[corner]);
  }
  for (std::uint32_t& first_corner : piece_of_) first_corner = piece_with(first_corner);

  // An edge that an odd number of triangles have is on the rim of a hole.
  std::ranges::sort(edges);
  for (auto first = edges.begin(); first != edges.end();) {
    const auto last = std::find_if(first, edges.end(), [first](const auto& edge) { return edge != *first; });
    const auto [from, to] = *first;
    Piece& piece = pieces_[piece_with(from)];
    const bool is_underneath = std::max(corners[from][1], corners[to][1]) <= piece.box.low[1] + 0.01F;
    if ((last - first) % 2 == 1 && from != to && !is_underneath) piece.is_solid = false;
    first = last;
  }
}

void Solids::spare_what_holds(const Box& box, std::uint32_t itself) {
  Vec3 middle = middle_of(box);
  middle[1] += 0.1F;  // It may lie on the floor.
  each_around(middle, [&](std::uint32_t index) {
    // A room's area may be drawn round its walls.
    const float margin = itself == no_piece ? 1 : 0;
    const Box around = grown(pieces_[index].box, {margin, everywhere.high[1], margin});
    if (index != itself && navmesh::holds(around, box.low) && navmesh::holds(around, box.high))
      pieces_[index].is_solid = false;
  });
}

std::span<const std::uint32_t> Solids::pieces_above(const Vec3& point, float top) const {
  above_.clear();
  geometry_.tree.each_over({point, {point[0], top, point[2]}}, [&](std::uint32_t triangle) {
    const std::optional<float> height = height_at(geometry_.triangles[triangle], point);
    if (height && *height >= point[1] && *height <= top) above_.push_back(piece_of_[triangle]);
  });
  std::ranges::sort(above_);
  return above_;
}

bool Solids::holds(const Vec3& point) const {
  bool is_near = false;
  solids_.each_over({point, point}, [&](std::uint32_t) { is_near = true; });
  bool is_within = false;
  if (is_near) each_around(point, [&](std::uint32_t) { is_within = true; });
  return is_within;
}

}  // namespace tumult::navmesh
