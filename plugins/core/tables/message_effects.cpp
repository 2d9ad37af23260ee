// The effects `send`, `command`, `say` and `end`.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "definitions.hpp"
#include "effects.hpp"

namespace tumult::tables {
namespace {

struct Messages {
  std::vector<Id> senders;
  std::vector<std::vector<std::byte>> cells;
  std::vector<const void*> pointers;
  std::vector<Row> faulted;

  /// Takes out the messages for which a value faulted.
  void drop_faulted() {
    std::sort(faulted.begin(), faulted.end());
    std::size_t kept = 0;
    for (std::size_t index = 0; index < senders.size(); ++index) {
      if (std::binary_search(faulted.begin(), faulted.end(), index)) continue;
      for (std::vector<std::byte>& column : cells) {
        const std::size_t size = column.size() / senders.size();
        std::memmove(column.data() + kept * size, column.data() + index * size, size);
      }
      senders[kept++] = senders[index];
    }
    senders.resize(kept);
    faulted.clear();
  }
};

using Formulas = std::unordered_map<const tumult_value*, Program>;

/// Says whether every formula had a value.
bool write_filled(const Call& call, Value value, const Formulas& formulas, const Batch& one, Json& out) {
  if (const auto formula = formulas.find(value.raw()); formula != formulas.end()) {
    return write_value(call, formula->second, one, out);
  }
  bool sound = true;
  const auto items = [&] {
    for (const Value item : value) {
      sound = write_filled(call, item, formulas, one, value.is_map() ? out.key(item.key()) : out) && sound;
    }
  };
  if (value.is_map()) {
    out.object(items);
  } else if (value.is_list()) {
    out.array(items);
  } else {
    out.value(value);
  }
  return sound;
}

/// Words, then the value that follows them.
struct Phrase {
  std::string words;
  Program value{};
  Read<Symbol> names{};
};

/// A value that cannot be worked out stops the run whether or not anyone listens.
void check_values(const Call& call, std::span<const Phrase> phrases, const Batch& one) {
  for (const Phrase& phrase : phrases) {
    if (phrase.value) phrase.value.run(call, one);
  }
}

std::string spoken(const Call& call, const Phrase& phrase, const Batch& one) {
  const Program& value = phrase.value;
  if (value.type() == TUMULT_SYMBOL && value.raw()->lanes == 1)
    return std::string(call.text(value.value<Symbol>(call, one)));
  Json json;
  if (value.raw()->lanes == 1 && value.type() == TUMULT_F64) {
    const double number = value.value(call, one);
    return json.value(std::abs(number) < 1e12 ? std::round(number * 100) / 100 : number).text();
  }
  if (phrase.names && value.raw()->lanes == 1) {
    const Row row = phrase.names.table().row(value.value<Id>(call, one));
    if (row == no_row) return "nobody";
    if (phrase.names[row] != Symbol::none) return std::string(call.text(phrase.names[row]));
  }
  write_value(call, value, one, json);
  return json.text();
}

}  // namespace

bool write_value(const Call& call, const Program& program, const Batch& one, Json& out) {
  visit_type(program.type(), [&]<class T>(T) {
    std::array<T, 4> lanes{};
    program.evaluate(call, one, lanes.data());
    const auto write_lanes = [&] {
      for (const T lane : std::span(lanes).first(program.raw()->lanes)) {
        if constexpr (std::is_same_v<T, Symbol>) {
          out.value(call.text(lane));
        } else {
          out.value(lane);
        }
      }
    };
    if (program.raw()->lanes == 1) return write_lanes();
    out.array(write_lanes);
  });
  return program.faults(call).empty();
}

EffectAction EffectCompiler::send(Value effect) {
  const Value name = effect["send"];
  const Table queue = named_table(setup_.part(), name.text(), name.place());
  if (!queue) return {};
  if ((queue.raw()->flags & (TUMULT_QUEUE | TUMULT_GUARDED)) != TUMULT_QUEUE) {
    setup_.error(name.place(), join(backquoted(name.text()), " is not a queue that content may send to"));
  }
  const std::vector<Setter> values = setters_of(setup_, queue, effect["set"], names_, false);
  std::vector<const tumult_column*> columns(values.size());
  std::transform(values.begin(), values.end(), columns.begin(), [](const Setter& value) { return value.column(); });
  return [queue, values, columns, table = names_.table, &all = scratch<Messages>()](const Call& call,
                                                                                    const Batch& subjects) {
    Messages& messages = all[call];
    messages.senders.clear();
    for (Row index = 0; index < subjects.size(); ++index) {
      messages.senders.push_back(table ? table.id(subjects[index]) : Id::none);
    }
    messages.cells.resize(values.size());
    messages.pointers.clear();
    for (std::size_t index = 0; index < values.size(); ++index) {
      std::vector<std::byte>& cells = messages.cells[index];
      cells.resize(subjects.size() * cell_bytes(columns[index]->type, columns[index]->lanes));
      values[index].evaluate(call, subjects, cells.data(), messages.faulted);
      messages.pointers.push_back(cells.data());
    }
    if (!messages.faulted.empty()) messages.drop_faulted();
    if (messages.senders.empty()) return;
    require(call.kernel().send(call.raw(), queue.raw(), reinterpret_cast<const tumult_id*>(messages.senders.data()),
                               messages.senders.size(), columns.data(), messages.pointers.data(), columns.size()));
  };
}

EffectAction EffectCompiler::command(Value effect) {
  const Value params = effect["with"];
  setup_.expect_command(effect["command"], params);
  Formulas formulas;
  const std::function<void(Value)> compile_within = [&](Value value) {
    for (const Value item : value) compile_within(item);
    if (const auto text = formula_in(value)) {
      formulas[value.raw()] = expressions_.compile(Source(*text, value.place()), names_);
    }
  };
  compile_within(params);
  return [method = std::string(effect["command"].text()), params, formulas, each = EachSubject(setup_, names_)](
             const Call& call, const Batch& subjects) {
    each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
      Json json;
      if (write_filled(call, params, formulas, one, json)) call.queue(method, json.text());
    });
  };
}

EffectAction EffectCompiler::say(Value effect) {
  const Place place = effect["say"].place();
  std::vector<Phrase> phrases(1);
  for (std::string_view rest = effect["say"].text(); !rest.empty();) {
    if (rest[0] != '{' || rest.starts_with("{{")) {
      phrases.back().words += rest[0];
      rest.remove_prefix(rest.starts_with("{{") || rest.starts_with("}}") ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == std::string_view::npos) {
      setup_.error(place, "this has a { with no }; for the brace itself, write {{");
      break;
    }
    const Program value = expressions_.compile(Source(std::string(rest.substr(1, close - 1)), place), names_);
    phrases.back().value = value;
    if (value) phrases.back().names = symbol_column(Table(value.raw()->target), "name");
    if (phrases.back().names) setup_.reads(phrases.back().names);
    phrases.emplace_back();
    rest.remove_prefix(close + 1);
  }
  const Table agents = names_.table && names_.table.name() == "agents" ? names_.table : Table{};
  return
      [phrases, agents, topic = sayings_, each = EachSubject(setup_, names_)](const Call& call, const Batch& subjects) {
        each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
          if (!topic.listening()) return check_values(call, phrases, one);
          std::string text;
          for (const Phrase& phrase : phrases)
            text.append(phrase.words).append(phrase.value ? spoken(call, phrase, one) : "");
          topic.emit(call, [&](Json& record) {
            record.field("text", text);
            if (agents) record.field("agent", agents.id(one[0]));
          });
        });
      };
}

EffectAction EffectCompiler::end(Value effect) {
  return [reason = std::string(effect["end"].text())](const Call& call, const Batch&) { call.end_run(reason); };
}

}  // namespace tumult::tables
