// What the query of query_bench.cpp does, as a programmer would write it: a ray is cast only for a point that would
// be the best so far.
#include <cmath>
#include <limits>
#include <tumult/math.hpp>
#include <tumult/plugin.hpp>
#include <tumult/services/navigation.hpp>
#include <tumult/vectors.hpp>
#include <vector>

namespace {

using tumult::Vec3;

struct CoverByHand {
  std::vector<Vec3> offsets;
  tumult::Navigation navigation;
  tumult::Read<Vec3> position;
  tumult::Read<Vec3> threat;
  tumult::Write<Vec3> cover;

  explicit CoverByHand(tumult::Setup& setup)
      : position(setup.read<Vec3>("agents", "position")),
        threat(setup.read<Vec3>("agents", "threat")),
        cover(setup.write<Vec3>("agents", "cover")) {
    const auto lane = [](double value) { return static_cast<float>(std::round(value * 0x1p24) * 0x1p-24); };
    for (const float radius : {2.0F, 4.0F, 6.0F, 8.0F}) {
      for (int point = 0; point < 16; ++point) {
        const double angle = tumult::math::pi * point / 8;
        offsets.push_back({radius * lane(tumult::math::cos(angle)), radius * lane(tumult::math::sin(angle)), 0});
      }
    }
    setup.system({.name = "cover", .table = position.table()}, [this](tumult::Call& call) {
      for (tumult::Row row = call.begin(); row < call.end(); ++row) seek(call, row);
    });
  }

  void connect(tumult::Setup& setup) { navigation = tumult::Navigation(setup); }

  void seek(const tumult::Call& call, tumult::Row row) const {
    const Vec3 from = position[row];
    const Vec3 danger = threat[row];
    float nearest = std::numeric_limits<float>::infinity();
    for (const Vec3& offset : offsets) {
      const Vec3 point{from[0] + offset[0], from[1] + offset[1], from[2]};
      const float metres = tumult::distance(point, danger);
      if (metres >= nearest || !navigation.walkable(call, point) || navigation.in_sight(call, point, danger)) continue;
      nearest = metres;
      cover[row] = point;
    }
  }
};

}  // namespace

TUMULT_PLUGIN("cover_by_hand", CoverByHand, "Looks for cover without a query", "map tables")
