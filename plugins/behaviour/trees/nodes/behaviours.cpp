// The leaves and choosers that plugins provide.
#include "selector.hpp"

namespace tumult::trees {

namespace {

using BehaviourProvider = Provider<tumult_behaviour>;

/// One use of a plugin's behaviour, and the calls to it.
class BoundBehaviour {
 public:
  BoundBehaviour(NodeBuilder& builder, const BehaviourProvider& provider)
      : functions(*provider.functions), memory_(builder.memory(functions.memory_size)), name_(provider.name) {
    for (const tumult_port* port : builder.ports()) ports_.push_back(*port);
    for (const ExpandedNode& child : builder.expanded().children) labels_.push_back(child.label());
    for (const std::string& label : labels_) children_.push_back(label.c_str());
    BuildContext& context = builder.context();
    const auto shares = [](const tumult_use* use, const tumult_column* column, std::uint32_t access) {
      Setup(static_cast<tumult_scope*>(use->tree)).uses(column, access);
    };
    use_ = {sizeof(tumult_use),
            builder.token(),
            context.store.table.raw(),
            ports_.data(),
            children_.data(),
            static_cast<std::uint32_t>(ports_.size()),
            static_cast<std::uint32_t>(children_.size()),
            builder.expanded().element->place,
            shares,
            context.setup.scope()};
    context.setup.inherit(provider.scope);
    require(functions.bind(provider.self, context.call, &use_, &bound_));
  }
  BoundBehaviour(const BoundBehaviour&) = delete;
  BoundBehaviour& operator=(const BoundBehaviour&) = delete;

  template <class Function, class... Rest>
  void call(const TickContext& run, Function function, Rows rows, std::uint8_t* answers, Rest... rest) const {
    if (function == nullptr || rows.empty()) return;
    const tumult_agent_batch batch{sizeof(batch),         static_cast<std::uint32_t>(rows.size()), rows.data(), answers,
                                   run.bytes(memory_, 0), run.memory.lanes * sizeof(std::uint64_t)};
    require(function(bound_, run.call.raw(), &batch, rest...));
  }
  void halt(const TickContext& run, Rows rows) const {
    call(run, functions.halt, rows, run.scratch.bytes(rows.size()));
  }
  void clear_memory(const TickContext& run, Rows rows) const {
    if (memory_.size == 0) return;
    for (const Row row : rows) std::memset(run.bytes(memory_, row), 0, memory_.size);
  }
  [[noreturn]] void refuse_answer() const {
    throw Error(use_.place, join(backquoted(name_), " gave an answer that it may not give"));
  }

  const tumult_behaviour& functions;

 private:
  MemoryRange memory_;
  std::string_view name_;
  std::vector<tumult_port> ports_;
  std::vector<std::string> labels_;
  std::vector<const char*> children_;
  tumult_use use_{};
  void* bound_ = nullptr;
};

class BehaviourLeaf : public TreeNode {
 public:
  BehaviourLeaf(NodeBuilder& builder, const BehaviourProvider& provider)
      : binding_(builder, provider), index_(builder.index()) {
    if (binding_.functions.tick != nullptr) running_ = builder.bits();
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    RowList resumed = run.list(rows);
    RowList fresh = run.list(rows);
    run.split(running_, rows, resumed, fresh);
    on_sorted_tick(run, fresh, resumed, exits);
  }

  void on_sorted_tick(const TickContext& run, Rows fresh, Rows resumed, const Exits& exits) const override {
    if (!resumed.empty()) {
      const Arrivals answers(exits);
      ask(run, binding_.functions.tick, resumed, exits);
      end(run, answers.success(), Ending::success);
      end(run, answers.failure(), Ending::failure);
    }
    if (!fresh.empty()) {
      const Arrivals answers(exits);
      binding_.clear_memory(run, fresh);
      ask(run, binding_.functions.start, fresh, exits);
      if (!running_ && !answers.running().empty()) binding_.refuse_answer();
      run.set(running_, answers.running(), 1);
    }
  }

  void ask(const TickContext& run, tumult_agent_function function, Rows rows, const Exits& exits) const {
    std::uint8_t* const answers = run.scratch.bytes(rows.size());
    std::memset(answers, 0, rows.size());
    binding_.call(run, function, rows, answers);
    Row* running = exits.running.next();
    Row* success = exits.success.next();
    Row* failure = exits.failure.next();
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::uint8_t answer = answers[at];
      *running = *success = *failure = rows[at];
      running += answer == TUMULT_NODE_RUNNING;
      success += answer == TUMULT_NODE_SUCCESS;
      failure += answer == TUMULT_NODE_FAILURE;
    }
    const auto advance = [](RowList& list, Row* to) {
      const std::size_t added = to - list.next();
      list.size += added;
      return added;
    };
    if (advance(exits.running, running) + advance(exits.success, success) + advance(exits.failure, failure) !=
        rows.size()) {
      binding_.refuse_answer();
    }
  }

  void end(const TickContext& run, Rows rows, Ending ending) const {
    run.set(running_, rows, 0);
    for (const Row row : rows) run.remember(row, index_, ending);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    binding_.halt(run, rows);
    end(run, rows, Ending::halted);
  }

  BoundBehaviour binding_;
  std::uint32_t index_;
};

class ChooserNode : public SelectorNode {
 public:
  ChooserNode(NodeBuilder& builder, const BehaviourProvider& provider)
      : SelectorNode(builder), binding_(builder, provider) {}

 private:
  void choose(const TickContext& run, Rows rows, std::uint8_t* choices) const override {
    binding_.clear_memory(run, run.where(rows, [running = run.cells(running_)](Row row) { return !running.any(row); }));
    binding_.call(run, binding_.functions.choose, rows, choices);
    const auto unknown = [&](std::uint8_t choice) { return choice >= children_.size() && choice < restart_child; };
    if (std::any_of(choices, choices + rows.size(), unknown)) binding_.refuse_answer();
  }

  void child_answered(const TickContext& run, std::size_t index, const Arrivals& answers) const override {
    const auto tell = [&](Rows rows, std::uint8_t status) {
      if (rows.empty()) return;
      std::uint8_t* statuses = run.scratch.bytes(rows.size());
      std::memset(statuses, status, rows.size());
      binding_.call(run, binding_.functions.child_ended, rows, statuses, static_cast<std::uint32_t>(index));
    };
    tell(answers.success(), TUMULT_NODE_SUCCESS);
    tell(answers.failure(), TUMULT_NODE_FAILURE);
    tell(answers.skipped(), TUMULT_NODE_FAILURE);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    SelectorNode::on_halt(run, rows);
    binding_.halt(run, rows);
  }

  BoundBehaviour binding_;
};

}  // namespace

NodeType behaviour_type(const BehaviourProvider& provider) {
  const tumult_behaviour& functions = *provider.functions;
  if (functions.bind == nullptr || (functions.start == nullptr) == (functions.choose == nullptr) ||
      functions.memory_size > TUMULT_MOST_MEMORY) {
    throw Error(join("the behaviour ", backquoted(provider.name), " needs bind, either start or choose, and at most ",
                     std::to_string(TUMULT_MOST_MEMORY), " bytes of memory"));
  }
  NodeType type{std::string(provider.name),
                functions.tick != nullptr ? Category::action : Category::condition,
                maker<BehaviourLeaf>(provider),
                {functions.ports, functions.ports + functions.port_count},
                functions.help != nullptr ? functions.help : "",
                Origin::added};
  if (functions.choose != nullptr) {
    type.category = Category::control;
    type.make = maker<ChooserNode>(provider);
  }
  return type;
}

}  // namespace tumult::trees
