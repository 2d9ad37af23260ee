// The steps that touch the world: its columns, clock, random numbers and texts, and other plugins' functions.
#include <algorithm>
#include <numeric>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/blame.hpp>

#include "cells.hpp"
#include "host_functions.hpp"
#include "machine.hpp"
#include "steps.hpp"

namespace tumult::expressions {
namespace {

/// Packed cells of the right type are used where they lie.
template <class T>
void load_range(const Step& step, Frame& frame, const Raw<T>* cells, std::size_t lanes) {
  if (std::is_same_v<Raw<T>, Loaded<T>> && lanes == 1 && !frame.code.spawns) {
    frame.views[step.out] = cells;
    return;
  }
  auto* const out = frame.out<Loaded<T>>(step.out);
  const std::size_t count = frame.size(step);
  // A stride that is known here lets a compiler use vectors, and positions are the commonest.
  if (lanes == 3) {
    for (std::size_t index = 0; index < count; ++index) out[index] = cells[index * 3];
  } else {
    for (std::size_t index = 0; index < count; ++index) out[index] = cells[index * lanes];
  }
}

template <class T>
void load(const Step& step, Frame& frame) {
  const Raw<T>* const cells = readable<T>(step.column) + step.lane;
  const std::size_t lanes = step.column->lanes;
  const Row* const list = frame.list();
  if (list == nullptr) return load_range<T>(step, frame, cells + frame.begin() * lanes, lanes);
  auto* const out = frame.out<Loaded<T>>(step.out);
  const std::size_t count = frame.count;
#pragma GCC unroll 4
  for (std::size_t index = 0; index < count; ++index) out[index] = cells[list[index] * lanes];
}

template <class T>
void read_input(const Step& step, Frame& frame) {
  if (frame.batch.inputs == nullptr) frame.fail("was run without its inputs");
  const std::size_t lanes = step.a.value.word;
  const auto* const cells = static_cast<const Raw<T>*>(frame.batch.inputs[step.detail]) + step.lane;
  load_range<T>(step, frame, cells + (step.uniform ? 0 : frame.offset * lanes), lanes);
}

template <class T>
void store(const Step& step, Frame& frame) {
  Raw<T>* const cells = writable<T>(step.column) + step.lane;
  const auto* const values = frame.in<Loaded<T>>(step.a);
  const std::size_t lanes = step.column->lanes;
  const Row count = frame.count;
  const Row* const list = frame.list();
  const Row mask = step.a.uniform ? 0 : UINT32_MAX;
  frame.announce_write(step, list, frame.begin(), count);
  if (frame.faulted) {
    for (Row index = 0; index < count; ++index) {
      if (frame.counts(step, index)) cells[frame.row(index) * lanes] = stored<T>(values[index & mask]);
    }
    return;
  }
  if (list != nullptr) {
    for (Row index = 0; index < count; ++index) cells[list[index] * lanes] = stored<T>(values[index & mask]);
    return;
  }
  Raw<T>* const first = cells + frame.begin() * lanes;
  if (lanes == 1 && mask != 0) {
    for (std::size_t index = 0; index < count; ++index) first[index] = stored<T>(values[index]);
  } else {
    for (Row index = 0; index < count; ++index) first[index * lanes] = stored<T>(values[index & mask]);
  }
}

template <bool global>
Row far_row(const Step& step, const Frame& frame, Row index) {
  return global ? 0 : tumult_row_of(step.column->table, frame.at<Word>(step.a, index));
}

template <class T, bool global>
void fetch(const Step& step, Frame& frame) {
  const Raw<T>* const cells = readable<T>(step.column);
  const std::size_t lanes = step.column->lanes;
  auto* const out = frame.out<Loaded<T>>(step.out);
  const Raw<T> absent = step.detail != 0 ? static_cast<const Raw<T>*>(step.column->initial)[step.lane] : 0;
  for (Row index = 0, count = frame.size(step); index < count; ++index) {
    const Row row = far_row<global>(step, frame, index);
    out[index] = row != no_row ? cells[row * lanes + step.lane] : absent;
  }
}

double updated(double old, Update kind, double value) {
  if (kind == Update::set) return value;
  if (kind == Update::add) return old + value;
  return kind == Update::multiply ? old * value : old / value;
}

template <class T, bool global>
void update(const Step& step, Frame& frame) {
  Raw<T>* const cells = writable<T>(step.column);
  double* const sums = step.exact != nullptr ? writable<double>(step.exact) : nullptr;
  for (Row index = 0; index < frame.count; ++index) {
    const Row row = far_row<global>(step, frame, index);
    if (row == no_row || (frame.faulted && !frame.counts(step, index))) continue;
    frame.announce_write(step, nullptr, row, 1);
    const std::size_t at = std::size_t{row} * step.column->lanes + step.lane;
    Raw<T>& cell = cells[at];
    if constexpr (is_word<T> || std::is_same_v<T, bool>) {
      cell = frame.at<Raw<T>>(step.b, index);
    } else {
      const double operand = frame.at<double>(step.b, index);
      const double value = sums != nullptr ? add_exactly(static_cast<float>(cell), sums[at], operand)
                                           : updated(cell, Update{step.detail}, operand);
      if (not_finite(static_cast<Loaded<T>>(value)) == 0) {
        cell = stored<T>(value);
        if (sums != nullptr) sums[at] = value;
      } else {
        frame.fault(step, index, Fault::not_a_number);
      }
    }
  }
}

/// Sets every value to none but those that count, which `text_at` gives.
template <class TextAt>
void make_texts(const Step& step, Frame& frame, TextAt text_at) {
  const Context context(frame.code.source->scope);
  Word* const out = frame.out<Word>(step.out);
  for (Row index = 0; index < frame.size(step); ++index) {
    out[index] = frame.counts(step, index) ? static_cast<Word>(context.intern(text_at(context, index))) : 0;
  }
}

/// A vector takes a word and a half.
constexpr std::size_t words_per_argument = 2;

void pack(const Frame& frame, const Term& argument, void* cells) {
  const std::vector<Row>& live = frame.memory->live;
  for (std::uint32_t lane = 0; lane < argument.width; ++lane) {
    visit_cell(argument.lanes[lane].cell, [&]<class T>(T) {
      const T* const values = frame.in<T>(argument.lanes[lane]);
      const Row mask = argument.lanes[lane].uniform ? 0 : UINT32_MAX;
      const std::size_t width = argument.width;
      std::size_t at = lane;
      for (const Row index : std::span(live))
        static_cast<T*>(cells)[std::exchange(at, at + width)] = values[index & mask];
    });
  }
}

template <class T>
void unpack(const Step& step, Frame& frame, const void* results) {
  const std::vector<Row>& live = frame.memory->live;
  const std::size_t width = std::is_same_v<T, float> ? 3 : 1;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    T* const out = frame.out<T>(step.out + lane);
    std::fill_n(out, frame.size(step), T{});
    std::size_t at = lane;
    for (const Row index : std::span(live)) out[index] = static_cast<const T*>(results)[std::exchange(at, at + width)];
  }
}

}  // namespace

Run load_step(std::uint32_t type) {
  return visit_type(type, []<class T>(T) -> Run { return load<T>; });
}

Run store_step(std::uint32_t type) {
  return visit_type(type, []<class T>(T) -> Run { return store<T>; });
}

Run fetch_step(std::uint32_t type, bool global) {
  return visit_type(type, [=]<class T>(T) -> Run { return global ? fetch<T, true> : fetch<T, false>; });
}

Run update_step(std::uint32_t type, bool global) {
  return visit_type(type, [=]<class T>(T) -> Run { return global ? update<T, true> : update<T, false>; });
}

Run input_step(std::uint32_t type) {
  return visit_type(type, []<class T>(T) -> Run { return read_input<T>; });
}

void self_step(const Step& step, Frame& frame) {
  const Word* const ids = frame.code.table->ids;
  if (frame.list() == nullptr) return load_range<Id>(step, frame, ids + frame.begin(), 1);
  Word* const out = frame.out<Word>(step.out);
  for (Row index = 0; index < frame.count; ++index) out[index] = ids[frame.row(index)];
}

void exists_step(const Step& step, Frame& frame) {
  const Word* const ids = frame.in<Word>(step.a);
  Flag* const out = frame.out<Flag>(step.out);
  for (Row index = 0; index < frame.size(step); ++index) out[index] = tumult_row_of(step.table, ids[index]) != no_row;
}

void row_named_step(const Step& step, Frame& frame) {
  std::vector<Row>& rows = frame.memory->live;
  rows.resize(frame.size(step));
  frame.context.call->kernel->find_rows(step.with<const tumult_index*>(), frame.in<Word>(step.a), rows.size(),
                                        rows.data());
  std::transform(rows.begin(), rows.end(), frame.out<Word>(step.out),
                 [&](Row row) { return row != no_row ? step.table->ids[row] : 0; });
}

void tick_step(const Step& step, Frame& frame) {
  *frame.out<double>(step.out) = static_cast<double>(frame.context.call->clock->tick);
}

void random_step(const Step& step, Frame& frame) {
  constexpr Row group = 128;
  std::array<std::uint32_t, std::size_t{4} * group> words;
  const tumult_call& call = *frame.context.call;
  const Tick tick = step.b.value.flag != 0 ? call.clock->tick : 0;
  const Word* const ids = frame.in<Word>(step.a);
  double* const out = frame.out<double>(step.out);
  for (Row first = 0; first < frame.size(step); first += group) {
    const Row count = std::min(group, frame.size(step) - first);
    call.kernel->random_at(call.scope, tick, step.detail, frame.batch.draw, ids + first, count, words.data());
    for (std::size_t index = 0; index < count; ++index) out[first + index] = words[4 * index] * 0x1p-32;
  }
}

void to_text_step(const Step& step, Frame& frame) {
  make_texts(step, frame, [&](const Context&, Row index) {
    Json digits;
    if (step.a.cell == CellType::f32) return digits.value(frame.at<float>(step.a, index)).text();
    return digits.value(frame.at<double>(step.a, index)).text();
  });
}

void join_step(const Step& step, Frame& frame) {
  constexpr std::size_t longest_text = 4096;
  make_texts(step, frame, [&](const Context& context, Row index) {
    std::string text =
        join(context.text(Symbol{frame.at<Word>(step.a, index)}), context.text(Symbol{frame.at<Word>(step.b, index)}));
    if (text.size() <= longest_text) return text;
    frame.fault(step, index, Fault::long_text);
    return std::string();
  });
}

void plugin_call_step(const Step& step, Frame& frame) {
  const auto& foreign = step.with<PluginCall>();
  FrameMemory& memory = *frame.memory;
  memory.live.resize(frame.size(step));
  std::iota(memory.live.begin(), memory.live.end(), Row{0});
  if (!frame.all_count(step)) std::erase_if(memory.live, [&](Row index) { return !frame.counts(step, index); });
  const std::size_t count = memory.live.size();
  const std::size_t share = count * words_per_argument;
  memory.spare.resize(std::max(memory.spare.size(), share * (foreign.arguments.size() + 2)));
  Word* next = memory.spare.data();
  memory.arguments.clear();
  for (const Term& argument : foreign.arguments) {
    pack(frame, argument, next);
    memory.arguments.push_back(next);
    next += share;
  }
  auto* const rows = reinterpret_cast<Row*>(next);
  for (std::size_t place = 0; place < count; ++place) rows[place] = frame.row(memory.live[place]);
  Word* const results = next + share;
  if (count > 0 && foreign.host == nullptr) {
    require_of(foreign.function->run(foreign.self, frame.context.call, rows, count, memory.arguments.data(), results),
               "function", foreign.name);
  } else if (count > 0 && !foreign.host->ask(Call(frame.context.call), rows, count, memory.arguments.data(), results)) {
    for (const Row index : memory.live) frame.fault(step, index, Fault::unanswered);
  }
  visit_cell(cell_of(foreign.function->result), [&]<class T>(T) { unpack<T>(step, frame, results); });
}

}  // namespace tumult::expressions
