// What is kept of an agent while its person is out of sight: every column that content may write. It goes to the
// column of the same name in `people` if the game has defined one, and otherwise to a row that only those who have been
// agents have.
#pragma once

#include "agent_columns.hpp"

namespace tumult::schedule {

class StoredAgents {
 public:
  StoredAgents(Setup& setup, const ScheduledAgents& agents, Table people);
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);
  void restore(Call& call);

  void keep(Call& call, Row agent, Row person, Moment now);
  /// Fills a new agent, and gives the time at which its person was last one.
  std::optional<Moment> recall(Row agent, Row person) const;

 private:
  struct Kept {
    const tumult_column* of_agent;
    const tumult_column* copy;
    std::uint32_t edition = 0;  ///< Rows of an older edition were written before the content had this column.
  };

  const ScheduledAgents& agents_;
  PersonRows rows_;
  Table people_, table_, columns_;
  Value typed_forgotten_;
  Write<Moment> seen_;
  Write<std::uint32_t> edition_, column_edition_;
  Write<Symbol> column_name_;
  std::vector<Kept> kept_;
  std::uint32_t latest_edition_ = 0;
};

}  // namespace tumult::schedule
