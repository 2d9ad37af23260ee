// The effects `send`, `command`, `say` and `end`.
#include <algorithm>
#include <cstring>
#include <tumult/unstable/texts.hpp>
#include <unordered_map>

#include "definitions.hpp"
#include "effects.hpp"
#include "texts.hpp"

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

/// Has the command checked with each text that a parameter's formula may give in that formula's place.
void expect_each_text(const Setup& setup, Value method, Value params, const Formulas& formulas) {
  for (std::size_t index = 0; index < params.size(); ++index) {
    const auto found = formulas.find(params.at(index).raw());
    if (found == formulas.end() || !found->second || found->second.type() != TUMULT_SYMBOL) continue;
    for (const tumult_symbol text : std::span(found->second.raw()->texts, found->second.raw()->text_count)) {
      auto& items = setup.keep<std::vector<tumult_value>>(params.raw()->items, params.raw()->items + params.size());
      items[index].text = setup.text(Symbol{text}).data();
      auto& whole = setup.keep<tumult_value>(*params.raw());
      whole.items = items.data();
      setup.expect_command(method, Value(&whole));
    }
  }
}

/// Writes whom a line concerns: its subject if that is an agent, and the agents that it names.
void write_agents(Id subject, const FilledText& line, Json& record) {
  std::vector<Id> agents;
  if (subject != Id::none) agents.push_back(subject);
  for (const tumult_id id : std::span(line.agents, line.agent_count)) {
    if (std::ranges::find(agents, Id{id}) == agents.end()) agents.push_back(Id{id});
  }
  if (!agents.empty()) record.field("agent", agents.front());
  if (agents.size() > 1) record.key("others").list(std::span(agents).subspan(1));
}

}  // namespace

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
  return [queue, values, columns, faults = faults_, table = names_.table, &all = scratch<Messages>()](
             const Call& call, const Batch& subjects) {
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
    faults.raise_if(call, !messages.faulted.empty());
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
      formulas[value.raw()] = expressions_.compile(Source(*text, value.place()), keyed_by(setup_, value, names_));
    }
  };
  compile_within(params);
  expect_each_text(setup_, effect["command"], params, formulas);
  return [method = std::string(effect["command"].text()), params, formulas, faults = faults_,
          each = EachSubject(setup_, names_), &buffers = scratch<Json>()](const Call& call, const Batch& subjects) {
    each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
      Json& json = buffers[call];
      json.clear();
      const bool sound = write_filled(call, params, formulas, one, json);
      faults.raise_if(call, !sound);
      if (sound) call.queue(method, json.text());
    });
  };
}

EffectAction EffectCompiler::say(Value effect) {
  const Text text(setup_, effect["say"], std::string(effect["id"].text()), names_);
  const Table agents = names_.table && names_.table.name() == "agents" ? names_.table : Table{};
  return [text, agents, topic = sayings_, faults = faults_, each = EachSubject(setup_, names_)](const Call& call,
                                                                                                const Batch& subjects) {
    each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
      const FilledText line = text.fill(call, one, topic.listening());
      if (line.faulted != 0) return faults.raise_if(call, true);
      topic.emit(call, [&](Json& record) {
        line.write(record);
        write_agents(agents ? agents.id(one[0]) : Id::none, line, record);
      });
    });
  };
}

EffectAction EffectCompiler::end(Value effect) {
  setup_.name("reason for ending", effect["end"].text());
  return [reason = Text(setup_, effect["end"], "", names_)](const Call& call, const Batch& subjects) {
    call.end_run(reason.fill(call, Batch::of(subjects[0]).with(subjects.raw()->inputs)).text);
  };
}

}  // namespace tumult::tables
