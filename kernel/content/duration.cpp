#include "content/duration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tumult::kernel {
namespace {

struct Unit {
  std::string_view name;
  double seconds;
};

// There is no "m": beside distances it would be taken for metres.
constexpr std::array units{Unit{"us", 1e-6},    Unit{"ms", 1e-3},    Unit{"s", 1},       Unit{"sec", 1},
                           Unit{"second", 1},   Unit{"seconds", 1},  Unit{"min", 60},    Unit{"mins", 60},
                           Unit{"minute", 60},  Unit{"minutes", 60}, Unit{"h", 3600},    Unit{"hour", 3600},
                           Unit{"hours", 3600}, Unit{"d", 86400},    Unit{"day", 86400}, Unit{"days", 86400}};

std::string_view take_all_of(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::optional<std::int64_t> parse_duration(std::string_view text) {
  double seconds = 0;
  do {
    take_all_of(text, " ");
    double count = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (fault != std::errc() || !(count >= 0)) return {};
    text.remove_prefix(end - text.data());
    take_all_of(text, " ");
    const std::string_view name = take_all_of(text, "abcdefghijklmnopqrstuvwxyz");
    const auto* unit = std::find_if(units.begin(), units.end(), [name](const Unit& each) { return each.name == name; });
    if (unit == units.end()) return {};
    seconds += count * unit->seconds;
    take_all_of(text, " ");
  } while (!text.empty());
  if (seconds > longest_seconds) return {};
  return to_microseconds(seconds);
}

std::int64_t to_microseconds(double seconds) { return std::llround(seconds * 1e6); }

}  // namespace tumult::kernel
