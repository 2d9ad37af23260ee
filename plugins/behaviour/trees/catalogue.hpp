// The kinds of node that trees can name, and what one of them is told when it is built.
#pragma once

#include <bit>
#include <deque>

#include "node.hpp"
#include "variables.hpp"

namespace trees {

enum class Category : std::uint8_t { action, condition, control, decorator };
enum class Origin : std::uint8_t { standard, added };  ///< Whether BehaviorTree.CPP and its editor already know it.

/// A port of our own nodes, beside the TUMULT_PORT_ types: a script, in which ":=" creates variables.
inline constexpr std::uint32_t script_port = 100;
inline constexpr std::size_t most_children = 250;

struct NodeType {
  std::string id;
  Category category = Category::action;
  std::function<std::unique_ptr<Node>(Site&)> make{};
  std::vector<tumult::PortSpec> ports{};
  std::string help{};
  Origin origin = Origin::standard;
  /// For a control node.
  std::size_t fewest_children = 1;
  std::size_t most_children = trees::most_children;
  bool children_overlap = false;  ///< Two may be running at once, if only for a moment, so they cannot share memory.
  bool takes_any_port = false;
};

/// A `make` for a node whose constructor takes a Site and these.
template <class Made, class... Arguments>
auto maker(Arguments... arguments) {
  return [arguments...](Site& site) -> std::unique_ptr<Node> { return std::make_unique<Made>(site, arguments...); };
}

class Catalogue {
 public:
  /// With the nodes that need nothing from the world.
  Catalogue();

  /// False if the name is taken.
  bool add(const NodeType& type) { return types_.emplace(type.id, type).second; }
  void replace(const NodeType& type) { types_.insert_or_assign(type.id, type); }
  const NodeType* find(const std::string& id) const;
  std::vector<std::string> ids() const;
  /// A document for Groot2, with a TreeNodesModel of the nodes that it does not know.
  std::string model() const;

 private:
  std::map<std::string, NodeType> types_;
};

void add_sequences(Catalogue& catalogue);
void add_parallels(Catalogue& catalogue);
void add_branches(Catalogue& catalogue);
void add_decorators(Catalogue& catalogue);
void add_timers(Catalogue& catalogue);
void add_scripts(Catalogue& catalogue);
/// The type of a plugin's leaf or chooser.
NodeType behaviour_type(const tumult::Provider<tumult_behaviour>& provider);

/// Columns that trees write, and those that they read at other agents' rows. If any is both, agents cannot be ticked on
/// several threads.
struct Sharing {
  std::set<const tumult_column*> written;
  std::set<const tumult_column*> read_afar;
  bool writes_afar = false;

  bool needs_one_thread() const {
    return writes_afar ||
           std::any_of(written.begin(), written.end(), [&](const auto* column) { return read_afar.contains(column); });
  }
};

/// What building a tree needs from its surroundings. In a rehearsal the Setup is a command's, and declares nothing.
struct Workshop {
  tumult_call* call;
  tumult::Setup setup;
  const Library& library;
  const Catalogue& catalogue;
  const Store& store;
  Faults& faults;
  Sharing sharing{};
  std::set<std::uint32_t> tokens{};
  std::size_t nodes = 0;  ///< In all trees so far.
};

/// Hands out one tree's state.
struct Layout {
  std::uint32_t state_words = 1;
  std::uint32_t bits_taken = std::bit_width(latest_deed.mask);  ///< Of the last word.
  std::uint32_t memory_bytes = 0;

  Bits bits(std::uint64_t highest);
  Memory memory(std::uint32_t size);
};

/// One element of a tree, with its subtrees put in place and its names given a scope.
struct Placed {
  const Element* element = nullptr;
  const NodeType* type = nullptr;
  Scope* scope = nullptr;
  std::vector<Placed> children{};

  /// Its `name`, or else what it is.
  const std::string& label() const;
};

/// A port's value and the text that it points into. It must not move.
struct BoundPort {
  std::string text;
  tumult_port raw{};
};

/// One node being built. Its children are built already, and its ports are checked.
class Site {
 public:
  Site(Workshop& workshop, Layout& layout, const Placed& placed, std::uint32_t index, std::uint32_t token,
       Node::Children children, std::deque<BoundPort>& port_store);

  /// A control node or a decorator takes these.
  Node::Children take_children() { return std::move(children_); }
  const Placed& placed() const { return placed_; }
  /// Its position in its tree.
  std::uint32_t index() const { return index_; }
  std::uint32_t token() const { return token_; }
  Workshop& workshop() const { return workshop_; }
  void error(const std::string& message) const;

  /// State that can count to `highest`.
  Bits bits(std::uint64_t highest = 1) const { return layout_.bits(highest); }
  Memory memory(std::uint32_t size) const { return layout_.memory(size); }

  /// In the order declared. They last as long as the tree.
  const std::vector<const tumult_port*>& ports() const { return ports_; }
  tumult::Port port(std::string_view name) const;

  /// Each gives a false Program for an attribute that is absent.
  tumult::Program script(std::string_view attribute) const;
  tumult::Program condition(std::string_view attribute) const;
  /// A script whose last statement's value is wanted.
  tumult::Program formula(const std::string& text, tumult::Place place) const;
  /// A script that the tree's own system will not run.
  tumult::Program compile(const std::string& text, tumult::Place place) const;

 private:
  void bind(const tumult::PortSpec& spec, BoundPort& port) const;
  void bind_column(const tumult::PortSpec& spec, const tumult_column* column, tumult_port& port) const;
  void bind_literal(const tumult::PortSpec& spec, BoundPort& port) const;
  tumult::Program shared(tumult::Program program) const;

  Workshop& workshop_;
  Layout& layout_;
  const Placed& placed_;
  std::uint32_t index_;
  std::uint32_t token_;
  Node::Children children_;
  std::vector<const tumult_port*> ports_;
};

/// The attributes that any node may have: its pre-conditions in the order tested, and its scripts for afterwards.
inline constexpr std::array condition_attributes{"_failureIf", "_successIf", "_skipIf", "_while"};
inline constexpr std::array script_attributes{"_onSuccess", "_onFailure", "_post", "_onHalted"};

/// Wraps a node in its pre- and post-conditions, if it has any.
std::unique_ptr<Node> guarded(Site& site, std::unique_ptr<Node> node);

/// The column type that a port's output, or a host's argument, is stored as.
struct ColumnShape {
  std::uint32_t type;
  std::uint32_t lanes;
};
ColumnShape shape_for(std::uint32_t port_type);

}  // namespace trees
