// The inspector's panel: an agent's options as they score now, term by term.
#include "parts.hpp"

namespace tumult::utility {
namespace {

struct PanelRow {
  const Option* option;
  const tumult_belief* belief;
  BeliefInputs belief_inputs;
  float score;
  const char* refusal;  ///< Why it may not start, or empty.
  std::string reason;   ///< The same as a sentence, or else why it won or lost.
};

double to_hundredths(double number) { return std::round(number * 100) / 100; }

std::vector<PanelRow> lines_of(const Call& call, const UtilityParts& parts, const Behaviour& behaviour,
                               const Scores& scores) {
  std::vector<PanelRow> lines;
  for (std::size_t number = 0; number < behaviour.groups.size(); ++number) {
    const OptionGroup& group = behaviour.groups[number];
    const ScoreTable& table = scores.table(number);
    for (std::size_t index = 0; index < table.size(); ++index) {
      for (std::size_t option = 0; option < group.options.size(); ++option) {
        const Option& offered = group.options[option];
        const Row row = table.rows[index];
        PanelRow line{
            &offered, table.beliefs[index], table.inputs_of(index), table.scores[table.cell(option, index)], "", ""};
        if (table.allowed[table.cell(option, index)] == 0) {
          const auto inputs = cells_of(line.belief_inputs);
          line.refusal = "its `if` is false";
          line.reason = join("It needs ", offered.condition.explain(call, Batch::of(row).with(inputs.data())), ".");
        } else if (parts.columns.too_soon(row, offered, *line.belief, call.tick())) {
          line.refusal = "just done";
          line.reason = offered.again == only_on_news ? "It has been done, and there is no news since."
                                                      : "It was done or tried too recently.";
        } else if (offered.name != ignore && better_ignored(group, table, option, index)) {
          line.refusal = "better ignored";
          line.reason = "Ignore scores at least as well.";
        }
        lines.push_back(std::move(line));
      }
    }
  }
  std::stable_sort(lines.begin(), lines.end(), [](const PanelRow& a, const PanelRow& b) { return a.score > b.score; });
  return lines;
}

/// Moves what is under way to the front, and says why it won. False if nothing is.
bool put_winner_first(const ChoiceColumns& columns, Row row, std::vector<PanelRow>& lines) {
  // A line about the focus comes before an activity of the same name.
  auto winner = lines.end();
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const tumult_belief& belief = *line->belief;
    const bool in_focus =
        Symbol{belief.kind} == columns.focus_kind.read()[row] && belief.key == columns.focus_key.read()[row];
    if (line->option->name != columns.response.read()[row]) continue;
    if (in_focus || (belief.kind == 0 && winner == lines.end())) winner = line;
  }
  if (winner == lines.end()) return false;
  const bool outscored = std::any_of(lines.begin(), winner, [&](const PanelRow& line) {
    return *line.refusal == '\0' && line.option->name != ignore && line.score > winner->score;
  });
  // What is under way need not be free to start.
  winner->refusal = "";
  winner->reason = !outscored
                       ? "It scores best of the options that are open."
                       : join("It is under way, so another must score over ",
                              Json().value(to_hundredths(columns.to_beat.read()[row])).text(), " to take its place.");
  std::rotate(lines.begin(), winner, winner + 1);
  return true;
}

void write_table(const Call& call, UtilityParts& parts, const Behaviour& behaviour, Row row, Json& out) {
  Scores& scores = parts.scores[call];
  scores.score(call, parts.content, behaviour, {&row, 1});
  std::vector<PanelRow> lines = lines_of(call, parts, behaviour, scores);
  if (put_winner_first(parts.columns, row, lines)) out.field("chosen", 0);
  out.array("columns", [&] {
    out.value("option").value("about").value("score");
    for (const std::size_t need : behaviour.needs) out.value(parts.content.needs[need].name);
    out.value("note");
  });
  out.array("rows", [&] {
    for (const PanelRow& line : lines) {
      std::vector<float> terms(parts.content.needs.size());
      each_gain(call, *line.option, row, line.belief_inputs,
                [&](const Gain& gain, float points) { terms[gain.need] = points * scores.worth(gain.need, 0); });
      out.array([&] {
        out.value(call.text(line.option->name)).value(call.text(Symbol{line.belief->kind}));
        out.value(to_hundredths(line.score));
        for (const std::size_t need : behaviour.needs) out.value(to_hundredths(terms[need]));
        out.value(line.refusal);
      });
    }
  });
  out.array("dimmed", [&] {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (*lines[index].refusal != '\0') out.value(index);
    }
  });
  out.array("notes", [&] {
    for (const PanelRow& line : lines) line.reason.empty() ? out.raw("null") : out.value(line.reason);
  });
}

void inspect(Call& call, UtilityParts& parts, Value params, Json& out) {
  const Row row = parts.content.agents.table.row(params["id"].id());
  out.object([&] {
    for (const Behaviour& behaviour : parts.content.behaviours) {
      if (behaviour.name != parts.columns.behaviour.read()[row]) continue;
      const Symbol response = parts.columns.response.read()[row];
      out.object("facts", [&] {
        out.field("behaviour", call.text(behaviour.name));
        if (response == Symbol::none) return;
        out.field("doing", call.text(response))
            .field("score to beat", to_hundredths(parts.columns.to_beat.read()[row]));
      });
      out.object("table", [&] { write_table(call, parts, behaviour, row, out); });
    }
  });
}

}  // namespace

void provide_panel(const Setup& setup, UtilityParts& parts) {
  setup.query(
      {"utility.inspect", "An agent's options as they score now", {{"id", parts.content.agents.row_type, "The agent"}}},
      [&parts](Call& call, Value params, Json& out) { inspect(call, parts, params, out); });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Options").field("command", "utility.inspect");
    view.field("table", parts.content.agents.table.name());
  });
}

}  // namespace tumult::utility
