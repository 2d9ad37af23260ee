// Builds a tree from libyaml's parsing events. Its own document type is avoided: that lets repeated keys through,
// leaves every scalar a text, ignores merge keys and puts no limit on aliases.
#include <yaml.h>

#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <tumult/decimals.hpp>
#include <unordered_map>
#include <utility>

#include "bytes.hpp"
#include "content/tree.hpp"

namespace tumult::kernel {
namespace {

struct SyntaxError {
  yaml_mark_t mark;
  std::string complaint;
};

std::string_view view_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

std::optional<double> number_in(std::string_view text) {
  const int base = text.starts_with("0x") ? 16 : (text.starts_with("0o") ? 8 : 10);
  if (base != 10) text.remove_prefix(2);
  if (base == 10 && text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* const last = text.data() + text.size();
  double real = 0;
  std::uint64_t whole = 0;
  const auto [end, fault] =
      base == 10 ? read_decimal(text.data(), last, real) : std::from_chars(text.data(), last, whole, base);
  if (fault != std::errc() || end != last || !std::isfinite(real)) return {};
  return base == 10 ? real : static_cast<double>(whole);
}

/// Gives an unquoted scalar its kind, by YAML 1.2's core schema.
void classify(Node& scalar) {
  const std::string_view text = scalar.text;
  const bool yes = text == "true" || text == "True" || text == "TRUE";
  if (yes || text == "false" || text == "False" || text == "FALSE") {
    scalar.kind = TUMULT_FLAG;
    scalar.number = yes ? 1 : 0;
  } else if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL") {
    scalar.kind = TUMULT_NULL;
    scalar.text = text.empty() ? "" : "null";
  } else if (const auto number = number_in(text)) {
    scalar.kind = TUMULT_NUMBER;
    scalar.number = *number;
  }
}

class YamlEvents {
 public:
  YamlEvents(Arena& arena, const char* file, Diagnostics& diagnostics)
      : arena_(arena), file_(file), diagnostics_(diagnostics), root_(null_node({file, 1, 1})) {}

  const Node& root() const { return root_; }
  Place place(const yaml_mark_t& mark) const {
    return {file_, static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
  }

  void take(const yaml_event_t& event) {
    const yaml_mark_t& mark = event.start_mark;
    switch (event.type) {
      case YAML_SCALAR_EVENT: return add({scalar(event)}, view_of(event.data.scalar.anchor), mark);
      case YAML_ALIAS_EVENT: return add(aliased(view_of(event.data.alias.anchor), mark), "", mark);
      case YAML_SEQUENCE_START_EVENT: return open(TUMULT_LIST, mark, view_of(event.data.sequence_start.anchor));
      case YAML_MAPPING_START_EVENT:
        open(TUMULT_MAP, mark, view_of(event.data.mapping_start.anchor));
        open_.back().in_braces = event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close();
      default: return;
    }
  }

 private:
  /// A node with the size and depth that it has once its aliases are expanded.
  struct Measured {
    Node node;
    std::size_t size = 1;
    std::size_t depth = 0;
  };
  struct Open {
    Measured whole;
    yaml_mark_t mark;
    std::string anchor;
    std::vector<Node> items{};
    std::optional<Node> key{};
    bool in_braces = false;
  };

  Node scalar(const yaml_event_t& event) {
    const std::string_view text(reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length);
    if (valid_text_length(text) < text.size()) throw SyntaxError{event.start_mark, "a text holds the character U+0000"};
    Node node = arena_.text(text, place(event.start_mark));
    const std::string_view tag = view_of(event.data.scalar.tag);
    const std::uint32_t kind = tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG ? TUMULT_NUMBER
                               : tag == YAML_BOOL_TAG                       ? TUMULT_FLAG
                               : tag == YAML_NULL_TAG                       ? TUMULT_NULL
                                                                            : TUMULT_TEXT;
    if (kind != TUMULT_TEXT || (tag.empty() && event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)) classify(node);
    if (kind != TUMULT_TEXT && node.kind != kind) {
      diagnostics_.error(node.place, join(backquoted(text), " is not what its tag says"));
    } else if (kind == TUMULT_TEXT && !tag.empty() && tag != "!" && tag != YAML_STR_TAG) {
      diagnostics_.error(node.place, join("YAML takes ", backquoted(tag), " for a tag; put the whole text in quotes"));
    }
    if (!text.empty() || node.kind != TUMULT_NULL || open_.empty()) return node;
    if (const std::optional<Node>& key = open_.back().key) {
      if (open_.back().in_braces) check_colon(*key, node.place);
      node.place = key->place;  // An empty value is best found by its key.
    }
    return node;
  }

  /// Between braces, `price:5` is one key with no value. Quotes, or a colon and a space, would put `next` further off.
  void check_colon(const Node& key, Place next) {
    const std::string_view typed = key.text;
    if (typed.find(':') == std::string_view::npos) return;
    if (next.line == key.place.line && next.column > key.place.column + typed.size() + 1) return;
    diagnostics_.error(key.place, join(backquoted(typed), " is one name with no value; put a space after the colon"));
  }

  Measured aliased(std::string_view anchor, const yaml_mark_t& mark) const {
    if (std::ranges::find(open_, anchor, &Open::anchor) != open_.end())
      throw SyntaxError{mark, "an alias cannot stand inside what it names"};
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw SyntaxError{mark, unknown_key("anchor", anchor, anchors_)};
    return found->second;
  }

  static void limit_depth(std::size_t depth, const yaml_mark_t& mark) {
    if (depth <= deepest_nesting) return;
    throw SyntaxError{mark, join("this is nested more than ", std::to_string(deepest_nesting), " deep")};
  }

  void open(std::uint32_t kind, const yaml_mark_t& mark, std::string_view anchor) {
    limit_depth(open_.size() + 1, mark);
    open_.push_back({{arena_.parent(kind, {}, place(mark))}, mark, std::string(anchor)});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    const Node& shell = done.whole.node;
    if (shell.kind == TUMULT_MAP) done.items = settled(done.items);
    done.whole.node = arena_.parent(shell.kind, done.items, shell.place);
    add(done.whole, done.anchor, done.mark);
  }

  void add(Measured item, std::string_view anchor, const yaml_mark_t& mark) {
    if (!anchor.empty()) anchors_[std::string(anchor)] = item;
    if (open_.empty()) {
      if (root_.kind != TUMULT_NULL && item.node.kind != TUMULT_NULL) {
        throw SyntaxError{mark, "a second YAML document starts here; remove the `---` above it"};
      }
      if (item.node.kind != TUMULT_NULL) root_ = item.node;
      return;
    }
    Open& parent = open_.back();
    parent.whole.size += item.size;
    parent.whole.depth = std::max(parent.whole.depth, item.depth + 1);
    limit_depth(parent.whole.depth, mark);
    if (parent.whole.size > most_nodes) {
      throw SyntaxError{mark, join("with aliases expanded there are over ", std::to_string(most_nodes), " values")};
    }
    if (parent.whole.node.kind == TUMULT_MAP) {
      if (!parent.key) {
        if (*item.node.text == '\0') throw SyntaxError{mark, "a key must be a name"};
        parent.key = item.node;
        return;
      }
      item.node.key = parent.key->text;
      item.node.key_place = parent.key->place;
      parent.key.reset();
      if (!parent.items.empty()) check_comma(parent.items.back(), item.node);
    }
    parent.items.push_back(item.node);
  }

  /// Between braces, `rate: 0,25` is a rate of 0 and then a key with no value.
  void check_comma(const Node& before, const Node& item) {
    const std::string_view digits = before.text;
    const bool adjoins =
        item.key_place.line == before.place.line && item.key_place.column == before.place.column + digits.size() + 1;
    if (before.kind != TUMULT_NUMBER || item.kind != TUMULT_NULL || !adjoins || item.key[0] < '0' || item.key[0] > '9')
      return;
    diagnostics_.error(before.place, join("the comma in ", backquoted(join(digits, ",", item.key)),
                                          " ends the value; write a decimal point, and nothing between thousands"));
  }

  /// A map's items without repeats, and with its `<<` applied.
  std::vector<Node> settled(const std::vector<Node>& typed) {
    std::vector<Node> items;
    std::vector<Value> merged;
    std::unordered_map<std::string_view, std::uint32_t> lines;
    for (const Node& item : typed) {
      const Value value(&item);
      if (value.key() == "<<" && value.is_list()) {
        for (const Value each : value) merged.push_back(each);
      } else if (value.key() == "<<") {
        merged.push_back(value);
      } else if (const auto [first, fresh] = lines.emplace(item.key, item.key_place.line); fresh) {
        items.push_back(item);
      } else {
        diagnostics_.error(item.key_place, join(backquoted(item.key), " is already given on line ",
                                                std::to_string(first->second), "; rename or remove one"));
      }
    }
    for (const Value source : merged) {
      if (!source.is_map()) {
        diagnostics_.error(source.place(), "`<<` merges only maps");
        continue;
      }
      for (const Value item : source) {
        if (lines.emplace(item.key(), 0).second) items.push_back(*item.raw());
      }
    }
    return items;
  }

  Arena& arena_;
  const char* file_;
  Diagnostics& diagnostics_;
  Node root_;
  std::vector<Open> open_;
  std::map<std::string, Measured, std::less<>> anchors_;
};

/// The lines from `first` to `last`, counting from 0, each after the line end that leads to it.
std::string lines_of(std::string_view text, std::size_t first, std::size_t last) {
  std::string lines;
  for (std::size_t line = 0; line <= last && !text.empty(); ++line) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    if (line >= first) lines.append("\n").append(whole);
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
  }
  return lines;
}

/// Says what usually causes libyaml's terser complaints.
SyntaxError explained(const yaml_parser_t& parser, std::string_view text) {
  if (parser.error == YAML_READER_ERROR) {
    const std::string_view before = text.substr(0, std::min(parser.problem_offset, valid_text_length(text)));
    const yaml_mark_t mark{0, static_cast<std::size_t>(std::ranges::count(before, '\n')),
                           before.size() - (before.rfind('\n') + 1)};
    return {mark,
            before.size() < valid_text_length(text) ? parser.problem : "this is not UTF-8; save the file as UTF-8"};
  }
  const std::string problem = parser.problem != nullptr ? parser.problem : "out of memory";
  const std::string_view context = parser.context != nullptr ? parser.context : "";
  const auto in = [context](std::string_view part) { return context.find(part) != std::string_view::npos; };
  if (in("quoted scalar") && problem.starts_with("found unexpected"))
    return {parser.context_mark, "this quote is never closed"};
  const yaml_mark_t mark = in("simple key") ? parser.context_mark : parser.problem_mark;
  const std::string nearby = lines_of(text, std::max<std::size_t>(mark.line, 1) - 1, mark.line);
  const auto has = [&nearby](const char* part) { return nearby.find(part) != std::string::npos; };
  if (has("\n\t")) return {mark, problem + "; indent with spaces, not tabs"};
  if (has("\xC2\xA0")) return {mark, problem + "; there is a no-break space here: retype it"};
  if (has("```")) return {mark, problem + "; remove the Markdown fence, ```"};
  if (in("flow")) return {mark, problem + "; close the bracket, and quote text that holds `,` `: ` or brackets"};
  return {mark, problem + "; check the indentation, and quote text that holds `: ` or begins with a sign"};
}

/// libyaml reads YAML 1.1, which differs from 1.2 and from JSON in a few ways. This respells them, line for line.
std::string as_yaml_1_1(std::string_view given) {
  std::string text(given);
  // A blank line may hold tabs.
  for (std::size_t at = 0; (at = text.find("\n\t", at)) != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_not_of(" \t\r", ++at), text.size());
    if (end == text.size() || text[end] == '\n') std::fill(text.data() + at, text.data() + end, ' ');
  }
  const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string::npos || (text[first] != '{' && text[first] != '[') || !is_json(text)) return text;
  // JSON escapes a character past U+FFFF as two halves, and may be indented with tabs.
  std::ranges::replace(text, '\t', ' ');
  std::string respelled;
  const auto half_at = [&text](std::size_t at) {
    std::uint32_t half = 0;
    if (text.compare(at, 2, "\\u") == 0) std::from_chars(text.data() + at + 2, text.data() + at + 6, half, 16);
    return half;
  };
  for (std::size_t at = 0; at < text.size();) {
    const std::uint32_t high = text[at] == '\\' ? half_at(at) : 0;
    const bool paired = high >= 0xd800 && high < 0xdc00;
    const std::size_t length = paired ? 12 : (text[at] == '\\' ? 2 : 1);
    respelled += paired ? "\\U" + to_hex(0x10000 + (high - 0xd800) * 0x400 + (half_at(at + 6) - 0xdc00)).substr(8)
                        : text.substr(at, length);
    at += length;
  }
  return respelled;
}

}  // namespace

Value read_yaml(Arena& arena, std::string_view yaml, const char* file, Diagnostics& diagnostics) {
  // Other encodings are left to libyaml.
  const std::string text = valid_text_length(yaml) == yaml.size() ? as_yaml_1_1(yaml) : std::string(yaml);
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> closed(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  YamlEvents events(arena, file, diagnostics);
  try {
    for (yaml_event_t event; yaml_parser_parse(&parser, &event) != 0;) {
      const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> freed(&event, yaml_event_delete);
      if (event.type == YAML_STREAM_END_EVENT) return arena.keep(events.root());
      events.take(event);
    }
    throw explained(parser, text);
  } catch (const SyntaxError& error) {
    diagnostics.error(events.place(error.mark), error.complaint);
    return {};
  }
}

}  // namespace tumult::kernel
