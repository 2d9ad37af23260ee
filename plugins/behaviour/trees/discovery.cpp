// A script may read a variable that a later one creates, so those that fail are tried again while others succeed.
#include "discovery.hpp"

#include <algorithm>
#include <cstring>

namespace tumult::trees {

namespace {

struct Assignment {
  std::string_view name;  ///< Empty if it is reached through an id.
  bool creates;
  std::string_view rest;  ///< Of the script, after the sign.
};

/// Each "=" of a script that is no part of a comparison.
std::vector<Assignment> assignments_in(std::string_view script) {
  std::vector<Assignment> all;
  char quote = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char byte = script[at];
    if (quote == 0 ? byte == '\'' || byte == '"' : byte == quote) quote = quote == 0 ? byte : '\0';
    if (byte != '=' || quote != 0 || at == 0) continue;
    if (script.substr(at).starts_with("==") || std::strchr("=!<>", script[at - 1]) != nullptr) continue;
    const bool creates = script[at - 1] == ':';
    all.push_back({name_before(script, creates ? at - 1 : at), creates, trimmed(script.substr(at + 1))});
  }
  return all;
}

bool creates_variable(std::string_view script, std::string_view name) {
  const std::vector<Assignment> all = assignments_in(script);
  return std::any_of(all.begin(), all.end(), [&](const Assignment& each) { return each.creates && each.name == name; });
}

}  // namespace

std::string setting_script(const Element& setter, Blackboard& scope, const std::string& key,
                           const tumult_column* target) {
  const Attribute* value = setter.find("value");
  const std::string text = value != nullptr ? value->text : "";
  const std::uint32_t type = target != nullptr ? target->type : std::uint32_t{TUMULT_ANY_TYPE};
  if (const auto name = value != nullptr ? linked_name(*value) : std::nullopt) {
    const Variable source = scope.find(*name);
    const bool is_text = source.column != nullptr && source.column->type == TUMULT_SYMBOL;
    return join(key, " := ", type == TUMULT_SYMBOL && !is_text ? "'' .. " : "", *name);
  }
  if (const auto number = to_number(text); number && type != TUMULT_SYMBOL) {
    if (type == TUMULT_BOOL && (*number == 0 || *number == 1))
      return join(key, *number != 0 ? " := true" : " := false");
    return join(key, " := ", Json().value(*number).text());
  }
  const char* quote = text.find('\'') == std::string::npos ? "'" : "\"";
  return join(key, " := ", quote, text, quote);
}

void VariableDiscovery::note(const ExpandedNode& expanded) {
  const Element& element = *expanded.element;
  for (const Attribute& attribute : element.attributes) {
    if (auto name = linked_name(attribute)) linked_.insert(std::move(*name));
    note_words(attribute);
  }
  const auto note_script = [&](const char* name) {
    const Attribute* source = element.find(name);
    if (source != nullptr && !assignments_in(source->text).empty()) scripts_.push_back({expanded.scope, source});
  };
  for (const char* name : condition_attributes) note_script(name);
  for (const char* name : script_attributes) note_script(name);
  for (const PortSpec& port : expanded.type->ports) {
    if (port.type == script_port) note_script(port.name);
    if (port.output == 0 || port.type == TUMULT_PORT_ANY) continue;
    const Attribute fallback{port.name, port.fallback != nullptr ? port.fallback : ""};
    const Attribute* given = element.find(port.name);
    const auto name = linked_name(given != nullptr ? *given : fallback);
    // What no script could name, such as {ship.food}, is left to be reported as unknown.
    if (name && *name != "@" && !name->empty() && name->find_first_of(". /") == std::string::npos) {
      const ColumnShape shape = shape_for(port.type);
      const auto declared = expanded.type->id_targets.find(port.name);
      const Table target = declared != expanded.type->id_targets.end() ? context_.setup.find_table(declared->second)
                                                                       : context_.store.table;
      if (given != nullptr && !expanded.scope->find(*name)) outputs_.push_back({expanded.scope, *name, given->place});
      expanded.scope->make_writable(*name, shape.type, shape.lanes, shape.type == TUMULT_ID ? target : Table());
    }
  }
}

const Element& VariableDiscovery::as_script(const Element& setter, Blackboard& scope) {
  Element& script = rewritten_.emplace_back(setter);
  if (const Attribute* given = setter.find("output_key")) {
    const std::string key = linked_name(*given).value_or(given->text);
    script.attributes.push_back({"code", setting_script(setter, scope, key, nullptr), given->place});
    setters_.push_back({&scope, &script, key});
  }
  return script;
}

void VariableDiscovery::define_variables() {
  const std::vector<Script> written = scripts_;
  // A key in braces depends on what the rest have defined, and so does whether a literal is a number or a text.
  std::vector<Setter*> braced;
  std::vector<const Setter*> numbers;
  for (Setter& setter : setters_) {
    const Attribute* value = setter.element->find("value");
    if (linked_name(*setter.element->find("output_key"))) {
      braced.push_back(&setter);
    } else if (value != nullptr && to_number(value->text)) {
      numbers.push_back(&setter);
    } else {
      scripts_.push_back({setter.scope, setter.element->find("code")});
    }
  }
  const auto add = [this](const Setter& setter) {
    if (const Attribute* code = setter.element->find("code");
        code != nullptr && !setter.scope->find(setter.key).column) {
      scripts_.push_back({setter.scope, code});
    }
  };
  discover_all();
  for (const Setter* setter : numbers) add(*setter);
  discover_all();
  for (Setter* setter : braced) settle_key(*setter, written);
  for (const Setter* setter : braced) add(*setter);
  discover_all();

  for (const Setter& setter : setters_) {
    if (setter.element->find("code") == nullptr) continue;
    setter.element->attributes.back().rewritten =
        setting_script(*setter.element, *setter.scope, setter.key, setter.scope->find(setter.key).column);
  }
  report_missing_colons();
  // A rehearsal is no content, and comes too late to declare names.
  if ((context_.store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0) check_lone_outputs();
}

void VariableDiscovery::note_words(const Attribute& attribute) {
  constexpr std::string_view between_words = " \t\r\n{}()[]@.,;:=!<>+-*/?&|'\"";
  const std::string_view text = attribute.text;
  for (std::size_t at = 0; (at = text.find_first_not_of(between_words, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(between_words, at) - at);
    const Attribute*& only = words_.try_emplace(std::string(word), &attribute).first->second;
    if (only != &attribute) only = nullptr;
    at += word.size();
  }
}

/// A variable that a port makes and no tree names again is probably a slip if it is nearly another's name.
void VariableDiscovery::check_lone_outputs() const {
  std::set<std::string_view> lone;
  std::set<const Blackboard*> scopes;
  for (const Output& output : outputs_) {
    const auto word = words_.find(output.name);
    if (word == words_.end() || word->second == nullptr) continue;
    lone.insert(output.name);
    scopes.insert(output.scope);
    context_.setup.expect_name("variable", output.name, output.place);
  }
  context_.setup.name_set("variable", true);
  for (const Blackboard* scope : scopes) {
    for (const std::string& name : scope->names()) {
      if (!lone.contains(name)) context_.setup.name("variable", name);
    }
  }
}

void VariableDiscovery::discover_all() {
  constexpr int most_passes = 16;
  const auto compiles = [](const Script& script) { return script.scope->discover(*script.source); };
  for (int pass = 0; pass < most_passes && std::erase_if(scripts_, compiles) != 0; ++pass) {
    std::reverse(scripts_.begin(), scripts_.end());
  }
}

/// `output_key="{k}"` sets the variable that the text in `k` names. If `k` holds no text, it sets `k`.
void VariableDiscovery::settle_key(Setter& setter, std::span<const Script> scripts) {
  const Variable key = setter.scope->find(setter.key);
  Attribute& code = setter.element->attributes.back();
  if (key.column == nullptr && key.literal != nullptr && !to_number(key.literal->text)) {
    setter.key = key.literal->text;
    code.text = setting_script(*setter.element, *setter.scope, setter.key, nullptr);
  }
  if (key.column == nullptr || key.column->type != TUMULT_SYMBOL) return;

  const auto create_for = [&](const Script& script) {
    for (const Assignment& assignment : assignments_in(script.source->text)) {
      const std::string_view rest = assignment.rest;
      if (!rest.starts_with('\'') || script.scope->find(assignment.name).column != key.column) continue;
      const std::string name(rest.substr(1, rest.find('\'', 1) - 1));
      if (name.empty() || setter.scope->find(name)) continue;
      extra_scripts_.push_back({"code", setting_script(*setter.element, *setter.scope, name, nullptr), code.place});
      scripts_.push_back({setter.scope, &extra_scripts_.back()});
    }
  };
  for (const Script& script : scripts) create_for(script);
  for (const Setter& other : setters_) {
    if (!linked_name(*other.element->find("output_key"))) create_for({other.scope, other.element->find("code")});
  }
  setter.element->attributes.pop_back();
}

/// What else still fails is reported when it is compiled in earnest.
void VariableDiscovery::report_missing_colons() const {
  for (const Script& script : scripts_) {
    for (const Assignment& assignment : assignments_in(script.source->text)) {
      const std::string_view name = assignment.name;
      if (assignment.creates || name.empty() || script.scope->find(name)) continue;
      const Place place = script.source->place;
      // The script that would have created it has an error of its own.
      const auto creates = [&](const Script& other) { return creates_variable(other.source->text, name); };
      if (std::any_of(scripts_.begin(), scripts_.end(), creates)) continue;
      if (script.scope->report_broken_link(name, context_.errors, place)) continue;
      if (linked_.contains(name)) {
        context_.errors.error(place, join("nothing creates the variable ", backquoted(name),
                                          ": write `:=` in place of `=` to create it here"));
      } else {
        context_.errors.unknown(place, "variable (`:=` creates one, and `=` does not):", name, script.scope->names());
      }
    }
  }
}

}  // namespace tumult::trees
