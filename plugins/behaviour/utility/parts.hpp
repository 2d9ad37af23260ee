// What the parts of the plugin share.
#pragma once

#include "choice_columns.hpp"
#include "scores.hpp"

namespace tumult::utility {

struct UtilityParts {
  explicit UtilityParts(const Setup& setup) : content(setup), columns(setup, content.agents.table), scores(setup) {}

  UtilityContent content;
  ChoiceColumns columns;
  PerWorker<Scores> scores;
};

/// Whether `Ignore` scores at least as well as an option for the same belief.
inline bool better_ignored(const OptionGroup& group, const ScoreTable& table, std::size_t option, std::size_t index) {
  for (std::size_t other = 0; other < group.options.size(); ++other) {
    if (group.options[other].name != ignore) continue;
    const std::size_t cell = table.cell(other, index);
    return table.allowed[cell] != 0 && table.scores[cell] >= table.scores[table.cell(option, index)];
  }
  return false;
}

/// The tree node `Utility`.
void provide_node(const Setup& setup, UtilityParts& parts);
/// The inspector's score table.
void provide_panel(const Setup& setup, UtilityParts& parts);
/// In a restore hook: has what agents have lately done follow the load's renames.
void follow_renames(const Call& call, const UtilityParts& parts);
/// The setting `traits`, and the drawing of each agent's own.
void provide_traits(const Setup& setup, Table agents);

}  // namespace tumult::utility
