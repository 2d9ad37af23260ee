// Takes a condition apart just enough to explain it. The expression language alone decides whether it holds.
#pragma once

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <vector>

namespace tumult::tools {

inline bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The name of an outcome or a field, with whatever an expression could not spell made into `_`.
inline std::string column_name(std::string_view name) {
  std::string spelt(name);
  std::replace_if(
      spelt.begin(), spelt.end(), [](char letter) { return !is_name_letter(letter); }, '_');
  return spelt;
}

/// The words of an expression, and each other character by itself. A quoted text is one token.
inline std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    const auto is_one_of = [&](std::string_view letters) { return letters.find(text[at]) != letters.npos; };
    if (is_one_of("'\"")) end = std::min(text.find(text[at], end), text.size() - 1) + 1;
    if (is_one_of("<>=!") && text.substr(end).starts_with('=')) ++end;
    while (is_name_letter(text[at]) && end < text.size() && is_name_letter(text[end])) ++end;
    if (!is_one_of(" \t\r\n")) tokens.push_back(text.substr(at, end - at));
  }
  return tokens;
}

struct Comparison {
  std::string_view left;
  std::string_view sign;
  std::string_view right;
};

/// The comparisons that must all hold, as in `1 < a < 2 and b == 0`. None if the condition has any other shape.
inline std::vector<Comparison> comparisons_in(std::string_view condition) {
  const std::set<std::string_view> signs{"<", "<=", ">", ">=", "==", "!="};
  const std::set<std::string_view> other_logic{"or", "not", "|", "&", "?", ";"};
  std::vector<Comparison> comparisons;
  Comparison open;
  int depth = 0;
  for (const std::string_view token : tokens_of(condition)) {
    depth += static_cast<int>(token == "(" || token == "[") - static_cast<int>(token == ")" || token == "]");
    if (depth == 0 && other_logic.contains(token)) return {};
    if (depth != 0 || (token != "and" && !signs.contains(token))) {
      open.right = {open.right.empty() ? token.data() : open.right.data(), token.data() + token.size()};
      continue;
    }
    if (!open.sign.empty()) comparisons.push_back(open);
    open = token == "and" ? Comparison() : Comparison{open.right, token, {}};
  }
  if (!open.sign.empty()) comparisons.push_back(open);
  return comparisons;
}

}  // namespace tumult::tools
