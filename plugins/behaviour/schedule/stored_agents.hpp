// What is kept of an agent while its person is out of sight: every column that content may write, and those that
// their plugins mark as kept. Only those who have been agents have a row of them, which follows patches as an agent's
// does.
//
// If the game gives `people` a column of the same name, the two are one value, which may be changed in either.
#pragma once

#include <tumult/unstable/setter.hpp>

#include "agent_columns.hpp"
#include "inventories.hpp"

namespace tumult::schedule {

class StoredAgents {
 public:
  StoredAgents(Setup& setup, const ScheduledAgents& agents, Table people);
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);
  /// After a patch, fills the columns that it adds from a fresh agent, which `spawn` makes for a person.
  void follow_patch(Call& call, const std::function<Row(Id person)>& spawn) const;

  void keep(Call& call, Row agent, Row person, Moment now);
  /// Fills a new agent, and gives the time at which its person was last one. `given` is the person's own `set`.
  std::optional<Moment> recall(const Call& call, Row agent, Row person, std::span<const Setter> given);
  /// Gives the agent and its person each other's changes to the columns that both have.
  void share(Call& call, Row agent, Row person) {
    if (any_shared_) merge_shared(call, agent, person);
  }
  /// For someone whose row is being removed.
  void forget(const Call& call, Id person) { inventories_.discard(call, person); }

 private:
  struct KeptColumn {
    const tumult_column* of_agent;
    const tumult_column* copy;       ///< If the person has the column too, the value on which the two last agreed.
    const tumult_column* of_person;  ///< Or null.
  };

  void merge_shared(Call& call, Row agent, Row person);
  void copy_kinds(Row agent, Row row) const;
  Row copy_all(Call& call, Row agent, Row person);

  const ScheduledAgents& agents_;
  PersonRows rows_;
  Table people_;
  Value typed_forgotten_;
  Write<Moment> seen_;
  Write<Symbol> archetype_, declared_;
  Read<std::uint32_t> former_edition_;
  std::vector<KeptColumn> kept_;
  bool any_shared_ = false;
  Inventories inventories_;
};

}  // namespace tumult::schedule
