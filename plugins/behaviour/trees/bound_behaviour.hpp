// One use of a behaviour that a plugin or the game provides, and the calls to it.
#pragma once

#include "host_nodes.hpp"

namespace tumult::trees {

using BehaviourProvider = Provider<tumult_behaviour>;

class BoundBehaviour {
 public:
  /// With `declared` it is the game's: what it answers is recorded, and there need be no provider. An agent's state is
  /// laid out from the declaration alone, so it is the same in a replay.
  BoundBehaviour(NodeBuilder& builder, const BehaviourProvider& provider, const HostNode* declared = nullptr);
  BoundBehaviour(const BoundBehaviour&) = delete;
  BoundBehaviour& operator=(const BoundBehaviour&) = delete;

  // Each is false if nobody answered.
  bool start(const TickContext& run, Rows rows, std::uint8_t* statuses) const {
    return call(run, Step::start, rows, statuses);
  }
  bool tick(const TickContext& run, Rows rows, std::uint8_t* statuses) const {
    return call(run, Step::tick, rows, statuses);
  }
  bool choose(const TickContext& run, Rows rows, std::uint8_t* choices) const {
    return call(run, Step::choose, rows, choices);
  }
  void child_ended(const TickContext& run, Rows rows, std::uint8_t* statuses, std::uint32_t child) const {
    call(run, Step::child_ended, rows, statuses, child);
  }
  void halt(const TickContext& run, Rows rows) const {
    if (!run.memory_lost) call(run, Step::halt, rows, run.scratch.bytes(rows.size()));
  }

  void clear_memory(const TickContext& run, Rows rows) const {
    const auto clear = [&, range = memory_, each = run](std::size_t size) {
      for (const Row row : rows) std::memset(each.bytes(range, row), 0, size);
    };
    // A size that is known here is one store, and not a call.
    switch (memory_.size) {
      case 0: return;
      case 1: return clear(1);
      case 2: return clear(2);
      case 4: return clear(4);
      case 8: return clear(8);
      default: return clear(memory_.size);
    }
  }
  /// Reports a fault in this use, with a text that goes on from the node's name.
  void fault(const TickContext& run, Row row, std::string_view text) const {
    run.fault(use_.place, row, join(backquoted(name_), " ", text));
  }
  void refuse_answer(const TickContext& run, Row row) const { fault(run, row, "gave an answer that it may not give"); }

 private:
  enum class Step : std::uint8_t { start, tick, halt, choose, child_ended };

  template <class Number>
  void clear_nans(const TickContext& run, const tumult_column* column, Rows rows) const;
  void match_ports(const NodeBuilder& builder, const HostNode& declared);
  bool call(const TickContext& run, Step step, Rows rows, std::uint8_t* answers, std::uint32_t child = 0) const;
  bool provides(Step step) const;
  void invoke(const TickContext& run, Step step, Rows rows, std::uint8_t* answers, std::uint32_t child) const;
  bool call_recorded(const TickContext& run, Step step, Rows rows, std::uint8_t* answers, std::uint32_t child) const;

  template <class Visit>
  void each_result(const TickContext& run, Rows rows, std::uint8_t* answers, Visit visit) const;

  tumult_behaviour functions_{};
  void* bound_ = nullptr;
  bool recorded_;
  MemoryRange memory_;
  std::string name_;
  std::vector<tumult_port> ports_;
  std::vector<const tumult_column*> outputs_;  ///< If it is recorded.
  std::vector<std::string> labels_;
  std::vector<const char*> children_;
  tumult_use use_{};
};

/// Throws if a provider's functions do not make a leaf or a chooser.
void check_functions(const BehaviourProvider& provider);
/// Makes a control node or a decorator of the game's.
std::unique_ptr<TreeNode> make_host_control(NodeBuilder& builder, const BehaviourProvider& game,
                                            const HostNode& declared);

}  // namespace tumult::trees
