// The leaves and choosers that plugins provide.
#include "selector.hpp"

namespace trees {

using tumult::join;

namespace {

using Provider = tumult::Provider<tumult_behaviour>;

/// One use of a plugin's behaviour, and the calls to it.
class Binding {
 public:
  Binding(Site& site, const Provider& provider)
      : functions(*provider.functions), memory_(site.memory(functions.memory_size)), name_(provider.name) {
    for (const tumult_port* port : site.ports()) ports_.push_back(*port);
    for (const Placed& child : site.placed().children) labels_.push_back(child.label());
    for (const std::string& label : labels_) children_.push_back(label.c_str());
    Workshop& workshop = site.workshop();
    const auto shares = [](const tumult_use* use, const tumult_column* column, std::uint32_t access) {
      Sharing& sharing = *static_cast<Sharing*>(use->tree);
      (access == TUMULT_WRITE ? sharing.written : sharing.read_afar).insert(column);
    };
    use_ = {sizeof(tumult_use),
            site.token(),
            workshop.store.table.raw(),
            ports_.data(),
            children_.data(),
            static_cast<std::uint32_t>(ports_.size()),
            static_cast<std::uint32_t>(children_.size()),
            site.placed().element->place,
            shares,
            &workshop.sharing};
    workshop.setup.inherit(provider.scope);
    tumult::require(functions.bind(provider.self, workshop.call, &use_, &bound_));
  }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  template <class Function, class... Rest>
  void call(const Run& run, Function function, Rows rows, std::uint8_t* answers, Rest... rest) const {
    if (function == nullptr || rows.empty()) return;
    const tumult_agent_batch batch{sizeof(batch),         static_cast<std::uint32_t>(rows.size()), rows.data(), answers,
                                   run.bytes(memory_, 0), run.memory.lanes * sizeof(std::uint64_t)};
    tumult::require(function(bound_, run.call.raw(), &batch, rest...));
  }
  void halt(const Run& run, Rows rows) const { call(run, functions.halt, rows, run.scratch.bytes(rows.size())); }
  void clear_memory(const Run& run, Rows rows) const {
    if (memory_.size == 0) return;
    for (const Row row : rows) std::memset(run.bytes(memory_, row), 0, memory_.size);
  }
  [[noreturn]] void refuse_answer() const {
    throw tumult::Error(use_.place, join(name_, " gave an answer that it may not give"));
  }

  const tumult_behaviour& functions;

 private:
  Memory memory_;
  std::string_view name_;
  std::vector<tumult_port> ports_;
  std::vector<std::string> labels_;
  std::vector<const char*> children_;
  tumult_use use_{};
  void* bound_ = nullptr;
};

class Leaf : public Node {
 public:
  Leaf(Site& site, const Provider& provider) : binding_(site, provider), index_(site.index()) {
    if (binding_.functions.tick != nullptr) running_ = site.bits();
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    RowList resumed = run.list(rows);
    RowList fresh = run.list(rows);
    run.split(running_, rows, resumed, fresh);
    on_sorted_tick(run, fresh, resumed, exits);
  }

  void on_sorted_tick(const Run& run, Rows fresh, Rows resumed, const Exits& exits) const override {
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

  void ask(const Run& run, tumult_agent_function function, Rows rows, const Exits& exits) const {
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

  void end(const Run& run, Rows rows, Ending ending) const {
    run.set(running_, rows, 0);
    for (const Row row : rows) run.remember(row, index_, ending);
  }

  void on_halt(const Run& run, Rows rows) const override {
    binding_.halt(run, rows);
    end(run, rows, Ending::halted);
  }

  Binding binding_;
  std::uint32_t index_;
};

class Chooser : public Selector {
 public:
  Chooser(Site& site, const Provider& provider) : Selector(site), binding_(site, provider) {}

 private:
  void choose(const Run& run, Rows rows, std::uint8_t* choices) const override {
    binding_.clear_memory(run, run.where(rows, [running = run.cells(running_)](Row row) { return !running.any(row); }));
    binding_.call(run, binding_.functions.choose, rows, choices);
    const auto unknown = [&](std::uint8_t choice) {
      return choice >= children_.size() && choice < tumult::restart_child;
    };
    if (std::any_of(choices, choices + rows.size(), unknown)) binding_.refuse_answer();
  }

  void child_answered(const Run& run, std::size_t index, const Arrivals& answers) const override {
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

  void on_halt(const Run& run, Rows rows) const override {
    Selector::on_halt(run, rows);
    binding_.halt(run, rows);
  }

  Binding binding_;
};

}  // namespace

NodeType behaviour_type(const Provider& provider) {
  const tumult_behaviour& functions = *provider.functions;
  if (functions.bind == nullptr || (functions.start == nullptr) == (functions.choose == nullptr) ||
      functions.memory_size > TUMULT_MOST_MEMORY) {
    throw tumult::Error(join("the behaviour ", provider.name, " needs bind, either start or choose, and at most ",
                             std::to_string(TUMULT_MOST_MEMORY), " bytes of memory"));
  }
  NodeType type{std::string(provider.name),
                functions.tick != nullptr ? Category::action : Category::condition,
                maker<Leaf>(provider),
                {functions.ports, functions.ports + functions.port_count},
                functions.help != nullptr ? functions.help : "",
                Origin::added};
  if (functions.choose != nullptr) {
    type.category = Category::control;
    type.make = maker<Chooser>(provider);
  }
  return type;
}

}  // namespace trees
