// Leaves that ask a serial step to act for them, and the queue that carries their requests there within the tick.
#pragma once

#include "runner.hpp"

namespace tumult::trees {

class Requests {
 public:
  static constexpr std::size_t most_arguments = 8;
  /// A cell of up to 16 bytes for each argument.
  using Arguments = std::array<std::uint64_t, 2 * most_arguments>;
  struct Request {
    Id agent;
    Row message;
    std::uint32_t token;  ///< Of the leaf that asks.

    auto operator<=>(const Request&) const = default;
  };

  explicit Requests(const Setup& setup)
      : queue_(setup.table("requests", "What leaves ask for",
                           {.flags = TUMULT_PRIVATE | TUMULT_QUEUE | TUMULT_SAME_TICK})),
        agent_(queue_.find("sender")),
        token_(setup.column<std::uint32_t>(queue_, "token", "Which node of which tree asks")),
        arguments_(setup.column<Arguments>(queue_, "arguments", "The values of its ports")),
        sender_(queue_, token_, arguments_) {
    setup.reads(agent_);
  }

  void send(const TickContext& run, Row row, std::uint32_t token, const Arguments& arguments = {}) const {
    sender_.send(run.call, run.table.id(row), token, arguments);
  }

  /// This tick's, by agent and then as sent. They last until the next call.
  std::span<const Request> sorted() {
    sorted_.clear();
    for (Row row = 0; row < queue_.rows(); ++row) sorted_.push_back({agent_[row], row, token_[row]});
    std::sort(sorted_.begin(), sorted_.end());
    return sorted_;
  }
  const Arguments& arguments(const Request& request) const { return arguments_[request.message]; }

 private:
  Table queue_;
  Read<Id> agent_;
  Read<std::uint32_t> token_;
  Read<Arguments> arguments_;
  Sender<std::uint32_t, Arguments> sender_;
  std::vector<Request> sorted_;
};

/// A leaf that runs until its request is answered.
class RequestLeaf : public TreeNode {
 public:
  /// The agent's row if it still waits for this leaf's answer, or else `no_row`.
  Row waiting(const TreeRunner& runner, Id agent) const {
    const Row row = runner.table().row(agent);
    return row != no_row && runner.is_in(tree_, row) && runner.cells(running_).get(row) == asked ? row : no_row;
  }
  void answer(const TreeRunner& runner, Row row, bool success) const {
    runner.cells(running_).set(row, success ? succeeded : failed);
  }

  const std::uint32_t token;

 protected:
  explicit RequestLeaf(NodeBuilder& builder) : token(builder.token()), tree_(builder.tree()), index_(builder.index()) {
    running_ = builder.bits(failed);
  }

  virtual void ask(const TickContext& run, Row row) const = 0;

 private:
  enum : std::uint64_t { idle, asked, succeeded, failed };

  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const final {
    const BitCells progress = run.cells(running_);
    for (const Row row : rows) {
      const std::uint64_t stage = progress.get(row);
      if (stage == idle) ask(run, row);
      progress.set(row, stage <= asked ? asked : idle);
      if (stage <= asked) {
        exits.running.push(row);
      } else {
        (stage == succeeded ? exits.success : exits.failure).push(row);
        run.remember(row, index_, stage == succeeded ? Ending::success : Ending::failure);
      }
    }
  }

  void on_halt(const TickContext& run, Rows rows) const final {
    for (const Row row : rows) run.remember(row, index_, Ending::halted);
  }

  const Tree& tree_;
  std::uint32_t index_;
};

}  // namespace tumult::trees
