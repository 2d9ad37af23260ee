// The list of node types, and its description for the editor.
#include "registry.hpp"

#include <pugixml.hpp>
#include <sstream>

namespace tumult::trees {

namespace {

/// By TUMULT_PORT_ type.
constexpr std::array modelled_types{"", "double", "duration", "std::string", "id", "", "vec3", "bool"};

void describe_port(pugi::xml_node node, const PortSpec& spec) {
  pugi::xml_node port = node.append_child(spec.output != 0 ? "output_port" : "input_port");
  port.append_attribute("name") = spec.name;
  if (spec.type < modelled_types.size() && *modelled_types[spec.type] != '\0') {
    port.append_attribute("type") = modelled_types[spec.type];
  }
  if (spec.fallback != nullptr && *spec.fallback != '\0') port.append_attribute("default") = spec.fallback;
  port.text() = spec.help != nullptr ? spec.help : "";
}

}  // namespace

NodeRegistry::NodeRegistry() {
  for (const auto add_some : {add_sequences, add_parallels, add_branches, add_decorators, add_timers, add_scripts}) {
    add_some(*this);
  }
}

const NodeType* NodeRegistry::find(const std::string& id) const {
  const auto found = types_.find(id);
  return found != types_.end() ? &found->second : nullptr;
}

std::string NodeRegistry::model() const {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("root");
  root.append_attribute("BTCPP_format") = 4;
  pugi::xml_node model = root.append_child("TreeNodesModel");
  for (const auto& [id, type] : types_) {
    if (type.origin == Origin::standard) continue;
    pugi::xml_node node = model.append_child(category_tags[static_cast<std::size_t>(type.category)]);
    node.append_attribute("ID") = id.c_str();
    for (const PortSpec& port : type.ports) describe_port(node, port);
    pugi::xml_node fields = node.append_child("MetadataFields");
    fields.append_child("Metadata").append_attribute("description") = type.help.c_str();
    if (type.origin != Origin::game) fields.append_child("Metadata").append_attribute("built_in") = true;
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace tumult::trees
