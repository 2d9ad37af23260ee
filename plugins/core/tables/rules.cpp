// Turns each rule into a system.
#include <algorithm>
#include <map>
#include <set>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/game_clock.hpp>

#include "definitions.hpp"
#include "inbox.hpp"
#include "settings.hpp"
#include "why_not.hpp"

namespace tumult::tables {
namespace {

using RuleNames = std::set<std::string_view>;

constexpr std::array<std::string_view, 7> phase_names{"begin", "sense", "decide", "act", "resolve", "measure", "end"};

std::string system_of(std::string_view rule) {
  std::string name = join("rules.", rule);
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

/// A plugin's systems have a dot in their names, and the kernel checks those; anything else must be a rule.
std::string systems_before(const Setup& setup, Value rule, const RuleNames& rules) {
  std::string systems;
  for (const Value name : one_or_list(rule["after"])) {
    const bool is_rule = rules.contains(name.text());
    systems.append(is_rule ? system_of(name.text()) : name.text()).append(" ");
    if (is_rule || name.text().find('.') != std::string_view::npos) continue;
    setup.unknown(name.place(), "rule", name.text(), rules);
  }
  return systems;
}

Phase phase_of(Value rule) {
  return static_cast<Phase>(std::ranges::find(phase_names, rule["phase"].text()) - phase_names.begin());
}

/// The rules in the order in which a tick runs them, which a skip keeps: by phase, then by `after`, then by name. Any
/// that wait for each other come last, for the kernel to refuse.
std::vector<Value> in_running_order(Value rules) {
  std::map<std::pair<Phase, std::string>, Value> ready;
  std::map<std::string, std::size_t> awaited;
  std::multimap<std::string, Value> followers;
  for (const Value rule : rules) awaited[system_of(rule.key())] = 0;
  for (const Value rule : rules) {
    for (const Value name : one_or_list(rule["after"])) {
      const std::string earlier = name.text().starts_with("rules.") ? std::string(name.text()) : system_of(name.text());
      if (!awaited.contains(earlier)) continue;
      followers.emplace(earlier, rule);
      ++awaited[system_of(rule.key())];
    }
  }
  std::vector<Value> order;
  const auto add_if_ready = [&](Value rule) {
    const std::string name = system_of(rule.key());
    if (awaited[name] == 0 && !ready.emplace(std::pair(phase_of(rule), name), rule).second) order.push_back(rule);
  };
  for (const Value rule : rules) add_if_ready(rule);
  while (!ready.empty()) {
    const auto next = ready.extract(ready.begin());
    order.push_back(next.mapped());
    for (auto [entry, end] = followers.equal_range(next.key().second); entry != end; ++entry) {
      --awaited[system_of(entry->second.key())];
      add_if_ready(entry->second);
    }
  }
  for (const Value rule : rules) {
    if (awaited[system_of(rule.key())] > 0) order.push_back(rule);
  }
  return order;
}

struct Rule {
  Program condition;
  Effects effects;
  bool in_turn;
  PerWorker<std::vector<Row>> chosen;
  Table table;
  const Inbox* inbox;
  std::vector<Id> queue{};

  /// Rows move as others are removed, so the turns go by id.
  void take_turns(const Call& call, std::uint32_t draw) {
    queue.assign(table.ids().begin(), table.ids().end());
    for (const Id id : queue) {
      const Row row = table.row(id);
      if (row == no_row) continue;
      const Batch one = Batch::of(row).drawing(draw);
      if (condition && !condition.holds(call, one)) continue;
      effects.run(call, one);
      call.remove_now();
    }
  }

  void run(const Call& call, const Batch& rows) {
    if (rows.size() == 0) return;
    if (in_turn && table) return take_turns(call, rows.raw()->draw);
    if (!condition) {
      effects.run(call, rows);
      return;
    }
    std::vector<Row>& list = chosen[call];
    if (list.size() < rows.size()) list.resize(rows.size());
    const Row count = condition.split(call, rows, list.data());
    if (count == 0) return;
    effects.run(call, count == rows.size() ? rows : Batch(std::span(list).first(count)).drawing(rows.raw()->draw));
  }

  /// Runs it for all its rows, from a serial system.
  void run_whole(const Call& call, std::uint32_t draw) {
    run(call, (table ? Batch(table) : Batch()).drawing(draw));
    if (inbox != nullptr) inbox->clear(call);
    call.remove_now();
  }
};

/// When a rule runs, if that is by the calendar.
struct CalendarTiming {
  GameClock clock{};
  Recurrence recurrence{};
  Read<calendar::Moment> now{};

  /// A slice of a skip is long, so there each run is shown the moment at which it was due.
  void run_when_due(const Call& call, Rule& rule, bool skipping) const {
    const calendar::Moment end = *now;
    // The tick stands still in a skip, so it is the number of each run that gives it its own random numbers.
    for (std::int64_t left = clock.times_due(recurrence); left > 0; --left) {
      if (skipping) clock.show(call, recurrence.latest(end) - (left - 1) * recurrence.period);
      rule.run_whole(call, static_cast<std::uint32_t>(recurrence.count(0, end) - left));
    }
    if (skipping) clock.show(call, end);
  }
};

CalendarTiming calendar_timing(const Setup& setup, Value rule) {
  if (!rule["at"] && !on_calendar(rule["every"])) return {};
  if (rule["at"] && rule["every"])
    setup.error(rule["at"].key_place(), "a rule with `at` runs once a day, so it takes no `every`");
  const GameClock clock(setup);
  return {clock, rule["at"] ? clock.daily_at(setup, rule["at"]) : clock.every(rule["every"]),
          Read<calendar::Moment>(clock ? find_calendar(setup)->now : nullptr)};
}

/// When a rule runs, if that is in real time: in the first tick at or after each multiple of its period.
class RealTiming {
 public:
  RealTiming(const Setup& setup, Value every)
      : tick_(to_microseconds(setup.dt())), period_(std::max(to_microseconds(every.number()), tick_)) {
    if (every.number() > 0 && every.number() < 0.9 * setup.dt())
      setup.warn(every.place(), "this is less than a tick, and a rule runs at most once in each");
    // A second is meant to be 60 ticks of 16667us.
    const std::int64_t whole = (period_ + tick_ / 2) / tick_ * tick_;
    if (std::abs(whole - period_) <= period_ / 1000) period_ = whole;
  }

  double seconds() const { return static_cast<double>(period_) / 1e6; }
  bool is_slow() const { return period_ > tick_; }
  /// It is due only in ticks that are multiples of this.
  Tick step() const { return period_ % tick_ == 0 ? period_ / tick_ : 1; }
  bool is_due(const Call& call) const { return call.tick() * tick_ % period_ < tick_; }

 private:
  std::int64_t tick_;  // Microseconds.
  std::int64_t period_;
};

/// `rank` is its place in the running order.
void add_rule(const Setup& setup, Value config, std::size_t rank, const RuleNames& rules, RuleConditions& conditions) {
  Vocabulary names;
  if (const Value table = config["table"]) {
    names.table = named_table(setup, table.text(), table.place());
    if (!names.table) return;
    if (!config["in_turn"].flag() && (names.table.raw()->flags & TUMULT_GLOBAL) == 0)
      names.flags |= TUMULT_COMPILE_MANY_ROWS;
  }
  const CalendarTiming timing = calendar_timing(setup, config);
  const RealTiming real(setup, timing.recurrence ? Value() : config["every"]);
  const double seconds = timing.recurrence
                             ? static_cast<double>(timing.recurrence.period) / conversion_rate(timing.clock.rate())
                             : real.seconds();
  names.resolve = [seconds](std::string_view name) {
    return name == "dt" ? std::optional(bind_number(seconds)) : std::nullopt;
  };
  const bool reads_queue = names.table && (names.table.raw()->flags & TUMULT_QUEUE) != 0;
  const bool slow = timing.recurrence || real.is_slow();
  const Inbox* const inbox = reads_queue && slow ? &setup.keep<Inbox>(setup, names.table, config.key()) : nullptr;
  if (inbox != nullptr) names.table = inbox->table();
  conditions[config.key()] = {config["if"], names};
  Rule& rule =
      setup.keep<Rule>(Rule{Expressions(setup).condition(config["if"], names), Effects(setup, config["do"], names),
                            config["in_turn"].flag(), PerWorker<std::vector<Row>>(setup), names.table, inbox});

  System system{.name = system_of(config.key()),
                .phase = phase_of(config),
                .after = systems_before(setup, config, rules),
                .place = config["after"].place()};
  if (timing.recurrence) {
    setup.system(system, [&rule, timing](Call& call) {
      if (rule.inbox != nullptr) rule.inbox->collect(call);
      timing.run_when_due(call, rule, false);
    });
    constexpr std::size_t same_width = 1'000'000;
    on_skip(setup, join("rules.", std::to_string(same_width + rank)), SkipStage::react,
            [&rule, timing](Call& call, double) { timing.run_when_due(call, rule, true); });
  } else if (inbox != nullptr) {
    setup.system(system, [&rule, real](Call& call) {
      rule.inbox->collect(call);
      if (real.is_due(call)) rule.run_whole(call, 0);
    });
  } else {
    system.table = names.table;
    system.chunk = names.table && !rule.in_turn ? chunk_rows : 0;
    system.period = real.step();
    system.whole_if_serial = true;
    setup.system(system, [&rule, real](Call& call) {
      if (real.is_due(call)) rule.run(call, rule.table ? Batch(call) : Batch());
    });
  }
}

}  // namespace

void add_rules(const Setup& setup) {
  const Value rules = setup.setting(
      {"rules",
       "map of object",
       "What happens by itself",
       "{}",
       {{"table", "text", "Whose rows it runs for; with none it runs once", optional},
        {"if", "expression", "Which rows, or whether", optional},
        {"do", "any", "Its effects"},
        {"every", "duration", "How often it runs, from the start; by default each tick", optional},
        {"at", "text", "A time of day on the calendar, such as 6am, at which it runs each day", optional},
        {"in_turn", "bool", "Finish with each row before testing the next, as when they share a stock", "false"},
        {"phase", "one of begin|sense|decide|act|resolve|measure|end", "When in the tick it runs", "resolve"},
        {"after", "text or list of text", "Rules or systems of its phase that go first", "[]"}}});
  auto& conditions = setup.keep<RuleConditions>();
  add_why_not(setup, conditions);
  for (const Value rule : rules) setup.name("rule", rule.key());
  if (rules.size() > 0) {
    setup.view([](Json& view) {
      view.field("kind", "action").field("name", "Why does a rule not act?").field("command", "tables.why_not");
    });
  }
  setup.on_connect(
      [rules, &conditions](Setup& own) {
        RuleNames names;
        for (const Value rule : rules) names.insert(rule.key());
        std::size_t rank = 0;
        for (const Value rule : in_running_order(rules)) {
          if (rule) add_rule(own.part(), rule, rank++, names, conditions);
        }
      },
      TUMULT_STAGE_COMPILE);
}

}  // namespace tumult::tables
