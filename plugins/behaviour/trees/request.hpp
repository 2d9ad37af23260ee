// Leaves that ask a serial step to act for them, and the queue that carries their requests there within the tick.
#pragma once

#include "runner.hpp"

namespace tumult::trees {

class Requests {
 public:
  /// Their cells, one after another.
  using Arguments = std::array<std::uint64_t, 16>;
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
    return row != no_row && runner.is_in(tree_, row) && runner.cells(progress_).get(row) == asked ? row : no_row;
  }
  void answer(const TreeRunner& runner, Row row, bool success) const {
    runner.cells(progress_).set(row, success ? succeeded : failed);
  }

  const std::uint32_t token;

 protected:
  enum : std::uint64_t { idle, asked, succeeded, failed };

  explicit RequestLeaf(NodeBuilder& builder)
      : token(builder.token()), progress_(builder.bits(failed)), index_(builder.index()), tree_(builder.tree()) {
    running_ = progress_;
  }

  virtual void ask(const TickContext& run, Row row) const = 0;

  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const BitCells progress = run.cells(progress_);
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

  void on_halt(const TickContext& run, Rows rows) const override {
    for (const Row row : rows) run.remember(row, index_, Ending::halted);
  }

  Bits progress_;
  std::uint32_t index_;

 private:
  const Tree& tree_;
};

}  // namespace tumult::trees
