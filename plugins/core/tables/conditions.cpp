// See conditions.hpp.
#include "conditions.hpp"

#include <algorithm>

namespace tumult::tables {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

bool is_name_letter(char letter) {
  const auto within = [letter](char first, char last) { return letter >= first && letter <= last; };
  return within('a', 'z') || within('A', 'Z') || within('0', '9') || letter == '_' || letter == '.' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

std::vector<std::string_view> parts_of_condition(std::string_view condition) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0, end = 0; at < condition.size(); at = end) {
    const char letter = condition[at];
    end = at + 1;
    if (letter == '\'' || letter == '"') {
      end = std::min(condition.find(letter, end), condition.size() - 1) + 1;
    } else if (is_name_letter(letter)) {
      while (end < condition.size() && is_name_letter(condition[end])) ++end;
    } else if ((letter == '&' || letter == '|') && condition.substr(end).starts_with(letter)) {
      ++end;
    }
    const std::string_view token = condition.substr(at, end - at);
    depth += (token == "(" || token == "[" ? 1 : 0) - (token == ")" || token == "]" ? 1 : 0);
    if (depth != 0) continue;
    if (token == "or" || token == "||" || token == "?") return {trimmed(condition)};
    if (token != "and" && token != "&&") continue;
    parts.push_back(trimmed(condition.substr(start, at - start)));
    start = end;
  }
  parts.push_back(trimmed(condition.substr(start)));
  return parts;
}

}  // namespace tumult::tables
