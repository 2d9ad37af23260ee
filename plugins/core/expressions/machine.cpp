// Hands a program's values to its caller: as cells, or as a choice between two lists of rows.
#include "machine.hpp"

#include <cstring>
#include <numeric>
#include <tumult/unstable/deal.hpp>

#include "cells.hpp"
#include "steps.hpp"

namespace tumult::expressions {
namespace {

template <class Holds>
void partition(const Row* list, Row begin, Row count, Holds holds, Row*& yes, Row*& no) {
  if (list == nullptr) std::iota(yes, yes + count, begin);
  const Row* const rows = list != nullptr ? list : yes;
  const std::size_t held =
      no != nullptr ? deal_rows<true>(rows, count, yes, no, holds) : deal_rows<false>(rows, count, yes, no, holds);
  yes += held;
  if (no != nullptr) no += count - held;
}

template <class T>
void partition_by_test(const ColumnTest& test, const tumult_batch& batch, Row*& yes, Row*& no) {
  const Raw<T>* const cells = readable<T>(test.column);
  const auto by = [&](auto holds) { partition(batch.list, batch.begin, batch.count, holds, yes, no); };
  const bool outside = test.outside;
  if constexpr (is_word<T>) {
    by([=, word = test.word](Row, Row row) { return (cells[row] == word) != outside; });
  } else if constexpr (std::is_same_v<T, bool>) {
    by([=, flip = Flag{!outside}](Row, Row row) { return cells[row] ^ flip; });
  } else {
    const auto low = static_cast<Loaded<T>>(test.low);
    const auto high = static_cast<Loaded<T>>(test.high);
    // Most tests are of one bound, and then need one comparison.
    if constexpr (std::is_same_v<T, float>) {
      if (!outside && std::isinf(high) && high > 0) return by([=](Row, Row row) { return cells[row] >= low; });
      if (!outside && std::isinf(low) && low < 0) return by([=](Row, Row row) { return cells[row] <= high; });
    }
    by([=](Row, Row row) {
      const auto value = static_cast<Loaded<T>>(cells[row]);
      return static_cast<unsigned>(value >= low) ^ static_cast<unsigned>(value > high) ^ unsigned { outside };
    });
  }
}

template <class To, class From>
void copy_result(Frame& frame, const Operand& lane, Raw<To>* out, std::size_t width) {
  const From* const values = frame.in<From>(lane);
  const Row count = frame.count;
  if (width == 1 && !lane.uniform) {
    if constexpr (std::is_same_v<Raw<To>, From>) {
      std::copy_n(values, count, out);
    } else {
      for (Row index = 0; index < count; ++index) out[index] = stored<To>(values[index]);
    }
  } else {
    for (Row index = 0; index < count; ++index) out[index * width] = stored<To>(values[lane.uniform ? 0 : index]);
  }
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    unsigned overflowed = 0;
    for (Row index = 0; index < count; ++index) overflowed |= not_finite(out[index * width]);
    for (Row index = 0; overflowed != 0 && index < count; ++index) {
      if (not_finite(out[index * width]) != 0) frame.fault({}, index, Fault::not_a_number);
    }
  }
}

void require_value(const Compiled& program, std::uint32_t type) {
  const bool fits = cell_of(type) == CellType::word ? type == program.type : cell_of(program.type) != CellType::word;
  if (fits && program.type != TUMULT_ANY_TYPE && type != TUMULT_ANY_TYPE && type <= TUMULT_ID) return;
  const SourceInfo& source = *program.code.source;
  throw Error(source.place, join(source.excerpt, " does not give the kind of value that is needed"));
}

}  // namespace

void StackFrame::deepen() const {
  constexpr std::size_t deepest_run = 200;
  if (context.worker->depth >= deepest_run) fail("calls itself without end");
  context.worker->stack.push_back(std::make_unique<FrameMemory>());
}

void StackFrame::widen(std::size_t bytes) const {
  if (memory->cells.size() < bytes) memory->cells.resize(bytes);
  if (memory->views.size() < code.slots) memory->views.resize(code.slots);
}

void evaluate(const EvaluationContext& context, const Compiled& program, const tumult_batch& batch, std::uint32_t type,
              void* out) {
  if (out == nullptr)
    return run_blocks(context, program.code, batch, [](const Frame& frame) {
      if (frame.faulted) frame.report_faults();
    });
  require_value(program, type);
  const Term& result = program.result;
  run_blocks(context, program.code, batch, [&](Frame& frame) {
    for (std::uint32_t lane = 0; lane < result.width; ++lane) {
      visit_type(type, [&]<class To>(To) {
        Raw<To>* const first = static_cast<Raw<To>*>(out) + std::size_t{frame.offset} * result.width + lane;
        visit_cell(result.lanes[lane].cell, [&]<class From>(From) {
          if constexpr (is_word<To> == std::is_same_v<From, Word>) {
            copy_result<To, From>(frame, result.lanes[lane], first, result.width);
          }
        });
      });
    }
    if (!frame.faulted) return;
    const std::size_t bytes = cell_bytes(type, result.width);
    for (const tumult_fault fault : frame.report_faults()) {
      std::memset(static_cast<std::byte*>(out) + fault.index * bytes, 0, bytes);
    }
  });
}

Row split(const EvaluationContext& context, const Compiled& program, const tumult_batch& batch, Row* yes, Row* no) {
  Row* const first = yes;
  if (program.test.column != nullptr) {
    visit_type(program.test.column->type, [&]<class T>(T) { partition_by_test<T>(program.test, batch, yes, no); });
    return yes - first;
  }
  if (program.type == TUMULT_ANY_TYPE) require_value(program, TUMULT_BOOL);
  const Operand& result = program.result.only();
  run_blocks(context, program.code, batch, [&](const Frame& frame) {
    visit_cell(result.cell, [&]<class T>(T) {
      const T* const values = frame.in<T>(result);
      const Row mask = result.uniform ? 0 : UINT32_MAX;
      const auto holds = [=](Row index, Row) { return values[index & mask] != 0; };
      if (!frame.faulted) return partition(frame.list(), frame.begin(), frame.count, holds, yes, no);
      const std::span<const tumult_fault> faults = frame.report_faults();
      const auto holds_without_fault = [&](Row index, Row row) {
        return holds(index, row) && !std::ranges::binary_search(faults, frame.offset + index, {}, &tumult_fault::index);
      };
      partition(frame.list(), frame.begin(), frame.count, holds_without_fault, yes, no);
    });
  });
  return yes - first;
}

}  // namespace tumult::expressions
