#include "content/diagnostics.hpp"

#include <algorithm>
#include <numeric>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t most_entries = 200;
constexpr std::size_t longest_quote = 80;
constexpr std::size_t most_listed = 8;

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Levenshtein's distance, blind to letter case, or `enough` as soon as it is sure to reach that.
std::size_t edit_distance(std::string_view from, std::string_view to, std::size_t enough,
                          std::vector<std::size_t>& costs) {
  if (to.size() >= from.size() + enough || from.size() >= to.size() + enough) return enough;
  costs.resize(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      const std::size_t replaced = diagonal + (folded(letter) == folded(to[at - 1]) ? 0 : 1);
      diagonal = costs[at];
      costs[at] = std::min({replaced, costs[at] + 1, costs[at - 1] + 1});
    }
    if (*std::min_element(costs.begin(), costs.end()) >= enough) return enough;
  }
  return costs.back();
}

}  // namespace

void Diagnostics::add(std::set<Entry>& entries, Place place, std::string_view severity, std::string_view message) {
  if (entries.size() == most_entries) return;
  const bool placed = place.file != nullptr;
  entries.insert({placed ? place.file : "", place.line, place.column,
                  placed ? join(where(place), ": ", severity, message) : std::string(message)});
}

std::string Diagnostics::lines(const std::set<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries) text.append(text.empty() ? "" : "\n").append(entry.text);
  if (entries.size() == most_entries) text += "\n(and perhaps more)";
  return text;
}

bool Diagnostics::full() const { return errors_.size() == most_entries; }

void Diagnostics::throw_if_failed() const {
  if (failed()) throw Error(errors());
}

std::string backquoted(std::string_view text) {
  const std::string_view shown = text.substr(0, valid_text_length(text.substr(0, longest_quote)));
  return join("`", shown, shown.size() < text.size() ? "...`" : "`");
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
  std::string message = join("unknown ", what, " ", backquoted(name));
  std::string_view nearest;
  std::size_t least = std::max<std::size_t>(2, name.size() / 3) + 1;
  std::vector<std::size_t> costs;
  for (const std::string_view candidate : known) {
    if (name.size() > longest_quote) break;
    if (const std::size_t distance = edit_distance(name, candidate, least, costs); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  if (!nearest.empty()) return join(message, "; did you mean ", backquoted(nearest), "?");
  if (known.empty()) return message + "; there are none";
  for (std::size_t index = 0; index < std::min(known.size(), most_listed); ++index) {
    message.append(index == 0 ? "; choose from " : ", ").append(backquoted(known[index]));
  }
  return known.size() > most_listed ? join(message, " and ", std::to_string(known.size() - most_listed), " more")
                                    : message;
}

}  // namespace tumult::kernel
