// What the parts of the plugin share.
#pragma once

#include "conduct.hpp"
#include "scores.hpp"

namespace utility {

struct Model {
  explicit Model(const Setup& setup) : content(setup), conduct(setup, content.agents.table), scores(setup) {}

  Content content;
  Conduct conduct;
  PerWorker<Scores> scores;
};

/// Whether `Ignore` scores at least as well as an option for the same belief.
inline bool better_ignored(const Occasion& occasion, const Sheet& sheet, std::size_t option, std::size_t index) {
  for (std::size_t other = 0; other < occasion.options.size(); ++other) {
    if (occasion.options[other].name != ignore) continue;
    const std::size_t cell = sheet.cell(other, index);
    return sheet.allowed[cell] != 0 && sheet.scores[cell] >= sheet.scores[sheet.cell(option, index)];
  }
  return false;
}

/// The tree node `Utility`.
void provide_chooser(const Setup& setup, Model& model);
/// The inspector's score table.
void provide_panel(const Setup& setup, Model& model);
/// The setting `traits`, and the drawing of each agent's own.
void provide_traits(const Setup& setup, Table agents);

}  // namespace utility
