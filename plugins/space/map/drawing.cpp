// Reads a grid from text: a designer's drawing, or a Moving AI file.
#include "drawing.hpp"

#include <charconv>
#include <optional>

#include "tiled/import.hpp"

namespace tumult::map {
namespace {

using Lines = std::vector<std::string_view>;

std::size_t characters_in(std::string_view line) {
  std::size_t characters = 0;
  for (; !line.empty(); take_character(line)) ++characters;
  return characters;
}

std::string_view trimmed(std::string_view text) { return text.substr(0, text.find_last_not_of(" \t\r\n") + 1); }

/// Leaves out empty lines at the end, and stops a little past the most that a map may have.
Lines split_lines(std::string_view text) {
  Lines lines;
  for (text = text.substr(0, text.find_last_not_of("\r\n") + 1); !text.empty() && lines.size() < most_side + 16;) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return lines;
}

// A space is floor wherever it can be seen to be meant: before a line's last character, or in a line of nothing else.
// Spaces that trail a line, or that lie further right than anything drawn, are an editor's leavings.
void trim_drawn(Lines& lines) {
  std::size_t width = 0;
  for (const std::string_view line : lines) width = std::max(width, characters_in(trimmed(line)));
  for (std::string_view& line : lines) {
    line = trimmed(line).empty() ? line.substr(0, std::min(line.find('\t'), width)) : trimmed(line);
  }
}

/// A line's first word, and the rest.
std::pair<std::string_view, std::string_view> split_header(std::string_view line) {
  const std::size_t gap = std::min(line.find_first_of(" \t"), line.size());
  return {line.substr(0, gap), line.substr(std::min(line.find_first_not_of(" \t", gap), line.size()))};
}

std::optional<std::uint8_t> moving_ai_cell(char character) {
  if (character == '.' || character == 'G' || character == 'S') return floor_cell;
  if (character == '@' || character == 'O' || character == 'T') return wall_cell;
  if (character == 'W') return barrier_cell;
  return std::nullopt;
}

std::uint8_t drawn_cell(std::string_view character) {
  if (character == "#") return wall_cell;
  if (character == "=" || character == "~") return barrier_cell;
  return character == closed_door_mark || character == open_door_mark ? door_cell : floor_cell;
}

class DrawingReader {
 public:
  DrawingReader(const Setup& setup, Drawing& drawing) : setup_(setup), drawing_(drawing), grid_(drawing.grid) {}

  bool read(std::string_view text) {
    Lines lines = split_lines(text);
    const auto drawn = std::ranges::find_if(lines, [](std::string_view line) { return !trimmed(line).empty(); });
    if (drawn == lines.end()) return refuse({}, "the map is empty");
    if (split_header(*drawn).first == "type") {
      for (std::string_view& line : lines) line = trimmed(line);
      while (lines.back().empty()) lines.pop_back();
      return read_moving_ai(lines);
    }
    trim_drawn(lines);
    const auto first = std::ranges::find_if_not(lines, &std::string_view::empty);
    if (drawing_.is_file) drawing_.place.line += static_cast<std::uint32_t>(first - lines.begin());
    return read_drawn({first, lines.end()});
  }

 private:
  bool refuse(Cell at, const std::string& message) const {
    setup_.error(drawing_.place_of(at), message);
    return false;
  }

  bool make_room(std::size_t width, std::size_t height) {
    if (width > most_side || height > most_side) {
      return refuse({}, join("a map may be at most ", std::to_string(most_side), " cells each way"));
    }
    grid_.width = static_cast<int>(width);
    grid_.height = static_cast<int>(height);
    grid_.cells.assign(width * height, wall_cell);
    return true;
  }

  bool read_drawn(const Lines& lines) {
    std::size_t width = 0;
    for (const std::string_view line : lines) width = std::max(width, characters_in(line));
    if (!make_room(width, lines.size())) return false;
    for (Cell cell; cell.y < grid_.height; ++cell.y) {
      std::string_view line = lines[cell.y];
      for (cell.x = 0; !line.empty(); ++cell.x) {
        const std::string_view character = take_character(line);
        if (character == "\t") {
          return refuse(cell, join("line ", std::to_string(cell.y + 1), " of the map has a tab: draw floor as `.`"));
        }
        grid_.cells[grid_.index(cell)] = drawn_cell(character);
        if (!grid_.is_solid(cell) && character != "." && character != " ") {
          drawing_.marks[std::string(character)].push_back(cell);
        }
      }
    }
    return true;
  }

  bool read_moving_ai(const Lines& lines) {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t header = 0;
    for (; header < lines.size() && lines[header] != "map"; ++header) {
      const auto [key, rest] = split_header(lines[header]);
      if (key.empty() || key == "type") continue;
      const char* const end = rest.data() + rest.size();
      const auto parsed = std::from_chars(rest.data(), end, key == "width" ? width : height);
      if ((key != "width" && key != "height") || parsed.ec != std::errc{} || parsed.ptr != end) {
        return refuse({0, static_cast<int>(header)}, "expected `height N`, `width N` or `map`");
      }
    }
    if (width == 0 || height == 0 || header == lines.size()) {
      return refuse({}, "a Moving AI map begins with the lines `type octile`, `height N`, `width N` and `map`");
    }
    if (!make_room(width, height)) return false;
    const Lines body(lines.begin() + static_cast<std::ptrdiff_t>(header) + 1, lines.end());
    if (body.size() != height) {
      return refuse({}, join("the height is ", std::to_string(height), ", but ", std::to_string(body.size()),
                             " lines follow `map`"));
    }
    if (drawing_.is_file) drawing_.place.line += static_cast<std::uint32_t>(header) + 1;
    return read_moving_ai_cells(body);
  }

  bool read_moving_ai_cells(const Lines& lines) {
    for (Cell cell; cell.y < grid_.height; ++cell.y) {
      const std::string_view line = lines[cell.y];
      if (line.size() != static_cast<std::size_t>(grid_.width)) {
        return refuse({0, cell.y}, join("the width is ", std::to_string(grid_.width), ", but this line has ",
                                        std::to_string(line.size()), " cells"));
      }
      for (cell.x = 0; cell.x < grid_.width; ++cell.x) {
        const auto kind = moving_ai_cell(line[cell.x]);
        if (!kind) return refuse(cell, "a Moving AI map is drawn with . G S @ O T and W");
        grid_.cells[grid_.index(cell)] = *kind;
      }
    }
    return true;
  }

  const Setup& setup_;
  Drawing& drawing_;
  Grid& grid_;
};

/// Lays copies of the drawing side by side, marks and all.
void tile(const Setup& setup, Drawing& drawing, Value times) {
  const Grid one = drawing.grid;
  const Cell copies{static_cast<int>(times.at(0).integer()), static_cast<int>(times.at(1).integer())};
  if (times.size() != 2 || one.width * copies.x > most_side || one.height * copies.y > most_side) {
    setup.error(times.place(), join("`repeat` is [across, down], and may make a map of at most ",
                                    std::to_string(most_side), " cells each way"));
    return;
  }
  Grid& all = drawing.grid;
  all.width *= copies.x;
  all.height *= copies.y;
  all.cells.clear();
  all.each_cell([&](Cell cell) { all.cells.push_back(one.at({cell.x % one.width, cell.y % one.height})); });
  for (auto& mark : drawing.marks) {
    const std::vector<Cell> drawn = std::exchange(mark.second, {});
    for (int copy = 0; copy < copies.x * copies.y; ++copy) {
      const Cell corner{copy % copies.x * one.width, copy / copies.x * one.height};
      for (const Cell cell : drawn) mark.second.push_back(corner + cell);
    }
  }
}

}  // namespace

Place Drawing::place_of(Cell cell) const {
  if (!is_file) return place;
  return {place.file, place.line + static_cast<std::uint32_t>(cell.y), static_cast<std::uint32_t>(cell.x) + 1};
}

std::string_view take_character(std::string_view& text) {
  std::size_t bytes = 1;
  while (bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) ++bytes;
  const std::string_view character = text.substr(0, bytes);
  text.remove_prefix(bytes);
  return character;
}

Drawing read_drawing(const Setup& setup) {
  const auto drawn = setup.setting({"grid", "text",
                                    "The map as text: # wall, . floor, + closed door, / open door, = fence or window, "
                                    "~ water. Any other character is floor that marks a place",
                                    optional});
  const auto file = setup.setting(
      {"file", "path", "In place of grid: a drawing, a Moving AI map, or a Tiled map (.tmx or .tmj)", optional});
  const auto metres = setup.setting({"cell", "number 0.01..1000", "Metres along a cell's side", "1"});
  const auto repeat =
      setup.setting({"repeat", "list of integer 1..4096", "Lays the drawing out [across, down] times", optional});

  const tiled::ImportSettings for_tiled(setup);

  Drawing drawing;
  drawing.grid.metres = metres.real();
  drawing.grid.axes = Axes(setup);
  if (static_cast<bool>(drawn) == static_cast<bool>(file)) {
    setup.error(setup.config().place(), "give the map as either `grid` or `file`");
    return drawing;
  }
  if (tiled::is_tiled(file.text())) {
    if (repeat) setup.error(repeat.place(), "only a drawing can be repeated");
    tiled::import_map(setup, for_tiled, file, drawing);
    return drawing;
  }
  for (const Value unused : {for_tiled.walls, for_tiled.barriers, for_tiled.costs, for_tiled.rows}) {
    if (unused) setup.error(unused.place(), "this setting is for a Tiled map, whose `file` ends in .tmx or .tmj");
  }
  const Value text = file ? setup.read_text(file) : drawn;
  if (!text) return drawing;
  drawing.is_file = static_cast<bool>(file);
  drawing.place = file ? Place{text.place().file, 1, 1} : text.place();
  if (!DrawingReader(setup, drawing).read(text.text())) return {};
  if (repeat) tile(setup, drawing, repeat);
  return drawing;
}

}  // namespace tumult::map
