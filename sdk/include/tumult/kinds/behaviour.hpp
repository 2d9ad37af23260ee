// Writing a node for behaviour trees. behaviour.h says when each function is called, and what a halt may cancel.
//
//   struct Rest {
//     using Memory = tumult::Tick;  // Optional: plain data for each agent, while the leaf runs.
//     static constexpr std::array ports{tumult::PortSpec{"for", TUMULT_PORT_DURATION, "How long", "5s"}};
//     tumult::Port lasts;
//
//     Rest(tumult::Setup&, const tumult::Use& use) : lasts(use.port("for")) {}
//     tumult::Status start(tumult::Call& call, tumult::Row row, Memory& until) const {
//       until = call.tick() + call.to_ticks(lasts.number(row));
//       return tumult::Status::running;
//     }
//     tumult::Status tick(tumult::Call& call, tumult::Row, Memory& until) const {
//       return call.tick() < until ? tumult::Status::running : tumult::Status::success;
//     }
//   };
//   TUMULT_BEHAVIOUR("rest", "Rest", Rest, "Does nothing for a while")
//
// A leaf has `start`, and may have `tick` and `halt`. Each takes one agent, as above (without a Memory if it declares
// none), or a whole batch: `void start(Call&, const AgentBatch&)`. A chooser has `void choose(Call&, const
// AgentBatch&)`, and may have `halt` and `void child_ended(Call&, const AgentBatch&, std::uint32_t child)`. Either may
// have the hooks of kind.hpp, except that a leaf's `start` is its own. A Memory that is a struct should name its
// members: see MemoryFields.
#pragma once

#include <tumult/kinds/behaviour.h>

#include <functional>
#include <tumult/kinds/kind.hpp>
#include <type_traits>

namespace tumult {

enum class Status : std::uint8_t { running = TUMULT_NODE_RUNNING, success, failure };
constexpr Status success_if(bool holds) { return holds ? Status::success : Status::failure; }

inline constexpr std::uint8_t no_child = TUMULT_NO_CHILD;
inline constexpr std::uint8_t restart_child = TUMULT_RESTART_CHILD;
inline constexpr std::uint8_t wait_child = TUMULT_WAIT_CHILD;
inline constexpr std::uint8_t succeed_now = TUMULT_SUCCEED_NOW;

/// {name, TUMULT_PORT_ type, help, fallback or `required` or `optional`, whether it is an output}
using PortSpec = tumult_port_spec;

/// A literal, or a column of the agent.
class Port {
 public:
  Port() = default;
  explicit Port(const tumult_port* port) : port_(port) {}

  /// Whether the tree gives it, or it has a default.
  explicit operator bool() const { return port_->column != nullptr || *port_->text != '\0'; }
  /// Null for a literal. Write an output through `Write<T>(port.column())`: a number is created as f32.
  const tumult_column* column() const { return port_->column; }
  std::string_view text() const { return port_->text; }
  Place place() const { return port_->place; }

  /// Has a literal checked against a set of names, so that a slip is reported with the nearest match.
  void expect_name(const Context& context, const std::string& set) const {
    if (!text().empty()) context.expect_name(set, text(), place());
  }

  /// A number, or a duration in seconds.
  double number(Row row) const {
    if (column() == nullptr) return port_->number;
    return visit_type(column()->type, [&]<class T>(T) { return static_cast<double>(Read<T>(column())[row]); });
  }
  bool flag(Row row) const { return number(row) != 0; }
  Symbol symbol(Row row) const { return column() != nullptr ? Read<Symbol>(column())[row] : Symbol{port_->symbol}; }
  Id id(Row row) const { return column() != nullptr ? Read<Id>(column())[row] : Id::none; }

 private:
  const tumult_port* port_ = nullptr;
};

/// One place in a tree where a behaviour is used.
class Use {
 public:
  explicit Use(const tumult_use* use) : use_(use) {}

  /// Tells this use from every other: store it beside what you start, and halt only what still bears it.
  std::uint32_t token() const { return use_->token; }
  Table table() const { return Table(use_->table); }
  Place place() const { return use_->place; }
  /// The ID of the whole tree, as the agents' column `tree` holds it.
  std::string_view tree_name() const { return use_->tree_name; }
  /// The names of a chooser's children.
  std::span<const char* const> children() const { return {use_->children, use_->child_count}; }
  Port port(std::string_view name) const {
    for (const tumult_port& port : std::span(use_->ports, use_->port_count)) {
      if (name == port.name) return Port(&port);
    }
    throw Error(place(), join("the behaviour asks for the port ", backquoted(name), ", which it does not declare"));
  }

 private:
  const tumult_use* use_;
};

/// The agents of one call.
class AgentBatch {
 public:
  explicit AgentBatch(const tumult_agent_batch* batch) : batch_(*batch) {}

  std::size_t size() const { return batch_.count; }
  std::span<const Row> rows() const { return {batch_.rows, batch_.count}; }
  /// By position in the batch: a leaf's answer, or how a chooser's child ended.
  Status& status(std::size_t index) const { return reinterpret_cast<Status*>(batch_.answers)[index]; }
  /// By position in the batch: a chooser's running child or `no_child`, to replace with the child to run.
  std::uint8_t& child(std::size_t index) const { return batch_.answers[index]; }
  template <class Memory>
  Memory& memory(Row row) const {
    return *reinterpret_cast<Memory*>(batch_.memory + row * batch_.stride);
  }

 private:
  tumult_agent_batch batch_;
};

/// The names under which a Memory's members are saved, so that a later version may add, drop and reorder them.
///
///   struct Memory {
///     tumult::Tick until;
///     tumult::Vec3 aim;
///     void name_fields(tumult::MemoryFields& fields) const { fields.add("until", until).add("aim", aim); }
///   };
class MemoryFields {
 public:
  /// A Memory that is one column's cell is the field "value". A struct with no `name_fields` has none.
  template <class Memory>
  static std::vector<tumult_memory_field> of() {
    if constexpr (requires(Memory memory, MemoryFields fields) { memory.name_fields(fields); }) {
      const Memory sample{};
      MemoryFields fields(&sample);
      sample.name_fields(fields);
      return std::move(fields.fields_);
    } else if constexpr (cell_type<Memory>() != TUMULT_ANY_TYPE) {
      return {{"value", cell_type<Memory>(), lanes_of<Memory>, 0}};
    } else {
      return {};
    }
  }

  /// `name` must last as long as the world, as a literal does.
  template <class T>
  MemoryFields& add(const char* name, const T& member) {
    static_assert(cell_type<T>() != TUMULT_ANY_TYPE, "a field is an enumeration, or has a type that a column can have");
    const auto offset = static_cast<std::uint32_t>(reinterpret_cast<const char*>(&member) - memory_);
    fields_.push_back({name, cell_type<T>(), lanes_of<T>, offset});
    return *this;
  }

 private:
  explicit MemoryFields(const void* memory) : memory_(static_cast<const char*>(memory)) {}

  template <class T>
  static constexpr std::uint32_t cell_type() {
    if constexpr (std::is_enum_v<T> && type_of<T> == TUMULT_ANY_TYPE) {
      return type_of<std::underlying_type_t<T>>;
    } else {
      return type_of<T>;
    }
  }

  const char* memory_;
  std::vector<tumult_memory_field> fields_;
};

namespace detail {

template <class Node>
concept Remembers = requires {
  typename Node::Memory;
};

/// A member function that takes a batch or one agent, as a C function.
template <class Node, auto Member>
tumult_status run_batch(void* bound, tumult_call* raw, const tumult_agent_batch* agents) {
  return guard(raw, [&] {
    Node& node = *static_cast<Node*>(bound);
    Call call(raw);
    const AgentBatch batch(agents);
    if constexpr (std::is_invocable_v<decltype(Member), Node&, Call&, const AgentBatch&>) {
      (node.*Member)(call, batch);
    } else {
      const auto run = [&](Row row) {
        if constexpr (Remembers<Node>) {
          return (node.*Member)(call, row, batch.memory<typename Node::Memory>(row));
        } else {
          return (node.*Member)(call, row);
        }
      };
      for (std::size_t index = 0; index < batch.size(); ++index) {
        if constexpr (std::is_void_v<decltype(run(0))>) {
          run(batch.rows()[index]);
        } else {
          batch.status(index) = run(batch.rows()[index]);
        }
      }
    }
  });
}

struct OfferedBehaviour {
  tumult_behaviour functions{};
  std::vector<tumult_memory_field> memory_fields{};
  std::function<void*(Setup&, const Use&)> make{};
  std::function<void(Call&, std::span<const Row>)> forget{};
};

template <class Node, class... Shared>
void offer_behaviour(const char* id, const Setup& setup, const std::string& name, const char* help, Shared&... shared) {
  auto& offered = setup.keep<OfferedBehaviour>();
  tumult_behaviour& functions = offered.functions;
  functions.size = sizeof(functions);
  functions.help = help;
  if constexpr (detail::Remembers<Node>) {
    static_assert(std::is_trivially_copyable_v<typename Node::Memory>, "a behaviour's Memory must be plain data");
    static_assert(sizeof(typename Node::Memory) <= TUMULT_MOST_MEMORY, "keep larger state in columns");
    functions.memory_size = sizeof(typename Node::Memory);
    offered.memory_fields = MemoryFields::of<typename Node::Memory>();
    functions.memory_fields = offered.memory_fields.data();
    functions.memory_field_count = offered.memory_fields.size();
  }
  if constexpr (requires { Node::ports; }) {
    functions.ports = std::data(Node::ports);
    functions.port_count = std::size(Node::ports);
  }
  offered.make = [&shared...](Setup& own, const Use& use) -> void* {
    return &make_instance<Node>(own.keep<Setup>(own), use, shared...);
  };
  functions.bind = [](void* self, tumult_call* call, const tumult_use* use, void** bound) {
    return guard(call, [&] {
      Setup own(call->scope);
      *bound = static_cast<OfferedBehaviour*>(self)->make(own, Use(use));
    });
  };
  if constexpr (
      requires { &Node::start; } && !requires(Node node, Call call) { node.start(call); })
    functions.start = run_batch<Node, &Node::start>;
  if constexpr (requires { &Node::tick; }) functions.tick = run_batch<Node, &Node::tick>;
  if constexpr (requires { &Node::halt; }) functions.halt = run_batch<Node, &Node::halt>;
  if constexpr (requires { &Node::choose; }) functions.choose = run_batch<Node, &Node::choose>;
  if constexpr (requires { &Node::child_ended; }) {
    functions.child_ended = [](void* bound, tumult_call* raw, const tumult_agent_batch* batch, std::uint32_t child) {
      Call call(raw);
      return guard(raw, [&] { static_cast<Node*>(bound)->child_ended(call, AgentBatch(batch), child); });
    };
  }
  if constexpr (requires { &Node::forget; }) {
    offered.forget = [&shared...](Call& call, std::span<const Row> rows) { Node::forget(call, rows, shared...); };
    functions.forget = [](void* self, tumult_call* raw, const Row* rows, std::uint64_t count) {
      Call call(raw);
      return guard(raw, [&] { static_cast<OfferedBehaviour*>(self)->forget(call, {rows, count}); });
    };
  }
  setup.provide(id, name, &functions, &offered);
}

}  // namespace detail

/// Offers `Node` to trees under an XML name. Each use makes a `Node(setup, use, shared...)`; what is shared must last
/// as long as the world. If `Node` has a static `forget(Call&, std::span<const Row>, shared...)`, that is hooked up
/// too.
template <class Node, class... Shared>
void provide_behaviour(const Setup& setup, const std::string& name, const char* help, Shared&... shared) {
  detail::offer_behaviour<Node>(TUMULT_BEHAVIOUR_ID, setup, name, help, shared...);
}

/// The same, in a game's own plugin, for a node that content declares. See TUMULT_GAME_BEHAVIOUR_ID.
template <class Node, class... Shared>
void provide_game_behaviour(const Setup& setup, const std::string& name, Shared&... shared) {
  detail::offer_behaviour<Node>(TUMULT_GAME_BEHAVIOUR_ID, setup, name, "", shared...);
}

}  // namespace tumult

/// Exports a plugin `id` that offers one node, `Type`, which trees write as `<name/>`.
#define TUMULT_BEHAVIOUR(id, name, Type, help) \
  TUMULT_KIND(id, help, "trees", tumult::provide_behaviour<Type>(setup, name, help))
