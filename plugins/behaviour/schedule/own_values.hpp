// The starting values that content gives to one person or population, under `set`. Those for agents are given to the
// kernel as templates, so that they follow a patch as an archetype's do.
#pragma once

#include <tumult/unstable/setter.hpp>

#include "schedule_data.hpp"

namespace tumult::schedule {

class OwnValues {
 public:
  explicit OwnValues(const ScheduleData& data) : data_(data) {}
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);

  /// At the start, sets the columns of `people`.
  void set_people(const Call& call) const;
  /// At the start, and after the archetypes' templates, over which these win.
  void add_templates(const Call& call) const;
  /// Sets the columns of someone's first agent.
  void set_agent(const Call& call, PersonSlot person, Row agent) const;
  /// The same for only the columns that a patch has added.
  void set_new_columns(const Call& call, PersonSlot person, Row agent) const;
  /// What sets someone's columns of `people`.
  std::span<const Setter> of_person(PersonSlot person) const { return setters_of(person).of_person; }

 private:
  struct Setters {
    std::vector<Setter> of_person, of_agent;
  };

  void add(const Setup& setup, const PersonSpec& who, Value typed);
  const Setters& setters_of(PersonSlot person) const;

  const ScheduleData& data_;
  std::map<const PersonSpec*, Setters> setters_;
  Setters none_;
};

}  // namespace tumult::schedule
