// The whole text is no YAML list, since YAML would cut `max(a, b)` in two. So each value ends at the first comma before
// which it is whole: by the kernel's YAML reader if it begins with a quote or a bracket, and otherwise as an
// expression.
#include "tuning/choices.hpp"

#include <tumult/host.hpp>

#include "tuning/comparisons.hpp"

namespace tumult::tools {
namespace {

bool is_whole_yaml(std::string_view text) try {
  // A host reaches the reader only through content, where the kernel takes any value under `expect`.
  const World reading({.text = "plugins: {}", .settings = {join("expect.value=", text)}});
  return true;
} catch (const HostError&) {
  return false;
}

/// Where the quoted text that begins at `start` ends, or `start` if that is an apostrophe, as in "it's" or "the '90s".
std::size_t end_of_quote(std::string_view text, std::size_t start) {
  const std::size_t end = text.find(text[start], start + 1);
  if (end == text.npos || (start > 0 && is_name_letter(text[start - 1]))) return start;
  return end + 1 < text.size() && is_name_letter(text[end + 1]) ? start : end;
}

std::size_t length_of_plain(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ',' && depth == 0) return at;
    if (letter == '\'' || letter == '"') at = end_of_quote(text, at);
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (depth > 0 && (letter == ')' || letter == ']' || letter == '}')) --depth;
  }
  return text.size();
}

/// A value that is never whole takes the rest of the text, so that loading it gives the reader's own error.
std::size_t length_of_choice(std::string_view text) {
  if (text.find_first_of("'\"[{") != 0) return length_of_plain(text);
  for (std::size_t comma = text.find(','); comma != text.npos; comma = text.find(',', comma + 1)) {
    const char last = text[text.find_last_not_of(' ', comma - 1)];
    const bool may_end = last == (text.front() == '[' ? ']' : (text.front() == '{' ? '}' : text.front()));
    if (may_end && is_whole_yaml(text.substr(0, comma))) return comma;
  }
  return text.size();
}

}  // namespace

std::vector<std::string> split_choices(std::string_view text) {
  std::vector<std::string> choices;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::string_view choice = text.substr(0, length_of_choice(text));
    choices.emplace_back(choice.substr(0, choice.find_last_not_of(' ') + 1));
    if (choice.size() == text.size()) return choices;
    text.remove_prefix(choice.size() + 1);
  }
}

}  // namespace tumult::tools
