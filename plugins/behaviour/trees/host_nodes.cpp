// Reads the declarations of the game's nodes.
#include "host_nodes.hpp"

#include <tumult/unstable/type_names.hpp>

namespace tumult::trees {

namespace {

/// What a control node of the game's may remember for each agent, unless it says otherwise.
constexpr std::uint32_t usual_control_memory = 16;

Field host_leaves_field() {
  return {"host_leaves",
          "map of object",
          "Nodes that the game carries out, by their names in trees. Each replaces any other node of its name",
          "{}",
          {{"help", "text", "What it does, for the editor", "''"},
           {"kind", "one of action|condition|control|decorator", "What kind of node it is", "action"},
           {"memory", "integer 0..64 or map of text",
            "What the game's plugin keeps for each agent: the name and type of each member of its struct, or a number "
            "of bytes. By default 0, or 16 if it has children",
            optional},
           {"ports",
            "map of object or text",
            "Its arguments and results, each a type or a description",
            "{}",
            {{"type", "text", "What it takes, named as a column's type is"},
             {"help", "text", "What it means", "''"},
             {"default", "expression", "Its value if a tree leaves it out", optional},
             {"output", "bool", "Whether the game sets it", "false"},
             {"follows", "bool", "Whether an open intent follows its variable as that changes", "false"}}}}};
}

std::uint32_t port_type_of(const NamedType& type) {
  if (type.lanes != 1) return type.lanes == 3 ? TUMULT_PORT_POSITION : TUMULT_PORT_ANY;
  if (type.type == TUMULT_SYMBOL) return TUMULT_PORT_TEXT;
  if (type.type == TUMULT_ID) return TUMULT_PORT_ID;
  if (type.type == TUMULT_BOOL) return TUMULT_PORT_BOOL;
  return type.duration ? TUMULT_PORT_DURATION : TUMULT_PORT_NUMBER;
}

/// As a C compiler lays out a struct: in order, and each member at a multiple of its type's size.
void lay_out_memory(const Setup& setup, Value members, HostNode& node) {
  for (const Value member : members) {
    const NamedType type = read_type(setup, member).value_or(NamedType{TUMULT_U8});
    const auto alignment = static_cast<std::uint32_t>(cell_bytes(type.type));
    const std::uint32_t offset = (node.memory + alignment - 1) / alignment * alignment;
    node.memory_fields.push_back({setup.intern(member.key()), type.type, type.lanes, offset});
    node.memory = offset + node.memory_fields.back().size();
  }
  if (node.memory > TUMULT_MOST_MEMORY)
    setup.error(members.place(),
                join("a node's memory may have at most ", std::to_string(TUMULT_MOST_MEMORY), " bytes"));
}

HostNode read_setting(const Setup& setup, Value given, TreeErrors& errors) {
  constexpr std::array<std::string_view, 4> kinds{"action", "condition", "control", "decorator"};
  HostNode node{std::string(given.key()), given.key_place(),
                static_cast<Category>((std::find(kinds.begin(), kinds.end(), given["kind"].text()) - kinds.begin()) %
                                      kinds.size()),
                std::string(given["help"].text())};
  if (given["memory"].is_map()) {
    lay_out_memory(setup, given["memory"], node);
  } else {
    node.memory = given["memory"] ? given["memory"].integer() : (node.is_leaf() ? 0 : usual_control_memory);
  }
  for (const Value port : given["ports"]) {
    const Value type_name = port.is_map() ? port["type"] : port;
    const std::optional<NamedType> type = read_type(setup, type_name);
    if (!type) {
      errors.count();
    } else if (port_type_of(*type) == TUMULT_PORT_ANY) {
      errors.error(type_name.place(), "a port's vector must be a `vec3`");
    } else if (port.key() == "name" || port.key() == "ID" || port.key().starts_with('_')) {
      errors.error(port.key_place(),
                   join("a port cannot be called ", backquoted(port.key()), ": such names belong to every node"));
    } else {
      const bool output = port["output"].flag();
      const bool usual = type->duration || type->type == TUMULT_F32 || type_name.text().starts_with("number");
      node.ports.push_back(
          {std::string(port.key()), std::string(port["help"].text()),
           port["default"] || output ? std::optional(std::string(port["default"].text())) : std::nullopt,
           port_type_of(*type), output, port["follows"].flag(), !usual, type_name, std::string(type->target),
           std::string(type->set)});
    }
  }
  return node;
}

std::string text_of(const Element& element, std::string_view attribute) {
  const Attribute* found = element.find(attribute);
  return found != nullptr ? found->text : "";
}

/// A model names the types of C++.
HostPort read_modelled_port(const Element& given) {
  HostPort port{text_of(given, "name"), given.text, text_of(given, "default")};
  port.output = given.id != "input_port";
  std::string type = text_of(given, "type");
  if (type.starts_with("std::")) type.erase(0, 5);
  const auto begins_with_any = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return type.starts_with(word); });
  };
  port.precise = type == "int" || begins_with_any({"double", "unsigned", "long", "short", "size_t", "uint", "int8",
                                                   "int16", "int32", "int64"});
  if (port.precise || type == "float") port.type = TUMULT_PORT_NUMBER;
  if (type == "bool") port.type = TUMULT_PORT_BOOL;
  if (type == "string") port.type = TUMULT_PORT_TEXT;
  if (type == "id") port.type = TUMULT_PORT_ID;
  if (type == "duration") port.type = TUMULT_PORT_DURATION;
  if (type == "vec3" || type == "Vector3" || type == "FVector") port.type = TUMULT_PORT_POSITION;
  // Only the game knows its own types, so it keeps such a value itself and names it with a text.
  if (port.type == TUMULT_PORT_ANY && port.output) port.type = TUMULT_PORT_TEXT;
  return port;
}

HostNode read_modelled(const Element& given) {
  HostNode node{.name = given.id,
                .place = given.place,
                .category = given.category.value_or(Category::action),
                .from_model = true};
  node.memory = node.is_leaf() ? 0 : usual_control_memory;
  for (const Element& port : given.children) {
    const std::string name = text_of(port, "name");
    const auto has_it = [&](const HostPort& other) { return other.name == name; };
    if (!port.id.ends_with("_port") || name.empty() || name == "name" || name == "ID" || name.starts_with('_'))
      continue;
    if (std::none_of(node.ports.begin(), node.ports.end(), has_it)) node.ports.push_back(read_modelled_port(port));
  }
  return node;
}

/// `trees.model` marks the nodes that are not the game's.
bool is_built_in(const Element& model) {
  for (const Element& fields : model.children) {
    for (const Element& field : fields.children) {
      if (field.find("built_in") != nullptr) return true;
    }
  }
  return false;
}

}  // namespace

NodeType HostNode::type() const {
  NodeType made{.id = name, .category = category, .help = help, .origin = Origin::game};
  for (const HostPort& port : ports) {
    made.ports.push_back({port.name.c_str(), port.type, port.help.c_str(),
                          port.fallback ? port.fallback->c_str() : required, port.output ? 1U : 0U});
    if (!port.target.empty()) made.id_targets[port.name] = port.target;
  }
  return made;
}

bool HostNode::describes(const NodeType& known) const {
  if (!from_model) return false;
  const auto in_model = [this](const PortSpec& spec) {
    return std::any_of(ports.begin(), ports.end(), [&](const HostPort& port) { return port.name == spec.name; });
  };
  const auto shared = std::count_if(known.ports.begin(), known.ports.end(), in_model);
  return static_cast<std::size_t>(shared) == ports.size() &&
         std::all_of(known.ports.begin(), known.ports.end(),
                     [&](const PortSpec& spec) { return spec.fallback != required || in_model(spec); });
}

std::vector<HostNode> read_host_nodes(const Setup& setup, const TreeDocuments& documents, TreeErrors& errors) {
  std::vector<HostNode> nodes;
  std::set<std::string> names;
  for (const Value given : setup.setting(host_leaves_field())) {
    nodes.push_back(read_setting(setup, given, errors));
    names.insert(nodes.back().name);
  }
  for (const Element& model : documents.models()) {
    if (!is_built_in(model) && names.insert(model.id).second) nodes.push_back(read_modelled(model));
  }
  return nodes;
}

void check_literals(const HostNode& node, const NodeBuilder& builder) {
  const Setup& setup = builder.context().setup;
  for (const HostPort& declared : node.ports) {
    const Port port = builder.port(declared.name);
    if (port.text().empty() || !declared.type_name) continue;
    if (!declared.set.empty()) port.expect_name(setup, declared.set);
    const std::string_view type = declared.type_name.text();
    const bool number = type.starts_with("number") || type.starts_with("integer");
    if (!number && !type.starts_with("one of ") && !type.starts_with("duration ")) continue;
    const tumult_value literal{number ? std::uint32_t{TUMULT_NUMBER} : std::uint32_t{TUMULT_TEXT},
                               0,
                               nullptr,
                               "",
                               port.text().data(),
                               port.number(0),
                               port.place(),
                               port.place()};
    setup.check(Value(&literal), {declared.name.c_str(), declared.type_name.raw()->text});
  }
}

}  // namespace tumult::trees
