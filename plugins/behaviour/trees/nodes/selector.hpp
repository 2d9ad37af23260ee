// A node that runs one of its children for each agent, and halts the old one first when the choice changes.
#pragma once

#include <numeric>

#include "registry.hpp"

namespace tumult::trees {

class SelectorNode : public TreeNode {
 protected:
  explicit SelectorNode(NodeBuilder& builder)
      : TreeNode(builder.take_children()), chosen_(builder.bits(children_.size())) {
    running_ = builder.bits();
    may_skip_ = children_that_may_skip() != 0;
  }

  /// Replaces each agent's running child, or `no_child`, with the one to run, or another answer of behaviour.h.
  virtual void choose(const TickContext& run, Rows rows, std::uint8_t* choices) const = 0;
  virtual void child_answered(const TickContext& /*run*/, std::size_t /*index*/, const Arrivals& /*answers*/,
                              const Exits& /*exits*/) const {}

  void on_halt(const TickContext& run, Rows rows) const override {
    run.set(chosen_, rows, 0);
    reset_children(run, rows);
  }

  Bits chosen_;  ///< One more than the index of the running child, or 0.

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const final {
    const BitCells chosen = run.cells(chosen_);
    const auto running_child = [&](Row row) { return static_cast<std::uint8_t>(chosen.get(row) - 1); };
    std::uint8_t* choices = run.scratch.bytes(rows.size());
    std::transform(rows.begin(), rows.end(), choices, running_child);
    choose(run, rows, choices);

    const Arrivals answers(exits);
    RowList leaving = run.list(rows);
    std::array<std::uint16_t, most_children + 1> counts{};  // The last in use is of agents with no child.
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::uint8_t old = running_child(rows[at]);
      if (old != no_child && choices[at] != old) leaving.push(rows[at]);
      if (choices[at] >= succeed_now) {
        if (choices[at] == restart_child) choices[at] = old;
        if (choices[at] == succeed_now) exits.success.push(rows[at]);
        if (choices[at] == wait_child) exits.running.push(rows[at]);
        if (choices[at] == no_child) exits.failure.push(rows[at]);
      }
      choices[at] = std::min<std::size_t>(choices[at], children_.size());
      ++counts[choices[at]];
    }
    reset_children(run, leaving);
    run.set(chosen_, answers.running(), 0);

    // Sorted by choice, each child's agents are one stretch of a list.
    Row* const sorted = run.list(rows).data;
    std::exclusive_scan(counts.begin(), counts.begin() + children_.size() + 1, counts.begin(), std::uint16_t{0});
    for (std::size_t at = 0; at < rows.size(); ++at) sorted[counts[choices[at]]++] = rows[at];

    Row* first = sorted;
    for (std::size_t index = 0; index < children_.size(); ++index) {
      const Rows stretch(std::exchange(first, sorted + counts[index]), sorted + counts[index]);
      if (stretch.empty()) continue;
      const Arrivals own(exits);
      child(index).tick(run, stretch, exits);
      run.set(chosen_, own.running(), index + 1);
      child_answered(run, index, own, exits);
    }

    run.set(running_, answers.running(), 1);
    run.set(chosen_, answers.skipped(), 0);
    for (const Rows ended : answers.ended()) {
      if (may_skip_) reset_children(run, ended);
      run.set(chosen_, ended, 0);
      run.set(running_, ended, 0);
    }
  }
};

}  // namespace tumult::trees
