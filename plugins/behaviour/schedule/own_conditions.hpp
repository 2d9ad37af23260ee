// Tests the conditions that read a person's own row. They have no history: when one changes, the person's whereabouts
// are noted, and they carry on from there.
#pragma once

#include "schedule_data.hpp"

namespace tumult::schedule {

class OwnConditions {
 public:
  explicit OwnConditions(ScheduleData& data) : data_(data) {}

  /// Tests a chunk of those who have such conditions; each `turn` takes the next. It lists those who have changed.
  void test_in_turn(Call& call, std::int64_t turn, std::vector<PersonSlot>& changed) {
    const std::span<const PersonSlot> all = data_.people.with_own_conditions();
    const std::size_t chunks = all.size() / chunk_rows + 1;
    const std::size_t chunk = static_cast<std::uint64_t>(turn) % chunks;
    const std::size_t first = all.size() * chunk / chunks;
    test(call, all.subspan(first, all.size() * (chunk + 1) / chunks - first), true, changed);
  }

  /// Without `carry_on`, it is as if they had always been so.
  void test(Call& call, std::span<const PersonSlot> people, bool carry_on, std::vector<PersonSlot>& changed) {
    while (!people.empty()) {
      const DayPlan& plan = data_.people.plan(people.front());
      rows_.clear();
      for (const PersonSlot person : people) {
        if (&data_.people.plan(person) != &plan) break;
        rows_.push_back(data_.people.row(person));
      }
      evaluate(call, plan);
      for (std::size_t index = 0; index < rows_.size(); ++index) {
        if (data_.people.own_conditions(people[index]) == bits_[index]) continue;
        data_.people.set_own_conditions(call, people[index], bits_[index],
                                        carry_on ? std::optional(*data_.now) : std::nullopt);
        changed.push_back(people[index]);
      }
      people = people.subspan(rows_.size());
    }
  }

 private:
  void evaluate(const Call& call, const DayPlan& plan) {
    bits_.assign(rows_.size(), 0);
    results_.resize(rows_.size());
    for (std::size_t bit = 0; bit < plan.own_conditions.size() && bit < DayPlan::most_own_conditions; ++bit) {
      data_.conditions.program(plan.own_conditions[bit]).evaluate(call, Batch(rows_), results_.data());
      for (std::size_t index = 0; index < rows_.size(); ++index) bits_[index] |= results_[index] != 0 ? 1U << bit : 0;
    }
  }

  ScheduleData& data_;
  std::vector<Row> rows_;
  std::vector<float> results_;
  std::vector<std::uint16_t> bits_;
};

}  // namespace tumult::schedule
