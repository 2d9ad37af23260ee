// Decorators that change a child's answer, repeat it, or decide whether it runs.
#include "catalogue.hpp"

namespace trees {

namespace {

using tumult::Status;

/// Answers otherwise when its child ends.
class Translate : public Node {
 public:
  Translate(Site& site, Status for_success, Status for_failure)
      : Node(site.take_children()), for_success_(for_success), for_failure_(for_failure) {
    may_skip_ = child().may_skip() && for_success != Status::running;
    borrows_ = !may_skip_ && for_success != Status::running;
    running_ = borrows_ ? child().running() : site.bits();
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    RowList& failure = for_failure_ == Status::failure ? exits.failure : exits.success;
    if (for_success_ == Status::running) {
      // KeepRunningUntilFailure takes a skip as one more round.
      RowList success = run.list(rows);
      RowList skipped = run.list(rows);
      child().tick(run, rows, {exits.running, success, failure, skipped});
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

  void on_sorted_tick(const Run& run, Rows fresh, Rows resumed, const Exits& exits) const override {
    if (!borrows_ || for_success_ == for_failure_) return Node::on_sorted_tick(run, fresh, resumed, exits);
    child().tick(run, fresh, resumed, exits.mirrored(for_success_ == Status::failure));
  }

  Status for_success_;
  Status for_failure_;
  bool borrows_ = false;  ///< It runs just when its child does, and needs no state of its own.
};

/// Repeat, and mirrored, RetryUntilSuccessful. A round that begins and ends in one tick is the last in that tick.
class Repeat : public Node {
 public:
  Repeat(Site& site, const char* port, bool retry)
      : Node(site.take_children()), rounds_(site.port(port)), retry_(retry) {
    constexpr double most_rounds = 4e9;
    running_ = site.bits();
    may_skip_ = child().may_skip();
    const double highest = rounds_.column() != nullptr ? most_rounds : rounds_.number(0);
    if (highest > most_rounds) site.error("can count to 4,000,000,000; use -1 for no end");
    count_ = site.bits(static_cast<std::uint64_t>(std::clamp(highest, 0.0, most_rounds)));
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& outer) const override {
    const Exits exits = outer.mirrored(retry_);
    const Arrivals answers(exits);
    RowList due = run.list(rows);
    RowList resumed = run.list(rows);
    RowList fresh = run.list(rows);
    count_out(run, rows, due, exits.success);
    run.split(child().running(), due, resumed, fresh);
    round(run, resumed, fresh, exits);
    round(run, fresh, exits.running, exits);
    for (const Rows ended : answers.ended()) on_halt(run, ended);
    child().reset(run, answers.skipped());
    note(run, answers);
  }

  void round(const Run& run, Rows rows, RowList& again, const Exits& exits) const {
    RowList passed = run.list(rows);
    child().tick(run, rows, Exits{exits.running, passed, exits.failure, exits.skipped}.mirrored(retry_));
    const Cells count = run.cells(count_);
    for (const Row row : Rows(passed)) count.set(row, count.get(row) + 1);
    count_out(run, passed, again, exits.success);
  }

  void count_out(const Run& run, Rows rows, RowList& due, RowList& done) const {
    deal(rows, due, done, [this, count = run.cells(count_)](Row row) {
      const double rounds = rounds_.number(row);
      return rounds == -1 || count.get(row) + 1 <= rounds;
    });
  }

  void on_halt(const Run& run, Rows rows) const override {
    run.set(count_, rows, 0);
    reset_children(run, rows);
  }

  tumult::Port rounds_;
  bool retry_;
  Bits count_;
};

class RunOnce : public Node {
 public:
  explicit RunOnce(Site& site)
      : Node(site.take_children()), then_skip_(site.port("then_skip")), done_(site.bits()), failed_(site.bits()) {
    running_ = site.bits();
    may_skip_ = child().may_skip() || then_skip_.column() != nullptr || then_skip_.number(0) != 0;
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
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

  tumult::Port then_skip_;
  Bits done_;
  Bits failed_;
};

/// Tests a condition on entry, and not again while the child runs.
class Precondition : public Node {
 public:
  Precondition(Site& site, tumult::Program condition, std::string_view otherwise)
      : Node(site.take_children()), condition_(std::move(condition)) {
    constexpr std::array<std::string_view, 4> answers{"RUNNING", "SUCCESS", "FAILURE", "SKIPPED"};
    otherwise_ = std::find(answers.begin(), answers.end(), otherwise) - answers.begin();
    if (otherwise_ == answers.size()) site.error("takes SUCCESS, FAILURE, RUNNING or SKIPPED for else");
    may_skip_ = child().may_skip() || otherwise == "SKIPPED";
    if (child().running() || otherwise == "RUNNING") running_ = site.bits();
    if (child().running()) entered_ = site.bits();
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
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

  void on_halt(const Run& run, Rows rows) const override {
    run.set(entered_, rows, 0);
    reset_children(run, rows);
  }

  tumult::Program condition_;
  std::size_t otherwise_ = 0;
  Bits entered_;
};

std::unique_ptr<Node> make_precondition(Site& site) {
  return std::make_unique<Precondition>(site, site.condition("if"), site.port("else").text());
}

std::unique_ptr<Node> make_chance(Site& site) {
  const Attribute& given = *site.placed().element->find("probability");
  const tumult::Port port = site.port("probability");
  if (port.column() == nullptr && (port.number(0) < 0 || port.number(0) > 1)) {
    site.error("takes a probability from 0 to 1");
  }
  const std::string source = tumult::join("chance(", linked_name(given).value_or(given.text), ")");
  return std::make_unique<Precondition>(site, site.formula(source, given.place), "FAILURE");
}

}  // namespace

void add_decorators(Catalogue& catalogue) {
  const auto translate = [&](const char* id, Status for_success, Status for_failure) {
    catalogue.add({id, Category::decorator, maker<Translate>(for_success, for_failure)});
  };
  translate("Inverter", Status::failure, Status::success);
  translate("ForceSuccess", Status::success, Status::success);
  translate("ForceFailure", Status::failure, Status::failure);
  translate("KeepRunningUntilFailure", Status::running, Status::failure);
  catalogue.add({.id = "SubTree", .make = maker<Translate>(Status::success, Status::failure), .takes_any_port = true});

  const auto repeat = [&](const char* id, const char* port, bool retry) {
    catalogue.add({id,
                   Category::decorator,
                   maker<Repeat>(port, retry),
                   {{port, TUMULT_PORT_NUMBER, "how many rounds, or -1 for no end", tumult::required}}});
  };
  repeat("Repeat", "num_cycles", false);
  repeat("RetryUntilSuccessful", "num_attempts", true);

  catalogue.add({"RunOnce",
                 Category::decorator,
                 maker<RunOnce>(),
                 {{"then_skip", TUMULT_PORT_NUMBER, "Whether it is then skipped, or repeats its answer", "true"}}});
  catalogue.add({"Precondition",
                 Category::decorator,
                 make_precondition,
                 {{"if", script_port, "the condition", tumult::required},
                  {"else", TUMULT_PORT_CONSTANT, "Its answer otherwise", "FAILURE"}}});
  catalogue.add({"Chance",
                 Category::decorator,
                 make_chance,
                 {{"probability", TUMULT_PORT_NUMBER, "From 0 to 1", tumult::required}},
                 "Runs its child with some probability, drawn on entry, and otherwise fails",
                 Origin::added});
}

}  // namespace trees
