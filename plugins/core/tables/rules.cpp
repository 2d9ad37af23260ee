// Turns each rule into a system.
#include <algorithm>
#include <set>
#include <tumult/unstable/effects.hpp>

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

struct Rule {
  Program condition;
  Effects effects;
  bool in_turn;
  PerWorker<std::vector<Row>> chosen;
  Table table;
  std::vector<Id> queue{};

  /// Rows move as others are removed, so the turns go by id.
  void take_turns(const Call& call) {
    queue.assign(table.ids().begin(), table.ids().end());
    for (const Id id : queue) {
      const Row row = table.row(id);
      if (row == no_row || (condition && !condition.holds(call, Batch::of(row)))) continue;
      effects.run(call, Batch::of(row));
      call.remove_now();
    }
  }

  void run(const Call& call, const Batch& rows) {
    if (rows.size() == 0) return;
    if (in_turn && table) return take_turns(call);
    if (!condition) return effects.run(call, rows);
    std::vector<Row>& list = chosen[call];
    if (list.size() < rows.size()) list.resize(rows.size());
    const Row count = condition.split(call, rows, list.data());
    if (count > 0) effects.run(call, count == rows.size() ? rows : Batch(std::span(list).first(count)));
  }
};

void add_rule(const Setup& setup, Value config, const RuleNames& rules, RuleConditions& conditions) {
  Vocabulary names;
  if (const Value table = config["table"]) {
    names.table = named_table(setup, table.text(), table.place());
    if (!names.table) return;
  }
  const Tick period = std::max<Tick>(setup.to_ticks(config["every"].number()), 1);
  names.resolve = [seconds = setup.to_seconds(period)](std::string_view name) {
    return name == "dt" ? std::optional(bind_number(seconds)) : std::nullopt;
  };
  const bool reads_queue = names.table && (names.table.raw()->flags & TUMULT_QUEUE) != 0;
  const Inbox* const inbox = reads_queue && period > 1 ? &setup.keep<Inbox>(setup, names.table, config.key()) : nullptr;
  if (inbox != nullptr) names.table = inbox->table();
  conditions[config.key()] = {config["if"], names};
  Rule& rule =
      setup.keep<Rule>(Rule{Expressions(setup).condition(config["if"], names), Effects(setup, config["do"], names),
                            config["in_turn"].flag(), PerWorker<std::vector<Row>>(setup), names.table});

  const auto phase = std::find(phase_names.begin(), phase_names.end(), config["phase"].text()) - phase_names.begin();
  System system{.name = system_of(config.key()),
                .phase = static_cast<Phase>(phase),
                .after = systems_before(setup, config, rules),
                .place = config["after"].place()};
  if (inbox != nullptr) {
    return setup.system(system, [&rule, inbox, period](Call& call) {
      inbox->collect(call);
      if (call.tick() % period != 0) return;
      rule.run(call, Batch(inbox->table()));
      inbox->clear(call);
    });
  }
  system.table = names.table;
  system.chunk = names.table && !rule.in_turn ? chunk_rows : 0;
  system.period = period;
  system.whole_if_serial = true;
  setup.system(system, [&rule](Call& call) { rule.run(call, rule.table ? Batch(call) : Batch()); });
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
        for (const Value rule : rules) {
          if (rule) add_rule(own.part(), rule, names, conditions);
        }
      },
      TUMULT_STAGE_COMPILE);
}

}  // namespace tumult::tables
