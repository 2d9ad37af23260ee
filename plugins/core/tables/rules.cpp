// Turns each rule into a system.
#include <algorithm>
#include <set>
#include <tumult/services/removals.hpp>
#include <tumult/unstable/effects.hpp>

#include "archetypes.hpp"
#include "definitions.hpp"
#include "game.hpp"

namespace tables {
namespace {

using tumult::Batch;
using tumult::Call;
using tumult::Row;
using tumult::Setup;
using tumult::Value;
using RuleNames = std::set<std::string_view>;

constexpr std::array<std::string_view, 7> phase_names{"begin", "sense", "decide", "act", "resolve", "measure", "end"};

std::string system_of(std::string_view rule) {
  std::string name = tumult::join("rules.", rule);
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

/// A plugin's systems have a dot in their names, and may be absent; anything else must be a rule.
std::string systems_before(const Setup& setup, Value rule, const RuleNames& rules) {
  std::string systems;
  const Value after = rule["after"];
  for (std::size_t index = 0; index < (after.is_list() ? after.size() : 1); ++index) {
    const Value name = after.is_list() ? after.at(index) : after;
    const bool is_rule = rules.contains(name.text());
    systems.append(is_rule ? system_of(name.text()) : name.text()).append(" ");
    if (is_rule || name.text().find('.') != std::string_view::npos) continue;
    setup.unknown(name.place(), "rule", name.text(), rules);
  }
  return systems;
}

struct Rule {
  tumult::Program condition;
  tumult::Effects effects;
  bool in_turn;
  tumult::PerWorker<std::vector<Row>> chosen;
  tumult::Table table;
  tumult::Removals removals;
  std::vector<tumult::Id> queue{};

  bool needs_one_thread() const {
    if (in_turn || effects.serial()) return true;
    if (!condition || !effects) return false;
    const auto read = condition.far_reads();
    return std::find_first_of(read.begin(), read.end(), effects.writes().begin(), effects.writes().end()) != read.end();
  }

  /// Rows move as others are removed, so the turns go by id.
  void take_turns(const Call& call) {
    queue.assign(table.ids().begin(), table.ids().end());
    for (const tumult::Id id : queue) {
      const Row row = table.row(id);
      if (row == tumult::no_row || (condition && !condition.holds(call, Batch::of(row)))) continue;
      effects.run(call, Batch::of(row));
      removals.now(call);
    }
  }

  void run(const Call& call, const Batch& rows) {
    if (in_turn && table) return take_turns(call);
    if (!condition) return effects.run(call, rows);
    std::vector<Row>& list = chosen[call];
    if (list.size() < rows.size()) list.resize(rows.size());
    const Row count = condition.split(call, rows, list.data());
    if (count > 0) effects.run(call, count == rows.size() ? rows : Batch(std::span(list).first(count)));
  }
};

void add_rule(const Setup& setup, Value config, const RuleNames& rules) {
  tumult::Vocabulary names;
  if (const Value table = config["table"]) {
    names.table = named_table(setup, table.text(), table.place());
    if (!names.table) return;
  }
  const tumult::Tick period = std::max<tumult::Tick>(setup.to_ticks(config["every"].number()), 1);
  names.resolve = [seconds = setup.to_seconds(period)](std::string_view name) {
    return name == "dt" ? std::optional(tumult::bind_number(seconds)) : std::nullopt;
  };
  Rule& rule = setup.keep<Rule>(Rule{tumult::Expressions(setup).condition(config["if"], names),
                                     tumult::Effects(setup, config["do"], names), config["in_turn"].flag(),
                                     tumult::PerWorker<std::vector<Row>>(setup), names.table, tumult::Removals(setup)});
  const auto phase = std::find(phase_names.begin(), phase_names.end(), config["phase"].text()) - phase_names.begin();
  const bool has_rows = static_cast<bool>(names.table);
  setup.system({.name = system_of(config.key()),
                .phase = static_cast<tumult::Phase>(phase),
                .after = systems_before(setup, config, rules),
                .table = names.table,
                .chunk = has_rows && !rule.needs_one_thread() ? tumult::chunk_rows : 0,
                .period = period},
               [&rule, has_rows](Call& call) { rule.run(call, has_rows ? Batch(call) : Batch()); });
}

}  // namespace

void add_rules(const Setup& setup) {
  const Value rules = setup.setting(
      {"rules",
       "map of object",
       "What happens by itself",
       "{}",
       {{"table", "text", "Whose rows it runs for; with none it runs once", tumult::optional},
        {"if", "expression", "Which rows, or whether", tumult::optional},
        {"do", "any", "Its effects"},
        {"every", "duration", "How often it runs, from the start; by default each tick", tumult::optional},
        {"in_turn", "bool", "Finish with each row before testing the next, as when they share a stock", "false"},
        {"phase", "one of begin|sense|decide|act|resolve|measure|end", "When in the tick it runs", "resolve"},
        {"after", "text or list of text", "Rules or systems of its phase that go first", "[]"}}});
  setup.on_connect(
      [rules](Setup& own) {
        RuleNames names;
        for (const Value rule : rules) names.insert(rule.key());
        for (const Value rule : rules) {
          if (rule) add_rule(own.part(), rule, names);
        }
      },
      TUMULT_STAGE_COMPILE);
}

}  // namespace tables
