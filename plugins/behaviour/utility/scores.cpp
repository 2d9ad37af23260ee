// Beliefs are dealt out by kind, so that each expression runs once over all the cases that it concerns.
#include "scores.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tumult/vectors.hpp>

namespace tumult::utility {
namespace {

/// What an activity has in place of a belief.
constexpr tumult_belief no_belief{.strength = 1};

}  // namespace

std::uint32_t ScoreTable::find(std::uint32_t agent, std::uint64_t key) const {
  std::size_t index = std::lower_bound(agents.begin(), agents.end(), agent) - agents.begin();
  for (; index < size() && agents[index] == agent; ++index) {
    if (beliefs[index]->key == key) return static_cast<std::uint32_t>(index);
  }
  return static_cast<std::uint32_t>(size());
}

BeliefInputs ScoreTable::inputs_of(std::size_t index) const {
  BeliefInputs all{};
  for (std::size_t input = 0; input < all.size(); ++input) all[input] = belief_inputs[input][index];
  return all;
}

void Scores::score(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                   std::span<const Row> rows, std::span<const Symbol> responding) {
  if (tables_.size() < behaviour.groups.size()) tables_.resize(behaviour.groups.size());
  find_worths(call, content, behaviour, rows);
  recall(call, content, behaviour, rows, responding);
  describe_cases(call, content, behaviour, rows);
  for (std::size_t group = 0; group < behaviour.groups.size(); ++group) {
    if (tables_[group].size() != 0) fill(call, content.agents.table, behaviour.groups[group], tables_[group]);
  }
}

void Scores::find_worths(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                         std::span<const Row> rows) {
  worths_.resize(content.needs.size());
  for (const std::size_t index : behaviour.needs) {
    const ValuedNeed& need = content.needs[index];
    std::vector<float>& worths = worths_[index];
    worths.resize(rows.size());
    if (need.worth) {
      need.worth.evaluate(call, Batch(rows), worths.data());
      continue;
    }
    const auto levels = need.level.read().all();
    const float per_point = 1 / need.limit;
    for (std::size_t agent = 0; agent < rows.size(); ++agent) worths[agent] = 0.5F + levels[rows[agent]] * per_point;
  }
}

void Scores::recall(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                    std::span<const Row> rows, std::span<const Symbol> responding) {
  tables_.front().beliefs.assign(rows.size(), &no_belief);
  ungated_.clear();
  for (std::size_t group = 1; group < behaviour.groups.size(); ++group) {
    tables_[group].beliefs.clear();
    if (responding.empty() || behaviour.groups[group].gates.empty()) {
      ungated_.push_back(behaviour.groups[group].kind);
    } else {
      recall_past_gates(call, content.senses, behaviour.groups[group], rows, responding, tables_[group]);
    }
  }
  if (ungated_.empty()) return;
  // Beliefs of one kind mostly come together.
  std::size_t kind = 0;
  for (const tumult_belief& belief : content.senses.recall(call, rows, ungated_)) {
    while (behaviour.kinds[kind] != Symbol{belief.kind}) kind = kind + 1 < behaviour.kinds.size() ? kind + 1 : 0;
    tables_[1 + kind].beliefs.push_back(&belief);
  }
}

// A gate that faults lets the agent past, for the whole condition to decide.
void Scores::recall_past_gates(const Call& call, const Senses& senses, const OptionGroup& group,
                               std::span<const Row> rows, std::span<const Symbol> responding, ScoreTable& table) {
  holds_.resize(rows.size());
  passes_.assign(rows.size(), 0);
  for (const Program& gate : group.gates) {
    gate.evaluate(call, Batch(rows), reinterpret_cast<bool*>(holds_.data()));
    for (const tumult_fault& fault : gate.faults(call)) holds_[fault.index] = 1;
    std::transform(holds_.begin(), holds_.end(), passes_.begin(), passes_.begin(), std::bit_or());
  }
  passing_agents_.resize(rows.size());
  passing_rows_.resize(rows.size());
  std::size_t count = 0;
  for (std::uint32_t agent = 0; agent < rows.size(); ++agent) {
    passing_agents_[count] = agent;
    passing_rows_[count] = rows[agent];
    count += passes_[agent] | static_cast<unsigned>(responding[agent] == group.kind);
  }
  const auto recalled = senses.recall(call, std::span(passing_rows_).first(count), {&group.kind, 1});
  table.copies.assign(recalled.begin(), recalled.end());
  for (tumult_belief& belief : table.copies) {
    belief.agent = passing_agents_[belief.agent];
    table.beliefs.push_back(&belief);
  }
}

void Scores::describe_cases(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                            std::span<const Row> rows) {
  const std::span tables = std::span(tables_).first(behaviour.groups.size());
  const auto dt = static_cast<float>(call.dt());
  const Tick now = call.tick();
  for (ScoreTable& table : tables) {
    const std::size_t count = table.beliefs.size();
    table.agents.resize(count);
    table.rows.resize(count);
    for (std::vector<float>& column : table.belief_inputs) column.resize(count);
    auto& [metres, radius, age, amount, strength, visible] = table.belief_inputs;
    if (&table == &tables.front()) {
      for (std::uint32_t agent = 0; agent < count; ++agent) table.agents[agent] = agent;
      std::copy(rows.begin(), rows.end(), table.rows.begin());
      std::fill(strength.begin(), strength.end(), 1.0F);
      continue;
    }
    const auto positions = content.agents.position.all();
    for (std::size_t index = 0; index < count; ++index) {
      const tumult_belief& belief = *table.beliefs[index];
      table.agents[index] = belief.agent;
      table.rows[index] = rows[belief.agent];
      metres[index] = distance_squared(positions[rows[belief.agent]], std::to_array(belief.at));
      radius[index] = belief.radius;
      age[index] = static_cast<float>(now - belief.sensed) * dt;
      amount[index] = belief.amount;
      strength[index] = belief.strength;
      visible[index] = static_cast<float>((belief.how & TUMULT_IN_SIGHT) != 0);
    }
    for (float& squared : metres) squared = std::sqrt(squared);
  }
}

void Scores::fill(const Call& call, Table agents, const OptionGroup& group, ScoreTable& table) {
  const std::size_t count = table.size();
  std::array<const void*, belief_input_names.size()> inputs{};
  for (std::size_t input = 0; input < inputs.size(); ++input) inputs[input] = table.belief_inputs[input].data();
  const Batch cases = Batch(table.rows).with(inputs.data());
  table.scores.assign(group.options.size() * count, 0);
  table.allowed.assign(table.scores.size(), 1);
  values_.resize(count);
  // An option is not open to a case for which one of its expressions faults.
  const auto evaluate = [&](const Program& program, std::uint8_t* allowed) {
    if (!program.constant()) {
      program.evaluate(call, cases, values_.data());
      for (const tumult_fault& fault : program.faults(call)) allowed[fault.index] = 0;
      return;
    }
    std::fill(values_.begin(), values_.end(), static_cast<float>(program.constant_number()));
  };

  for (std::size_t number = 0; number < group.options.size(); ++number) {
    const Option& option = group.options[number];
    float* const scores = &table.scores[table.cell(number, 0)];
    std::uint8_t* const allowed = &table.allowed[table.cell(number, 0)];
    if (option.condition) option.condition.evaluate(call, cases, reinterpret_cast<bool*>(allowed));
    for (const Gain& gain : option.gains) {
      evaluate(gain.points, allowed);
      const float* const worths = worths_[gain.need].data();
      for (std::size_t index = 0; index < count; ++index) scores[index] += values_[index] * worths[table.agents[index]];
    }
    if (option.scale) {
      evaluate(option.scale, allowed);
      for (std::size_t index = 0; index < count; ++index) scores[index] *= values_[index];
    }
    const float* const strength = table.belief_inputs[strength_index].data();
    for (std::size_t index = 0; index < count; ++index) scores[index] *= strength[index];
    unsigned overflowed = 0;
    for (std::size_t index = 0; index < count; ++index) overflowed |= std::isfinite(scores[index]) ? 0 : 1;
    for (std::size_t index = 0; overflowed != 0 && index < count; ++index) {
      if (std::isfinite(scores[index])) continue;
      scores[index] = 0;
      call.fault(option.config.key_place(), agents, agents.id(table.rows[index]),
                 join("the score of ", backquoted(option.config.key()), " is too large for a number"));
    }
  }
}

}  // namespace tumult::utility
