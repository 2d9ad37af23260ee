// Holds values to their schemas, and words the complaints.
#include <algorithm>
#include <cmath>

#include "content/files.hpp"
#include "content/overlay.hpp"
#include "content/schema.hpp"

namespace tumult::kernel {
namespace {

constexpr double largest_exact_integer = 9007199254740992.0;
constexpr double largest_number = std::numeric_limits<float>::max();

std::string range_wanted(const Type& type) {
  const auto bound = [&type](double number) {
    return Json().value(number).text() + (type.kind == Type::duration ? "s" : "");
  };
  const bool has_low = std::isfinite(type.low);
  const bool has_high = std::isfinite(type.high);
  if (has_low && has_high) return join(", from ", bound(type.low), " to ", bound(type.high));
  if (has_low) return ", at least " + bound(type.low);
  return has_high ? ", at most " + bound(type.high) : "";
}

std::string wanted(const Type& type) {
  switch (type.kind) {
    case Type::flag: return "true or false";
    case Type::expression: return "an expression";
    case Type::path: return "a path";
    case Type::number: return "a number" + range_wanted(type);
    case Type::integer: return "a whole number" + range_wanted(type);
    case Type::duration: return join(duration_advice, range_wanted(type));
    case Type::row_of: return "the id or the name of a row of " + backquoted(type.words.front());
    case Type::list_of: return "a list";
    case Type::object:
    case Type::map_of: return "a map of keys and values";
    case Type::one_of: {
      std::string words;
      for (const std::string& word : type.words) words.append(words.empty() ? "" : ", ").append(backquoted(word));
      return words;
    }
    default: return "a text";
  }
}

std::string given(Value value) {
  if (value.is_list()) return "a list";
  if (value.is_map()) return "a map";
  if (value.is_text() && value.text().find_first_not_of("0123456789.+-") == std::string_view::npos)
    return "the quoted text " + backquoted(value.text());
  return value ? backquoted(value.text()) : "nothing";
}

}  // namespace

Node Checker::field(Value value, const Schema& schema, Place parent) {
  const Key key{schema.name, key_};
  key_ = &key;
  std::optional<Node> checked;
  const bool fills_itself =
      schema.name.empty() && (schema.type.kind == Type::object || schema.type.kind == Type::map_of);
  if (value || (schema.required && fills_itself)) {
    checked = typed(value ? value : arena_.keep(null_node(parent)), schema.type, schema);
  } else if (schema.required) {
    diagnostics_.error(value.place().file != nullptr ? value.place() : parent,
                       join(subject(), " is missing", schema.help.empty() ? "" : ": ", schema.help));
  }
  if (!checked && schema.fallback) {
    checked = typed(arena_.keep(placed(arena_, schema.fallback, parent)), schema.type, schema);
  }
  key_ = key.outer;
  Node node = checked.value_or(null_node(value ? value.place() : parent));
  node.key = value.key().empty() ? arena_.copy(schema.name) : value.raw()->key;
  node.key_place = value.key().empty() ? node.place : value.key_place();
  return node;
}

std::optional<Node> Checker::typed(Value value, const Type& type, const Schema& schema) {
  if (formulas_ && value.text().starts_with('=')) return *value.raw();
  for (const Type* option = &type; option != nullptr; option = option->otherwise.get()) {
    const bool map_like = value.is_map() || !value;
    if (option->kind == Type::any) return *value.raw();
    if (option->kind == Type::object && map_like) return object(value, schema);
    if (option->kind == Type::map_of && map_like) return items(value, *option, schema);
    if (option->kind == Type::list_of && (value.is_list() || !value)) return items(value, *option, schema);
    if (auto node = scalar(value, *option)) return node;
  }
  complain(value, type);
  return {};
}

std::optional<Node> Checker::scalar(Value value, const Type& type) const {
  if (!value || value.is_list() || value.is_map()) return {};
  Node node = *value.raw();
  const std::string_view text = value.text();
  const auto as = [&node](std::uint32_t kind, bool fits) {
    node.kind = kind;
    return fits ? std::optional(node) : std::nullopt;
  };
  const auto in_range = [&] { return node.number >= type.low && node.number <= type.high; };
  switch (type.kind) {
    case Type::text: return as(TUMULT_TEXT, true);
    case Type::expression: return node;
    case Type::path:
      node.text = arena_.copy(resolve_path(text, value.place(), space_));
      return as(TUMULT_TEXT, !text.empty());
    case Type::flag:
      if (value.is_flag()) return node;
      node.number = text == "yes" || text == "on" ? 1 : 0;
      return as(TUMULT_FLAG, node.number == 1 || text == "no" || text == "off");
    case Type::one_of:
      return as(TUMULT_TEXT, std::find(type.words.begin(), type.words.end(), text) != type.words.end());
    case Type::name_of: {
      if (sets_ == nullptr) return as(TUMULT_TEXT, true);
      const auto set = sets_->find(type.words.front());
      return as(TUMULT_TEXT, (set != sets_->end() && set->second.contains(text)) ||
                                 (find_name && find_name(type.words.front(), value)));
    }
    case Type::row_of:
      if (!find_row) return node;
      node.number = static_cast<double>(find_row(type.words.front(), value));
      return as(TUMULT_NUMBER, true);
    case Type::number:
      return as(TUMULT_NUMBER, value.is_number() && in_range() && std::abs(node.number) <= largest_number);
    case Type::integer:
      return as(TUMULT_NUMBER, value.is_number() && in_range() && node.number == std::floor(node.number) &&
                                   std::abs(node.number) < largest_exact_integer);
    case Type::duration: {
      const bool bare = bare_seconds_ && value.is_number() && node.number >= 0;
      const std::optional<Duration> duration = bare ? Duration{node.number, StatedClock::real} : read_duration(text);
      if (!duration || !clock_problem_of(value, type).empty()) return {};
      const double seconds = type.on_calendar ? calendar_seconds(*duration, rate_) : world_seconds(*duration, rate_);
      if (seconds > longest_seconds) return {};
      node.number = static_cast<double>(to_microseconds(seconds)) / 1e6;
      return as(TUMULT_NUMBER, in_range());
    }
    default: return {};
  }
}

/// Empty unless the value is a duration that names a clock which is not there, or names none and should.
std::string Checker::clock_problem_of(Value value, const Type& type) const {
  const auto duration = type.kind == Type::duration && !type.on_calendar ? read_duration(value.text()) : std::nullopt;
  return duration ? clock_problem(value.text(), *duration, rate_) : "";
}

Node Checker::object(Value value, const Schema& schema) {
  for (const Value item : value) {
    const auto declares = [item](const Schema& each) { return each.name == item.key(); };
    if (std::any_of(schema.fields.begin(), schema.fields.end(), declares)) continue;
    std::vector<std::string_view> known;
    for (const Schema& each : schema.fields) known.emplace_back(each.name);
    diagnostics_.error(item.key_place(), unknown_name("key", item.key(), known));
  }
  const Place owner = value.key().empty() ? value.place() : value.key_place();
  const std::span<Node> checked = arena_.nodes(schema.fields.size());
  for (std::size_t index = 0; const Schema& each : schema.fields)
    checked[index++] = field(value[each.name], each, owner);
  return under_key_of(parent_of(TUMULT_MAP, checked, value.place()), *value.raw());
}

Node Checker::items(Value value, const Type& type, const Schema& schema) {
  if (type.item->kind == Type::any && value) return *value.raw();
  const std::span<Node> checked = arena_.nodes(value.size());
  for (std::size_t index = 0; const Value item : value) {
    const Key key{item.key(), key_};
    key_ = &key;
    checked[index++] = under_key_of(typed(item, *type.item, schema).value_or(null_node(item.place())), *item.raw());
    key_ = key.outer;
  }
  const std::uint32_t kind = type.kind == Type::list_of ? TUMULT_LIST : TUMULT_MAP;
  return under_key_of(parent_of(kind, checked, value.place()), *value.raw());
}

void Checker::complain(Value value, const Type& type) {
  for (const Type* option = &type; option != nullptr; option = option->otherwise.get()) {
    const std::string problem = clock_problem_of(value, *option);
    if (!problem.empty()) return diagnostics_.error(value.place(), problem);
  }
  if (diagnostics_.full()) return;
  const bool is_name = type.kind == Type::name_of || (type.kind == Type::one_of && !type.otherwise);
  if (is_name && !value.text().empty()) {
    const std::string what = type.kind == Type::name_of ? type.words.front() : subject();
    diagnostics_.error(value.place(), unknown_name(what, value.text(), choices(type)));
    return;
  }
  std::string options;
  for (const Type* option = &type; option != nullptr; option = option->otherwise.get()) {
    options.append(options.empty() ? "" : "; or ").append(wanted(*option));
  }
  diagnostics_.error(value.place(), join(subject(), " is ", given(value), ", but needs ", options));
}

std::vector<std::string_view> Checker::choices(const Type& type) const {
  if (type.kind == Type::one_of) return {type.words.begin(), type.words.end()};
  const auto set = sets_->find(type.words.front());
  if (set == sets_->end()) return {};
  return {set->second.begin(), set->second.end()};
}

std::string Checker::subject() const {
  std::string path;
  for (const Key* key = key_; key != nullptr; key = key->outer) {
    if (!key->name.empty()) path = join(key->name, path.empty() ? "" : ".", path);
  }
  return path.empty() ? "this" : backquoted(path);
}

}  // namespace tumult::kernel
