// Nodes that watch the world's clock, or for a time in game units the calendar's. Each starts afresh after a halt.
#include <tumult/unstable/game_clock.hpp>

#include "registry.hpp"

namespace tumult::trees {

namespace {

/// A port that gives a length of time.
struct TimePort {
  const char* port;
  double seconds_each;
};

class TimedNode : public TreeNode {
 protected:
  TimedNode(NodeBuilder& builder, TimePort time)
      : TreeNode(builder.take_children()), length_(builder.port(time.port)), seconds_each_(time.seconds_each) {
    may_skip_ = children_that_may_skip() != 0;
    if (length_.column() == nullptr && length_.number(0) < 0) builder.error("cannot last less than no time");
    const bool rehearsal = (builder.context().store.compile_flags & TUMULT_COMPILE_PRIVATE) != 0;
    if (on_calendar(length_.text()) && !rehearsal) clock_ = GameClock(builder.context().setup);
  }

  std::uint64_t now(const TickContext& run) const { return clock_ ? clock_.now(run.call, true) : run.now; }
  std::uint64_t ticks(const TickContext& run, Row row) const {
    // An f32 that stands for 16.7 is a little more than that, which must not cost a whole tick.
    const bool is_rough = length_.column() != nullptr && length_.column()->type == TUMULT_F32;
    return run.call.to_ticks(length_.number(row) * seconds_each_ * (is_rough ? 1 - 0x1p-24 : 1));
  }

 private:
  Port length_;
  double seconds_each_;
  GameClock clock_;
};

/// Sets a deadline on entry.
class Countdown : public TimedNode {
 protected:
  Countdown(NodeBuilder& builder, TimePort time)
      : TimedNode(builder, time),
        deadline_(builder.memory(sizeof(std::uint64_t), {{builder.context().setup.intern("deadline"), TUMULT_U64}})) {
    running_ = builder.bits();
  }

  void sort_by_deadline(const TickContext& run, Rows rows, RowList& expired, RowList& pending) const {
    const BitCells running = run.cells(running_);
    const std::uint64_t present = now(run);
    for (const Row row : run.where(rows, [&](Row each) { return !running.any(each); })) {
      run.word(deadline_, row) = present + ticks(run, row);
      running.set(row, 1);
    }
    deal(rows, expired, pending, [&](Row row) { return run.word(deadline_, row) <= present; });
  }

  void end(const TickContext& run, const Arrivals& answers) const {
    reset_children(run, answers.skipped());
    for (const Rows over : {answers.success(), answers.failure(), answers.skipped()}) run.set(running_, over, 0);
  }

  Tick ticks_left(const TickContext& run, Row row) const {
    return static_cast<Tick>(run.word(deadline_, row) - now(run));
  }

 private:
  MemoryRange deadline_;
};

/// Sleep and Wait, and with a child to run afterwards, Delay.
class Pause : public Countdown {
 public:
  Pause(NodeBuilder& builder, TimePort time) : Countdown(builder, time), index_(builder.index()) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    RowList expired = run.list(rows);
    sort_by_deadline(run, rows, expired, exits.running);
    if (children_.empty()) {
      exits.success.append(expired);
      for (const Row row : Rows(expired)) run.remember(row, index_, Ending::success);
    } else {
      child().tick(run, expired, exits);
    }
    end(run, answers);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    if (!children_.empty()) return reset_children(run, rows);
    for (const Row row : rows) run.remember(row, index_, Ending::halted);
  }

  std::uint32_t index_;
};

class Timeout : public Countdown {
 public:
  Timeout(NodeBuilder& builder, TimePort time) : Countdown(builder, time) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    RowList expired = run.list(rows);
    RowList pending = run.list(rows);
    sort_by_deadline(run, rows, expired, pending);
    // A limit of zero is no limit.
    deal(expired, pending, exits.failure, [&](Row row) { return ticks(run, row) == 0; });
    reset_children(run, answers.failure());
    child().tick(run, pending, exits);
    end(run, answers);
    // An agent with a low level of detail is updated for its child's last chance, and then at the deadline.
    for (const Row row : run.updates != nullptr ? answers.running() : Rows()) {
      if (const Tick left = ticks_left(run, row); left > 0) run.updates->wake_in(row, left - 1);
    }
  }
};

class Cooldown : public TimedNode {
 public:
  Cooldown(NodeBuilder& builder, TimePort time)
      : TimedNode(builder, time), after_failure_(builder.port("after_failure")), ready_at_(builder.bits(latest)) {
    running_ = child().running();
  }

 private:
  static constexpr std::uint64_t latest = (std::uint64_t{1} << 44U) - 1;

  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const BitCells ready_at = run.cells(ready_at_);
    const std::uint64_t present = now(run);
    RowList ready = run.list(rows);
    deal(rows, ready, exits.failure, [&](Row row) { return ready_at.get(row) <= present; });
    const Arrivals answers(exits);
    child().tick(run, ready, exits);
    const auto cool = [&](Row row) { ready_at.set(row, std::min(present + ticks(run, row), latest)); };
    for (const Row row : answers.success()) cool(row);
    for (const Row row : answers.failure()) {
      if (after_failure_.number(row) != 0) cool(row);
    }
  }

  Port after_failure_;
  Bits ready_at_;
};

}  // namespace

void add_timers(NodeRegistry& registry) {
  const auto in_milliseconds = [](const char* port) {
    return std::vector<PortSpec>{{port, TUMULT_PORT_NUMBER, "how long, in milliseconds", required}};
  };
  registry.add({"Sleep", Category::action, maker<Pause>(TimePort{"msec", 1e-3}), in_milliseconds("msec")});
  registry.add(
      {"Delay", Category::decorator, maker<Pause>(TimePort{"delay_msec", 1e-3}), in_milliseconds("delay_msec")});
  registry.add({"Timeout", Category::decorator, maker<Timeout>(TimePort{"msec", 1e-3}), in_milliseconds("msec")});

  const PortSpec length{"for", TUMULT_PORT_DURATION, "How long, such as 1min30s", required};
  registry.add({"Wait",
                Category::action,
                maker<Pause>(TimePort{"for", 1}),
                {length},
                "Does nothing for a while",
                Origin::added});
  registry.add({"Cooldown",
                Category::decorator,
                maker<Cooldown>(TimePort{"for", 1}),
                {length, {"after_failure", TUMULT_PORT_NUMBER, "Whether a failure starts the wait too", "false"}},
                "Fails for a while after its child has succeeded",
                Origin::added});
}

}  // namespace tumult::trees
