// What is kept of an agent while its person is out of sight: every column that content may write, so none that is
// guarded or private. Only those who have been agents have a row of them, which follows patches as an agent's does.
//
// If the game gives `people` a column of the same name, the value is kept there, where it can be changed meanwhile.
#pragma once

#include "agent_columns.hpp"

namespace tumult::schedule {

class StoredAgents {
 public:
  StoredAgents(Setup& setup, const ScheduledAgents& agents, Table people);
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);
  /// After a patch, fills the columns that it adds from a fresh agent, which `spawn` makes for a person.
  void fill_new_columns(Call& call, const std::function<Row(Id person)>& spawn) const;

  void keep(Call& call, Row agent, Row person, Moment now);
  /// Fills a new agent, and gives the time at which its person was last one.
  std::optional<Moment> recall(Row agent, Row person);

 private:
  struct Kept {
    const tumult_column* of_agent;
    const tumult_column* copy;
    const tumult_column* of_person;  ///< Or null.
  };

  const ScheduledAgents& agents_;
  PersonRows rows_;
  Table people_;
  Value typed_forgotten_;
  Write<Moment> seen_;
  Write<Symbol> archetype_;
  Read<std::uint32_t> former_edition_;
  std::vector<Kept> kept_;
};

}  // namespace tumult::schedule
