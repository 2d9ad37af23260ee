// Maps for tests and benchmarks, as lines of text.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace support {

using Drawn = std::vector<std::string>;

/// The setting `grid`, to go inside braces.
inline std::string grid(const Drawn& lines) {
  std::string text = "grid: \"";
  for (const std::string& line : lines) text += line + "\\n";
  return text + "\"";
}

/// Square rooms, with `opening` at a random place in four walls out of five.
inline Drawn rooms(int side, int room, char opening, std::mt19937& random) {
  Drawn lines(side, std::string(side, '.'));
  for (int wall = 0; wall < side; wall += room) {
    for (int along = 0; along < side; ++along) lines[wall][along] = lines[along][wall] = '#';
  }
  const auto open = [&](int wall, int start, bool across) {
    const int along = start + 1 + static_cast<int>(random() % (room - 1));
    if (random() % 5 != 0 && along < side) (across ? lines[wall][along] : lines[along][wall]) = opening;
  };
  for (int wall = room; wall < side; wall += room) {
    for (int start = 0; start < side; start += room) {
      open(wall, start, true);
      open(wall, start, false);
    }
  }
  return lines;
}

/// Floor strewn with blocks of wall and with doors.
inline Drawn strewn(int width, int height, std::mt19937& random) {
  Drawn lines(height, std::string(width, '.'));
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const int largest = 1 + below(5);
  for (int block = below(width * height / (2 * largest * largest) + 1); block > 0; --block) {
    const int left = below(width);
    const int top = below(height);
    const int right = std::min(width, left + 1 + below(largest));
    const int bottom = std::min(height, top + 1 + below(largest));
    for (int y = top; y < bottom; ++y) lines[y].replace(left, right - left, right - left, '#');
  }
  for (int door = below(width * height / 20 + 1); door > 0; --door) {
    const int y = below(height);
    lines[y][below(width)] = '+';
  }
  return lines;
}

}  // namespace support
