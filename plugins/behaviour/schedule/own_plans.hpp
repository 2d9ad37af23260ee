// Plans that were given by a command. They are not in the content, so their entries are rows.
#pragma once

#include "plans.hpp"

namespace tumult::schedule {

class OwnPlans {
 public:
  OwnPlans(Setup& setup, const DayPlans& plans);

  /// A person's own plan, which has no entries if they have none.
  DayPlan read(const Call& call, Id person) const;
  void write(Call& call, Id person, const DayPlan& plan) const;
  /// Takes over the days of a save of format 1, which kept them as the six lanes of one column.
  void migrate() const;

 private:
  const DayPlans& plans_;
  PersonRows rows_;
  Write<std::uint32_t> rank_;
  Write<std::array<std::int32_t, 2>> window_;
  Write<bool> punctual_;
  Write<Symbol> at_, spot_, activity_, festival_, condition_;
  std::vector<std::pair<Write<std::uint64_t>, std::uint64_t Days::*>> days_;
  Read<std::uint64_t> former_days_;
};

}  // namespace tumult::schedule
