// The inspector's panel: an agent's options as they score now, term by term.
#include "parts.hpp"

namespace tumult::utility {
namespace {

struct PanelRow {
  const Option* option;
  const tumult_belief* belief;
  BeliefInputs belief_inputs;
  float score;
  const char* note;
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
        const Symbol name = group.options[option].name;
        const char* note = "";
        if (name != ignore && better_ignored(group, table, option, index)) note = "better ignored";
        if (parts.columns.too_soon(table.rows[index], group.options[option], *table.beliefs[index], call.tick()))
          note = "just done";
        if (table.allowed[table.cell(option, index)] == 0) note = "its `if` is false";
        lines.push_back({&group.options[option], table.beliefs[index], table.inputs_of(index),
                         table.scores[table.cell(option, index)], note});
      }
    }
  }
  std::stable_sort(lines.begin(), lines.end(), [](const PanelRow& a, const PanelRow& b) { return a.score > b.score; });
  return lines;
}

void write_table(const Call& call, UtilityParts& parts, const Behaviour& behaviour, Row row, Json& out) {
  Scores& scores = parts.scores[call];
  scores.score(call, parts.content, behaviour, {&row, 1});
  const std::vector<PanelRow> lines = lines_of(call, parts, behaviour, scores);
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
        out.value(line.note);
      });
    }
  });

  // A line about the focus comes before an activity of the same name.
  const ChoiceColumns& columns = parts.columns;
  std::size_t chosen = lines.size();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const tumult_belief& belief = *lines[index].belief;
    const bool in_focus =
        Symbol{belief.kind} == columns.focus_kind.read()[row] && belief.key == columns.focus_key.read()[row];
    if (lines[index].option->name != columns.response.read()[row]) continue;
    if (in_focus || (belief.kind == 0 && chosen == lines.size())) chosen = index;
  }
  if (chosen < lines.size()) out.field("chosen", chosen);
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
