// A node of a compiled tree. It is shared by all agents and never changes: an agent's place in it is in `TickContext`.
//
// As in BehaviorTree.CPP, a control node that answers SKIPPED counts as running until its parent resets it.
#pragma once

#include <memory>
#include <tumult/services/expressions.hpp>

#include "tick_context.hpp"

namespace tumult::trees {

class NodeBuilder;

class TreeNode {
 public:
  using Children = std::vector<std::unique_ptr<TreeNode>>;

  TreeNode(const TreeNode&) = delete;
  TreeNode& operator=(const TreeNode&) = delete;
  virtual ~TreeNode() = default;

  /// Puts each of the agents in one of the exits.
  void tick(const TickContext& run, Rows rows, const Exits& exits) const {
    if (rows.empty()) return;
    const RowStack::Frame frame(run.scratch);
    on_tick(run, rows, exits);
  }
  /// The same, for a parent that knows for which agents it is not running, and for which it is.
  void tick(const TickContext& run, Rows fresh, Rows resumed, const Exits& exits) const {
    if (fresh.empty() && resumed.empty()) return;
    const RowStack::Frame frame(run.scratch);
    on_sorted_tick(run, fresh, resumed, exits);
  }
  /// The same, for a parent that starts it again in the tick after it has ended, which is to yield. But a round that
  /// begins and ends in one tick is a poll, and waits for the world to change.
  void tick_in_a_loop(const TickContext& run, Rows rows, const Exits& exits) const {
    const RowStack::Frame frame(run.scratch);
    const Rows resumed = run.updates != nullptr ? run.where_set(running_, rows) : Rows();
    tick(run, rows, exits);
    for (const Row row : resumed) {
      if (!run.cells(running_).any(row)) run.yield(row);
    }
  }
  /// Halts it for those of the agents for whom it is running.
  virtual void reset(const TickContext& run, Rows rows) const {
    if (rows.empty() || !running_) return;
    const RowStack::Frame frame(run.scratch);
    const Rows active = run.where_set(running_, rows);
    if (active.empty()) return;
    on_halt(run, active);
    run.set(running_, active, 0);
  }
  /// Says that its parent ticks it again after it has ended, with no reset between.
  virtual void ticked_without_reset(NodeBuilder& /*parent*/) {}

  /// Not zero while it runs; absent if it always ends at once.
  Bits running() const { return running_; }
  bool may_skip() const { return may_skip_; }

 protected:
  TreeNode() = default;
  explicit TreeNode(Children children) : children_(std::move(children)) {}

  /// `rows` is not empty.
  virtual void on_tick(const TickContext& run, Rows rows, const Exits& exits) const = 0;
  /// For the commonest nodes, which would otherwise begin by sorting their agents again.
  virtual void on_sorted_tick(const TickContext& run, Rows fresh, Rows resumed, const Exits& exits) const {
    if (fresh.empty() || resumed.empty()) return on_tick(run, fresh.empty() ? resumed : fresh, exits);
    RowList all = run.scratch.list(fresh.size() + resumed.size());
    all.append(fresh);
    all.append(resumed);
    on_tick(run, all, exits);
  }
  virtual void on_halt(const TickContext& run, Rows rows) const { reset_children(run, rows); }

  const TreeNode& child(std::size_t index = 0) const { return *children_[index]; }
  void reset_children(const TickContext& run, Rows rows, const TreeNode* except = nullptr) const {
    if (rows.empty()) return;
    for (const auto& each : children_) {
      if (each.get() != except) each->reset(run, rows);
    }
  }
  bool any_child_lasts() const {
    return std::any_of(children_.begin(), children_.end(), [](const auto& each) { return bool(each->running()); });
  }
  std::size_t children_that_may_skip() const {
    return std::count_if(children_.begin(), children_.end(), [](const auto& each) { return each->may_skip(); });
  }
  /// Sets a one-bit `running_` from the answers given.
  void note(const TickContext& run, const Arrivals& answers) const {
    run.set(running_, answers.running(), 1);
    run.set(running_, answers.skipped(), 1);
    for (const Rows ended : answers.ended()) run.set(running_, ended, 0);
  }

  Children children_;
  Bits running_;
  bool may_skip_ = false;
};

inline Batch batch_of(const TickContext& run, Rows rows) { return Batch(rows).drawing(run.draw); }

inline void run_script(const TickContext& run, const Program& script, Rows rows) {
  if (script && !rows.empty()) script.run(run.call, batch_of(run, rows));
}

inline void test(const TickContext& run, const Program& condition, Rows rows, RowList& yes, RowList& no) {
  if (rows.empty()) return;
  const Row holding = condition.split(run.call, batch_of(run, rows), yes.next(), no.next());
  yes.size += holding;
  no.size += rows.size() - holding;
}

}  // namespace tumult::trees
