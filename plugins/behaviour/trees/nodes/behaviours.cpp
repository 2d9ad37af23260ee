// The leaves and choosers that plugins provide.
#include <tumult/unstable/undecided.hpp>

#include "bound_behaviour.hpp"
#include "selector.hpp"

namespace tumult::trees {

namespace {

class BehaviourLeaf : public TreeNode {
 public:
  BehaviourLeaf(NodeBuilder& builder, const BehaviourProvider& provider)
      : binding_(builder, provider), index_(builder.index()) {
    if (provider.functions->tick != nullptr) running_ = builder.bits();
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
      ask(run, &BoundBehaviour::tick, resumed, exits);
      end(run, answers.success(), Ending::success);
      end(run, answers.failure(), Ending::failure);
    }
    if (!fresh.empty()) {
      const Arrivals answers(exits);
      binding_.clear_memory(run, fresh);
      ask(run, &BoundBehaviour::start, fresh, exits);
      run.set(running_, answers.running(), 1);
    }
  }

  void ask(const TickContext& run, decltype(&BoundBehaviour::start) step, Rows rows, const Exits& exits) const {
    std::uint8_t* const answers = run.scratch.bytes(rows.size());
    std::memset(answers, 0, rows.size());
    (binding_.*step)(run, rows, answers);
    const bool may_run = static_cast<bool>(running_);
    const std::uint8_t usual = may_run ? TUMULT_NODE_RUNNING : TUMULT_NODE_FAILURE;
    RowList& usual_exit = may_run ? exits.running : exits.failure;
    unsigned char any_other = 0;
    for (const std::uint8_t answer : std::span(answers, rows.size()))
      any_other |= static_cast<unsigned char>((answer != usual) & (answer != TUMULT_NODE_SUCCESS));
    if (any_other == 0) {
      const auto is_usual = [answers, usual](std::size_t at, Row) { return answers[at] == usual; };
      const std::size_t count =
          deal_rows<true>(rows.data(), rows.size(), usual_exit.next(), exits.success.next(), is_usual);
      usual_exit.size += count;
      exits.success.size += rows.size() - count;
      return;
    }
    // The usual answer is dealt out first, and the positions of the rest are kept for a second pass.
    Row* const taken = usual_exit.next();
    Row* const others = run.list(rows).data;
    std::size_t count = 0;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const bool is_usual = answers[at] == usual;
      taken[count] = rows[at];
      others[at - count] = static_cast<Row>(at);
      count += is_usual;
    }
    usual_exit.size += count;
    for (const Row at : std::span(others, rows.size() - count)) {
      const Status answer{answers[at]};
      if (answer == Status::success || answer == Status::failure) {
        (answer == Status::success ? exits.success : exits.failure).push(rows[at]);
      } else if (may_run && answer == undecided) {
        exits.running.push(rows[at]);
        run.buffers.undecided.push_back(rows[at]);
      } else {
        binding_.refuse_answer(run, rows[at]);
        exits.failure.push(rows[at]);
      }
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
  ChooserNode(NodeBuilder& builder, const BehaviourProvider& provider, const HostNode* declared = nullptr)
      : SelectorNode(builder), binding_(builder, provider, declared) {}

 private:
  void choose(const TickContext& run, Rows rows, std::uint8_t* choices) const override {
    binding_.clear_memory(run, run.where(rows, [running = run.cells(running_)](Row row) { return !running.any(row); }));
    const bool answered = binding_.choose(run, rows, choices);
    const auto unknown = [&](std::uint8_t choice) {
      return !answered || (choice >= children_.size() && choice < succeed_now);
    };
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (!unknown(choices[at])) continue;
      choices[at] = no_child;
      if (answered) binding_.refuse_answer(run, rows[at]);
      if (!answered)
        binding_.fault(run, rows[at], "has children, so a plugin of the game's must answer for it, and none does");
    }
  }

  void child_answered(const TickContext& run, std::size_t index, const Arrivals& answers,
                      const Exits& exits) const override {
    const auto tell = [&](Rows rows, std::uint8_t status) {
      std::uint8_t* statuses = run.scratch.bytes(rows.size());
      std::memset(statuses, status, rows.size());
      binding_.child_ended(run, rows, statuses, static_cast<std::uint32_t>(index));
      return std::span(statuses, rows.size());
    };
    const std::array ended = answers.ended();
    const std::array statuses{tell(ended[0], TUMULT_NODE_SUCCESS), tell(ended[1], TUMULT_NODE_FAILURE)};
    tell(answers.skipped(), TUMULT_NODE_FAILURE);

    // The chooser may have changed how the node ends, or have it go on.
    RowList all = run.scratch.list(ended[0].size() + ended[1].size());
    for (const Rows rows : ended) all.append(rows);
    exits.success.size -= ended[0].size();
    exits.failure.size -= ended[1].size();
    const Row* row = all.data;
    for (const auto& part : statuses) {
      for (const std::uint8_t status : part) {
        if (status == TUMULT_NODE_RUNNING) {
          // As in any loop, a child that began and ended in this tick is a poll.
          if (run.cells(chosen_).get(*row) == index + 1) run.yield(*row);
          run.cells(chosen_).set(*row, 0);
        }
        (status == TUMULT_NODE_RUNNING ? exits.running
                                       : (status == TUMULT_NODE_SUCCESS ? exits.success : exits.failure))
            .push(*row++);
      }
    }
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    SelectorNode::on_halt(run, rows);
    binding_.halt(run, rows);
  }

  BoundBehaviour binding_;
};

}  // namespace

std::unique_ptr<TreeNode> make_host_control(NodeBuilder& builder, const BehaviourProvider& game,
                                            const HostNode& declared) {
  return std::make_unique<ChooserNode>(builder, game, &declared);
}

NodeType behaviour_type(const BehaviourProvider& provider) {
  const tumult_behaviour& functions = *provider.functions;
  check_functions(provider);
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
