// Scores every option of many agents at once, a column at a time:
//
//   score = strength * scale * (the sum over the needs of gain * worth)
#pragma once

#include "content.hpp"

namespace tumult::utility {

/// One group's cases, each an agent and one of its beliefs, and each option's score for each.
struct ScoreTable {
  std::vector<std::uint32_t> agents;  ///< Indexes into the rows that were scored, in order.
  std::vector<Row> rows;
  std::vector<const tumult_belief*> beliefs;
  std::vector<tumult_belief> copies;  ///< Of beliefs that were recalled apart from the other groups'.
  std::array<std::vector<float>, belief_input_names.size()> belief_inputs;
  std::vector<float> scores;          ///< Option by option.
  std::vector<std::uint8_t> allowed;  ///< The same, for each option's `if`.

  std::size_t size() const { return rows.size(); }
  std::size_t cell(std::size_t option, std::size_t index) const { return option * size() + index; }
  /// The case of an agent and its belief with that key, or `size()`.
  std::uint32_t find(std::uint32_t agent, std::uint64_t key) const;
  BeliefInputs inputs_of(std::size_t index) const;
};

class Scores {
 public:
  /// Fills a table for each of the behaviour's groups. If `responding` gives the kind to which each agent is now
  /// responding, other cases that no option is open to may be left out.
  void score(const Call& call, const UtilityContent& content, const Behaviour& behaviour, std::span<const Row> rows,
             std::span<const Symbol> responding = {});

  const ScoreTable& table(std::size_t group) const { return tables_[group]; }
  float worth(std::size_t need, std::size_t agent) const { return worths_[need][agent]; }

 private:
  void find_worths(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                   std::span<const Row> rows);
  void recall(const Call& call, const UtilityContent& content, const Behaviour& behaviour, std::span<const Row> rows,
              std::span<const Symbol> responding);
  void recall_past_gates(const Call& call, const Senses& senses, const OptionGroup& group, std::span<const Row> rows,
                         std::span<const Symbol> responding, ScoreTable& table);
  void describe_cases(const Call& call, const UtilityContent& content, const Behaviour& behaviour,
                      std::span<const Row> rows);
  void fill(const Call& call, Table agents, const OptionGroup& group, ScoreTable& table);

  std::vector<ScoreTable> tables_;
  std::vector<std::vector<float>> worths_;
  std::vector<float> values_;
  std::vector<Symbol> ungated_;
  std::vector<std::uint8_t> holds_;
  std::vector<std::uint8_t> passes_;
  std::vector<std::uint32_t> passing_agents_;
  std::vector<Row> passing_rows_;
};

/// As the inputs of a batch of one.
inline auto cells_of(const BeliefInputs& values) {
  std::array<const void*, belief_input_names.size()> cells{};
  for (std::size_t input = 0; input < cells.size(); ++input) cells[input] = &values[input];
  return cells;
}

/// Calls `visit(const Gain&, float points)` with each of an option's gains for one agent, fully scaled.
template <class Visit>
void each_gain(const Call& call, const Option& option, Row row, const BeliefInputs& belief_inputs, Visit&& visit) {
  const auto inputs = cells_of(belief_inputs);
  const Batch one = Batch::of(row).with(inputs.data());
  const auto value = [&](const Program& program) {
    return program.constant() ? static_cast<float>(program.constant_number()) : program.value<float>(call, one);
  };
  const float scale = belief_inputs[strength_index] * (option.scale ? value(option.scale) : 1);
  for (const Gain& gain : option.gains) visit(gain, value(gain.points) * scale);
}

}  // namespace tumult::utility
