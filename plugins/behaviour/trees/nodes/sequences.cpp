// Sequences and fallbacks of every kind. A fallback is a sequence with success and failure exchanged, so all are
// written as sequences, between mirrored exits.
#include "registry.hpp"

namespace tumult::trees {

namespace {

/// What both kinds share: an agent for whom every child was skipped is skipped too.
class SequenceBase : public TreeNode {
 protected:
  SequenceBase(NodeBuilder& builder, bool fallback, std::size_t steps)
      : TreeNode(builder.take_children()), fallback_(fallback) {
    may_skip_ = std::all_of(children_.begin(), children_.begin() + steps, [](const auto& c) { return c->may_skip(); });
    if (may_skip_) acted_ = builder.bits();
    tidies_ =
        std::any_of(children_.begin(), children_.end(), [](const auto& c) { return c->may_skip() && c->running(); });
  }

  /// Sends out the agents that have passed the last child. `running_` must be clear for them.
  void finish(const TickContext& run, Rows rows, const Exits& exits) const {
    if (!may_skip_) return exits.success.append(rows);
    const Arrivals answers(exits);
    run.split(acted_, rows, exits.success, exits.skipped);
    run.set(acted_, answers.success(), 0);
    run.set(running_, answers.skipped(), 1);
  }

  bool fallback_;
  bool tidies_ = false;  ///< A child that was skipped may count as running, and needs a reset at the end.
  Bits acted_;           ///< Some child was not skipped.
};

struct SequenceKind {
  bool fallback = false;
  bool yields = false;     ///< It answers RUNNING after a child that began and ended in one tick.
  bool remembers = false;  ///< It keeps its place after a failure or a halt.
  bool catches = false;    ///< Its last child runs only after a failure.
};

/// Resumes at the child that was running.
class Sequence : public SequenceBase {
 public:
  Sequence(NodeBuilder& builder, SequenceKind kind)
      : SequenceBase(builder, kind.fallback, builder.expanded().children.size() - (kind.catches ? 1 : 0)),
        kind_(kind),
        steps_(children_.size() - (kind.catches ? 1 : 0)) {
    if (kind.catches) catch_on_halt_ = builder.port("catch_on_halt");
    if (any_child_lasts() || may_skip_ || kind.yields) place_ = builder.bits(children_.size());
    running_ = kind.remembers ? builder.bits() : place_;
    plain_ = !kind.yields && !kind.catches && children_that_may_skip() == 0;
    while (first_lasting_ < steps_ && !child(first_lasting_).running()) ++first_lasting_;
  }

 private:
  /// A test of whether an agent's place is at a child. A place past the end, from a damaged save, is at the last.
  auto is_at(const TickContext& run, std::size_t index) const {
    const BitCells place = run.cells(place_);
    const std::uint64_t highest = index + 1 < children_.size() ? place.placed(index + 1) : UINT64_MAX;
    return [highest, place](Row row) { return place.masked(row) <= highest; };
  }
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    RowList underway = run.list(rows);
    RowList fresh = run.list(rows);
    run.split(place_, rows, underway, fresh);
    plain_ ? tick_plainly(run, fresh, underway, exits) : tick_in_full(run, fresh, underway, exits);
  }
  void on_sorted_tick(const TickContext& run, Rows fresh, Rows resumed, const Exits& exits) const override {
    plain_ ? tick_plainly(run, fresh, resumed, exits) : TreeNode::on_sorted_tick(run, fresh, resumed, exits);
  }

  /// What `tick_in_full` comes to when an agent's place is always its one running child.
  void tick_plainly(const TickContext& run, Rows arriving, Rows underway, const Exits& outer) const {
    const Exits exits = outer.mirrored(fallback_);
    const std::size_t count = arriving.size() + underway.size();
    std::array<RowList, 2> lists{run.scratch.list(count), run.scratch.list(count)};
    RowList resumed = run.list(underway);
    RowList later = run.list(underway);
    for (std::size_t index = 0; index < steps_ && arriving.size() + underway.size() != 0; ++index) {
      const TreeNode& current = child(index);
      const bool last = index + 1 == steps_;
      resumed.size = later.size = 0;
      if (current.running() && !last) {
        deal(underway, resumed, later, is_at(run, index));
        underway = later;
      }
      RowList& passed = last ? exits.success : lists[index % 2];
      if (!last) passed.size = 0;
      const Exits onward{exits.running, passed, exits.failure, exits.skipped};
      const Arrivals answers(onward);
      const Rows resuming = last ? underway : resumed;
      // Those who resume have their place already. One who arrives and does not stay loses it further on.
      const bool few_arrive = arriving.size() < resuming.size();
      if (few_arrive) run.set(place_, arriving, index + 1);
      current.tick(run, arriving, resuming, onward.mirrored(fallback_));
      if (!few_arrive) run.set(place_, answers.running(), index + 1);
      if (index >= first_lasting_) run.set(place_, answers.failure(), 0);
      if (last) run.set(place_, answers.success(), 0);
      arriving = passed;
    }
  }

  void tick_in_full(const TickContext& run, RowList arriving, RowList underway, const Exits& outer) const {
    const Exits exits = outer.mirrored(fallback_);
    const Arrivals answers(exits);
    RowList passed = run.scratch.list(arriving.size + underway.size);
    RowList failed = run.scratch.list(arriving.size + underway.size);
    for (std::size_t index = 0; index < steps_ && arriving.size + underway.size != 0; ++index) {
      const RowStack::Frame frame(run.scratch);
      const Rows waiting = underway;
      underway.size = 0;
      deal(waiting, arriving, underway, is_at(run, index));
      step(run, index, arriving, {exits.running, passed, failed, exits.skipped});
      arriving.size = 0;
      std::swap(arriving, passed);
    }

    if (tidies_) reset_children(run, arriving);
    run.set(place_, arriving, 0);
    if (kind_.remembers) run.set(running_, arriving, 0);
    finish(run, arriving, exits);
    fail(run, failed, underway, exits);
    if (kind_.remembers) run.set(running_, answers.running(), 1);
  }

  /// Ticks one child. Those that go on to the next leave by `exits.success`.
  void step(const TickContext& run, std::size_t index, Rows rows, const Exits& exits) const {
    const TreeNode& current = child(index);
    const Arrivals answers(exits);
    RowList skipped = run.list(rows);
    RowList paused = run.list(rows);
    if (kind_.yields && index + 1 < steps_) {
      RowList resumed = run.list(rows);
      RowList fresh = run.list(rows);
      run.split(current.running(), rows, resumed, fresh);
      current.tick(run, fresh, Exits{exits.running, paused, exits.failure, skipped}.mirrored(fallback_));
      rows = resumed;
    }
    current.tick(run, rows, Exits{exits.running, exits.success, exits.failure, skipped}.mirrored(fallback_));

    run.set(place_, answers.running(), index + 1);
    if (kind_.remembers) run.set(place_, answers.failure(), index + 1);
    run.set(place_, paused, index + 2);
    run.set(acted_, answers.success(), 1);
    run.set(acted_, paused, 1);
    for (const Row row : Rows(paused)) run.yield(row);
    exits.running.append(paused);
    exits.success.append(skipped);
  }

  void fail(const TickContext& run, RowList& failed, Rows catching, const Exits& exits) const {
    if (kind_.remembers) {
      interrupt(run, failed);
    } else {
      if (tidies_) reset_children(run, failed);
      run.set(acted_, failed, 0);
    }
    if (kind_.catches) {
      RowList caught = run.scratch.list(failed.size + catching.size());
      caught.append(failed);
      caught.append(catching);
      failed.size = 0;
      run.set(place_, handle(run, caught, exits.running, failed), children_.size());
    }
    run.set(running_, failed, 0);
    exits.failure.append(failed);
  }

  /// Ticks TryCatch's last child, and gives the agents for whom it goes on.
  Rows handle(const TickContext& run, Rows rows, RowList& running, RowList& ended) const {
    RowList failure = run.list(rows);
    RowList skipped = run.list(rows);
    const std::uint32_t mark = running.size;
    child(steps_).tick(run, rows, {running, ended, failure, skipped});
    child(steps_).reset(run, skipped);
    ended.append(failure);
    ended.append(skipped);
    return running.since(mark);
  }

  /// A sequence that will resume past its first child cannot then have skipped them all.
  void interrupt(const TickContext& run, Rows rows) const {
    if (!acted_) return;
    for (const Row row : rows) run.cells(acted_).set(row, run.cells(place_).get(row) > 1 ? 1 : 0);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    reset_children(run, rows);
    if (kind_.remembers) return interrupt(run, rows);
    run.set(acted_, rows, 0);
    if (!kind_.catches) return;
    const Rows trying = run.where(
        rows, [&](Row row) { return catch_on_halt_.number(row) != 0 && run.cells(place_).get(row) <= steps_; });
    RowList running = run.list(trying);
    RowList ended = run.list(trying);
    child(steps_).reset(run, handle(run, trying, running, ended));
  }

  SequenceKind kind_;
  std::size_t steps_;
  bool plain_ = false;
  std::size_t first_lasting_ = 0;  ///< An agent that fails before this child has no place to clear.
  Bits place_;                     ///< One more than the index of the child to resume at, or 0.
  Port catch_on_halt_;
};

/// Starts from its first child in each tick. `running_` holds one more than the index of the running child.
class Reactive : public SequenceBase {
 public:
  Reactive(NodeBuilder& builder, bool fallback) : SequenceBase(builder, fallback, builder.expanded().children.size()) {
    // Conditions in front of one branch are the commonest shape, and need no state: the branch's own will do.
    const auto lasts = [](const auto& each) { return bool(each->running()); };
    const auto first = std::find_if(children_.begin(), children_.end(), lasts);
    borrows_ = first != children_.end() && std::none_of(first + 1, children_.end(), lasts) && !may_skip_;
    if (borrows_) {
      running_ = (*first)->running();
    } else if (any_child_lasts() || may_skip_) {
      running_ = builder.bits(children_.size());
    }
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& outer) const override {
    const Exits exits = outer.mirrored(fallback_);
    const Arrivals answers(exits);
    std::array<RowList, 2> lists{run.list(rows), run.list(rows)};
    RowList skipped = run.list(rows);

    for (std::size_t index = 0; index < children_.size() && !rows.empty(); ++index) {
      const TreeNode& current = child(index);
      RowList& passed = lists[index % 2];
      passed.size = 0;
      skipped.size = 0;
      const std::uint32_t mark = exits.running.size;
      const std::size_t first_undecided = run.buffers.undecided.size();
      current.tick(run, rows, Exits{exits.running, passed, exits.failure, skipped}.mirrored(fallback_));
      if (!borrows_) take_over(run, index, exits.running.since(mark), first_undecided);
      current.reset(run, skipped);
      run.set(acted_, passed, 1);
      passed.append(skipped);
      rows = passed;
    }

    run.set(acted_, answers.running(), 0);
    run.set(acted_, answers.failure(), 0);
    stop(run, answers.failure());
    if (!borrows_) stop(run, rows);
    finish(run, rows, exits);
  }

  /// Halts whichever other child was running for these agents. A later one is only paused while this one is undecided.
  void take_over(const TickContext& run, std::size_t index, Rows rows, std::size_t first_undecided) const {
    if (rows.empty()) return;
    const RowStack::Frame frame(run.scratch);
    if (const std::span undecided = std::span(run.buffers.undecided).subspan(first_undecided); !undecided.empty()) {
      std::sort(undecided.begin(), undecided.end());
      rows = run.where(rows, [&](Row row) {
        return run.cells(running_).get(row) <= index + 1 ||
               !std::binary_search(undecided.begin(), undecided.end(), row);
      });
    }
    const BitCells place = run.cells(running_);
    const Rows changed =
        run.where(rows, [place, own = place.placed(index + 1)](Row row) { return place.masked(row) != own; });
    reset_children(run, run.where_set(running_, changed), &child(index));
    run.set(running_, changed, index + 1);
  }

  void stop(const TickContext& run, Rows rows) const {
    if (rows.empty()) return;
    const Rows active = run.where_set(running_, rows);
    reset_children(run, active);
    run.set(running_, active, 0);
  }

  bool borrows_ = false;
};

}  // namespace

void add_sequences(NodeRegistry& registry) {
  const auto add = [&](const char* id, SequenceKind kind) {
    registry.add({id, Category::control, maker<Sequence>(kind)});
  };
  add("Sequence", {});
  add("Fallback", {.fallback = true});
  add("AsyncSequence", {.yields = true});
  add("AsyncFallback", {.fallback = true, .yields = true});
  add("SequenceWithMemory", {.yields = true, .remembers = true});
  registry.add({.id = "TryCatch",
                .category = Category::control,
                .make = maker<Sequence>(SequenceKind{.catches = true}),
                .ports = {{"catch_on_halt", TUMULT_PORT_NUMBER, "Whether a halt also runs the last child", "false"}},
                .fewest_children = 2});
  for (const bool fallback : {false, true}) {
    registry.add({.id = fallback ? "ReactiveFallback" : "ReactiveSequence",
                  .category = Category::control,
                  .make = maker<Reactive>(fallback),
                  .children_overlap = true});
  }
}

}  // namespace tumult::trees
