// Runs code over a batch, a block of rows at a time, so that its slots stay in the nearest cache.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <tumult/call.hpp>

#include "code.hpp"

namespace tumult::expressions {

inline constexpr Row block_rows = 1024;

/// The memory of one run. It only grows, so that a steady state allocates nothing.
struct FrameMemory {
  std::vector<std::byte> cells;
  std::vector<const void*> views;
  std::vector<Row> live;
  std::vector<Word> spare;
  std::vector<const void*> arguments;
  std::vector<std::vector<Fault>> block_faults;  ///< By statement, and then by row. Empty for a statement with none.
  std::vector<tumult_fault> run_faults;
};

/// One thread's memory: a stack, since aggregates and plugins' functions start runs within runs.
struct alignas(64) WorkerStack {
  std::vector<std::unique_ptr<FrameMemory>> stack;
  std::size_t depth = 0;
  std::uint64_t runs = 0;
  std::string explanation;
};

/// What the runs started by one call of the service share.
struct EvaluationContext {
  tumult_call* call = nullptr;
  WorkerStack* worker = nullptr;
  std::uint64_t serial = 0;
};

struct Frame {
  const EvaluationContext& context;
  const Code& code;
  const tumult_batch& batch;
  FrameMemory* memory = nullptr;
  std::byte* cells = nullptr;
  const void** views = nullptr;  ///< Where each slot's values are: among `cells`, or still in a column.
  std::size_t stride = 0;
  Row offset = 0;  ///< Of this block in the batch.
  Row count = 1;
  bool faulted = false;  ///< Some row of this block has a fault. Until one has, no step looks for them.

  Row size(const Step& step) const { return step.uniform ? 1 : count; }
  const Row* list() const { return batch.list != nullptr ? batch.list + offset : nullptr; }
  Row begin() const { return batch.begin + offset; }
  Row row(Row index) const { return batch.list != nullptr ? batch.list[offset + index] : begin() + index; }

  template <class T>
  const T* in(const Operand& operand) const {
    return static_cast<const T*>(operand.constant() ? &operand.value : views[operand.slot]);
  }
  template <class T>
  T at(const Operand& operand, Row index) const {
    return in<T>(operand)[operand.uniform ? 0 : index];
  }
  template <class T>
  T* out(std::uint32_t slot) const {
    std::byte* const own = cells + slot * stride;
    views[slot] = own;
    return reinterpret_cast<T*>(own);
  }

  /// Tells the kernel of cells that are about to be written, where it must know: a command may be taken back, and an
  /// index may depend on a symbol or an id.
  void announce_write(const Step& step, const Row* rows, Row first, Row number) const {
    tumult_call* const call = context.call;
    if ((step.column->type < TUMULT_SYMBOL && call->params == nullptr) || step.column->table == code.source->stand_in)
      return;
    require(call->kernel->touch(call, step.column, rows, first, number));
    if (step.exact != nullptr) require(call->kernel->touch(call, step.exact, rows, first, number));
  }

  // faults.cpp
  /// Whether a step's value at `index` is one that the program uses: its guards hold, and its statement has no fault.
  bool counts(const Step& step, Row index) const;
  bool all_count(const Step& step) const { return step.guard == unguarded && !faulted; }
  /// Skips the step's statement for the rows that use its value at `index`.
  void fault(const Step& step, Row index, Fault reason);
  Fault fault_of(std::uint32_t statement, Row index) const;
  /// Tells the kernel of this block's faults, and adds their rows to the run's list, which it returns the new part of.
  std::span<const tumult_fault> report_faults() const;
  /// For a mistake in the calling code, which is not contained.
  [[noreturn]] void fail(std::string_view reason) const;
};

/// A Frame with a level of its worker's memory.
class StackFrame : public Frame {
 public:
  [[gnu::always_inline]] StackFrame(const EvaluationContext& given, const Code& program, const tumult_batch& rows,
                                    Row width)
      : Frame{given, program, rows} {
    constexpr std::size_t line = 64;
    WorkerStack& worker = *context.worker;
    if (worker.depth == worker.stack.size()) deepen();
    memory = worker.stack[worker.depth].get();
    // The extra line keeps slots from lying a whole number of pages apart, where they would evict each other.
    stride = (width * sizeof(Word) / line + 1) * line;
    if (memory->cells.size() < code.slots * stride + line || memory->views.size() < code.slots)
      widen(code.slots * stride + line);
    cells = memory->cells.data() + (line - reinterpret_cast<std::uintptr_t>(memory->cells.data()) % line);
    views = memory->views.data();
    ++worker.depth;
  }
  StackFrame(const StackFrame&) = delete;
  StackFrame& operator=(const StackFrame&) = delete;
  ~StackFrame() { --context.worker->depth; }

 private:
  void deepen() const;
  void widen(std::size_t bytes) const;
};

/// Calls `finish(Frame&)` after the last step of each block.
template <class Finish>
void run_blocks(const EvaluationContext& context, const Code& code, const tumult_batch& batch, Finish&& finish) {
  const Row width = code.one_block ? batch.count : std::min(batch.count, block_rows);
  StackFrame frame(context, code, batch, width);
  for (; frame.offset < batch.count; frame.offset += frame.count) {
    frame.count = std::min(width, batch.count - frame.offset);
    frame.faulted = false;
    for (const Step& step : code.steps) step.run(step, frame);
    finish(static_cast<Frame&>(frame));
  }
}

/// "divides by zero" and so on.
const char* describe(Fault fault);

/// The service's `run` and `split`.
void evaluate(const EvaluationContext& context, const Compiled& program, const tumult_batch& batch, std::uint32_t type,
              void* out);
Row split(const EvaluationContext& context, const Compiled& program, const tumult_batch& batch, Row* yes, Row* no);

}  // namespace tumult::expressions
