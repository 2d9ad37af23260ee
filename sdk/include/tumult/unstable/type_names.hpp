// The one set of names by which content gives a type: to a column, a command's parameter or a port. See docs/tables.md.
#pragma once

#include <optional>
#include <tumult/call.hpp>

namespace tumult {

/// What a type's name says. Its texts point into the name.
struct NamedType {
  std::uint32_t type = TUMULT_ANY_TYPE;  ///< The column type that holds it. `number` and `duration` are TUMULT_F64.
  std::uint32_t lanes = 1;
  bool duration = false;
  std::string_view range{};    ///< The "LOW..HIGH" after `number`, `integer` or `duration`.
  std::string_view target{};   ///< The table of `id of TABLE`.
  std::string_view set{};      ///< The set of `name of SET`.
  std::string_view choices{};  ///< The "a|b" of `one of a|b`.
};

/// Reads a type's name, or reports that it is unknown.
inline std::optional<NamedType> read_type(const Context& context, Value name) {
  const std::string_view text = name.text();
  const auto after = [text](std::string_view words) {
    return text.starts_with(words) ? text.substr(words.size()) : std::string_view();
  };
  const std::string_view word = text.substr(0, text.find(' '));
  const std::string_view range = after(join(word, " "));
  if (word == "number" || word == "duration") return NamedType{TUMULT_F64, 1, word == "duration", range};
  if (word == "integer") return NamedType{.type = TUMULT_I64, .range = range};
  if (text == "text") return NamedType{TUMULT_SYMBOL};
  if (text == "vec2") return NamedType{TUMULT_F32, 2};
  if (text == "vec3" || text == "position") return NamedType{TUMULT_F32, 3};
  if (!after("id of ").empty()) return NamedType{.type = TUMULT_ID, .target = after("id of ")};
  if (!after("row of ").empty()) return NamedType{.type = TUMULT_ID, .target = after("row of ")};
  if (!after("name of ").empty()) return NamedType{.type = TUMULT_SYMBOL, .set = after("name of ")};
  if (!after("one of ").empty()) return NamedType{.type = TUMULT_SYMBOL, .choices = after("one of ")};
  std::vector<std::string_view> known{"number",      "integer",     "duration", "text", "one of a|b",
                                      "name of SET", "id of TABLE", "vec2",     "vec3", "position"};
  for (std::uint32_t type = TUMULT_BOOL; type <= TUMULT_ID; ++type) {
    if (type_names[type] == text) return NamedType{type};
    known.push_back(type_names[type]);
  }
  context.unknown(name.place(), "type", text, known);
  return {};
}

}  // namespace tumult
