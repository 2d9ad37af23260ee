// Takes a condition apart just enough to explain it. The expression language alone decides whether it holds.
#pragma once

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <vector>

#include "tuning/test_setup.hpp"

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

/// The words of an expression that may name a column: not its functions, nor `runs` as an aggregate's table. No
/// other table may have the name of an outcome.
inline std::set<std::string_view> column_words(std::string_view text) {
  const std::set<std::string_view> aggregates{"count", "any",   "all",  "sum",  "mean", "min",
                                              "max",   "first", "pick", "best", "least"};
  const std::vector<std::string_view> tokens = tokens_of(text);
  std::set<std::string_view> words;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool is_called = at + 1 < tokens.size() && tokens[at + 1] == "(";
    const bool is_table =
        at > 1 && tokens[at - 1] == "(" && aggregates.contains(tokens[at - 2]) && tokens[at] == own_runs;
    if (!is_called && !is_table) words.insert(tokens[at]);
  }
  return words;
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

/// The parts of `all(table, test, filter)`.
struct ClaimOfAll {
  std::string_view table;
  std::string_view rows;  ///< The table with any `as NAME`.
  std::string_view test;
  std::string_view filter;
};

/// The uses of `all` that a condition joins by `and` or `or` alone, so that a row that fails one counts against it.
inline std::vector<ClaimOfAll> claims_of_all_in(std::string_view condition) {
  const std::set<std::string_view> joints{"and", "or", "&", "|"};
  const std::vector<std::string_view> tokens = tokens_of(condition);
  std::vector<ClaimOfAll> claims;
  std::vector<std::string_view> parts;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    depth += static_cast<int>(token == "(" || token == "[") - static_cast<int>(token == ")" || token == "]");
    if (parts.empty()) {
      const bool opens = depth == 1 && token == "(" && at > 0 && tokens[at - 1] == "all";
      if (opens && (at == 1 || joints.contains(tokens[at - 2]))) parts.emplace_back();
    } else if (depth == 0) {
      if (parts.size() > 1 && !parts[0].empty() && (at + 1 == tokens.size() || joints.contains(tokens[at + 1])))
        claims.push_back({tokens_of(parts[0]).front(), parts[0], parts[1], parts.size() > 2 ? parts[2] : "1"});
      parts.clear();
    } else if (depth == 1 && token == ",") {
      parts.emplace_back();
    } else {
      parts.back() = {parts.back().empty() ? token.data() : parts.back().data(), token.data() + token.size()};
    }
  }
  return claims;
}

}  // namespace tumult::tools
