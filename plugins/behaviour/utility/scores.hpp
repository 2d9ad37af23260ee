// Scores every option of many agents at once, a column at a time:
//
//   score = strength * scale * (the sum over the needs of gain * worth)
#pragma once

#include "content.hpp"

namespace utility {

/// One occasion's cases, each an agent and one of its beliefs, and each option's score for each.
struct Sheet {
  std::vector<std::uint32_t> agents;  ///< Indexes into the rows that were scored, in order.
  std::vector<Row> rows;
  std::vector<const tumult_belief*> beliefs;
  std::array<std::vector<float>, circumstance_names.size()> circumstances;
  std::vector<float> scores;          ///< Option by option.
  std::vector<std::uint8_t> allowed;  ///< The same, for each option's `if`.

  std::size_t size() const { return rows.size(); }
  std::size_t cell(std::size_t option, std::size_t index) const { return option * size() + index; }
  /// The case of an agent and its belief with that key, or `size()`.
  std::uint32_t find(std::uint32_t agent, std::uint64_t key) const;
  Circumstances circumstances_of(std::size_t index) const;
};

class Scores {
 public:
  /// Fills a sheet for each of the behaviour's occasions.
  void score(const Call& call, const Content& content, const Behaviour& behaviour, std::span<const Row> rows);

  const Sheet& sheet(std::size_t occasion) const { return sheets_[occasion]; }
  float worth(std::size_t property, std::size_t agent) const { return worths_[property][agent]; }

 private:
  void find_worths(const Call& call, const Content& content, const Behaviour& behaviour, std::span<const Row> rows);
  void find_cases(const Call& call, const Content& content, const Behaviour& behaviour, std::span<const Row> rows);
  void fill(const Call& call, const Occasion& occasion, Sheet& sheet);

  std::vector<Sheet> sheets_;
  std::vector<std::vector<float>> worths_;
  std::vector<float> values_;
};

/// Calls `visit(const Gain&, float points)` with each of an option's gains for one agent, fully scaled.
template <class Visit>
void each_gain(const Call& call, const Option& option, Row row, const Circumstances& circumstances, Visit&& visit) {
  std::array<const void*, circumstance_names.size()> inputs{};
  for (std::size_t input = 0; input < inputs.size(); ++input) inputs[input] = &circumstances[input];
  const Batch one = Batch::of(row).with(inputs.data());
  const auto value = [&](const Program& program) {
    return program.constant() ? static_cast<float>(program.constant_number()) : program.value<float>(call, one);
  };
  const float scale = circumstances[strength_index] * (option.scale ? value(option.scale) : 1);
  for (const Gain& gain : option.gains) visit(gain, value(gain.points) * scale);
}

}  // namespace utility
