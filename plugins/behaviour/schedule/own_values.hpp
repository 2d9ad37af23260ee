// The starting values that content gives to one person or population, under `set`.
#pragma once

#include "schedule_data.hpp"

namespace tumult::schedule {

class OwnValues {
 public:
  explicit OwnValues(const ScheduleData& data) : data_(data) {}
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);

  /// At the start, sets the columns of `people`.
  void set_people(const Call& call) const;
  /// Sets the columns of someone's first agent.
  void set_agent(const Call& call, PersonSlot person, Row agent) const;

 private:
  struct OwnValue {
    const tumult_column* column;
    Program program;
  };

  const ScheduleData& data_;
  std::map<const PersonSpec*, std::vector<OwnValue>> assignments_;
};

}  // namespace tumult::schedule
