// Checks elements against the catalogue, and gives each use of a SubTree its own scope.
#include "expander.hpp"

#include "tree.hpp"

namespace tumult::trees {

namespace {

constexpr std::size_t most_nodes_in_all = 16 * most_nodes;

bool belongs_to_every_node(std::string_view name) {
  const auto among = [&](const auto& names) { return std::find(names.begin(), names.end(), name) != names.end(); };
  return among(condition_attributes) || among(script_attributes) ||
         among(std::array{"name", "_description", "_uid", "_fullpath"});
}

}  // namespace

ExpandedNode Expander::expand(const std::string& id) {
  open_trees_ = {id};
  uses_.clear();
  nodes_ = 0;
  const bool has_own = context_.store.trees_own_variables || !context_.store.private_names.empty();
  Blackboard& scope = has_own ? scopes_.emplace_back(outermost_, id, id, false) : outermost_;
  return place(*context_.documents.find(id), scope, 0);
}

bool Expander::within_limits(const Element& element, std::size_t depth) {
  const auto refuse = [&](std::size_t limit, const char* what) {
    context_.errors.error(context_.documents.find(open_trees_.front())->place,
                          join("with its subtrees, ", backquoted(open_trees_.front()), " passes the limit of ",
                               std::to_string(limit), what));
    return false;
  };
  if (depth >= most_depth) return refuse(most_depth, join(" levels, at ", backquoted(element.id)).c_str());
  if (++nodes_ > most_nodes) return refuse(most_nodes, " nodes in a tree");
  return ++context_.nodes <= most_nodes_in_all || refuse(most_nodes_in_all, " nodes in all trees");
}

ExpandedNode Expander::place(const Element& written, Blackboard& scope, std::size_t depth) {
  ExpandedNode expanded{&written, context_.registry.find(written.id), &scope};
  if (!within_limits(written, depth)) return expanded;
  if (expanded.type == nullptr) {
    context_.errors.unknown(written.place, "node", written.id, context_.registry.types(),
                            [](const auto& type) { return type.first; });
  } else {
    check_children(expanded);
    check_attributes(expanded);
    if (written.id == "SetBlackboard") expanded.element = &variables_.as_script(written, scope);
    variables_.note(expanded);
  }
  if (written.id == "SubTree") place_subtree(expanded, depth);
  for (const Element& child : written.children) expanded.children.push_back(place(child, scope, depth + 1));
  return expanded;
}

void Expander::place_subtree(ExpandedNode& expanded, std::size_t depth) {
  const Element& element = *expanded.element;
  const Attribute* id = element.find("ID");
  if (id == nullptr) return context_.errors.error(element.place, "a SubTree needs the ID of a tree");
  const Element* root = context_.documents.find(id->text);
  if (root == nullptr) return context_.errors.unknown(id->place, "tree", id->text, context_.documents.ids());
  if (std::find(open_trees_.begin(), open_trees_.end(), id->text) != open_trees_.end()) {
    return context_.errors.error(id->place,
                                 join("the tree ", backquoted(id->text), " contains itself, so it would never end"));
  }

  const Attribute* autoremap = element.find("_autoremap");
  const std::optional<double> remaps = autoremap != nullptr ? to_number(autoremap->text) : 0;
  if (!remaps) return context_.errors.error(autoremap->place, "`_autoremap` must be true or false");
  const std::size_t use = ++uses_[id->text];
  Blackboard& scope = scopes_.emplace_back(
      *expanded.scope, open_trees_.front(),
      join(open_trees_.front(), "/", id->text, use > 1 ? "#" + std::to_string(use) : ""), *remaps != 0);
  for (const Attribute& port : element.attributes) {
    if (port.name == "ID" || port.name == "_autoremap" || belongs_to_every_node(port.name)) continue;
    // Any name may be a SubTree's port, but one that begins with an underscore is BehaviorTree.CPP's own.
    port.name.starts_with('_') ? report_unknown_attribute(expanded, port, {"_autoremap"}) : scope.pass(port);
  }
  for (const Attribute& port : context_.documents.ports_of(id->text)) {
    if (*remaps != 0 || element.find(port.name) != nullptr) continue;
    if (!port.text.empty()) {
      scope.pass(port);
    } else if (std::none_of(element.attributes.begin(), element.attributes.end(),
                            [&](const Attribute& given) { return given.name == port.name; })) {
      context_.errors.error(element.place,
                            join("the SubTree ", backquoted(id->text), " needs the port ", backquoted(port.name),
                                 ", to which its TreeNodesModel gives no default"));
    }
  }
  open_trees_.push_back(id->text);
  expanded.children.push_back(place(*root, scope, depth + 1));
  open_trees_.pop_back();
}

void Expander::report_unknown_attribute(const ExpandedNode& expanded, const Attribute& attribute,
                                        std::vector<std::string> offered) const {
  if (attribute.name.starts_with('_')) {
    offered.insert(offered.end(), condition_attributes.begin(), condition_attributes.end());
    offered.insert(offered.end(), script_attributes.begin(), script_attributes.end());
  }
  context_.errors.unknown(attribute.place, join(expanded.type->id, " port"), attribute.name, offered);
}

void Expander::check_children(const ExpandedNode& expanded) const {
  const NodeType& type = *expanded.type;
  const std::size_t fixed = type.category == Category::decorator ? 1 : 0;
  const std::size_t fewest = type.category == Category::control ? type.fewest_children : fixed;
  const std::size_t most = type.category == Category::control ? type.most_children : fixed;
  const std::size_t count = expanded.element->children.size();
  if (count >= fewest && count <= most) return;
  context_.errors.error(
      expanded.element->place,
      join(backquoted(type.id), " takes ", std::to_string(fewest), most != fewest ? " to " + std::to_string(most) : "",
           most == 1 ? " child" : " children", ", not ", std::to_string(count)));
}

void Expander::check_attributes(const ExpandedNode& expanded) const {
  if (expanded.type->takes_any_port) return;
  std::vector<std::string> known;
  for (const PortSpec& port : expanded.type->ports) known.emplace_back(port.name);
  for (const Attribute& attribute : expanded.element->attributes) {
    if (belongs_to_every_node(attribute.name) || std::count(known.begin(), known.end(), attribute.name) != 0) continue;
    report_unknown_attribute(expanded, attribute, known);
  }
}

}  // namespace tumult::trees
