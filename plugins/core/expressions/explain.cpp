// See explain.hpp.
#include "explain.hpp"

#include <algorithm>
#include <vector>

namespace tumult::expressions {
namespace {

void write_lane(const Frame& frame, const Term& term, const Operand& lane, Json& out) {
  if (lane.cell == CellType::flag) out.value(frame.at<Flag>(lane, 0) != 0);
  if (lane.cell == CellType::f32) out.value(frame.at<float>(lane, 0));
  if (lane.cell == CellType::f64) out.value(frame.at<double>(lane, 0));
  if (term.kind == ValueKind::text) out.value(Call(frame.context.call).text(Symbol{frame.at<Word>(lane, 0)}));
  if (term.kind == ValueKind::id) out.value(frame.at<Word>(lane, 0));
}

void write_term(const Frame& frame, const Term& term, Json& out) {
  if (term.width == 1) return write_lane(frame, term, term.only(), out);
  out.array([&] {
    for (const Operand& lane : std::span(term.lanes).first(term.width)) write_lane(frame, term, lane, out);
  });
}

std::string in_words(const Frame& frame, const Term& term) {
  Json json;
  write_term(frame, term, json);
  if (term.kind != ValueKind::id || term.width > 1) return json.text();
  const Word id = frame.at<Word>(term.only(), 0);
  const Row row = term.target != nullptr ? tumult_row_of(term.target, id) : no_row;
  if (id == 0 || (term.target != nullptr && row == no_row)) return "none";
  // Only a command may read a column that the program did not ask for.
  const tumult_column* const names =
      row != no_row && frame.context.call->params != nullptr ? Table(term.target).find("name") : nullptr;
  const Symbol name =
      names != nullptr && names->type == TUMULT_SYMBOL ? Read<Symbol>(names).lanes(row)[0] : Symbol::none;
  return name != Symbol::none ? std::string(Call(frame.context.call).text(name)) : join("#", json.text());
}

}  // namespace

std::string explain(const EvaluationContext& context, const Compiled& program, tumult_batch batch) {
  std::string text = program.code.source->excerpt;
  // A replay may ask for a reason that the recorded run did not, and the game is not there to answer.
  if (!program.written.empty() || program.asks_game) return text;
  batch.count = std::min(batch.count, Row{1});
  std::vector<std::string> values;
  run_blocks(context, program.code, batch, [&](Frame& frame) {
    // After a fault, it is the values that led to it that matter.
    frame.faulted = false;
    for (const NamedValue& named : program.named_values) {
      if (!frame.counts({.guard = named.guard}, 0)) continue;
      const std::string said = join(named.name, " is ", in_words(frame, named.value));
      if (std::find(values.begin(), values.end(), said) == values.end()) values.push_back(said);
    }
  });
  for (std::size_t index = 0; index < values.size(); ++index) {
    const char* const later = index + 1 == values.size() ? " and " : ", ";
    text += join(index == 0 ? ", where " : later, values[index]);
  }
  return text;
}

void write_value(const EvaluationContext& context, const Compiled& program, Json& out) {
  run_blocks(context, program.code, {sizeof(tumult_batch), 0, 1, 0, nullptr, nullptr}, [&](const Frame& frame) {
    frame.report_faults();
    write_term(frame, program.result, out);
  });
}

}  // namespace tumult::expressions
