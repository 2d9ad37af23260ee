#include "content/diagnostics.hpp"

#include <algorithm>
#include <numeric>

namespace tumult::kernel {
namespace {

constexpr std::size_t most_entries = 200;
constexpr std::size_t longest_name = 80;
constexpr std::size_t most_listed = 8;

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// How many letters must be added, dropped, changed or swapped with their neighbours, blind to letter case. It gives
/// `enough` as soon as it is sure to reach that.
std::size_t edit_distance(std::string_view from, std::string_view to, std::size_t enough,
                          std::vector<std::size_t>& costs) {
  if (to.size() >= from.size() + enough || from.size() >= to.size() + enough) return enough;
  const std::size_t width = to.size() + 1;
  costs.resize(3 * width);
  const auto line = [&](std::size_t index) { return costs.data() + index % 3 * width; };
  const auto same = [&](std::size_t left, std::size_t right) {
    return folded(from[left - 1]) == folded(to[right - 1]);
  };
  std::iota(line(0), line(0) + width, 0);
  for (std::size_t down = 1; down <= from.size(); ++down) {
    std::size_t* const now = line(down);
    const std::size_t* const above = line(down - 1);
    now[0] = down;
    for (std::size_t at = 1; at < width; ++at) {
      now[at] = std::min({above[at - 1] + (same(down, at) ? 0 : 1), above[at] + 1, now[at - 1] + 1});
      const bool swapped = down > 1 && at > 1 && same(down, at - 1) && same(down - 1, at);
      if (swapped) now[at] = std::min(now[at], line(down - 2)[at - 2] + 1);
    }
    if (*std::min_element(now, now + width) >= enough) return enough;
  }
  return line(from.size())[to.size()];
}

/// A name with one byte for each letter, so that a lost accent is one edit. It uses `kept` unless the name is ASCII.
std::string_view by_letters(std::string_view name, std::string& kept) {
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; };
  if (std::ranges::none_of(name, continues)) return name;
  kept.clear();
  for (const char byte : name) {
    if (continues(byte) && !kept.empty()) {
      kept.back() = static_cast<char>((kept.back() * 67 + byte) | 0x80);
    } else {
      kept += byte;
    }
  }
  return kept;
}

/// The first of the known names that is fewest edits away, if that is at most `most_edits`.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known, std::size_t most_edits) {
  std::string_view nearest;
  std::size_t least = most_edits + 1;
  std::vector<std::size_t> costs;
  std::string own_letters;
  std::string other_letters;
  const std::string_view letters = by_letters(name, own_letters);
  for (const std::string_view candidate : known) {
    if (name.size() > longest_name) break;
    if (const std::size_t distance = edit_distance(letters, by_letters(candidate, other_letters), least, costs);
        distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string without_digits(std::string_view text) {
  std::string letters(text);
  std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
  return letters;
}

}  // namespace

void Diagnostics::add(std::set<Entry>& entries, Place place, std::string_view severity, std::string_view message) {
  if (entries.size() == most_entries) return;
  const bool placed = place.file != nullptr;
  auto entry =
      entries
          .insert({placed ? place.file : "", place.line, place.column,
                   placed ? join(where(place), ": ", severity, message) : std::string(message), message.size()})
          .first;
  // Two checks may find one mistake. If one adds advice in brackets, only that one is kept.
  const auto is_advised = [&](auto at) {
    return std::next(at) != entries.end() && std::next(at)->text.starts_with(join(at->text, " ("));
  };
  if (entry != entries.begin() && is_advised(std::prev(entry))) --entry;
  if (is_advised(entry)) entries.erase(entry);
}

std::string Diagnostics::lines(const std::set<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries) text.append(text.empty() ? "" : "\n").append(entry.text);
  if (entries.size() == most_entries) text += "\n(and perhaps more)";
  return text;
}

std::vector<std::string> Diagnostics::messages(const std::set<Entry>& entries) {
  std::vector<std::string> all;
  all.reserve(entries.size());
  for (const Entry& entry : entries) all.push_back(entry.text.substr(entry.text.size() - entry.message_length));
  return all;
}

bool Diagnostics::full() const { return errors_.size() == most_entries; }

bool Diagnostics::full_of_warnings() const { return warnings_.size() == most_entries; }

void Diagnostics::throw_if_failed() const {
  if (failed()) throw Error(errors());
}

std::string_view near_miss(std::string_view name, std::span<const std::string_view> known) {
  const std::string_view nearest = nearest_name(name, known, name.size() < 3 ? 0 : name.size() < 9 ? 1 : 2);
  return without_digits(nearest) != without_digits(name) ? nearest : "";
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
  std::string message = join("unknown ", what, " ", backquoted(name));
  const auto longer = std::ranges::find_if(known, [end = join(".", name)](auto each) { return each.ends_with(end); });
  std::string_view nearest =
      nearest_name(name, known, longer != known.end() ? 1 : std::max<std::size_t>(2, name.size() / 3));
  if (nearest.empty() && longer != known.end()) nearest = *longer;
  if (!nearest.empty()) return join(message, "; did you mean ", backquoted(nearest), "?");
  if (known.empty()) return message + "; there are none";
  for (std::size_t index = 0; index < std::min(known.size(), most_listed); ++index) {
    message.append(index == 0 ? "; choose from " : ", ").append(backquoted(known[index]));
  }
  return known.size() > most_listed ? join(message, " and ", std::to_string(known.size() - most_listed), " more")
                                    : message;
}

}  // namespace tumult::kernel
