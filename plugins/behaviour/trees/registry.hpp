// The kinds of node that trees can name, and what one of them is told when it is built.
#pragma once

#include <bit>
#include <deque>

#include "blackboard.hpp"
#include "node.hpp"

namespace tumult::trees {

/// Who supplies a node: BehaviorTree.CPP, whose editor knows it already; we or a plugin; or the game.
enum class Origin : std::uint8_t { standard, added, game };

/// A port of our own nodes, beside the TUMULT_PORT_ types: a script, in which ":=" creates variables.
inline constexpr std::uint32_t script_port = 100;
/// Another, which the node reads for itself.
inline constexpr std::uint32_t unbound_port = 101;
inline constexpr std::size_t most_children = 250;

struct NodeType {
  std::string id;
  Category category = Category::action;
  std::function<std::unique_ptr<TreeNode>(NodeBuilder&)> make{};
  std::vector<PortSpec> ports{};
  std::string help{};
  Origin origin = Origin::standard;
  /// For a control node.
  std::size_t fewest_children = 1;
  std::size_t most_children = trees::most_children;
  bool children_overlap = false;  ///< Two may be running at once, if only for a moment, so they cannot share memory.
  bool takes_any_port = false;
  std::map<std::string, std::string> id_targets{};  ///< By port: the table of an id that is not an agent's.
};

/// Whether another node may take a node's name. Those that shape a tree's variables keep theirs.
inline bool is_replaceable(std::string_view id) { return id != "SubTree" && id != "Script" && id != "SetBlackboard"; }

/// A `make` for a node whose constructor takes a NodeBuilder and these.
template <class Made, class... Arguments>
auto maker(Arguments... arguments) {
  return [arguments...](NodeBuilder& builder) -> std::unique_ptr<TreeNode> {
    return std::make_unique<Made>(builder, arguments...);
  };
}

class NodeRegistry {
 public:
  /// With the nodes that need nothing from the world.
  NodeRegistry();

  /// False if the name is taken.
  bool add(const NodeType& type) { return types_.emplace(type.id, type).second; }
  void replace(const NodeType& type) { types_.insert_or_assign(type.id, type); }
  const NodeType* find(const std::string& id) const;
  const std::map<std::string, NodeType>& types() const { return types_; }
  /// A document for Groot2, with a TreeNodesModel of the nodes that it does not know.
  std::string model() const;

 private:
  std::map<std::string, NodeType> types_;
};

void add_sequences(NodeRegistry& registry);
void add_parallels(NodeRegistry& registry);
void add_branches(NodeRegistry& registry);
void add_decorators(NodeRegistry& registry);
void add_timers(NodeRegistry& registry);
void add_scripts(NodeRegistry& registry);
/// The type of a plugin's leaf or chooser.
NodeType behaviour_type(const Provider<tumult_behaviour>& provider);

/// What building a tree needs from its surroundings. In a rehearsal the Setup is a command's, and declares nothing.
struct BuildContext {
  tumult_call* call;
  Setup setup;
  const TreeDocuments& documents;
  const NodeRegistry& registry;
  const VariableStore& store;
  TreeErrors& errors;

  std::set<std::uint32_t> tokens{};
  std::size_t nodes = 0;  ///< In all trees so far.
};

/// Hands out one tree's state.
struct StateLayout {
  std::uint32_t state_words = 1;
  std::uint32_t bits_taken = std::bit_width(latest_entry.mask);  ///< Of the last word.
  std::uint32_t memory_bytes = 0;

  Bits bits(std::uint64_t highest);
  MemoryRange memory(std::uint32_t size);
};

/// One element of a tree, with its subtrees put in place and its names given a scope.
struct ExpandedNode {
  const Element* element = nullptr;
  const NodeType* type = nullptr;
  Blackboard* scope = nullptr;
  std::vector<ExpandedNode> children{};

  /// Its `name`, or else what it is.
  const std::string& label() const;
};

/// A port's value and the text that it points into. It must not move.
struct BoundPort {
  std::string text;
  tumult_port raw{};
};

struct Tree;

/// Where a node stands in its tree.
struct NodePosition {
  Tree& tree;
  std::uint32_t index;
  std::uint32_t token;
  Symbol path;  ///< Of the kinds of node from the root down. It stays when nodes of other kinds are added beside them.
};

/// One node being built. Its children are built already, and its ports are checked.
class NodeBuilder {
 public:
  NodeBuilder(BuildContext& context, StateLayout& layout, const ExpandedNode& expanded, NodePosition position,
              TreeNode::Children children);

  /// A control node or a decorator takes these.
  TreeNode::Children take_children() { return std::exchange(children_, {}); }
  const ExpandedNode& expanded() const { return expanded_; }
  const Tree& tree() const { return position_.tree; }
  std::uint32_t index() const { return position_.index; }
  std::uint32_t token() const { return position_.token; }
  /// The key of the random numbers that one of its attributes draws.
  Symbol stream(std::string_view attribute) const;
  BuildContext& context() const { return context_; }
  void error(const std::string& message) const;

  /// State that can count to `highest`.
  Bits bits(std::uint64_t highest = 1) const { return layout_.bits(highest); }
  /// Memory, which means something only while the node runs. The fields' offsets are from its start.
  MemoryRange memory(std::uint32_t size, std::vector<MemoryField> fields);
  /// The same fields, with their offsets in the agent's memory.
  const std::vector<MemoryField>& memory_fields() const { return memory_fields_; }

  /// In the order declared. They last as long as the tree.
  const std::vector<const tumult_port*>& ports() const { return ports_; }
  Port port(std::string_view name) const;

  /// Scripts to run before each tick. They turn numbers into the texts that its ports take.
  std::vector<Program> take_conversions() { return std::move(conversions_); }

  /// What names mean in one of its attributes.
  Vocabulary vocabulary(std::string_view attribute, Place place) const;
  /// Each gives a false Program for an attribute that is absent. `runner` is the scope that will run it.
  Program script(std::string_view attribute, const Setup& runner) const;
  /// A script that is run only for what it sets.
  Program action(std::string_view attribute, const Setup& runner) const;
  Program action(std::string_view attribute) const { return action(attribute, context_.setup); }
  Program condition(std::string_view attribute) const;
  /// A script whose last statement's value is wanted.
  Program formula(const Attribute& source) const;

 private:
  void bind(const PortSpec& spec, BoundPort& port);
  const tumult_column* as_text(const PortSpec& spec, const std::string& variable, Place place);
  void bind_column(const PortSpec& spec, const std::string& variable, const tumult_column* column,
                   tumult_port& port) const;
  void bind_literal(const PortSpec& spec, BoundPort& port) const;
  Program compile(const Attribute& source, const Setup& runner, std::uint32_t flags = 0) const;

  BuildContext& context_;
  StateLayout& layout_;
  const ExpandedNode& expanded_;
  NodePosition position_;
  TreeNode::Children children_;
  std::vector<const tumult_port*> ports_;
  std::vector<Program> conversions_;
  std::vector<MemoryField> memory_fields_;
};

/// The attributes that any node may have: its pre-conditions in the order tested, and its scripts for afterwards.
inline constexpr std::array condition_attributes{"_failureIf", "_successIf", "_skipIf", "_while"};
inline constexpr std::array script_attributes{"_onSuccess", "_onFailure", "_post", "_onHalted"};

/// Wraps a node in its pre- and post-conditions, if it has any.
std::unique_ptr<TreeNode> guarded(NodeBuilder& builder, std::unique_ptr<TreeNode> node);

/// The column type that a port's output, or a host's argument, is stored as.
struct ColumnShape {
  std::uint32_t type;
  std::uint32_t lanes;

  bool operator==(const ColumnShape&) const = default;
};
ColumnShape shape_for(std::uint32_t port_type);

}  // namespace tumult::trees
