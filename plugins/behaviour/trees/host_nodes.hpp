// The nodes that the game carries out, as content declares them: in `host_leaves`, or in an editor's TreeNodesModel.
#pragma once

#include "registry.hpp"

namespace tumult::trees {

struct HostPort {
  std::string name;
  std::string help{};
  std::optional<std::string> fallback{};  ///< As in tumult_port_spec.
  std::uint32_t type = TUMULT_PORT_ANY;   ///< With TUMULT_PORT_ANY, each use takes the type of what it is given.
  bool output = false;
  bool follows = false;
  bool precise = false;  ///< A number that needs 64 bits.
  Value type_name{};     ///< As typed in `host_leaves`.
  std::string target{};  ///< The table that an id points into.
  std::string set{};     ///< The set that a text comes from.
};

struct HostNode {
  std::string name;
  Place place{};
  Category category = Category::action;
  std::string help{};
  std::uint32_t memory = 0;
  std::vector<MemoryField> memory_fields{};  ///< If it names them.
  std::vector<HostPort> ports{};
  bool from_model = false;

  bool is_leaf() const { return category == Category::action || category == Category::condition; }
  /// Without its `make`. It points into this.
  NodeType type() const;
  /// Whether it only describes a node that is known already, as the models in an editor's files often do.
  bool describes(const NodeType& known) const;
};

/// Those of the setting, and then the others that the documents' models declare.
std::vector<HostNode> read_host_nodes(const Setup& setup, const TreeDocuments& documents, TreeErrors& errors);

/// Checks one use's literals against the ranges, choices and sets that the ports declare.
void check_literals(const HostNode& node, const NodeBuilder& builder);

}  // namespace tumult::trees
