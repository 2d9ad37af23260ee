// Compiles and describes declarations.
#include "content/schema.hpp"

#include <algorithm>
#include <cmath>
#include <tumult/decimals.hpp>
#include <tumult/unstable/required_members.hpp>

namespace tumult::kernel {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool read_bound(std::string_view text, double& bound) {
  return text.empty() || read_decimal(text.data(), text.data() + text.size(), bound).ptr == text.data() + text.size();
}

Type parse_simple_type(std::string_view text) {
  if (take_prefix(text, "name of ")) return {.kind = Type::name_of, .words = {std::string(text)}};
  if (take_prefix(text, "row of ")) return {.kind = Type::row_of, .words = {std::string(text)}};
  if (take_prefix(text, "one of ")) {
    Type type{Type::one_of};
    do {
      text.remove_prefix(type.words.emplace_back(text.substr(0, text.find('|'))).size());
    } while (take_prefix(text, "|"));
    return type;
  }
  const bool on_calendar = text.starts_with("calendar duration") && take_prefix(text, "calendar ");
  static constexpr std::array<std::pair<std::string_view, Type::Kind>, 9> kinds{{{"any", Type::any},
                                                                                 {"bool", Type::flag},
                                                                                 {"text", Type::text},
                                                                                 {"expression", Type::expression},
                                                                                 {"path", Type::path},
                                                                                 {"object", Type::object},
                                                                                 {"number", Type::number},
                                                                                 {"integer", Type::integer},
                                                                                 {"duration", Type::duration}}};
  for (const auto& [name, kind] : kinds) {
    std::string_view range = text;
    if (!take_prefix(range, name)) continue;
    Type type{.kind = kind, .on_calendar = on_calendar};
    if (range.empty()) return type;
    if (kind < Type::number || !take_prefix(range, " ")) break;
    const std::size_t dots = range.find("..");
    if (dots != std::string_view::npos && read_bound(range.substr(0, dots), type.low) &&
        read_bound(range.substr(dots + 2), type.high)) {
      return type;
    }
  }
  throw Error(join(backquoted(text), " is not a type; see tumult_field in plugin.h"));
}

Type parse_type(std::string_view text) {
  if (take_prefix(text, "list of ")) return {.kind = Type::list_of, .item = std::make_shared<Type>(parse_type(text))};
  if (take_prefix(text, "map of ")) return {.kind = Type::map_of, .item = std::make_shared<Type>(parse_type(text))};
  constexpr std::string_view separator = " or ";
  const std::size_t split = text.find(separator);
  Type type = parse_simple_type(text.substr(0, split));
  if (split != std::string_view::npos) {
    type.otherwise = std::make_shared<Type>(parse_type(text.substr(split + separator.size())));
  }
  return type;
}

/// The type as data: a list of its alternatives.
void write_form(const Type& type, Json& out) {
  static constexpr std::array kinds{"any",  "bool", "text",   "expression", "path",     "object", "one",
                                    "name", "row",  "number", "integer",    "duration", "list",   "map"};
  out.array([&] {
    for (const Type* option = &type; option != nullptr; option = option->otherwise.get()) {
      out.object([&] {
        out.field("kind", kinds.at(option->kind));
        if (std::isfinite(option->low)) out.field("low", option->low);
        if (std::isfinite(option->high)) out.field("high", option->high);
        if (option->kind == Type::one_of) out.key("choices").list(option->words);
        if (option->kind == Type::row_of) out.field("table", option->words.front());
        if (option->item) write_form(*option->item, out.key("of"));
      });
    }
  });
}

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

Schema::Schema(const tumult_field& field, Arena& arena)
    : name(or_empty(field.name)),
      type_text(or_empty(field.type)),
      help(or_empty(field.help)),
      type(parse_type(type_text)),
      required(field.fallback == nullptr) {
  if (!required && *field.fallback != '\0') {
    Diagnostics diagnostics;
    fallback = read_yaml(arena, field.fallback, nullptr, diagnostics);
    if (diagnostics.failed())
      throw Error(join("the default of ", backquoted(name), " is not YAML: ", diagnostics.errors()));
  }
  require_list(field.fields, field.field_count, "field", name, "fields");
  for (const tumult_field& inner : std::span(field.fields, field.field_count)) fields.emplace_back(inner, arena);
}

void Schema::describe(Json& out, const NameSets& sets) const {
  out.object([&] {
    out.field("name", name).field("type", type_text).field("help", help).field("required", required);
    write_form(type, out.key("form"));
    if (fallback) out.field("default", fallback);
    if (type.kind == Type::one_of) out.key("choices").list(type.words);
    constexpr std::size_t most_choices = 1000;
    const auto set = type.kind == Type::name_of ? sets.find(type.words.front()) : sets.end();
    if (set != sets.end() && set->second.size() <= most_choices) out.key("choices").list(set->second);
    if (!fields.empty()) describe_fields(out.key("fields"), sets);
  });
}

void Schema::describe_fields(Json& out, const NameSets& sets) const {
  out.array([&] {
    for (const Schema& field : fields) field.describe(out, sets);
  });
}

}  // namespace tumult::kernel
