// The solid things of a level. Recast sees only faces, and would leave a patch of floor inside each tall one.
//
// A piece is a set of triangles that share corners. It is solid if it is closed, but perhaps for its underside, stands
// on another piece, and holds nothing. So a box that is a room, or that is the sky, keeps its floor.
#pragma once

#include "content.hpp"

namespace tumult::navmesh {

class Solids {
 public:
  explicit Solids(const MeshContent& content);

  bool empty() const { return count_ == 0; }
  bool holds(const Vec3& point) const;

 private:
  struct Piece {
    Box box = empty_box;
    bool is_solid = true;
  };

  void find_closed_pieces();
  void spare_what_holds(const Box& box, std::uint32_t itself);
  /// The piece of each triangle that is straight above a point, up to a height, sorted.
  std::span<const std::uint32_t> pieces_above(const Vec3& point, float top) const;
  /// Calls `visit(piece)` for each solid that has a point within it.
  template <class Visit>
  void each_around(const Vec3& point, const Visit& visit) const;

  const LevelGeometry& geometry_;
  std::vector<std::uint32_t> piece_of_;  ///< By triangle.
  std::vector<Piece> pieces_;
  BoxTree solids_;
  std::size_t count_ = 0;
  mutable std::vector<std::uint32_t> above_;
};

}  // namespace tumult::navmesh
