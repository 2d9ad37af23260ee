// A node of a compiled tree. It is shared by all agents and never changes: an agent's place in it is in `Run`.
//
// As in BehaviorTree.CPP, a control node that answers SKIPPED counts as running until its parent resets it.
#pragma once

#include <memory>
#include <tumult/services/expressions.hpp>

#include "run.hpp"

namespace trees {

class Site;

class Node {
 public:
  using Children = std::vector<std::unique_ptr<Node>>;

  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  /// Puts each of the agents in one of the exits.
  void tick(const Run& run, Rows rows, const Exits& exits) const {
    if (rows.empty()) return;
    const Scratch::Frame frame(run.scratch);
    on_tick(run, rows, exits);
  }
  /// The same, for a parent that knows for which agents it is not running, and for which it is.
  void tick(const Run& run, Rows fresh, Rows resumed, const Exits& exits) const {
    if (fresh.empty() && resumed.empty()) return;
    const Scratch::Frame frame(run.scratch);
    on_sorted_tick(run, fresh, resumed, exits);
  }
  /// Halts it for those of the agents for whom it is running.
  virtual void reset(const Run& run, Rows rows) const {
    if (rows.empty() || !running_) return;
    const Scratch::Frame frame(run.scratch);
    const Rows active = run.where_set(running_, rows);
    if (active.empty()) return;
    on_halt(run, active);
    run.set(running_, active, 0);
  }
  /// Says that its parent ticks it again after it has ended, with no reset between.
  virtual void ticked_without_reset(Site& /*parent*/) {}

  /// Not zero while it runs; absent if it always ends at once.
  Bits running() const { return running_; }
  bool may_skip() const { return may_skip_; }

 protected:
  Node() = default;
  explicit Node(Children children) : children_(std::move(children)) {}

  /// `rows` is not empty.
  virtual void on_tick(const Run& run, Rows rows, const Exits& exits) const = 0;
  /// For the commonest nodes, which would otherwise begin by sorting their agents again.
  virtual void on_sorted_tick(const Run& run, Rows fresh, Rows resumed, const Exits& exits) const {
    if (fresh.empty() || resumed.empty()) return on_tick(run, fresh.empty() ? resumed : fresh, exits);
    RowList all = run.scratch.list(fresh.size() + resumed.size());
    all.append(fresh);
    all.append(resumed);
    on_tick(run, all, exits);
  }
  virtual void on_halt(const Run& run, Rows rows) const { reset_children(run, rows); }

  const Node& child(std::size_t index = 0) const { return *children_[index]; }
  void reset_children(const Run& run, Rows rows, const Node* except = nullptr) const {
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
  void note(const Run& run, const Arrivals& answers) const {
    run.set(running_, answers.running(), 1);
    run.set(running_, answers.skipped(), 1);
    for (const Rows ended : answers.ended()) run.set(running_, ended, 0);
  }

  Children children_;
  Bits running_;
  bool may_skip_ = false;
};

inline tumult::Batch batch_of(const Run& run, Rows rows) { return tumult::Batch(rows).drawing(run.draw); }

inline void run_script(const Run& run, const tumult::Program& script, Rows rows) {
  if (script && !rows.empty()) script.run(run.call, batch_of(run, rows));
}

inline void test(const Run& run, const tumult::Program& condition, Rows rows, RowList& yes, RowList& no) {
  if (rows.empty()) return;
  const Row holding = condition.split(run.call, batch_of(run, rows), yes.next(), no.next());
  yes.size += holding;
  no.size += rows.size() - holding;
}

}  // namespace trees
