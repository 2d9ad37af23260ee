// The inspector's panel: an agent's options as they score now, term by term.
#include "model.hpp"

namespace utility {
namespace {

struct Line {
  const Option* option;
  const tumult_belief* belief;
  Circumstances circumstances;
  float score;
  const char* note;
};

double to_hundredths(double number) { return std::round(number * 100) / 100; }

std::vector<Line> lines_of(const Call& call, const Model& model, const Behaviour& behaviour, const Scores& scores) {
  std::vector<Line> lines;
  for (std::size_t number = 0; number < behaviour.occasions.size(); ++number) {
    const Occasion& occasion = behaviour.occasions[number];
    const Sheet& sheet = scores.sheet(number);
    for (std::size_t index = 0; index < sheet.size(); ++index) {
      for (std::size_t option = 0; option < occasion.options.size(); ++option) {
        const Symbol name = occasion.options[option].name;
        const char* note = "";
        if (name != ignore && better_ignored(occasion, sheet, option, index)) note = "better ignored";
        if (model.conduct.too_soon(sheet.rows[index], occasion.options[option], *sheet.beliefs[index], call.tick()))
          note = "just done";
        if (sheet.allowed[sheet.cell(option, index)] == 0) note = "its `if` is false";
        lines.push_back({&occasion.options[option], sheet.beliefs[index], sheet.circumstances_of(index),
                         sheet.scores[sheet.cell(option, index)], note});
      }
    }
  }
  std::stable_sort(lines.begin(), lines.end(), [](const Line& a, const Line& b) { return a.score > b.score; });
  return lines;
}

void write_table(const Call& call, Model& model, const Behaviour& behaviour, Row row, Json& out) {
  Scores& scores = model.scores[call];
  scores.score(call, model.content, behaviour, {&row, 1});
  const std::vector<Line> lines = lines_of(call, model, behaviour, scores);
  out.array("columns", [&] {
    out.value("option").value("about").value("score");
    for (const std::size_t property : behaviour.properties) out.value(model.content.properties[property].name);
    out.value("note");
  });
  out.array("rows", [&] {
    for (const Line& line : lines) {
      std::vector<float> terms(model.content.properties.size());
      each_gain(call, *line.option, row, line.circumstances, [&](const Gain& gain, float points) {
        terms[gain.property] = points * scores.worth(gain.property, 0);
      });
      out.array([&] {
        out.value(call.text(line.option->name)).value(call.text(Symbol{line.belief->kind}));
        out.value(to_hundredths(line.score));
        for (const std::size_t property : behaviour.properties) out.value(to_hundredths(terms[property]));
        out.value(line.note);
      });
    }
  });

  // A line about the focus comes before an activity of the same name.
  const Conduct& conduct = model.conduct;
  std::size_t chosen = lines.size();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const tumult_belief& belief = *lines[index].belief;
    const bool in_focus =
        Symbol{belief.kind} == conduct.focus_kind.read()[row] && belief.key == conduct.focus_key.read()[row];
    if (lines[index].option->name != conduct.response.read()[row]) continue;
    if (in_focus || (belief.kind == 0 && chosen == lines.size())) chosen = index;
  }
  if (chosen < lines.size()) out.field("chosen", chosen);
}

void inspect(Call& call, Model& model, Value params, Json& out) {
  const Row row = model.content.agents.row_given(params["id"]);
  out.object([&] {
    for (const Behaviour& behaviour : model.content.behaviours) {
      if (behaviour.name != model.conduct.behaviour.read()[row]) continue;
      const Symbol response = model.conduct.response.read()[row];
      out.object("facts", [&] {
        out.field("behaviour", call.text(behaviour.name));
        if (response == Symbol::none) return;
        out.field("doing", call.text(response))
            .field("score to beat", to_hundredths(model.conduct.to_beat.read()[row]));
      });
      out.object("table", [&] { write_table(call, model, behaviour, row, out); });
    }
  });
}

}  // namespace

void provide_panel(const Setup& setup, Model& model) {
  setup.query({"utility.inspect",
               "An agent's options as they score now",
               {{"id", "integer or text", "The agent's id or name"}}},
              [&model](Call& call, Value params, Json& out) { inspect(call, model, params, out); });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Options").field("command", "utility.inspect");
    view.field("table", model.content.agents.table.name());
  });
}

}  // namespace utility
