// Beliefs are dealt out by kind, so that each expression runs once over all the cases that it concerns.
#include "scores.hpp"

#include <algorithm>
#include <tumult/neighbours.hpp>

namespace utility {
namespace {

/// What an activity has in place of a belief.
constexpr tumult_belief no_belief{.strength = 1};

}  // namespace

std::uint32_t Sheet::find(std::uint32_t agent, std::uint64_t key) const {
  std::size_t index = std::lower_bound(agents.begin(), agents.end(), agent) - agents.begin();
  for (; index < size() && agents[index] == agent; ++index) {
    if (beliefs[index]->key == key) return static_cast<std::uint32_t>(index);
  }
  return static_cast<std::uint32_t>(size());
}

Circumstances Sheet::circumstances_of(std::size_t index) const {
  Circumstances all{};
  for (std::size_t input = 0; input < all.size(); ++input) all[input] = circumstances[input][index];
  return all;
}

void Scores::score(const Call& call, const Content& content, const Behaviour& behaviour, std::span<const Row> rows) {
  if (sheets_.size() < behaviour.occasions.size()) sheets_.resize(behaviour.occasions.size());
  find_worths(call, content, behaviour, rows);
  find_cases(call, content, behaviour, rows);
  for (std::size_t occasion = 0; occasion < behaviour.occasions.size(); ++occasion) {
    if (sheets_[occasion].size() != 0) fill(call, behaviour.occasions[occasion], sheets_[occasion]);
  }
}

void Scores::find_worths(const Call& call, const Content& content, const Behaviour& behaviour,
                         std::span<const Row> rows) {
  worths_.resize(content.properties.size());
  for (const std::size_t index : behaviour.properties) {
    const Property& property = content.properties[index];
    std::vector<float>& worths = worths_[index];
    worths.resize(rows.size());
    if (property.worth) {
      property.worth.evaluate(call, Batch(rows), worths.data());
      continue;
    }
    const auto levels = property.level.read().all();
    const float per_point = 1 / property.limit;
    for (std::size_t agent = 0; agent < rows.size(); ++agent) worths[agent] = 0.5F + levels[rows[agent]] * per_point;
  }
}

void Scores::find_cases(const Call& call, const Content& content, const Behaviour& behaviour,
                        std::span<const Row> rows) {
  const std::span sheets = std::span(sheets_).first(behaviour.occasions.size());
  for (Sheet& sheet : sheets) sheet.beliefs.clear();
  if (!behaviour.kinds.empty()) {
    for (const tumult_belief& belief : content.senses.recall(call, rows, behaviour.kinds)) {
      const auto kind = std::find(behaviour.kinds.begin(), behaviour.kinds.end(), Symbol{belief.kind});
      sheets[1 + (kind - behaviour.kinds.begin())].beliefs.push_back(&belief);
    }
  }
  sheets.front().beliefs.assign(rows.size(), &no_belief);

  const auto dt = static_cast<float>(call.dt());
  const Tick now = call.tick();
  for (Sheet& sheet : sheets) {
    const std::size_t count = sheet.beliefs.size();
    sheet.agents.resize(count);
    sheet.rows.resize(count);
    for (std::vector<float>& column : sheet.circumstances) column.resize(count);
    auto& [metres, radius, age, amount, strength, visible] = sheet.circumstances;
    if (&sheet == &sheets.front()) {
      for (std::uint32_t agent = 0; agent < count; ++agent) sheet.agents[agent] = agent;
      std::copy(rows.begin(), rows.end(), sheet.rows.begin());
      std::fill(strength.begin(), strength.end(), 1.0F);
      continue;
    }
    const auto positions = content.agents.position.all();
    for (std::size_t index = 0; index < count; ++index) {
      const tumult_belief& belief = *sheet.beliefs[index];
      sheet.agents[index] = belief.agent;
      sheet.rows[index] = rows[belief.agent];
      metres[index] = distance(positions[rows[belief.agent]], std::to_array(belief.at));
      radius[index] = belief.radius;
      age[index] = static_cast<float>(now - belief.sensed) * dt;
      amount[index] = belief.amount;
      strength[index] = belief.strength;
      visible[index] = static_cast<float>((belief.how & TUMULT_IN_SIGHT) != 0);
    }
  }
}

void Scores::fill(const Call& call, const Occasion& occasion, Sheet& sheet) {
  const std::size_t count = sheet.size();
  std::array<const void*, circumstance_names.size()> inputs{};
  for (std::size_t input = 0; input < inputs.size(); ++input) inputs[input] = sheet.circumstances[input].data();
  const Batch cases = Batch(sheet.rows).with(inputs.data());
  sheet.scores.assign(occasion.options.size() * count, 0);
  sheet.allowed.assign(sheet.scores.size(), 1);
  values_.resize(count);
  const auto evaluate = [&](const Program& program) {
    if (!program.constant()) return program.evaluate(call, cases, values_.data());
    std::fill(values_.begin(), values_.end(), static_cast<float>(program.constant_number()));
  };

  for (std::size_t number = 0; number < occasion.options.size(); ++number) {
    const Option& option = occasion.options[number];
    float* const scores = &sheet.scores[sheet.cell(number, 0)];
    for (const Gain& gain : option.gains) {
      evaluate(gain.points);
      const float* const worths = worths_[gain.property].data();
      for (std::size_t index = 0; index < count; ++index) scores[index] += values_[index] * worths[sheet.agents[index]];
    }
    if (option.scale) {
      evaluate(option.scale);
      for (std::size_t index = 0; index < count; ++index) scores[index] *= values_[index];
    }
    const float* const strength = sheet.circumstances[strength_index].data();
    for (std::size_t index = 0; index < count; ++index) scores[index] *= strength[index];
    unsigned overflowed = 0;
    for (std::size_t index = 0; index < count; ++index) overflowed |= std::isfinite(scores[index]) ? 0 : 1;
    if (overflowed != 0) {
      throw Error(option.config.key_place(), join("the score of ", option.config.key(), " is too large for a number"));
    }
    if (option.condition) {
      option.condition.evaluate(call, cases, reinterpret_cast<bool*>(&sheet.allowed[sheet.cell(number, 0)]));
    }
  }
}

}  // namespace utility
