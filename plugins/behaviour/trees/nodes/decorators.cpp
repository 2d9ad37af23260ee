// Decorators that change a child's answer, repeat it, or decide whether it runs.
#include "registry.hpp"

namespace tumult::trees {

namespace {

/// Answers otherwise when its child ends.
class Translate : public TreeNode {
 public:
  Translate(NodeBuilder& builder, Status for_success, Status for_failure)
      : TreeNode(builder.take_children()), for_success_(for_success), for_failure_(for_failure) {
    may_skip_ = child().may_skip() && for_success != Status::running;
    borrows_ = !may_skip_ && for_success != Status::running;
    running_ = borrows_ ? child().running() : builder.bits();
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    RowList& failure = for_failure_ == Status::failure ? exits.failure : exits.success;
    if (for_success_ == Status::running) {
      // KeepRunningUntilFailure takes a skip as one more round.
      RowList success = run.list(rows);
      RowList skipped = run.list(rows);
      child().tick_in_a_loop(run, rows, {exits.running, success, failure, skipped});
      exits.running.append(success);
      exits.running.append(skipped);
    } else if (for_success_ == for_failure_) {
      RowList success = run.list(rows);
      child().tick(run, rows, {exits.running, success, failure, exits.skipped});
      failure.append(success);
    } else {
      child().tick(run, rows, exits.mirrored(for_success_ == Status::failure));
    }
    if (!borrows_) note(run, answers);
  }

  void on_sorted_tick(const TickContext& run, Rows fresh, Rows resumed, const Exits& exits) const override {
    if (!borrows_ || for_success_ == for_failure_) return TreeNode::on_sorted_tick(run, fresh, resumed, exits);
    child().tick(run, fresh, resumed, exits.mirrored(for_success_ == Status::failure));
  }

  Status for_success_;
  Status for_failure_;
  bool borrows_ = false;  ///< It runs just when its child does, and needs no state of its own.
};

/// Repeat, and mirrored, RetryUntilSuccessful. A round that begins and ends in one tick is the last in that tick.
class Repeat : public TreeNode {
 public:
  Repeat(NodeBuilder& builder, const char* port, bool retry)
      : TreeNode(builder.take_children()), rounds_(builder.port(port)), retry_(retry) {
    constexpr double most_rounds = 4e9;
    running_ = builder.bits();
    may_skip_ = child().may_skip();
    const double highest = rounds_.column() != nullptr ? most_rounds : rounds_.number(0);
    if (highest > most_rounds) builder.error("can count to 4,000,000,000; use -1 for no end");
    count_ = builder.bits(static_cast<std::uint64_t>(std::clamp(highest, 0.0, most_rounds)));
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& outer) const override {
    const Exits exits = outer.mirrored(retry_);
    const Arrivals answers(exits);
    RowList due = run.list(rows);
    RowList resumed = run.list(rows);
    RowList fresh = run.list(rows);
    count_out(run, rows, due, exits.success);
    run.split(child().running(), due, resumed, fresh);
    round(run, resumed, fresh, exits);
    RowList put_off = run.list(rows);
    round(run, fresh, put_off, exits);
    exits.running.append(put_off);
    // With no end, such rounds are a poll.
    for (const Row row : run.updates != nullptr ? Rows(put_off) : Rows()) {
      if (rounds_.number(row) != -1) run.yield(row);
    }
    for (const Rows ended : answers.ended()) on_halt(run, ended);
    child().reset(run, answers.skipped());
    note(run, answers);
  }

  void round(const TickContext& run, Rows rows, RowList& again, const Exits& exits) const {
    RowList passed = run.list(rows);
    child().tick(run, rows, Exits{exits.running, passed, exits.failure, exits.skipped}.mirrored(retry_));
    const BitCells count = run.cells(count_);
    for (const Row row : Rows(passed)) count.set(row, count.get(row) + 1);
    count_out(run, passed, again, exits.success);
  }

  void count_out(const TickContext& run, Rows rows, RowList& due, RowList& done) const {
    deal(rows, due, done, [this, count = run.cells(count_)](Row row) {
      const double rounds = rounds_.number(row);
      return rounds == -1 || count.get(row) + 1 <= rounds;
    });
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    run.set(count_, rows, 0);
    reset_children(run, rows);
  }

  Port rounds_;
  bool retry_;
  Bits count_;
};

class RunOnce : public TreeNode {
 public:
  explicit RunOnce(NodeBuilder& builder)
      : TreeNode(builder.take_children()),
        then_skip_(builder.port("then_skip")),
        done_(builder.bits()),
        failed_(builder.bits()) {
    running_ = builder.bits();
    may_skip_ = child().may_skip() || then_skip_.column() != nullptr || then_skip_.number(0) != 0;
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    RowList done = run.list(rows);
    RowList due = run.list(rows);
    RowList repeating = run.list(rows);
    run.split(done_, rows, done, due);
    deal(done, exits.skipped, repeating, [this](Row row) { return then_skip_.number(row) != 0; });
    run.split(failed_, repeating, exits.failure, exits.success);

    const Arrivals answers(exits);
    child().tick(run, due, exits);
    for (const Rows ended : answers.ended()) run.set(done_, ended, 1);
    run.set(failed_, answers.failure(), 1);
    note(run, answers);
  }

  Port then_skip_;
  Bits done_;
  Bits failed_;
};

/// Tests a condition on entry, and not again while the child runs.
class Precondition : public TreeNode {
 public:
  Precondition(NodeBuilder& builder, Program condition, std::string_view otherwise)
      : TreeNode(builder.take_children()), condition_(std::move(condition)) {
    constexpr std::array<std::string_view, 4> answers{"RUNNING", "SUCCESS", "FAILURE", "SKIPPED"};
    otherwise_ = std::find(answers.begin(), answers.end(), otherwise) - answers.begin();
    if (otherwise_ == answers.size()) builder.error("takes SUCCESS, FAILURE, RUNNING or SKIPPED for `else`");
    may_skip_ = child().may_skip() || otherwise == "SKIPPED";
    if (child().running() || otherwise == "RUNNING") running_ = builder.bits();
    if (child().running()) entered_ = builder.bits();
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    RowList admitted = run.list(rows);
    RowList waiting = run.list(rows);
    run.split(entered_, rows, admitted, waiting);
    const std::array lists{&exits.running, &exits.success, &exits.failure, &exits.skipped};
    test(run, condition_, waiting, admitted, *lists[otherwise_]);

    const Arrivals own(exits);
    child().tick(run, admitted, exits);
    run.set(entered_, own.running(), 1);
    for (const Rows over : {own.success(), own.failure(), own.skipped()}) run.set(entered_, over, 0);
    run.set(running_, answers.running(), 1);
    for (const Rows ended : answers.ended()) run.set(running_, ended, 0);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    run.set(entered_, rows, 0);
    reset_children(run, rows);
  }

  Program condition_;
  std::size_t otherwise_ = 0;
  Bits entered_;
};

std::unique_ptr<TreeNode> make_precondition(NodeBuilder& builder) {
  return std::make_unique<Precondition>(builder, builder.condition("if"), builder.port("else").text());
}

std::unique_ptr<TreeNode> make_chance(NodeBuilder& builder) {
  const Attribute& given = *builder.expanded().element->find("probability");
  const Port port = builder.port("probability");
  if (port.column() == nullptr && (port.number(0) < 0 || port.number(0) > 1)) {
    builder.error("takes a probability from 0 to 1");
  }
  const std::string source = join("chance(", linked_name(given).value_or(given.text), ")");
  return std::make_unique<Precondition>(builder, builder.formula({given.name, source, given.place}), "FAILURE");
}

}  // namespace

void add_decorators(NodeRegistry& registry) {
  const auto translate = [&](const char* id, Status for_success, Status for_failure) {
    registry.add({id, Category::decorator, maker<Translate>(for_success, for_failure)});
  };
  translate("Inverter", Status::failure, Status::success);
  translate("ForceSuccess", Status::success, Status::success);
  translate("ForceFailure", Status::failure, Status::failure);
  translate("KeepRunningUntilFailure", Status::running, Status::failure);
  registry.add({.id = "SubTree", .make = maker<Translate>(Status::success, Status::failure), .takes_any_port = true});

  const auto repeat = [&](const char* id, const char* port, bool retry) {
    registry.add({id,
                  Category::decorator,
                  maker<Repeat>(port, retry),
                  {{port, TUMULT_PORT_NUMBER, "how many rounds, or -1 for no end", required}}});
  };
  repeat("Repeat", "num_cycles", false);
  repeat("RetryUntilSuccessful", "num_attempts", true);

  registry.add({"RunOnce",
                Category::decorator,
                maker<RunOnce>(),
                {{"then_skip", TUMULT_PORT_NUMBER, "Whether it is then skipped, or repeats its answer", "true"}}});
  registry.add({"Precondition",
                Category::decorator,
                make_precondition,
                {{"if", script_port, "the condition", required},
                 {"else", TUMULT_PORT_CONSTANT, "Its answer otherwise", "FAILURE"}}});
  registry.add({"Chance",
                Category::decorator,
                make_chance,
                {{"probability", TUMULT_PORT_NUMBER, "From 0 to 1", required}},
                "Runs its child with some probability, drawn on entry, and otherwise fails",
                Origin::added});
}

}  // namespace tumult::trees
