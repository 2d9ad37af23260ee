// Checks elements against the catalogue, and gives each use of a SubTree its own scope.
#include "expander.hpp"

#include "tree.hpp"

namespace trees {

using tumult::join;

namespace {

constexpr std::size_t most_nodes_in_all = 16 * most_nodes;

bool belongs_to_every_node(std::string_view name) {
  const auto among = [&](const auto& names) { return std::find(names.begin(), names.end(), name) != names.end(); };
  return among(condition_attributes) || among(script_attributes) ||
         among(std::array{"name", "_description", "_uid", "_fullpath"});
}

/// Whether a script has an "=" that is no part of a comparison.
bool assigns(std::string_view script) {
  for (std::size_t at = script.find('='); at != std::string_view::npos; at = script.find('=', at + 2)) {
    const bool compares =
        script.substr(at).starts_with("==") || (at > 0 && std::strchr("!<>", script[at - 1]) != nullptr);
    if (!compares) return true;
  }
  return false;
}

}  // namespace

Placed Expander::expand(const std::string& id) {
  open_trees_ = {id};
  uses_.clear();
  nodes_ = 0;
  return place(*workshop_.library.find(id), outermost_, 0);
}

bool Expander::within_limits(const Element& element, std::size_t depth) {
  const auto refuse = [&](std::size_t limit, const char* what) {
    workshop_.faults.error(
        workshop_.library.find(open_trees_.front())->place,
        join("with its subtrees, ", open_trees_.front(), " passes the limit of ", std::to_string(limit), what));
    return false;
  };
  if (depth >= most_depth) return refuse(most_depth, join(" levels, at ", element.id).c_str());
  if (++nodes_ > most_nodes) return refuse(most_nodes, " nodes in a tree");
  return ++workshop_.nodes <= most_nodes_in_all || refuse(most_nodes_in_all, " nodes in all trees");
}

Placed Expander::place(const Element& written, Scope& scope, std::size_t depth) {
  Placed placed{&written, workshop_.catalogue.find(written.id), &scope};
  if (!within_limits(written, depth)) return placed;
  if (placed.type == nullptr) {
    workshop_.faults.unknown(written.place, "node", written.id, workshop_.catalogue.ids());
  } else {
    check_children(placed);
    check_attributes(placed);
    if (written.id == "SetBlackboard") {
      placed.element = &as_script(written);
      placed.type = workshop_.catalogue.find("Script");
    }
    note_writes(placed);
  }
  if (written.id == "SubTree") place_subtree(placed, depth);
  for (const Element& child : written.children) placed.children.push_back(place(child, scope, depth + 1));
  return placed;
}

void Expander::place_subtree(Placed& placed, std::size_t depth) {
  const Element& element = *placed.element;
  const Attribute* id = element.find("ID");
  if (id == nullptr) return workshop_.faults.error(element.place, "a SubTree needs the ID of a tree");
  const Element* root = workshop_.library.find(id->text);
  if (root == nullptr) return workshop_.faults.unknown(id->place, "tree", id->text, workshop_.library.ids());
  if (std::find(open_trees_.begin(), open_trees_.end(), id->text) != open_trees_.end()) {
    return workshop_.faults.error(id->place, join("the tree ", id->text, " contains itself, so it would never end"));
  }

  const Attribute* autoremap = element.find("_autoremap");
  const std::optional<double> remaps = autoremap != nullptr ? to_number(autoremap->text) : 0;
  if (!remaps) return workshop_.faults.error(autoremap->place, "_autoremap must be true or false");
  const std::size_t use = ++uses_[id->text];
  Scope& scope = scopes_.emplace_back(
      *placed.scope, join(open_trees_.front(), "/", id->text, use > 1 ? "#" + std::to_string(use) : ""), *remaps != 0);
  for (const Attribute& port : element.attributes) {
    if (port.name != "ID" && port.name != "_autoremap" && !belongs_to_every_node(port.name)) scope.pass(port);
  }
  if (*remaps == 0) {
    for (const Attribute& port : workshop_.library.defaults_of(id->text)) scope.pass(port);
  }
  open_trees_.push_back(id->text);
  placed.children.push_back(place(*root, scope, depth + 1));
  open_trees_.pop_back();
}

void Expander::check_children(const Placed& placed) const {
  const NodeType& type = *placed.type;
  const std::size_t fixed = type.category == Category::decorator ? 1 : 0;
  const std::size_t fewest = type.category == Category::control ? type.fewest_children : fixed;
  const std::size_t most = type.category == Category::control ? type.most_children : fixed;
  const std::size_t count = placed.element->children.size();
  if (count >= fewest && count <= most) return;
  workshop_.faults.error(
      placed.element->place,
      join(type.id, " takes ", std::to_string(fewest), most != fewest ? " to " + std::to_string(most) : "",
           most == 1 ? " child" : " children", ", not ", std::to_string(count)));
}

void Expander::check_attributes(const Placed& placed) const {
  if (placed.type->takes_any_port) return;
  std::vector<std::string> known;
  for (const tumult::PortSpec& port : placed.type->ports) known.emplace_back(port.name);
  for (const Attribute& attribute : placed.element->attributes) {
    if (belongs_to_every_node(attribute.name) || std::count(known.begin(), known.end(), attribute.name) != 0) continue;
    std::vector<std::string> offered = known;
    if (attribute.name.starts_with('_')) {
      offered.insert(offered.end(), condition_attributes.begin(), condition_attributes.end());
      offered.insert(offered.end(), script_attributes.begin(), script_attributes.end());
    }
    workshop_.faults.unknown(attribute.place, join(placed.type->id, " port"), attribute.name, offered);
  }
}

void Expander::note_writes(const Placed& placed) {
  const auto note_script = [&](const char* name) {
    const Attribute* source = placed.element->find(name);
    if (source != nullptr && assigns(source->text)) scripts_.push_back({placed.scope, source});
  };
  for (const char* name : condition_attributes) note_script(name);
  for (const char* name : script_attributes) note_script(name);
  for (const tumult::PortSpec& port : placed.type->ports) {
    if (port.type == script_port) note_script(port.name);
    if (port.output == 0 || port.type == TUMULT_PORT_ANY) continue;
    const Attribute fallback{port.name, port.fallback != nullptr ? port.fallback : ""};
    const Attribute* given = placed.element->find(port.name);
    const auto name = linked_name(given != nullptr ? *given : fallback);
    // What no script could name, such as {ship.food}, is left to be reported as unknown.
    if (name && *name != "@" && !name->empty() && name->find_first_of(". /") == std::string::npos) {
      const ColumnShape shape = shape_for(port.type);
      placed.scope->make_writable(*name, shape.type, shape.lanes,
                                  shape.type == TUMULT_ID ? workshop_.store.table : tumult::Table());
    }
  }
}

const Element& Expander::as_script(const Element& setter) {
  Element& script = rewritten_.emplace_back(setter);
  const Attribute* key = setter.find("output_key");
  const Attribute* value = setter.find("value");
  if (key == nullptr) {
    workshop_.faults.error(setter.place, "SetBlackboard needs the port output_key");
    return script;
  }
  std::string source = value != nullptr ? value->text : "";
  if (const auto name = value != nullptr ? linked_name(*value) : std::nullopt) {
    source = *name;
  } else if (const auto number = to_number(source)) {
    source = tumult::Json().value(*number).text();
  } else {
    const char* quote = source.find('\'') == std::string::npos ? "'" : "\"";
    source = join(quote, source, quote);
  }
  script.attributes.push_back({"code", join(linked_name(*key).value_or(key->text), " := ", source), key->place});
  return script;
}

void Expander::define_variables() {
  // A script may read a variable that a later one creates, so those that fail are tried again while others succeed.
  // What still fails is reported when it is compiled in earnest.
  constexpr int most_passes = 16;
  for (int pass = 0; pass < most_passes; ++pass) {
    if (std::erase_if(scripts_, [](const Script& script) { return script.scope->discover(*script.source); }) == 0)
      break;
    std::reverse(scripts_.begin(), scripts_.end());
  }
}

}  // namespace trees
