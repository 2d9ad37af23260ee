// Levels for tests and benchmarks, as the text of an OBJ file with z up.
#pragma once

#include <string>
#include <tumult/columns.hpp>
#include <tumult/json.hpp>
#include <vector>

namespace support {

struct Obj {
  Obj& named(const std::string& name) {
    text += "o " + name + "\n";
    return *this;
  }
  Obj& face(const std::vector<tumult::Vec3>& corners) {
    std::string indexes;
    for (std::size_t at = 0; at < corners.size(); ++at) {
      text += "v";
      for (const float along : corners[at]) text += " " + tumult::Json().value(along).text();
      text += "\n";
      indexes += " -" + std::to_string(corners.size() - at);
    }
    text += "f" + indexes + "\n";
    return *this;
  }
  Obj& floor(float left, float top, float right, float bottom, float z = 0) {
    return face({{left, top, z}, {right, top, z}, {right, bottom, z}, {left, bottom, z}});
  }
  /// One sheet, 3 m high.
  Obj& wall(tumult::Vec2 from, tumult::Vec2 to) {
    return face({{from[0], from[1], 0}, {to[0], to[1], 0}, {to[0], to[1], 3}, {from[0], from[1], 3}});
  }

  /// Four sides and a top, with no underside.
  Obj& block(float left, float top, float right, float bottom, float height) {
    const std::vector<tumult::Vec2> corners{{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
    for (std::size_t side = 0; side < 4; ++side) {
      const auto [from, to] = std::pair(corners[side], corners[side + 1]);
      face({{from[0], from[1], 0}, {to[0], to[1], 0}, {to[0], to[1], height}, {from[0], from[1], height}});
    }
    return floor(left, top, right, bottom, height);
  }

  std::string text;
};

}  // namespace support
