// Parallel and ParallelAll, which tick each child that has not yet ended.
#include "registry.hpp"

namespace tumult::trees {

namespace {

class ParallelBase : public TreeNode {
 protected:
  explicit ParallelBase(NodeBuilder& builder)
      : TreeNode(builder.take_children()),
        successes_(builder.bits(children_.size())),
        failures_(builder.bits(children_.size())) {
    running_ = builder.bits();
    may_skip_ = children_that_may_skip() == children_.size();
    skips_ = builder.bits(children_that_may_skip());
    for (std::size_t index = 0; index < children_.size(); ++index) ended_.push_back(builder.bits());
  }

  Port threshold_port(NodeBuilder& builder, const char* name) const {
    const Port port = builder.port(name);
    if (port.column() == nullptr && port.number(0) > children_.size()) {
      builder.error(
          join("has ", std::to_string(children_.size()), " children, so ", backquoted(name), " can never be reached"));
    }
    return port;
  }
  /// A negative threshold counts back from all the children, which is -1.
  double threshold(const Port& port, Row row) const {
    const double given = std::trunc(port.number(row));
    return given < 0 ? std::max(children_.size() + given + 1, 0.0) : given;
  }

  /// Ticks one child for those that it has not ended for, and counts its answers.
  void step(const TickContext& run, std::size_t index, Rows rows) const {
    const RowStack::Frame frame(run.scratch);
    ExitLists lists(run, rows.size());
    const Exits answers = lists.exits();
    child(index).tick(run, run.where(rows, [ended = run.cells(ended_[index])](Row row) { return !ended.any(row); }),
                      answers);
    const auto count = [&](Bits counter, Rows counted) {
      const BitCells cells = run.cells(counter);
      for (const Row row : counted) cells.set(row, cells.get(row) + 1);
    };
    count(successes_, answers.success);
    count(failures_, answers.failure);
    count(skips_, answers.skipped);
    run.set(ended_[index], answers.success, 1);
    run.set(ended_[index], answers.failure, 1);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    for (const Bits bits : {successes_, failures_}) run.set(bits, rows, 0);
    for (const Bits bits : ended_) run.set(bits, rows, 0);
    reset_children(run, rows);
  }

  Bits successes_;
  Bits failures_;
  Bits skips_;  ///< In this tick.
  std::vector<Bits> ended_;
};

class Parallel : public ParallelBase {
 public:
  explicit Parallel(NodeBuilder& builder)
      : ParallelBase(builder),
        success_count_(threshold_port(builder, "success_count")),
        failure_count_(threshold_port(builder, "failure_count")) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    const BitCells successes = run.cells(successes_);
    const BitCells failures = run.cells(failures_);
    const BitCells skips = run.cells(skips_);
    RowList undecided = run.list(rows);
    undecided.append(rows);
    for (std::size_t index = 0; index < children_.size() && undecided.size != 0; ++index) {
      const Rows ticked = undecided;
      step(run, index, ticked);
      undecided.size = 0;
      const Arrivals decided(exits);
      for (const Row row : ticked) {
        const double needed = threshold(success_count_, row);
        const bool skips_count = success_count_.number(row) < 0;
        if (successes.get(row) + (skips_count ? skips.get(row) : 0) >= needed) {
          exits.success.push(row);
        } else if (children_.size() - failures.get(row) < needed ||
                   failures.get(row) == threshold(failure_count_, row)) {
          exits.failure.push(row);
        } else {
          undecided.push(row);
        }
      }
      for (const Rows ended : decided.ended()) on_halt(run, ended);
    }
    deal(undecided, exits.skipped, exits.running, [&](Row row) { return skips.get(row) == children_.size(); });
    run.set(skips_, rows, 0);
    note(run, answers);
  }

  Port success_count_;
  Port failure_count_;
};

class ParallelAll : public ParallelBase {
 public:
  explicit ParallelAll(NodeBuilder& builder)
      : ParallelBase(builder), max_failures_(threshold_port(builder, "max_failures")) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    for (std::size_t index = 0; index < children_.size(); ++index) step(run, index, rows);
    for (const Row row : rows) {
      const std::uint64_t skips = run.cells(skips_).get(row);
      const std::uint64_t failures = run.cells(failures_).get(row);
      if (skips == children_.size()) {
        exits.skipped.push(row);
      } else if (skips + failures + run.cells(successes_).get(row) < children_.size()) {
        exits.running.push(row);
      } else {
        (failures >= threshold(max_failures_, row) ? exits.failure : exits.success).push(row);
      }
    }
    for (const Rows ended : answers.ended()) on_halt(run, ended);
    run.set(skips_, rows, 0);
    note(run, answers);
  }

  Port max_failures_;
};

}  // namespace

void add_parallels(NodeRegistry& registry) {
  registry.add({.id = "Parallel",
                .category = Category::control,
                .make = maker<Parallel>(),
                .ports = {{"success_count", TUMULT_PORT_NUMBER, "How many children must succeed", "-1"},
                          {"failure_count", TUMULT_PORT_NUMBER, "How many failures end it", "1"}},
                .children_overlap = true});
  registry.add({.id = "ParallelAll",
                .category = Category::control,
                .make = maker<ParallelAll>(),
                .ports = {{"max_failures", TUMULT_PORT_NUMBER, "How many failures make it fail", "1"}},
                .children_overlap = true});
}

}  // namespace tumult::trees
