// See effect_renames.hpp.
#include "effect_renames.hpp"

#include <algorithm>
#include <cctype>

namespace tumult::events {
namespace {

bool is_in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

std::string_view present_word(const EffectRenames& renames, std::string_view word) {
  if (const std::string_view table = renames.tables[word].text(); !table.empty()) return table;
  for (const Value entry : renames.columns) {
    if (entry.key().substr(entry.key().find('.') + 1) == word && !entry.text().empty()) return entry.text();
  }
  return word;
}

/// Empty if the name stays. One that is dropped does, since as an empty text it would match rows that never had it.
std::string_view new_name(const EffectRenames& renames, std::string_view old) {
  const std::string_view name = renames.names[old].text();
  return !name.empty() && renames.spares && renames.spares(old) ? "" : name;
}

/// A literal in its quotes.
std::string present_literal(const EffectRenames& renames, std::string_view literal) {
  const std::string_view name = new_name(renames, literal.substr(1, literal.size() - 2));
  if (name.empty()) return std::string(literal);
  const char* const quote = name.find('\'') == std::string_view::npos ? "'" : "\"";
  return join(quote, name, quote);
}

std::string present_text(const EffectRenames& renames, std::string_view text, bool is_said) {
  if (!is_said && present_word(renames, text) == text) {
    if (const std::string_view name = new_name(renames, text); !name.empty()) return std::string(name);
  }
  std::string result;
  bool in_expression = !is_said;
  while (!text.empty()) {
    const char first = text.front();
    const std::size_t closing = first == '\'' || first == '"' ? text.find(first, 1) : std::string_view::npos;
    std::size_t length = 1;
    if (in_expression && closing != std::string_view::npos) {
      length = closing + 1;
      result += present_literal(renames, text.substr(0, length));
    } else if (in_expression && is_in_word(first)) {
      length = static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin());
      result += present_word(renames, text.substr(0, length));
    } else {
      if (!in_expression && text.starts_with("{{")) length = 2;
      if (is_said && length == 1 && (first == '{' || first == '}')) in_expression = first == '{';
      result += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return result;
}

void write_renamed(Json& out, const EffectRenames& renames, Value value, bool is_said) {
  if (value.is_list()) {
    out.array([&] {
      for (const Value item : value) write_renamed(out, renames, item, is_said);
    });
  } else if (value.is_map()) {
    // Any other key is a word of the effect itself.
    const bool has_columns = value.key() == "set";
    out.object([&] {
      for (const Value item : value) {
        out.key(has_columns ? present_word(renames, item.key()) : item.key());
        write_renamed(out, renames, item, is_said || (!has_columns && item.key() == "say"));
      }
    });
  } else if (value.raw()->kind == TUMULT_TEXT) {
    out.value(present_text(renames, value.text(), is_said));
  } else {
    out.value(value);
  }
}

}  // namespace

std::string EffectRenames::applied_to(Value effect) const {
  Json out;
  write_renamed(out, *this, effect, false);
  return out.text();
}

}  // namespace tumult::events
