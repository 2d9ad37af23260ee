// Reads a Wavefront OBJ file: its vertices, its faces, and the names of its objects, groups and materials.
#include <charconv>
#include <tumult/decimals.hpp>

#include "geometry.hpp"

namespace tumult::navmesh {
namespace {

constexpr std::size_t most_triangles = 4'000'000;
constexpr std::size_t most_corners = 256;
constexpr std::string_view blanks = " \t\r\n\\";

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text.remove_prefix(word.size());
  return word;
}

/// Cuts a face into triangles by clipping ears, as it may be concave. Each is passed to `add`.
template <class Add>
void triangulate(std::vector<Vec3>& corners, const Add& add) {
  Vec3 normal{};
  for (std::size_t at = 1; at + 1 < corners.size(); ++at) {
    const Vec3 part = normal_of({corners[0], corners[at], corners[at + 1]});
    normal = {normal[0] + part[0], normal[1] + part[1], normal[2] + part[2]};
  }
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) { return dot(normal_of({a, b, c}), normal); };
  const auto is_ear = [&](const Triangle& ear) {
    return turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(corners, [&](const Vec3& other) {
             return std::ranges::count(ear, other) == 0 && turn(ear[0], ear[1], other) >= 0 &&
                    turn(ear[1], ear[2], other) >= 0 && turn(ear[2], ear[0], other) >= 0;
           });
  };
  // A face that crosses itself may have no ear. What is left of it then becomes a fan.
  for (std::size_t at = 0, misses = 0; corners.size() > 3 && misses < corners.size();) {
    const std::size_t tip = (at + 1) % corners.size();
    const Triangle ear{corners[at], corners[tip], corners[(at + 2) % corners.size()]};
    const bool clipped = is_ear(ear);
    if (clipped) add(ear);
    if (clipped) corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
    misses = clipped ? 0 : misses + 1;
    at = tip % corners.size();
  }
  for (std::size_t at = 1; at + 1 < corners.size(); ++at) add({corners[0], corners[at], corners[at + 1]});
}

class ObjReader {
 public:
  ObjReader(const char* file, const Axes& axes) : place_{file, 0, 1}, axes_(axes) {}

  LevelGeometry read(std::string_view text) {
    while (!text.empty()) read_line(take_line(text));
    if (geometry_.triangles.empty()) throw Error({place_.file, 1, 1}, "this file has no faces: is it a Wavefront OBJ?");
    std::erase_if(geometry_.parts, [](const auto& part) { return part.second.triangles.empty(); });
    std::vector<Box> boxes;
    for (const Triangle& triangle : geometry_.triangles) {
      Box& box = boxes.emplace_back(empty_box);
      for (const Vec3& corner : triangle) add_to(box, corner);
      box = grown(box, {1e-3F, 1e-3F, 1e-3F});
    }
    geometry_.tree = BoxTree(boxes);
    return std::move(geometry_);
  }

 private:
  /// A line that ends in a backslash goes on in the next, unless the backslash is in a comment.
  std::string_view take_line(std::string_view& text) {
    std::size_t end = 0;
    for (bool goes_on = true; goes_on && end < text.size();) {
      const std::string_view part = text.substr(end, text.find_first_of("\r\n", end) - end);
      goes_on = part.ends_with('\\') && part.find('#') == std::string_view::npos;
      end += part.size();
      end = std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size());
      ++place_.line;
    }
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    return line.substr(0, line.find('#'));
  }

  void read_line(std::string_view line) {
    const std::string_view keyword = take_word(line);
    if (keyword == "v") return read_vertex(line);
    if (keyword == "f") return read_face(line);
    if (keyword == "surf") throw Error(place_, "this is a curved surface: export the level as polygons");
    const std::size_t slot = keyword == "o" ? 0 : keyword == "g" ? 1 : keyword == "usemtl" ? 2 : parts_.size();
    if (slot < parts_.size()) {
      line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
      parts_[slot] = &geometry_.parts[std::string(line.substr(0, line.find_last_not_of(blanks) + 1))];
      if (slot == 0) parts_[1] = nullptr;
      return;
    }
    // Any other keyword is about looks. But a vertex or a face that is lost would shift or hole the level unseen.
    const auto is_plain = [](char letter) {
      return (letter >= 'a' && letter <= 'z') || letter == '_' || letter == '2';
    };
    if (!std::ranges::all_of(keyword, is_plain))
      throw Error(place_, join(backquoted(keyword), " is not a keyword of OBJ"));
  }

  void read_vertex(std::string_view line) {
    Vec3 vertex{};
    for (float& coordinate : vertex) {
      std::string_view word = take_word(line);
      if (word.starts_with('+')) word.remove_prefix(1);
      double number = 0;
      const auto [end, error] = read_decimal(word.data(), word.data() + word.size(), number);
      if (word.empty()) throw Error(place_, "a vertex needs three numbers");
      if (error != std::errc{} || end != word.data() + word.size() || !(std::abs(number) <= furthest_coordinate)) {
        throw Error(place_,
                    join(backquoted(word), " is not a number from -100000 to 100000, with a point for decimals"));
      }
      coordinate = static_cast<float>(number);
    }
    vertices_.push_back(swap_axes(axes_, vertex));
  }

  void read_face(std::string_view line) {
    corners_.clear();
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      const std::string_view digits = word.substr(0, word.find('/'));
      std::int64_t number = 0;
      const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
      const std::int64_t count = std::ssize(vertices_);
      if (error != std::errc{} || end != digits.data() + digits.size() || number == 0 || number > count ||
          number < -count) {
        throw Error(place_, join(backquoted(word), " is not one of the ", std::to_string(count), " vertices so far"));
      }
      corners_.push_back(vertices_[number > 0 ? number - 1 : count + number]);
    }
    if (corners_.size() < 3 || corners_.size() > most_corners) {
      throw Error(place_, join("a face has from 3 to ", std::to_string(most_corners), " corners"));
    }
    triangulate(corners_, [this](const Triangle& triangle) { add(triangle); });
  }

  void add(const Triangle& triangle) {
    if (geometry_.triangles.size() == most_triangles)
      throw Error(place_, join("a level may have at most ", std::to_string(most_triangles), " triangles"));
    for (const Vec3& corner : triangle) add_to(geometry_.bounds, corner);
    for (LevelGeometry::Part* part : parts_) {
      if (part == nullptr) continue;
      for (const Vec3& corner : triangle) add_to(part->bounds, corner);
      part->triangles.push_back(static_cast<std::uint32_t>(geometry_.triangles.size()));
    }
    geometry_.triangles.push_back(triangle);
  }

  Place place_;
  Axes axes_;
  LevelGeometry geometry_;
  std::vector<Vec3> vertices_;
  std::vector<Vec3> corners_;
  std::array<LevelGeometry::Part*, 3> parts_{};  ///< The present object, group and material.
};

}  // namespace

LevelGeometry read_obj(Value text, const Axes& axes) { return ObjReader(text.place().file, axes).read(text.text()); }

}  // namespace tumult::navmesh
